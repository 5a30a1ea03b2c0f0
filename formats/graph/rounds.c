#include "formats/graph/rounds.h"

#include "formats/graph/crew.h"

#include <stdio.h>
#include <stdlib.h>

enum { PIECES_PER_CORE = 4, MOST_PIECES = 256 };

static const codelet parse_codelet = CREW_CODELET("parse");
static const codelet look_up_codelet = CREW_CODELET("look_up_names");
static const codelet number_codelet = CREW_CODELET("number_names");
static const codelet store_codelet = CREW_CODELET("store_arcs");
static const codelet index_codelet = CREW_CODELET("index_names");

/* A message belongs to its thread, and a failure must wait for those earlier in the file. */
typedef struct kept_failure {
    coppice_status status;
    char message[MESSAGE_CAPACITY];
} kept_failure;

typedef struct lane {
    piece part;
    int64_t lines_before;
    kept_failure failure;
    int64_t first_arc;       /* in the list that it is stored in */
    int64_t arcs_before;     /* in the file */
    int64_t vertices_before; /* that were named before it, or that its tails count from */
} lane;

struct rounds {
    graph_file *file;
    crew team;
    size_t piece_bytes;
    int capacity;
    int count, next_count; /* pieces in this round, and those read for the next */
    lane *lanes;
    source *texts, *next_texts;
    kept_failure reading; /* of the text after the next round's */
    triplets *arcs;
    arena memory;
};

static void keep(kept_failure *failure, coppice_status status)
{
    failure->status = status;
    if (status != COPPICE_OK) {
        snprintf(failure->message, sizeof failure->message, "%s", coppice_last_message());
    }
}

static coppice_status recall(const kept_failure *failure)
{
    return failure->status == COPPICE_OK ? COPPICE_OK
                                         : FAIL(failure->status, "%s", failure->message);
}

static bool has_text_left(const source *input)
{
    return !input->exhausted || source_head_length(input) > 0;
}

static coppice_status cut_piece(graph_file *file, size_t wanted, source *text)
{
    source *input = &file->input;
    size_t length = 0;
    for (; length == 0; wanted *= 2) {
        if (wanted > LONGEST_LINE) {
            input->line_number++;
            return FAIL_AT(
                input, COPPICE_LIMIT_EXCEEDED,
                "the line, or a quote that opens on it, runs on past the limit of %d MiB",
                LONGEST_LINE >> 20);
        }
        TRY(source_extend_head(input, wanted));
        const char *head = source_head(input);
        if (input->exhausted && source_head_length(input) <= wanted) {
            length = source_head_length(input);
            break;
        }
        length = file->syntax->whole_records != NULL
                     ? file->syntax->whole_records(file, head, wanted)
                     : whole_lines(head, wanted);
    }
    TRY(source_copy_head(input, length, text));
    source_skip(input, length);
    if (!has_text_left(input) && length > 0 && text->buffer[length - 1] != '\n') {
        input->line_number++;
    }
    return COPPICE_OK;
}

static void read_ahead(rounds *reading, int pieces)
{
    while (reading->next_count < pieces && reading->reading.status == COPPICE_OK &&
           has_text_left(&reading->file->input)) {
        keep(&reading->reading, cut_piece(reading->file, reading->piece_bytes,
                                          &reading->next_texts[reading->next_count]));
        reading->next_count += reading->reading.status == COPPICE_OK;
    }
}

static coppice_status parse_from(const graph_file *file, piece *part, findings before)
{
    part->found = (findings){.records = before.records, .arcs = before.arcs};
    part->arcs.name = file->input.name;
    part->arcs.count = 0;
    mentions_restart(&part->names, part->text->buffer);
    return file->syntax->parse(file, part);
}

static void parse_piece(void *object, int item)
{
    rounds *reading = object;
    lane *own = &reading->lanes[item];
    own->part.text = &reading->texts[item];
    own->lines_before = own->part.text->line_number;
    keep(&own->failure, parse_from(reading->file, &own->part, (findings){0}));
    group_mentions(&own->part.names);
}

static void look_up_shard(void *object, int shard)
{
    rounds *reading = object;
    for (int item = 0; item < reading->count; item++) {
        look_up_mentions(reading->file->names, shard, &reading->lanes[item].part.names);
    }
}

static void number_piece(void *object, int item)
{
    rounds *reading = object;
    const lane *own = &reading->lanes[item];
    number_first_mentions(reading->file->names, &own->part.names, own->vertices_before);
}

static void store_piece(void *object, int item)
{
    rounds *reading = object;
    graph_file *file = reading->file;
    lane *own = &reading->lanes[item];
    const triplets *parsed = &own->part.arcs;
    if (parsed->count == 0) {
        return;
    }
    int32_t *from = reading->arcs->row + own->first_arc;
    int32_t *to = reading->arcs->column + own->first_arc;
    if (file->syntax->has_names) {
        resolve_mentions(file->names, &own->part.names);
        bool recur = false;
        for (int64_t k = 0; k < parsed->count; k++) {
            from[k] = mentioned_vertex(&own->part.names, parsed->row[k]);
            to[k] = mentioned_vertex(&own->part.names, parsed->column[k]);
            recur |= (from[k] <= 2 || to[k] <= 2) && own->arcs_before + k > 0;
        }
        if (recur) {
            file->first_names_recur = true;
        }
    } else {
        for (int64_t k = 0; k < parsed->count; k++) {
            from[k] = (int32_t)(parsed->row[k] + own->vertices_before);
            to[k] = parsed->column[k];
        }
    }
    if (!reading->arcs->is_pattern) {
        memcpy(reading->arcs->value + own->first_arc, parsed->value,
               (size_t)parsed->count * sizeof(double));
    }
}

