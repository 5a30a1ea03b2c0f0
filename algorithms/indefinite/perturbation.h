/* The difference between the matrix A and the F = A + U C U^T that was factored, where U has a
 * column of the identity for each perturbed pivot and C is diagonal. All is as scaled.
 *
 * With V = F^-1 U, the small matrix T = C^-1 - U^T V tells everything:
 *
 *   A^-1       = F^-1 + V T^-1 V^T          det A = det F  det T  det C
 *   inertia(A) = inertia(F) + inertia(T) - inertia(C)
 *
 * If F has no small eigenvalue, those of A are the small ones of T z = lambda V^T V z, with the
 * vectors V z. A row of T that vanishes is a null pivot that needs no more work; the others are
 * *live*.
 *
 * For LU the U on the right of C has the pivots' columns in place of their rows, so each plane has
 * its own U and V. Singular values then stand for the eigenvalues, and only the parity of the
 * inertia has a meaning.
 *
 * Complex values are seen in their real form, so each pivot has two rows, and counts twice.
 *
 * The calls are collective, and wait unless they only submit. */
#ifndef ALGORITHMS_INDEFINITE_PERTURBATION_H
#define ALGORITHMS_INDEFINITE_PERTURBATION_H

#include "algorithms/factors/sweeps.h"
#include "algorithms/indefinite/row_set.h"

/* Eigenvalues of the scaled matrix within this of zero count as zero. */
#define ZERO_TOLERANCE 1e-14

/* F must have no smaller one. If A has, its null modes may be only the smallest of a regular
 * matrix; and x grows so far that its rounding would hide a b outside the range. */
#define CLEAR_OF_ZERO (300 * ZERO_TOLERANCE)

/* Their eigenproblem takes a core a few seconds. */
enum { MOST_LIVE_PIVOTS = 1024 };

/* What differs between the planes. */
typedef struct perturbed_side {
    row_set all;
    row_set live;
    double *modes;          /* the z of each eigenvalue, by column, as loads on `live` */
    double *null_modes;     /* the same, but complex ones that are null come in pairs z, i z */
    coppice_block *inverse; /* of T, to make such loads; as the unscaled system needs it */

    /* A null space that fits a slab, and a basis dual to it; else they have no columns. They keep
     * the rounding of b from gathering in the rows of the null pivots. */
    slab null_vectors;
    slab duals;
    coppice_vector *orthonormal; /* the null space, once b has had to be projected */
} perturbed_side;

typedef struct perturbation {
    store home;
    perturbed_side sides[2]; /* by plane */
    int32_t *places;         /* in `all`: of the live rows, and then of the others */

    /* Of the live part of T. */
    double *eigenvalues;
    double smallest; /* magnitude of those that are not null */
    bool inverts_null_modes;
    int32_t corrected; /* how many are in `inverse`: as a rule, those that are not null */

    /* Of A, and the others less those of F. */
    int64_t nullity;
    int64_t negative;
    double log_determinant;
    double angle; /* of a complex determinant */
} perturbation;

static inline perturbed_side *load_side(const factorisation *factors)
{
    return &factors->perturbation->sides[load_plane(factors)];
}

static inline perturbed_side *solution_side(const factorisation *factors)
{
    return &factors->perturbation->sides[solution_plane(factors)];
}

static inline bool has_null_bases(const factorisation *factors)
{
    return factors->perturbation != NULL && load_side(factors)->duals.columns > 0 &&
           solution_side(factors)->duals.columns > 0;
}

static inline bool is_null_mode(const perturbation *of, int32_t mode)
{
    return fabs(of->eigenvalues[mode]) <= ZERO_TOLERANCE;
}

static inline int64_t nullity_of(const factorisation *factors)
{
    return factors->perturbation != NULL ? factors->perturbation->nullity : 0;
}

/* Whether solves leave the null space out, rather than let x grow along it. */
static inline bool leaves_out_null_space(const factorisation *factors)
{
    return nullity_of(factors) > 0 && !factors->perturbation->inverts_null_modes;
}

/* The log of the largest scale over the smallest, once the pivots are summarised. */
static inline double spread_of_scales(const factorisation *factors)
{
    return factors->summary.scale_range[0] + factors->summary.scale_range[1];
}

/* Once the pivots are summarised. */
static inline int64_t negative_eigenvalues(const factorisation *factors)
{
    return (int64_t)factors->summary.negative +
           (factors->perturbation != NULL ? factors->perturbation->negative : 0);
}

/* In perturbation.c. Makes the factorisation's perturbation as far as its sets of rows. */
coppice_status find_perturbation(factorisation *factors);
void free_perturbation(factorisation *factors);

/* In capacitance.c: the rest of it but the null vectors. */
coppice_status solve_capacitance(factorisation *factors);

/* In null_space.c. The first makes `null_vectors`; the second fills a vector with as many columns
 * as the nullity; the last takes a plane's null space out of x. */
coppice_status find_null_vectors(factorisation *factors);
coppice_status fill_null_basis(factorisation *factors, coppice_vector *basis);
coppice_status orthonormalise_basis(factorisation *factors, coppice_vector *basis); /* any one */
coppice_status prepare_projection(factorisation *factors);
void submit_projection(const factorisation *factors, int plane, slab x);

/* Before the calls below, for that many columns. It serves any factor. */
coppice_status prepare_inverse(factorisation *factors, int32_t columns);

/* x becomes A^-1 b, or for a singular A some solution if there is one; x may be b. */
void submit_inverse(const factorisation *factors, slab b, slab x);

/* Room on the host, and the vectors of the workspace, for solves with F. */
typedef struct nearby_solver {
    factorisation *factors;
    arena memory;
    int32_t columns;
    double *loads;  /* z, with a row for each of `all` */
    double *picked; /* the same shape */
    double *spare;
    slab v;
    slab residual;
    slab free; /* for the caller */
} nearby_solver;

/* In nearby.c. It may have more columns than are `wanted`, or fewer. End it even after a failure.
 */
coppice_status start_nearby_solver(factorisation *factors, int64_t wanted, nearby_solver *made);
void end_nearby_solver(nearby_solver *made);

/* `v` becomes V z, refined against F, and `picked` becomes U^T V z. */
coppice_status solve_for_loads(const nearby_solver *with);

/* `residual` becomes U z - F x; or -F x if not `is_loaded`. */
void submit_nearby_residual(const nearby_solver *with, bool is_loaded, slab x);

/* `v` becomes F^-T v, as scaled, which takes it from the plane of solutions to that of loads. */
void submit_inverse_iteration(const nearby_solver *with);

#endif
