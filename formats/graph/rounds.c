#include "formats/graph/rounds.h"

#include "formats/graph/feed.h"

#include <stdlib.h>

enum { PIECES_PER_CORE = 4, MOST_PIECES = 256, COST_PER_BYTE = 20 };

/* No CUDA forms: parsing text is serial within a piece, and its bytes lie on the host. */
static const coppice_codelet parse_codelet = HOST_TEAM_CODELET("parse");
static const coppice_codelet look_up_codelet = HOST_TEAM_CODELET("look_up_names");
static const coppice_codelet number_codelet = HOST_TEAM_CODELET("number_names");
static const coppice_codelet store_codelet = HOST_TEAM_CODELET("store_arcs");
static const coppice_codelet index_codelet = HOST_TEAM_CODELET("index_names");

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
    host_team team;
    feed supply;
    int capacity, count; /* of pieces in a round */
    lane *lanes;
    triplets *arcs;
    int64_t idle_bytes; /* of the latest pieces, which gave no arc and no name */
};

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
    own->part.text = &reading->supply.texts[item];
    own->lines_before = own->part.text->line_number;
    keep_failure(&own->failure, parse_from(reading->file, &own->part, (findings){0}));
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
            recur |= (from[k] <= 2 || to[k] <= 2) && (from[k] != 1 || to[k] != 2) &&
                     own->arcs_before + k > 0;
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
        TRY(recall_failure(&own->failure));
    }
    all->records += found->records;
    all->arcs += found->arcs;
    all->above_diagonal |= found->above_diagonal;
    all->below_diagonal |= found->below_diagonal;
    merge_decimal_marks(&all->marks, &found->marks);
    if (all->doubtful_comment.line == 0) {
        all->doubtful_comment = found->doubtful_comment;
    }
    if (all->doubtful_quote.line == 0) {
        all->doubtful_quote = found->doubtful_quote;
    }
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
        bool adds = own->part.arcs.count > 0 || own->part.names.firsts > 0;
        reading->idle_bytes = adds ? 0 : reading->idle_bytes + (int64_t)own->part.text->end;
        TRY(limit_idle_text(own->part.text, reading->idle_bytes));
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
    if (file->syntax->has_names) {
        TRY(names_start_index(file->names, file->vertices));
        host_team_submit(&reading->team, &index_codelet, index_names, file->names, SHARDS);
        TRY(host_team_wait(&reading->team));
    }
    return file->syntax->conclude != NULL ? file->syntax->conclude(file) : COPPICE_OK;
}

static coppice_status parse_round(rounds *reading)
{
    host_team *team = &reading->team;
    bool has_names = reading->file->syntax->has_names;
    host_team_submit(team, &parse_codelet, parse_piece, reading, reading->count);
    if (has_names) {
        host_team_submit(team, &look_up_codelet, look_up_shard, reading, SHARDS);
    }
    TRY(host_team_wait(team));
    TRY(place_pieces(reading));
    if (has_names) {
        host_team_submit(team, &number_codelet, number_piece, reading, reading->count);
    }
    host_team_submit(team, &store_codelet, store_piece, reading, reading->count);
    return host_team_wait(team);
}

coppice_status parse_next_round(rounds *reading, triplets *arcs, bool *has_ended)
{
    TRY(feed_take(&reading->supply, &reading->count));
    reading->arcs = arcs;
    *has_ended = reading->count == 0;
    return *has_ended ? conclude(reading) : parse_round(reading);
}

coppice_status rounds_open(graph_file *file, size_t piece_bytes, rounds **opened)
{
    rounds *reading = *opened = allocate(1, sizeof *reading);
    if (reading == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    reading->file = file;
    TRY(host_team_open(&reading->team, file->context, COST_PER_BYTE * (double)piece_bytes));
    int capacity = PIECES_PER_CORE * (reading->team.cores > 1 ? reading->team.cores : 1);
    capacity = capacity < MOST_PIECES ? capacity : MOST_PIECES;
    reading->lanes = allocate(capacity, sizeof *reading->lanes);
    if (reading->lanes == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    reading->capacity = capacity;
    return feed_open(&reading->supply, file, piece_bytes, capacity);
}

void rounds_close(rounds *reading)
{
    if (reading == NULL) {
        return;
    }
    feed_close(&reading->supply);
    host_team_close(&reading->team);
    for (int item = 0; item < reading->capacity; item++) {
        triplets_release(&reading->lanes[item].part.arcs);
        mentions_release(&reading->lanes[item].part.names);
    }
    free(reading->lanes);
    free(reading);
}
