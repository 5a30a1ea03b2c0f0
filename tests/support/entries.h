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

typedef enum complex_kind {
    NOT_COMPLEX,
    HERMITIAN_VALUES,
    SYMMETRIC_VALUES,
    GENERAL_VALUES
} complex_kind;

/* No position is listed twice. A complex matrix is listed as its real form, of twice the order, in
 * which a + bi is the block [a -b; b a]. That is symmetric for a Hermitian matrix, and it
 * multiplies the doubles of a complex array. So what checks real answers checks complex ones. */
typedef struct entry_list {
    int rows;
    int columns;
    bool symmetric; /* only the lower triangle is listed */
    int count;
    int capacity; /* 0 if the entries are not the list's own */
    entry *entries;
    complex_kind kind;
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

/* These two count complex rows. Of the symmetric kinds, an entry brings its mirror image. */
entry_list empty_complex(int rows, int columns, complex_kind kind);
void add_complex_entry(entry_list *list, int row, int column, double _Complex value);

/* The doubles of a value. */
static inline int value_width(const entry_list *list)
{
    return list->kind == NOT_COMPLEX ? 1 : 2;
}

/* The real (0) or imaginary (1) parts of a complex matrix, in one order. Of the symmetric kinds,
 * those of the lower triangle. */
entry_list complex_parts(const entry_list *list, int part);

entry_list copy_entries(const entry_list *list);
entry_list transpose_of(const entry_list *list);
entry_list adjoint_of(const entry_list *list);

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
