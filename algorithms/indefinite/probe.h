/* The test of a factor before its signs are believed, by four solves with a random vector. */
#ifndef ALGORITHMS_INDEFINITE_PROBE_H
#define ALGORITHMS_INDEFINITE_PROBE_H

#include "algorithms/factors/factors.h"

/* Estimates for the F of perturbation.h, as scaled. Either may be NaN or infinite. */
typedef struct probe_result {
    double smallest_eigenvalue;
    /* What a step of refinement leaves of an error. While that is under 1, no eigenvalue crosses
     * zero on the way from F to the product of its factors, so both have one inertia. */
    double contraction;
    /* For LU: how much of that eigenvalue's vector a rounded residual brings. */
    double rounding_gain;
} probe_result;

/* Collective; they wait. The second gives the row, from 0, where the eigenvector of that eigenvalue
 * is largest. */
coppice_status probe_factor(factorisation *factors, probe_result *found);
coppice_status find_loosest_row(factorisation *factors, int64_t *row);

/* Collective; waits. For Cholesky or LDL^T of a nearly symmetric matrix: whether its triangles
 * differ by more than rounding, and by enough to matter beside its smallest eigenvalue. */
coppice_status probe_triangles(factorisation *factors, bool *is_misleading);

/* The same by two products and no solve: whether they differ at all. It can miss a few entries
 * that differ by under 1e-14 times the number of rows. */
coppice_status glance_at_triangles(factorisation *factors, bool *differ);

#endif
