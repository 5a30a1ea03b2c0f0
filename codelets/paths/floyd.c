#include "codelets/paths/floyd.h"

#include "codelets/vectorised.h"

static void start_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const floyd_arguments given = *(const floyd_arguments *)arguments;
    label_rule rule = given.strip.rule;
    arc_lists lists = lists_in(data[1], given.vertices);
    for (int32_t row = 0; row < given.strip.rows; row++) {
        int32_t tail = given.first + row;
        int64_t start = cell_of(&given.strip, row, 0);
        for (int32_t head = 0; head < given.strip.pitch; head++) {
            set_label(rule, data[0], start + head,
                      head == tail ? source_label(rule) : given.strip.beyond);
        }
        if (tail >= given.vertices) {
            continue;
        }
        for (int32_t arc = lists.offsets[tail]; arc < lists.offsets[tail + 1]; arc++) {
            label length = length_at(rule, data[2], given.type, arc);
            if (length < label_at(rule, data[0], start + lists.neighbours[arc])) {
                set_label(rule, data[0], start + lists.neighbours[arc], length);
            }
        }
    }
}

/* Lower a row of TILE cells by the paths through `stops` rows of `onward`. The row stays in
 * registers, a part at a time. */
#define DEFINE_LOWER_ROW(name, cell, PART, SUM)                                                    \
    SHARED_RULE void name(void *row, const void *to_stops, const void *onward, int stops)          \
    {                                                                                              \
        for (int first = 0; first < TILE; first += (PART)) {                                       \
            cell best[PART];                                                                       \
            memcpy(best, (char *)row + first * sizeof(cell), sizeof best);                         \
            for (int k = 0; k < stops; k++) {                                                      \
                const cell *next = (const cell *)onward + (ptrdiff_t)k * TILE + first;             \
                for (int j = 0; j < (PART); j++) {                                                 \
                    cell offer = SUM(((const cell *)to_stops)[k], next[j]);                        \
                    best[j] = offer < best[j] ? offer : best[j];                                   \
                }                                                                                  \
            }                                                                                      \
            memcpy((char *)row + first * sizeof(cell), best, sizeof best);                         \
        }                                                                                          \
    }

#define PLAIN_SUM(a, b) ((a) + (b))
#define SIGNED_SUM(a, b) extend(SIGNED, a, b)

DEFINE_LOWER_ROW(lower_narrow_row, uint32_t, TILE, PLAIN_SUM)
DEFINE_LOWER_ROW(lower_wide_row, double, TILE / 2, PLAIN_SUM)
DEFINE_LOWER_ROW(lower_signed_row, label, TILE / 2, SIGNED_SUM)

VECTORISED static void lower_row(label_rule rule, void *row, const void *to_stops,
                                 const void *onward, int stops)
{
    if (rule == NARROW) {
        lower_narrow_row(row, to_stops, onward, stops);
    } else if (rule == WIDE) {
        lower_wide_row(row, to_stops, onward, stops);
    } else {
        lower_signed_row(row, to_stops, onward, stops);
    }
}

static void copy_tile(char *tile, const char *corner, label_table strip)
{
    int64_t bytes = label_bytes(strip.rule);
    for (int64_t row = 0; row < TILE; row++) {
        memcpy(tile + row * TILE * bytes, corner + row * strip.pitch * bytes,
               (size_t)(TILE * bytes));
    }
}

static void pivot_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const floyd_arguments given = *(const floyd_arguments *)arguments;
    label_rule rule = given.strip.rule;
    int64_t bytes = label_bytes(rule);
    int64_t line = TILE * bytes;
    const char *rows = (char *)data[1] + cell_of(&given.strip, given.stop - given.first, 0) * bytes;
    _Alignas(64) char among[sizeof(label) * TILE * TILE];
    _Alignas(64) char onward[sizeof among];
    copy_tile(among, rows + given.stop * bytes, given.strip);
    for (int64_t k = 0; k < TILE; k++) {
        for (int64_t row = 0; row < TILE; row++) {
            lower_row(rule, among + row * line, among + row * line + k * bytes, among + k * line,
                      1);
        }
    }
    for (int64_t left = 0; left < given.strip.pitch; left += TILE) {
        char *tile = (char *)data[0] + left * line;
        copy_tile(onward, rows + left * bytes, given.strip);
        memcpy(tile, onward, (size_t)(TILE * line));
        for (int64_t row = 0; row < TILE; row++) {
            lower_row(rule, tile + row * line, among + row * line, onward, TILE);
        }
    }
}

static void update_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const floyd_arguments given = *(const floyd_arguments *)arguments;
    int64_t bytes = label_bytes(given.strip.rule);
    int64_t line = TILE * bytes;
    _Alignas(64) char to_stops[sizeof(label) * TILE * TILE];
    for (int32_t top = 0; top < given.strip.rows; top += TILE) {
        char *rows = (char *)data[0] + cell_of(&given.strip, top, 0) * bytes;
        /* The stops' own columns change below, and every tile must start from them as they were. */
        copy_tile(to_stops, rows + given.stop * bytes, given.strip);
        for (int64_t left = 0; left < given.strip.pitch; left += TILE) {
            for (int64_t row = 0; row < TILE; row++) {
                lower_row(given.strip.rule, rows + (row * given.strip.pitch + left) * bytes,
                          to_stops + row * line, (char *)data[1] + left * line, TILE);
            }
        }
    }
}

static const coppice_codelet start_codelet = {
    .name = "floyd_start", start_cpu, IF_CUDA(floyd_start_cuda)};
static const coppice_codelet pivot_codelet = {
    .name = "floyd_pivot", pivot_cpu, IF_CUDA(floyd_pivot_cuda), .counts_integers = true};
static const coppice_codelet update_codelet = {
    .name = "floyd_update", update_cpu, IF_CUDA(floyd_update_cuda), .counts_integers = true};

void submit_floyd_start(coppice_context *context, coppice_block *strip, const path_graph *graph,
                        floyd_arguments given)
{
    given.vertices = graph->vertices;
    given.type = graph->type;
    submit_task(
        context,
        &(coppice_task){
            &start_codelet,
            {{strip, COPPICE_WRITE}, {graph->lists, COPPICE_READ}, {graph->weights, COPPICE_READ}},
            COPPICE_ARGUMENTS(given),
            .cost = {.bytes = 3.0 * (double)coppice_block_bytes(strip)}});
}

void submit_floyd_pivot(coppice_context *context, coppice_block *pivot, coppice_block *strip,
                        floyd_arguments given)
{
    submit_task(context,
                &(coppice_task){&pivot_codelet,
                                {{pivot, COPPICE_WRITE}, {strip, COPPICE_READ}},
                                COPPICE_ARGUMENTS(given),
                                .cost = {.flops = 2.0 * TILE * TILE * given.strip.pitch},
                                .order = {.priority = 2, .in_sequence = given.is_only_strip}});
}

void submit_floyd_update(coppice_context *context, coppice_block *strip, coppice_block *pivot,
                         floyd_arguments given)
{
    /* The strip with the next step's stops goes first, since all the others wait for its pivot. */
    int32_t next = given.stop + TILE - given.first;
    bool has_next_pivot = next >= 0 && next < given.strip.rows;
    submit_task(
        context,
        &(coppice_task){&update_codelet,
                        {{strip, COPPICE_READ_WRITE}, {pivot, COPPICE_READ}},
                        COPPICE_ARGUMENTS(given),
                        .cost = {.flops = 2.0 * TILE * given.strip.rows * given.strip.pitch},
                        .order = {.priority = has_next_pivot, .in_sequence = given.is_only_strip}});
}
