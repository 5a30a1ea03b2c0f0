/* The order in which a GPU takes a subtree's supernodes: by level, batched by the kernel that they
 * need. A level is a distance from the root, so only two levels' updates are alive at once. */
#ifndef ALGORITHMS_FRONTS_QUEUE_H
#define ALGORITHMS_FRONTS_QUEUE_H

#include "algorithms/fronts/index_list.h"
#include "codelets/fronts/subtree.h"

/* Fill in the GPU's fields of the supernodes and of the subtree, and append the work items to the
 * indices. The batches live in `memory`. */
coppice_status build_queue(subtree *tree, int width, supernode *nodes, index_list *indices,
                           arena *memory);

#endif
