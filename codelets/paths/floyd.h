/* Tiled Floyd-Warshall on strips of whole rows.
 *
 * A step takes TILE vertices as stops. Its pivot is their rows, with all paths through each other;
 * then every row tries them, from the distances to them that it had before the step. No result
 * depends on the order within a step, or on the cut into strips. */
#ifndef CODELETS_PATHS_FLOYD_H
#define CODELETS_PATHS_FLOYD_H

#include "codelets/paths/labels.h"

enum { TILE = 64 };

typedef struct floyd_arguments {
    label_table strip; /* rows and pitch are multiples of TILE */
    int32_t first;     /* the vertex of its first row */
    int32_t stop;      /* the first of the step */
    bool is_only_strip;
    int32_t vertices;
    weight_type type;
} floyd_arguments;

/* Behind its rows a strip has room for a copy of TILE columns. */
static inline int64_t strip_bytes(label_table strip)
{
    return label_bytes(strip.rule) * strip.rows * (strip.pitch + TILE);
}

/* A pivot lies tile after tile. */
static inline int64_t pivot_bytes(label_table strip)
{
    return label_bytes(strip.rule) * TILE * strip.pitch;
}

void submit_floyd_start(coppice_context *context, coppice_block *strip, const path_graph *graph,
                        floyd_arguments given);

/* The strip has the rows of the stops. */
void submit_floyd_pivot(coppice_context *context, coppice_block *pivot, coppice_block *strip,
                        floyd_arguments given);

void submit_floyd_update(coppice_context *context, coppice_block *strip, coppice_block *pivot,
                         floyd_arguments given);

coppice_task_function floyd_start_cuda, floyd_pivot_cuda, floyd_update_cuda;

#endif
