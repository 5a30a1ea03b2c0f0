/* The pencil of a complex matrix is that of its real form, so each mode z comes with a twin i z, in
 * no particular order or mixture. These calls get the complex problem back. */
#ifndef ALGORITHMS_INDEFINITE_COMPLEX_MODES_H
#define ALGORITHMS_INDEFINITE_COMPLEX_MODES_H

#include "algorithms/indefinite/pencil.h"

/* The argument of det T, once `t` is filled; that holds conjugates if the values do. */
double angle_of_pencil(const pencil *p, bool is_conjugated);

/* Makes the number of eigenvalues within the tolerance even: twins differ only by rounding. */
void even_out_null_modes(const pencil *p, double tolerance);

/* In `paired`, the columns of those eigenvalues become z, i z, z', i z' and so on. */
void pair_null_modes(const pencil *p, const double *modes, double tolerance, double *paired);

#endif
