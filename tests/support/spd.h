/* Positive definite matrices for tests. All are to be freed with free_entries. */
#ifndef TESTS_SUPPORT_SPD_H
#define TESTS_SUPPORT_SPD_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

typedef enum shape { SCATTERED, GRID, BANDED, FOREST, ARROW, DENSE, SHAPES } shape;

const char *shape_name(shape kind);

entry_list draw_spd(dice *random, shape kind, int n);

/* The library's generator, with its own values. */
entry_list generated_spd(const char *spec);

/* One row and column, that of `hub`, is full. */
entry_list arrow_spd(int n, int hub);

/* New values on the same pattern, which holds the whole diagonal. No two are alike, so that a
 * misplaced one shows, and the dominance is weak, so that distant fill does not fade to nothing. */
void draw_spd_values(dice *random, entry_list *a);

/* ln det of poisson3d:side, from its eigenvalues. */
double poisson3d_log_determinant(int side);

#endif
