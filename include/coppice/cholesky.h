/* Sparse Cholesky, P A P^T = L L^T: analyse once, then factor and solve as often as needed. */
#ifndef COPPICE_CHOLESKY_H
#define COPPICE_CHOLESKY_H

#include <coppice/matrix.h>
#include <coppice/ordering.h>
#include <coppice/vector.h>

typedef struct coppice_cholesky coppice_cholesky;

/* Rank 0's options hold for all ranks. */
typedef struct coppice_cholesky_options {
    size_t size;
    coppice_ordering ordering;
    /* For COPPICE_ORDERING_GIVEN, on the host: element k is the row of A that is eliminated k-th,
     * in the matrix's index base. The analysis may reorder it in ways that add no fill. */
    const void *permutation;
    int permutation_bits;  /* 32 or 64; 0 means 32 */
    int max_refinements;   /* most steps of iterative refinement; default 10, or COPPICE_NONE */
    int tile_size;         /* rows of a tile; default: suited to the hardware */
    int64_t subtree_bytes; /* most memory for one subtree task; default: suited to the hardware */
    int allows_singular;   /* for inverse iteration: solves never give COPPICE_SINGULAR */
} coppice_cholesky_options;

/* Collective; waits. Order the matrix and plan its factor, without allocating it. The matrix is
 * square; if it has values they are finite and nearly symmetric:
 * |aij - aji| <= 1e-5 sqrt(|aii ajj|). Every rank holds the whole pattern during this call.
 * `options` may be NULL. */
COPPICE_API coppice_status coppice_cholesky_analyse(coppice_matrix *matrix,
                                                    const coppice_cholesky_options *options,
                                                    coppice_cholesky **cholesky);

/* Collective; only submits between coppice_begin and coppice_end. Factor, or factor again, any
 * matrix whose entries lie within the analysed pattern. Solves refine against these values, so they
 * are kept even if the matrix gets new ones or is freed.
 * It waits only if that frees the matrix before, for a part of the pattern that it has not just
 * seen, and once per matrix while cores plan the check that both given triangles agree. */
COPPICE_API coppice_status coppice_cholesky_factor(coppice_cholesky *cholesky,
                                                   coppice_matrix *matrix);

/* Collective. Solve A x = b for every column of b, with the values that were last factored; x may
 * be b. Refines while the backward error is above 8e-15 and falling. It fails with
 *   COPPICE_SINGULAR        if x has no right digit;
 *   COPPICE_NOT_FINITE      if b holds NaN or Inf, or x overflows, or underflows to zero;
 *   COPPICE_NO_CONVERGENCE  if the backward error stays above 1e-10.
 * Between coppice_begin and coppice_end it only submits and takes one step of refinement, and
 * coppice_end gives those failures. It gives COPPICE_LIMIT_EXCEEDED for a nearly singular matrix
 * with more components than the graph had room to judge. */
COPPICE_API coppice_status coppice_cholesky_solve(coppice_cholesky *cholesky, coppice_vector *b,
                                                  coppice_vector *x);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_cholesky_free(coppice_cholesky *cholesky);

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

    /* Of the last factorisation: the column, in the matrix's numbering, whose pivot was not
     * positive; else -1. */
    int64_t failed_column;

    /* Of the last solve: |b - Ax| / (|A||x| + |b|) in the infinity norm, for the worst column;
     * NaN after one between coppice_begin and coppice_end. */
    double backward_error;
    int refinements;
} coppice_cholesky_info;

COPPICE_API coppice_status coppice_cholesky_get_info(const coppice_cholesky *cholesky,
                                                     coppice_cholesky_info *info);

typedef struct coppice_pivots {
    size_t size;
    double log_determinant; /* ln det A */
    double min_ratio;       /* the smallest pivot over its entry of A's diagonal */
    int64_t min_column;     /* where that is, in the matrix's numbering */
    int nearly_singular;    /* that pivot is at the level of rounding: so is the determinant */
} coppice_pivots;

/* Collective; waits. A nearly singular matrix is also a warning to the context's log, unless the
 * options allow one. */
COPPICE_API coppice_status coppice_cholesky_get_pivots(coppice_cholesky *cholesky,
                                                       coppice_pivots *pivots);

/* Element k of `permutation` (n elements) becomes the row of A that is row k of L, in the matrix's
 * index base. Given back as an ordering, it gives the same factor. */
COPPICE_API coppice_status coppice_cholesky_get_permutation(const coppice_cholesky *cholesky,
                                                            int64_t *permutation);

/* Collective; waits. The nonzeros of L that this rank holds, as 32-bit host triplets in the
 * matrix's index base. Free them with coppice_sparse_free. */
COPPICE_API coppice_status coppice_cholesky_export(coppice_cholesky *cholesky,
                                                   coppice_sparse **factor);

/* The independent serial checker. The backward error of x as a solution of A x = b, for the worst
 * column, from whole host arrays. It gives COPPICE_CHECK_FAILED
 *   if that is above `tolerance` or is NaN;
 *   if, with each row divided by its diagonal entry, it is above both 10 `tolerance` and 1e-11;
 *   if a row is out of balance by over a hundredth of its terms and of the largest load;
 *   or if, in a connected piece, x is over 1e10 times what b would suggest, and an estimate of its
 * error is above 0.1. */
COPPICE_API coppice_status coppice_check_solution(const coppice_sparse *a, const coppice_dense *b,
                                                  const coppice_dense *x, double tolerance,
                                                  double *backward_error);

#endif
