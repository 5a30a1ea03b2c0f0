/* The direct solver for square systems: analyse once, then factor and solve as often as needed.
 * docs/solver.md explains the methods and the tolerances. */
#ifndef COPPICE_SOLVER_H
#define COPPICE_SOLVER_H

#include <coppice/matrix.h>
#include <coppice/ordering.h>
#include <coppice/vector.h>

/* Each of its structs has two names: see coppice/cholesky.h. */
typedef struct coppice_cholesky coppice_solver;

/* A complex matrix counts as symmetric if it is Hermitian. LDL^T also takes one that equals its
 * plain transpose. */
typedef enum coppice_method {
    COPPICE_METHOD_AUTO = 0, /* Cholesky where it works, else LDL^T if A is symmetric, else LU */
    COPPICE_METHOD_CHOLESKY = 1, /* refuses a negative eigenvalue; in a task graph, any bad pivot */
    COPPICE_METHOD_LDLT = 2,
    COPPICE_METHOD_LU = 3 /* also for a triangular A, which `auto` takes for half a matrix */
} coppice_method;

/* Of the factor; x always has double's accuracy. */
typedef enum coppice_precision {
    /* Mixed on GPUs that are weak in double, or that only a float factor fits; but double for
     * coppice_cholesky_analyse. */
    COPPICE_PRECISION_AUTO = 0,
    COPPICE_PRECISION_DOUBLE = 1,
    /* Float, for real values. The solver factors again in double, and stays with that, if float
     * leaves any doubt, if a call needs the pivots, or if one is in a task graph. That waits. */
    COPPICE_PRECISION_MIXED = 2
} coppice_precision;

/* Rank 0's options hold for all ranks. */
typedef struct coppice_cholesky_options {
    size_t size;
    coppice_ordering ordering;
    /* For COPPICE_ORDERING_GIVEN, on the host: element k is the row of A that is eliminated k-th,
     * in the matrix's index base. The analysis may reorder it in ways that add no fill, and LDL^T
     * moves a row with a weak diagonal next to its partner. */
    const void *permutation;
    int permutation_bits;  /* 32 or 64; 0 means 32 */
    int max_refinements;   /* most steps of iterative refinement; default 10, or COPPICE_NONE */
    int tile_size;         /* rows of a tile; default: suited to the hardware */
    int64_t subtree_bytes; /* most memory for one subtree task; default: suited to the hardware */
    int allows_singular;   /* for inverse iteration: solves never give COPPICE_SINGULAR */
    coppice_method method;
    int is_quasi_definite; /* [H B^T; B -C] with H and C positive definite: LDL^T need not pivot */
    /* For a singular A: solve for the part of b in its range, and give the shortest such x. */
    int projects;
    /* How many factorisations the analysis is to serve; default 1. For many, it searches longer for
     * an order with fewer flops. */
    int64_t expected_factorisations;
    coppice_precision precision;
} coppice_solver_options;

/* Collective; waits. Order the matrix and plan its factor, without allocating it. The matrix is
 * square. If it has values they are finite, and LDL^T and LU match rows by them. Cholesky and LDL^T
 * need them to be nearly symmetric. For LU, a pattern that no values could make regular is
 * COPPICE_SINGULAR.
 * One rank of each host holds the whole pattern during this call. `options` may be NULL. */
COPPICE_API coppice_status coppice_solver_analyse(coppice_matrix *matrix,
                                                  const coppice_solver_options *options,
                                                  coppice_solver **solver);

/* Collective; only submits between coppice_begin and coppice_end. Factor, or factor again, any
 * matrix whose entries lie within the analysed pattern. Solves refine against these values, so they
 * are kept even if the matrix gets new ones or is freed.
 * It waits only if that frees the matrix before, for a part of the pattern that it has not just
 * seen, once per matrix while cores plan the check that both given triangles agree, and for LDL^T
 * that has once needed a correction, or has the option `projects` or `allows_singular`. */
COPPICE_API coppice_status coppice_solver_factor(coppice_solver *solver, coppice_matrix *matrix);

/* Collective. Solve A x = b for every column of b, with the values that were last factored; x may
 * be b. Refines while the backward error is above 8e-15 and falling. It fails with
 *   COPPICE_SINGULAR        if b is outside the range of a singular A, or x has no right digit;
 *   COPPICE_NOT_FINITE      if b holds NaN or Inf, or x overflows, or underflows to zero;
 *   COPPICE_NO_CONVERGENCE  if the backward error stays above 1e-10.
 * Between coppice_begin and coppice_end it waits only where LDL^T does, and takes a fixed number of
 * steps; coppice_end gives those failures. It gives COPPICE_LIMIT_EXCEEDED for a nearly singular
 * matrix with more components than the graph had room to judge. */
COPPICE_API coppice_status coppice_solver_solve(coppice_solver *solver, coppice_vector *b,
                                                coppice_vector *x);

/* The same for A^T x = b, and for the conjugate transpose, with the same factor. */
COPPICE_API coppice_status coppice_solver_solve_transposed(coppice_solver *solver,
                                                           coppice_vector *b, coppice_vector *x);
