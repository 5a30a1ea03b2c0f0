/* Potentials that leave no arc negative, or a negative cycle: Bellman-Ford from all vertices at
 * once, with Tarjan's disassembly of subtrees.
 *
 * It is serial, on a core. Which cycle is met, and how real potentials round, depend on the order
 * of the steps, and both must be the same on every layout. */
#ifndef CODELETS_PATHS_REWEIGHT_H
#define CODELETS_PATHS_REWEIGHT_H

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
} reweight_blocks;

int64_t reweight_work_bytes(int32_t vertices);

void submit_reweight(coppice_context *context, reweight_blocks blocks, const path_graph *graph);

#endif
