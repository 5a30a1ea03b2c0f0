/* A core's sweeps with the real panel of one supernode, for one right-hand side. Each reads the
 * panel once, four columns at a time, where the BLAS would take two calls and a pass between. */
#ifndef CODELETS_FACTOR_SOLVE_SWEEP_PANEL_H
#define CODELETS_FACTOR_SOLVE_SWEEP_PANEL_H

#include "codelets/fronts/subtree.h"

enum { TALLEST_SWEPT_PANEL = 2048 };

typedef BY_TYPE(factor_scalar, double) swept_real;

/* One right-hand side of a subtree, with that subtree's factor. */
typedef struct swept_side {
    const swept_real *factor;
    const int32_t *indices;
    int32_t columns; /* the rows of x; the boundary's follow */
    double *x;
    double *boundary;
} swept_side;

void sweep_panel_forward(const swept_side *side, const supernode *node);
void sweep_panel_backward(const swept_side *side, const supernode *node);

#endif
