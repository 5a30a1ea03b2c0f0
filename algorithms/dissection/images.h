/* The coarser levels that the attempts on a part share, made by all the cores or the GPUs of a
 * rank.
 */
#ifndef ALGORITHMS_DISSECTION_IMAGES_H
#define ALGORITHMS_DISSECTION_IMAGES_H

#include "codelets/dissection/attempts.h"
#include "codelets/dissection/coarsen.h"

typedef struct part_images {
    const graph_piece *piece;
    hierarchy shared; /* on the host, once they are made */

    bool is_growing;
    tally seen; /* at the last look */
    coarsening_room room;
    level_block levels[MOST_LEVELS];
    coppice_block *clusters[MOST_LEVELS];
    int opened; /* levels whose blocks the host has open */
    arena memory;
} part_images;

/* Start each as {.piece = piece}, or as zeros to pass it over. Their blocks are in `blocks`. Close
 * them before that is released, even after a failure. */
coppice_status make_images(store *blocks, part_images *parts, int count);
void close_images(part_images *part);

#endif
