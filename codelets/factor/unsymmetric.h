/* The dense steps of LU on a core, where they differ from those of Cholesky. */
#ifndef CODELETS_FACTOR_UNSYMMETRIC_H
#define CODELETS_FACTOR_UNSYMMETRIC_H

#include "codelets/pivoting/exchanges.h"

/* As dense_factor_panel, in both planes. No pivot fails. */
void factor_panel_pair(window_pair panel);

/* The square whose planes are `c` becomes beta C - L U, where beta is 0 or 1, and `a` has L and
 * U^T. It spoils the first plane above the diagonal. */
void subtract_square_pair(window_pair c, double beta, window_pair a);

#endif
