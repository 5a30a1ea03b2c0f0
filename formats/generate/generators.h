/* The families of matrix generators. Each makes share `part` of `parts`, which the caller checked.
 */
#ifndef FORMATS_GENERATE_GENERATORS_H
#define FORMATS_GENERATE_GENERATORS_H

#include "formats/matrix/arrays.h"

bool is_stencil_spec(const char *spec);
coppice_status generate_stencil(const char *spec, int part, int parts, triplets *list);

/* It refuses a spec that is not a graph's. */
coppice_status generate_graph_matrix(const char *spec, uint64_t seed, int part, int parts,
                                     triplets *list);

#endif
