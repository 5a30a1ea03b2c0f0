/* Diagonal scalings R A C. Those of a symmetric matrix have R = C. The two rows or columns of a
 * complex value share a scale. */
#ifndef TESTS_INDEFINITE_SCALING_H
#define TESTS_INDEFINITE_SCALING_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

typedef struct scaling {
    double *rows;
    double *columns;
} scaling;

/* Between 10^-decades and 10^decades. */
scaling draw_scaling(dice *random, const entry_list *a, double decades);

/* Ruiz's, which makes the largest magnitude of each row and column 1. */
scaling equilibration_of(const entry_list *a);

/* Makes the magnitudes of each row and column sum to about 1. Many do for a saddle point or a
 * reducible matrix, so the search starts by undoing `drawn`, unless that is NULL. */
scaling balancing_of(const entry_list *a, const scaling *drawn);

void free_scaling(scaling *scales);

void apply_scaling(entry_list *a, scaling by);

/* backward_error_of in the system R A C. */
double scaled_backward_error(const entry_list *a, scaling by, const double *b, const double *x,
                             int sides);

#endif
