/* The tests' own form of a matrix: a list of entries, from 0, that every rank holds whole. */
#ifndef TESTS_SUPPORT_ENTRIES_H
#define TESTS_SUPPORT_ENTRIES_H

#include <coppice.h>

#include <stdbool.h>

typedef struct entry {
    int row;
    int column;
    double value;
} entry;

/* No position is listed twice. */
typedef struct entry_list {
    int rows;
    int columns;
    bool symmetric; /* only the lower triangle is listed */
    int count;
    int capacity; /* 0 if the entries are not the list's own */
    entry *entries;
} entry_list;

/* A symmetric matrix from its lower triangle, as in SYMMETRIC(2, {0, 0, 4}, {1, 1, 9}). */
#define SYMMETRIC(n, ...)                                                                          \
    ((entry_list){.rows = (n),                                                                     \
                  .columns = (n),                                                                  \
                  .symmetric = true,                                                               \
                  .count = sizeof((entry[]){__VA_ARGS__}) / sizeof(entry),                         \
                  .entries = (entry[]){__VA_ARGS__}})

/* The same for a square matrix from all its entries. */
#define UNSYMMETRIC(n, ...)                                                                        \
    ((entry_list){.rows = (n),                                                                     \
                  .columns = (n),                                                                  \
                  .count = sizeof((entry[]){__VA_ARGS__}) / sizeof(entry),                         \
                  .entries = (entry[]){__VA_ARGS__}})

entry_list empty_symmetric(int n);
void add_entry(entry_list *list, int row, int column, double value);
void free_entries(entry_list *list);

entry_list copy_entries(const entry_list *list);
entry_list transpose_of(const entry_list *list);

/* Lists both triangles of a symmetric matrix. */
entry_list general_form(const entry_list *list);

/* From 32-bit host triplets. */
entry_list entries_of(const coppice_sparse *triplets);

/* The value at a position that is listed. */
double *value_at(entry_list *list, int row, int column);

/* A x for `sides` columns, to free(). */
double *product_of(const entry_list *a, const double *x, int sides);

/* |b - Ax| / (|A||x| + |b|) in the infinity norm, for the worst column; NaN if x holds one. */
double backward_error_of(const entry_list *a, const double *b, const double *x, int sides);

#endif