static void index_names(void *names, int shard)
{
    index_shard(names, shard);
}

/* A task does not know how much came before its piece. So if the header's counts are passed, the
 * piece is parsed again with that knowledge, to find the line. */
static coppice_status add_findings(graph_file *file, lane *own)
{
    findings *all = &file->found;
    const findings *found = &own->part.found;
    own->arcs_before = all->arcs;
    own->vertices_before = file->syntax->counts_lines ? all->records : 0;
    bool has_promise = file->promised_arcs != INT64_MAX;
    if (found->records > file->promised_records - all->records ||
        found->arcs > file->promised_arcs - all->arcs ||
        (has_promise && own->failure.status != COPPICE_OK)) {
        source_rewind_copy(own->part.text, own->lines_before);
        TRY(parse_from(file, &own->part, *all));
        own->vertices_before = all->records = all->arcs = 0;
    } else {
        TRY(recall(&own->failure));
    }
    all->records += found->records;
    all->arcs += found->arcs;
    all->above_diagonal |= found->above_diagonal;
    all->below_diagonal |= found->below_diagonal;
    merge_decimal_marks(&all->marks, &found->marks);
    merge_sightings(&all->doubtful_comment, &found->doubtful_comment);
    return COPPICE_OK;
}

static coppice_status place_pieces(rounds *reading)
{
    graph_file *file = reading->file;
    int64_t count = reading->arcs->count;
    for (lane *own = reading->lanes; own < reading->lanes + reading->count; own++) {
        TRY(add_findings(file, own));
        own->first_arc = count;
        count += own->part.arcs.count;
        if (file->syntax->has_names) {
            own->vertices_before = file->vertices;
            file->vertices += own->part.names.firsts;
        }
    }
    if (file->vertices > INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s names more vertices than the limit of %d",
                    file->input.name, INT32_MAX);
    }
    TRY(file->syntax->has_names ? names_status(file->names) : COPPICE_OK);
    TRY(triplets_make_room(reading->arcs, count - reading->arcs->count));
    reading->arcs->count = count;
    return COPPICE_OK;
}

static coppice_status conclude(rounds *reading)
{
    graph_file *file = reading->file;
    TRY(recall(&reading->reading));
    if (file->syntax->has_names) {
        TRY(names_start_index(file->names, file->vertices));
        crew_submit(&reading->team, &index_codelet, index_names, file->names, SHARDS);
        TRY(crew_wait(&reading->team));
    }
    return file->syntax->conclude != NULL ? file->syntax->conclude(file) : COPPICE_OK;
}

static coppice_status parse_round(rounds *reading)
{
    crew *team = &reading->team;
    bool has_names = reading->file->syntax->has_names;
    crew_submit(team, &parse_codelet, parse_piece, reading, reading->count);
    if (has_names) {
        crew_submit(team, &look_up_codelet, look_up_shard, reading, SHARDS);
    }
    read_ahead(reading, reading->capacity - reading->capacity / 4);
    TRY(crew_wait(team));
    TRY(place_pieces(reading));
    if (has_names) {
        crew_submit(team, &number_codelet, number_piece, reading, reading->count);
    }
    crew_submit(team, &store_codelet, store_piece, reading, reading->count);
    read_ahead(reading, reading->capacity);
    return crew_wait(team);
}

coppice_status parse_next_round(rounds *reading, triplets *arcs, bool *was_last)
{
    source *parsed = reading->texts;
    reading->texts = reading->next_texts;
    reading->next_texts = parsed;
    reading->count = reading->next_count;
    reading->next_count = 0;
    reading->arcs = arcs;
    if (reading->count > 0) {
        TRY(parse_round(reading));
    }
    *was_last = reading->next_count == 0;
    return *was_last ? conclude(reading) : COPPICE_OK;
}

coppice_status rounds_open(graph_file *file, size_t piece_bytes, rounds **opened)
{
    rounds *reading = *opened = allocate(1, sizeof *reading);
    if (reading == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    reading->file = file;
    reading->piece_bytes = piece_bytes;
    TRY(crew_open(&reading->team, file->context));
    int capacity = PIECES_PER_CORE * (reading->team.cores > 1 ? reading->team.cores : 1);
    capacity = capacity < MOST_PIECES ? capacity : MOST_PIECES;
    reading->lanes = NEW(&reading->memory, lane, capacity);
    reading->texts = NEW(&reading->memory, source, capacity);
    reading->next_texts = NEW(&reading->memory, source, capacity);
    if (reading->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    reading->capacity = capacity;
    read_ahead(reading, capacity);
    return COPPICE_OK;
}

void rounds_close(rounds *reading)
{
    if (reading == NULL) {
        return;
    }
    crew_close(&reading->team);
    for (int item = 0; item < reading->capacity; item++) {
        source_close(&reading->texts[item]);
        source_close(&reading->next_texts[item]);
        triplets_release(&reading->lanes[item].part.arcs);
        mentions_release(&reading->lanes[item].part.names);
    }
    arena_release(&reading->memory);
    free(reading);
}
