/* A linear system that is made once and given to every solver. */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include "bench/settings.h"

#include <coppice.h>

/* The stored entries by rows, from 0, with ascending columns. */
typedef struct compressed_rows {
    int32_t *offsets;
    int32_t *columns;
    double *values;
} compressed_rows;

typedef struct problem {
    const settings *settings;
    const char *source; /* as on the command line */
    char name[64];      /* without folder and extension */
    int64_t n;
    int width; /* the doubles in a value of A, b and x */
    coppice_sparse *loaded;
    coppice_sparse
        share; /* this rank's triplets, from 1; of the lower triangle unless unsymmetric */
    compressed_rows rows; /* made on demand */
    double *b;            /* whole on every rank; its first column is A times ones */
    int64_t *ordering;    /* from 1; NULL until it is loaded or Coppice has computed it */
} problem;

/* Collective. Says why, and returns NULL, if the problem cannot be had. */
problem *problem_load(const settings *chosen, const char *source);
void problem_free(problem *system);

/* The doubles of b, and of a solution. */
size_t problem_dense_count(const problem *system);

/* On one rank only. */
const compressed_rows *problem_rows(problem *system);

/* Take over `ordering`, and save it if there is a folder for that. */
void problem_keep_ordering(problem *system, int64_t *ordering);

/* Collective. `x` is whole on rank 0. Says why if it is no solution. */
bool problem_check(const problem *system, double *x, double tolerance, double *backward_error);

/* "FOLDER/NAME" and `suffix`, to free(). Makes the folder. */
char *problem_path(const problem *system, const char *folder, const char *suffix);

#endif
