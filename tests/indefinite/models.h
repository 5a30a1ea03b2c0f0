/* Matrices whose inertia is known by construction. All are to be freed with free_entries. */
#ifndef TESTS_INDEFINITE_MODELS_H
#define TESTS_INDEFINITE_MODELS_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

/* The Laplacians of `count` square grids with no fixed node: one null vector each. The weights are
 * drawn, or 1 if `random` is NULL. */
entry_list floating_grids(dice *random, int side, int count);

/* On the edges of a cube with side^3 nodes. Its null vectors are the side^3 - 1 gradients. */
entry_list curl_curl(int side);

/* A braced truss of side^3 joints. `places` gets their coordinates, three to a joint. */
entry_list free_body(int side, double *places);

/* [-c I, B; B^T, H] with `constraints` negative eigenvalues and twice as many positive ones. As in
 * an interior-point method, H is about `gap` for a basis of B and 1 / `gap` for the rest. A c of 0
 * is not listed. Natural order meets the weak pivots first. */
entry_list saddle_point(dice *random, int constraints, double gap, double c);

/* The same with a gap of 1, except that H has a tiny eigenvalue in B's null space. Eliminating a
 * tiny c first rounds that away, so plain refinement makes no progress along its vector. */
entry_list soft_saddle_point(int constraints, double c);

/* `count` copies of L S L^T, where L has 1 on its diagonal and -2 below. Each pivot is 1 or -1, yet
 * each copy has an eigenvalue near 4^-order. S is the identity, or has every third sign negative.
 */
entry_list hidden_null_vectors(int order, int count, bool has_signs);

/* Of shifted3d:side, from its eigenvalues. */
coppice_inertia shifted3d_inertia(int side);

#endif
