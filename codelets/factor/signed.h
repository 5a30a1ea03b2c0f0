/* The dense steps of L S L^T on a core, where they differ from those of dense.h. `turns` are those
 * of the columns of L that a step reads. */
#ifndef CODELETS_FACTOR_SIGNED_H
#define CODELETS_FACTOR_SIGNED_H

#include "codelets/pivoting/window.h"

/* As dense_factor_panel. Returns the first column whose pivot is too low for the rule, or -1.
 * Either way it makes all the turns. */
int signed_factor_panel(window panel, pivoting how);

/* Before and after the plain substitution for rows below a finished triangle. */
void turn_columns(window rows, const column_turn *turns);
void apply_signs(window rows, const column_turn *turns);

/* The lower triangle of C becomes beta C - A S A^T, where beta is 0 or 1. It reorders the columns
 * of A meanwhile, unless they have one sign. */
void signed_subtract_square(scalar *c, int c_stride, double beta, window a,
                            const column_turn *turns);

int count_negative(const column_turn *turns, int count);

#endif
