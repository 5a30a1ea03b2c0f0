#include "codelets/traversal/order.h"

static void order_tile(const order_view *view, index_range places)
{
    int32_t cursors[1 << MOST_DIGIT_BITS] = {0};
    int32_t *counts = &view->counts[places.first / view->pass.tile];
    int64_t digits = 1 << view->pass.bits;
    for (int64_t digit = 0; digit < digits && view->after != NULL; digit++) {
        cursors[digit] = counts[digit * view->pass.tiles];
    }
    for (int32_t place = places.first; place < places.end; place++) {
        int32_t vertex = vertex_at(view, place);
        int32_t target = cursors[digit_of(view, vertex)]++;
        if (view->after != NULL) {
            view->after[target] = vertex;
        }
    }
    for (int64_t digit = 0; digit < digits && view->after == NULL; digit++) {
        counts[digit * view->pass.tiles] = cursors[digit];
    }
}

static void order_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const order_arguments *given = arguments;
    const order_view view = view_order(given, data);
    index_range all = {0, view.pass.vertices};
    for (index_range places = {0}; next_piece(all, given->member, view.pass.tile, &places);) {
        order_tile(&view, places);
    }
}

static const coppice_codelet order_codelet = {
    .name = "order by level", order_cpu, IF_CUDA(order_cuda)};

void submit_order_pass(coppice_context *context, order_blocks blocks, order_pass pass)
{
    order_arguments given = {pass, .has_before = blocks.before != NULL};
    coppice_task work = {&order_codelet,
                         {{blocks.counts, COPPICE_CONCURRENT},
                          {blocks.levels, COPPICE_READ},
                          {blocks.before, COPPICE_READ}},
                         COPPICE_ARGUMENTS(given),
                         .cost = {.bytes = 16.0 * pass.vertices}};
    work.operands[2 + given.has_before] = (coppice_operand){blocks.after, COPPICE_CONCURRENT};
    submit_team(context, work, &given.member, pass.vertices, 2 * (int64_t)CORE_TILE);
}
