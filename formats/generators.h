/* The families of matrix generators. Each makes share `part` of `parts`, which the caller checked.
 */
#ifndef FORMATS_GENERATORS_H
#define FORMATS_GENERATORS_H

#include "formats/arrays.h"

bool is_stencil_spec(const char *spec);
coppice_status generate_stencil(const char *spec, int part, int parts, triplets *list);

bool is_rmat_spec(const char *spec);
coppice_status generate_rmat(const char *spec, uint64_t seed, int part, int parts, triplets *list);

/* The vertex that is drawn as `id`: for each seed, a permutation of 0 .. 2^scale - 1. */
uint32_t rmat_vertex(uint64_t seed, int scale, uint32_t id);

#endif
