#include "codelets/traversal/select.h"

enum { PIECE = 1 << 11, LEAST_ARCS = 1 << 16 };

static void select_from(const select_view *view, int32_t vertex)
{
    int32_t *offset = &view->offsets[vertex - view->part.first];
    int32_t place = view->heads != NULL ? *offset : 0;
    index_range arcs = candidates_of(view, vertex);
    for (int32_t arc = arcs.first; arc < arcs.end; arc++) {
        bool is_kept = is_selected(view, vertex, arcs.first, arc);
        if (view->heads != NULL && is_kept) {
            write_selected(view, vertex, arc, place);
        }
        place += is_kept;
    }
    if (view->heads == NULL) {
        *offset = place;
    }
}

static void select_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const select_arguments *given = arguments;
    const select_view view = view_select(given, data);
    for (index_range piece = {0}; next_piece(view.part, given->member, PIECE, &piece);) {
        for (int32_t vertex = piece.first; vertex < piece.end; vertex++) {
            select_from(&view, vertex);
        }
    }
}

/* One core keeps up with its memory here. */
static void scan_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    int32_t count = *(const int32_t *)arguments;
    int32_t *words = data[1];
    int32_t sum = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t word = words[i];
        words[i] = sum;
        sum += word;
    }
    words[count] = sum;
    add_to_tally(data[0], (tally){.found = (unsigned)sum});
}

static const codelet select_codelet = {.name = "select arcs", select_cpu, IF_CUDA(select_cuda)};
static const codelet scan_codelet = {.name = "scan", scan_cpu, IF_CUDA(scan_cuda)};

void submit_select(coppice_context *context, selected_arcs chosen, selection kind, block *lists,
                   part_shape shape, block *table)
{
    select_arguments given = {kind, .shape = shape};
    task work = {&select_codelet,
                 {{chosen.offsets, CONCURRENT}, {lists, READ}, {table, READ}},
                 ARGUMENTS(given),
                 .cost = {.bytes = 4.0 * (double)block_bytes(lists)}};
    operand *next = &work.operands[kind == SELECT_DISTINCT ? 2 : 3];
    next[0] = (operand){chosen.heads, CONCURRENT};
    next[1] = (operand){chosen.tails, CONCURRENT};
    submit_team(context, work, &given.member, block_bytes(lists) / 4, LEAST_ARCS);
}

void submit_scan(coppice_context *context, block *counts, block *words, int32_t count,
                 block *scratch)
{
    submit(context, &(task){&scan_codelet,
                            {{counts, READ_WRITE}, {words, READ_WRITE}, {scratch, WRITE}},
                            ARGUMENTS(count),
                            .cost = {.bytes = 8.0 * count}});
}
