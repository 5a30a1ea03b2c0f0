/* Matrices of stencils on square and cubic grids, numbered with x fastest. */
#ifndef FORMATS_GENERATE_STENCILS_H
#define FORMATS_GENERATE_STENCILS_H

#include "formats/matrix/arrays.h"

bool is_stencil_spec(const char *spec);

/* Share `part` of `parts` of the lower triangle's rows. The caller has checked both, and the spec's
 * prefix. */
coppice_status generate_stencil(const char *spec, int part, int parts, triplets *list);

#endif
