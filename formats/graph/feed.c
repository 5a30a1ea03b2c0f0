#include "formats/graph/feed.h"

/* As for unpacking: a policy that plans should queue nothing behind this task. */
static const double COST_PER_BYTE = 40;

static const coppice_codelet read_codelet = HOST_TEAM_CODELET("read");

static bool has_text_left(const source *input)
{
    return !input->exhausted || source_head_length(input) > 0;
}

static coppice_status cut_piece(graph_file *file, size_t wanted, source *text)
{
    source *input = &file->input;
    size_t length = 0;
    while (length == 0) {
        TRY(source_extend_head(input, wanted));
        const char *head = source_head(input);
        if (input->exhausted && source_head_length(input) <= wanted) {
            length = source_head_length(input);
            break;
        }
        length = file->syntax->whole_records != NULL
                     ? file->syntax->whole_records(file, head, wanted)
                     : whole_lines(head, wanted);
        TRY(length == 0 ? source_double_length(input, &wanted) : COPPICE_OK);
    }
    TRY(source_copy_head(input, length, text));
    source_skip(input, length);
    if (!has_text_left(input) && length > 0 && text->buffer[length - 1] != '\n') {
        input->line_number++;
    }
    return COPPICE_OK;
}

static void read_ahead(void *object, int item)
{
    (void)item;
    feed *supply = object;
    while (supply->ahead_count < supply->capacity && supply->failure.status == COPPICE_OK &&
           has_text_left(&supply->file->input)) {
        keep_failure(&supply->failure, cut_piece(supply->file, supply->piece_bytes,
                                                 &supply->ahead[supply->ahead_count]));
        supply->ahead_count += supply->failure.status == COPPICE_OK;
    }
}

coppice_status feed_open(feed *supply, graph_file *file, size_t piece_bytes, int capacity)
{
    *supply = (feed){.file = file, .piece_bytes = piece_bytes};
    TRY(host_team_open(&supply->reader, file->context,
                       COST_PER_BYTE * (double)piece_bytes * capacity));
    supply->texts = NEW(&supply->memory, source, capacity);
    supply->ahead = NEW(&supply->memory, source, capacity);
    if (supply->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    supply->capacity = capacity;
    host_team_submit(&supply->reader, &read_codelet, read_ahead, supply, 1);
    return COPPICE_OK;
}

coppice_status feed_take(feed *supply, int *count)
{
    TRY(host_team_wait(&supply->reader));
    source *taken = supply->ahead;
    supply->ahead = supply->texts;
    supply->texts = taken;
    *count = supply->ahead_count;
    supply->ahead_count = 0;
    if (*count == supply->capacity) {
        host_team_submit(&supply->reader, &read_codelet, read_ahead, supply, 1);
    }
    return *count == 0 ? recall_failure(&supply->failure) : COPPICE_OK;
}

void feed_close(feed *supply)
{
    host_team_close(&supply->reader);
    for (int item = 0; item < supply->capacity; item++) {
        source_close(&supply->texts[item]);
        source_close(&supply->ahead[item]);
    }
    arena_release(&supply->memory);
}
