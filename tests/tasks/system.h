/* A diagonally dominant tridiagonal system, whose values the program's tasks write. */
#ifndef TESTS_TASKS_SYSTEM_H
#define TESTS_TASKS_SYSTEM_H

#include <coppice.h>

typedef struct linear_system {
    coppice_context *context;
    int n;
    coppice_matrix *a;
    coppice_cholesky *cholesky;
    coppice_vector *x;
} linear_system;

/* Analysed, but without values. */
linear_system open_system(coppice_context *context, int n, coppice_storage storage);
void close_system(linear_system *system);

/* Every row gets the three values, less those that fall outside the matrix. */
void submit_values(const linear_system *system, double below, double diagonal, double above);

/* x as one array, to free(). */
double *values_of(coppice_vector *x);

#endif
