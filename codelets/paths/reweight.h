/* Potentials that leave no arc negative, or a negative cycle: Bellman-Ford from all vertices at
 * once, with Tarjan's disassembly of subtrees.
 *
 * Its sums are exact, so no arc, however large, hides a cycle or feigns one. It is serial, on a
 * core: which cycle is met depends on the order of the steps, and must be the same on every layout.
 */
#ifndef CODELETS_PATHS_REWEIGHT_H
#define CODELETS_PATHS_REWEIGHT_H

#include "codelets/paths/fixed_point.h"
#include "codelets/paths/labels.h"

typedef struct reweighting {
    int64_t cycle_length;
    double cycle_weight;
    double longest; /* of the new lengths */
} reweighting;

typedef struct reweight_blocks {
    coppice_block *outcome;    /* a reweighting */
    coppice_block *potentials; /* a double per vertex */
    coppice_block
        *lengths; /* a double per arc: its weight, plus its tail's potential, less its head's */
    coppice_block *cycle; /* room for all vertices */
    coppice_block *work;
    coppice_block *exact_potentials; /* a fixed-point number per vertex */
} reweight_blocks;

int64_t reweight_work_bytes(int32_t vertices);

/* `span` gets the weight_span of the graph. This too runs on a core, where the weights go next. */
void submit_weight_span(coppice_context *context, coppice_block *span, const path_graph *graph);

void submit_reweight(coppice_context *context, reweight_blocks blocks, const path_graph *graph,
                     fixed_format format);

#endif
