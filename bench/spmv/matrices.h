/* The matrices of the benchmark, drawn row by row so that each rank makes only its own. */
#ifndef BENCH_SPMV_MATRICES_H
#define BENCH_SPMV_MATRICES_H

#include <stdint.h>

/* Consecutive rows of a square matrix, as canonical CSR from 0. */
typedef struct host_rows {
    int32_t order;
    int32_t first;
    int32_t count;
    int32_t entries;
    int32_t *offsets;
    int32_t *columns;
    double *values;
} host_rows;

/* This rank's share. The meshes are read from `graph_folder`. A wrong spec ends the job. */
host_rows make_rows(const char *spec, const char *graph_folder);
void free_rows(host_rows *rows);

void print_matrix_kinds(void);

/* Between -1 and 1. */
double element_of_x(int64_t index);

#endif
