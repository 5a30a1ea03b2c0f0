/* How hard a part is tried. That follows from counts, never from a clock or the hardware. */
#ifndef CODELETS_DISSECTION_EFFORT_H
#define CODELETS_DISSECTION_EFFORT_H

#include "codelets/dissection/part.h"

enum { MOST_ATTEMPTS = 7 };

typedef struct effort {
    int attempts;
    int starts; /* on the coarsest level */
    int32_t patience;
    int bands;         /* at most, one after another */
    double band_share; /* of the part's weight, that they may take from each side together */
    int band_layers;   /* at most, on each side */
} effort;

/* What is at stake in a part with a separator of that weight: about the flops of that in all the
 * expected factorisations, for each vertex and arc; or the part's own stake, if that is higher. */
double stake_with(const dissection *job, const graph_piece *piece, int32_t middle);

effort effort_for(const dissection *job, const graph_piece *piece, double stake);

/* Drop the piece's first coarse level, unless it repays its time. The kind must be known. */
void spare_first_level(const dissection *job, graph_piece *piece);

/* From the levels of the whole graph. It makes coarser ones of its own. */
coppice_status find_kind(coppice_context *context, const hierarchy *whole, graph_kind *kind);

/* Whether two vertices seldom have the same number of neighbours, as they would in a stencil. */
bool has_uneven_degrees(const level *graph);

#endif
