/* One matrix, as Coppice and its rivals take it. Times are in seconds. */
#ifndef BENCH_SPMV_TRIAL_H
#define BENCH_SPMV_TRIAL_H

#include "bench/spmv/matrices.h"

#include <coppice.h>

#include <stdbool.h>

/* Each time is the best of ROUNDS, each the mean of PRODUCTS calls that follow without a wait. */
enum { ROUNDS = 5, PRODUCTS = 40 };

typedef struct problem {
    host_rows host;
    host_rows device; /* the same with its arrays on the GPU; all zero for cores */
    double *x;        /* whole */
    double *y;        /* this rank's rows of the product, and of their terms' magnitudes */
    double *scale;
} problem;

problem make_problem(const char *spec, const char *graph_folder, bool on_gpu);
void free_problem(problem *given);

/* Ends the job unless `y` is this rank's rows of the product, to rounding. */
void check_product(const problem *given, const double *y, const char *who);

/* What must reach this rank: the distinct elements of x outside its rows. */
double halo_bytes(const problem *given);

typedef struct our_times {
    double product;
    double first_conversion;
    double conversion;
    double bytes_sent; /* by all ranks in a product */
    coppice_matrix_info info;
} our_times;

our_times time_coppice(coppice_context *context, const problem *given,
                       const coppice_matrix_options *options);

/* These two run Jacobi-preconditioned conjugate gradients on A x = y, from zero. */
typedef struct cg_run {
    double seconds;
    double residual;
} cg_run;

cg_run run_coppice_cg(coppice_context *context, const problem *given, int iterations);
cg_run run_cusparse_cg(const problem *given, int iterations);

typedef struct rival_times {
    double csr;
    double sliced_ell; /* infinite where its padding would more than double the matrix */
} rival_times;

rival_times time_cusparse(const problem *given);
int cusparse_version(void);

/* Bytes read and written in a second: by a copy within the GPU, and by a triad on this rank's
 * cores. */
double copy_bandwidth(void);
double triad_bandwidth(void);

#endif
