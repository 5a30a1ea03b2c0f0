/* One pass of a stable radix sort of the vertices by level: count the digits of each tile of
 * vertices, scan the counts, and deal the vertices out. */
#ifndef CODELETS_TRAVERSAL_ORDER_H
#define CODELETS_TRAVERSAL_ORDER_H

#include "codelets/team.h"

enum { MOST_DIGIT_BITS = 10, GPU_TILE = 1 << 11, CORE_TILE = 1 << 15 };

typedef struct order_pass {
    int32_t vertices;
    int32_t tile; /* vertices in each */
    int32_t tiles;
    int shift;
    int bits;
} order_pass;

typedef struct order_blocks {
    coppice_block *counts; /* by digit, then by tile */
    coppice_block *levels;
    coppice_block *before; /* the order so far; NULL for the vertices' own */
    coppice_block *after;
} order_blocks;

/* Without `after` it counts. */
void submit_order_pass(coppice_context *context, order_blocks blocks, order_pass pass);

typedef struct order_arguments {
    order_pass pass;
    bool has_before;
    team_member member;
} order_arguments;

typedef struct order_view {
    order_pass pass;
    int32_t *counts;
    const int32_t *levels;
    const int32_t *before;
    int32_t *after;
} order_view;

static inline order_view view_order(const order_arguments *given, void *const *data)
{
    order_view view = {given->pass, (int32_t *)data[0], (const int32_t *)data[1],
                       given->has_before ? (const int32_t *)data[2] : NULL,
                       (int32_t *)data[2 + given->has_before]};
    return view;
}

SHARED_RULE int32_t vertex_at(const order_view *view, int32_t place)
{
    return view->before != NULL ? view->before[place] : place;
}

SHARED_RULE int digit_of(const order_view *view, int32_t vertex)
{
    return view->levels[vertex] >> view->pass.shift & ((1 << view->pass.bits) - 1);
}

coppice_task_function order_cuda;

#endif
