/* A row is *fixed* if its only nonzero value is on the diagonal, and a column likewise. A boundary
 * condition that replaces rows by those of the identity leaves A = F + E, where the *core* F is
 * symmetric, and the *coupling* E has the other entries in the columns of those rows. With D for
 * their diagonal entries,
 *
 *   A x = b     is   F x = b - E D^-1 b,
 *   A^T x = b   is   x = y - D^-1 E^T y, where F y = b,
 *
 * and det A = det F. For fixed columns the two change places. The calls are collective. */
#ifndef ALGORITHMS_MATRIX_FIXED_ROWS_H
#define ALGORITHMS_MATRIX_FIXED_ROWS_H

#include "algorithms/matrix/derived.h"

typedef enum fixed_line { FIXED_ROW, FIXED_COLUMN } fixed_line;

/* Start it as zeros, and release it even after a failure. A piece without entries has no matrix. */
typedef struct fixed_rows {
    derived_matrix core;
    derived_matrix couplings[2][2]; /* by fixed_line: as they lie in A, and transposed */
    derived_matrix reciprocals;     /* D^-1 */
    derived_matrix zeros;           /* that are stored in the fixed lines */
    bool is_spoilt;                 /* by the last values, under which some line was not fixed */
} fixed_rows;

/* Waits. `entries` are finite values, by part of the square pattern's entries. The core then has
 * its share of them, inspected. It has no matrix unless some line is fixed and coupled, the core is
 * nearly symmetric, and A is not triangular. */
coppice_status find_fixed_rows(const fixed_pattern *of, coppice_block *const *entries,
                               fixed_rows *found);
void release_fixed_rows(fixed_rows *fixed);

/* New values for all pieces, and a stage that fails with COPPICE_NOT_SYMMETRIC unless the lines are
 * still fixed. The core's values are yet to be inspected. */
coppice_status submit_fixed_values(fixed_rows *fixed, coppice_block *const *entries);

/* Before the next two: make room for slabs of that many columns. */
coppice_status prepare_fixed_steps(fixed_rows *fixed, int32_t columns);

/* Of the lines that are rows, or else columns, in the matrix that is solved with; or NULL. */
const coppice_matrix *coupling_of(const fixed_rows *fixed, fixed_line line, bool is_transposed);

/* These have the columns of b and x, and some content. */
typedef struct step_room {
    slab load;
    slab quotient;
} step_room;

/* Returns what the core must be solved for, which is b or the room's load. */
slab submit_core_load(const fixed_rows *fixed, bool is_transposed, slab b, step_room room);

/* From that solution to A's. Returns whether the two differ. */
bool submit_fixed_unknowns(const fixed_rows *fixed, bool is_transposed, slab x, step_room room);

#endif