COPPICE_API coppice_status coppice_solver_solve_adjoint(coppice_solver *solver, coppice_vector *b,
                                                        coppice_vector *x);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_solver_free(coppice_solver *solver);

/* The same on every rank. */
typedef struct coppice_cholesky_info {
    size_t size;

    /* Of the analysis. */
    int64_t n;
    coppice_ordering ordering; /* the one that was used */
    int64_t factor_entries;    /* of L without padding: the sum of its column counts */
    double factor_flops;       /* the sum of their squares */
    int64_t factor_bytes;      /* L as stored, on all ranks together */
    int64_t peak_bytes;        /* estimate for the fullest owner: L, updates, scratch, indices */
    int64_t supernodes;
    int64_t subtrees;
    int64_t tiled_fronts;
    int owners;       /* GPUs, and the cores of ranks without one, that share the work */
    double imbalance; /* flops of the busiest owner over its fair share */

    /* After COPPICE_NOT_POSITIVE_DEFINITE: the column, in the matrix's numbering, whose pivot was
     * not positive; else -1. */
    int64_t failed_column;

    /* Of the last solve: |b - Ax| / (|A||x| + |b|) in the infinity norm, for the worst column;
     * NaN after one between coppice_begin and coppice_end. */
    double backward_error;
    int refinements;

    coppice_method method;    /* of the factor, or the first to be tried; never the automatic one */
    int64_t perturbed_pivots; /* that were too small, and were replaced; null pivots among them */
    int64_t analyses;         /* above 1 if values came that the plan did not suit */
    coppice_precision precision; /* as `method` */
} coppice_solver_info;

COPPICE_API coppice_status coppice_solver_get_info(const coppice_solver *solver,
                                                   coppice_solver_info *info);

/* How many eigenvalues have each sign. Where Cholesky gives no reliable x, those within 1e-14 of
 * zero count as zero, in the matrix scaled so that the magnitudes in each row sum to about 1. */
typedef struct coppice_inertia {
    size_t size;
    int64_t positive; /* these two are -1 for LU, and unless A is real symmetric or Hermitian */
    int64_t negative;
    int64_t zero;                /* the null pivots: what the rank lacks */
    double log_determinant;      /* ln |det A|; minus infinity if A is singular */
    int determinant_sign;        /* 1, -1 or 0; of a complex one, the sign of its real part */
    double determinant_argument; /* in radians, in (-pi, pi]; 0 if A is singular */
} coppice_inertia;

/* Collective; waits. The first call after a factorisation tests it with a few solves, and factors
 * again if it must. It fails rather than give counts that are in doubt. */
COPPICE_API coppice_status coppice_solver_get_inertia(coppice_solver *solver,
                                                      coppice_inertia *inertia);

/* Collective; waits. The columns of `basis`, as many as the inertia's `zero`, become an orthonormal
 * basis of the null space. */
COPPICE_API coppice_status coppice_solver_get_null_space(coppice_solver *solver,
                                                         coppice_vector *basis);

typedef struct coppice_pivots {
    size_t size;
    double log_determinant; /* ln |det A| */
    /* The smallest pivot over its entry of A's diagonal; for LDL^T, in the scaled matrix. */
    double min_ratio;
    int64_t min_column;  /* where that is, in the matrix's numbering */
    int nearly_singular; /* that pivot is at the level of rounding: so is the determinant */
} coppice_pivots;

/* Collective; waits. A nearly singular matrix is also a warning to the context's log, unless the
 * options allow one. */
COPPICE_API coppice_status coppice_solver_get_pivots(coppice_solver *solver,
                                                     coppice_pivots *pivots);

/* Element k of `permutation` (n elements) becomes the row of A that is row k of L, in the matrix's
 * index base, before any pivoting. Given back as an ordering, it gives the same factor. */
COPPICE_API coppice_status coppice_solver_get_permutation(const coppice_solver *solver,
                                                          int64_t *permutation);

/* The independent serial checker. The backward error of x as a solution of A x = b, for the worst
 * column, from whole host arrays, which are all real or all complex. It gives COPPICE_CHECK_FAILED
 *   if that is above `tolerance` or is NaN;
 *   if, with each row divided by its diagonal entry, it is above both 10 `tolerance` and 1e-11;
 *   if a row is out of balance by over a hundredth of its terms and of the largest load;
 *   or if, in a connected piece, x is over 1e10 times what b would suggest, and an estimate of its
 * error is above 0.1.
 * A diagonal entry that is not positive, or a negative minor of order 2, shows that A is not
 * positive definite. The second test is then made on the equilibrated matrix, and allows 1e-8. In
 * such a piece the third is left out, and the fourth starts at 1e12. So it is for an unsymmetric A,
 * whose rows are also divided by their sums of magnitudes in the second test, and whose pieces are
 * the diagonal blocks of its block triangular form. */
COPPICE_API coppice_status coppice_check_solution(const coppice_sparse *a, const coppice_dense *b,
                                                  const coppice_dense *x, double tolerance,
                                                  double *backward_error);

#endif
