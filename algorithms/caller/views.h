/* Checked, serial access to a caller's host arrays, for checkers and writers. A view is a copy
 * of the description, and points into the caller's arrays. Every index has been checked, so a
 * walk cannot fail. It is kept apart from the code that loads a matrix, so that a checker does
 * not repeat its faults. */
#ifndef ALGORITHMS_CALLER_VIEWS_H
#define ALGORITHMS_CALLER_VIEWS_H

#include "algorithms/caller/widths.h"
#include "runtime/status.h"

#include <coppice/arrays.h>

#include <stdbool.h>

/* Copy a description, fill in its defaults, and check it with every index that it points to.
 * `is_hermitian` stays only where there are complex mirror images. */
coppice_status view_any_sparse(const coppice_sparse *theirs, coppice_sparse *view);
coppice_status view_any_dense(const coppice_dense *theirs, coppice_dense *view);

/* The same, but these refuse complex values. */
coppice_status view_sparse(const coppice_sparse *theirs, coppice_sparse *view);
coppice_status view_dense(const coppice_dense *theirs, coppice_dense *view);

/* Walks the stored entries of a view in any format. Start it with `matrix` and zeros. */
typedef struct entry_walk {
    const coppice_sparse *matrix;
    int64_t row, column; /* from 0 */
    double value;        /* its real part; 1 in a pattern */
    double imaginary;
    int64_t position, slice;
} entry_walk;

bool walk_entries(entry_walk *walk);

/* Walks a view as arcs, each followed by the reverse that a triangle implies; a loop has none.
 * Start it with `entries.matrix` and zeros. */
typedef struct arc_walk {
    entry_walk entries;
    int64_t from, to; /* from 0 */
    bool owes_reverse;
} arc_walk;

bool walk_arcs(arc_walk *walk);

#endif
