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

static void select_cpu(const coppice_worker *self, void *const *data, const void *arguments)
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

static const coppice_codelet select_codelet = {
    .name = "select arcs", select_cpu, IF_CUDA(select_cuda)};

void submit_select(coppice_context *context, selected_arcs chosen, selection kind,
                   coppice_block *lists, part_shape shape, coppice_block *table)
{
    select_arguments given = {kind, .shape = shape};
    coppice_task work = {
        &select_codelet,
        {{chosen.offsets, COPPICE_CONCURRENT}, {lists, COPPICE_READ}, {table, COPPICE_READ}},
        COPPICE_ARGUMENTS(given),
        .cost = {.bytes = 4.0 * (double)coppice_block_bytes(lists)}};
    coppice_operand *next = &work.operands[kind == SELECT_DISTINCT ? 2 : 3];
    next[0] = (coppice_operand){chosen.heads, COPPICE_CONCURRENT};
    next[1] = (coppice_operand){chosen.tails, COPPICE_CONCURRENT};
    submit_team(context, work, &given.member, coppice_block_bytes(lists) / 4, LEAST_ARCS);
}
