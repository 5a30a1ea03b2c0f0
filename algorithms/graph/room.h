/* The memory that a graph takes while it is built and searched, and what one part may hold.
 * StarPU would wait for ever for memory that is not there, so each need is checked before its
 * tasks are submitted. */
#ifndef ALGORITHMS_GRAPH_ROOM_H
#define ALGORITHMS_GRAPH_ROOM_H

#include "algorithms/graph/graph.h"

/* Collective. Refuse a graph that cannot be built or searched, before any work. This rank's batches
 * will take `batch_bytes`, and all ranks give about `entries`. */
coppice_status require_room(const coppice_graph *graph, double batch_bytes, double entries);

/* An owner's part of a graph with that many arcs. */
double share_of_graph(const coppice_graph *graph, int owner, double arcs);

/* Scratch for the tasks of this rank. */
coppice_block *local_scratch(store *from, int64_t bytes);

/* Of `bytes` in the blocks of an owner, those that its rank's host has to hold. */
double bytes_on_host(const coppice_context *context, int owner, double bytes);

/* A part_shape that may be too large for a part. */
typedef struct span {
    int64_t vertices;
    int64_t out_arcs;
    int64_t in_arcs;
} span;

/* Of the block of a part's lists in one direction. */
int64_t list_bytes(int64_t vertices, int64_t arcs);

/* All blocks of a part, with the vertex of each arc, which the sort needs. */
double bytes_to_build(const coppice_graph *graph, span size);

/* Whether each of its blocks is within BLOCK_LIMIT, and all within half of a task's memory. */
bool fits_a_part(const coppice_graph *graph, span size);

/* Refuse a bucket that is too large for a part, or for the one task that sorts it. */
coppice_status check_bucket(const coppice_graph *graph, int32_t first_vertex, span size, int owner);

#endif
