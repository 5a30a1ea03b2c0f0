/* For LU: an order of the rows that fills the diagonal with large entries, and scales for the rows
 * and columns under which no entry is much above 1, and those are not far below. The tasks have no
 * CUDA form: they serve a serial search on the host. */
#ifndef ALGORITHMS_MATCHING_TRANSVERSAL_H
#define ALGORITHMS_MATCHING_TRANSVERSAL_H

#include "algorithms/matching/assignment.h"

typedef enum diagonal_rule {
    FAVOURS_DIAGONAL,
    KEEPS_DIAGONAL,  /* move as few rows as can be, whatever their diagonal entries */
    IGNORES_DIAGONAL /* the largest product, whatever it costs in fill and in searches */
} diagonal_rule;

typedef struct transversal_request {
    magnitudes a;
    lists stored; /* its pattern, with the zeros */
    int base;     /* for messages */
    diagonal_rule rule;
} transversal_request;

typedef struct transversal {
    int32_t *row_of;    /* by column; NULL if no row moves */
    bool is_odd;        /* as a permutation */
    bool is_triangular; /* the matrix has nonzero values on just one side of its diagonal */
} transversal;

/* Not collective, but every rank gets the same. `scales` become finite and positive: those of the
 * rows, then those of the columns. COPPICE_SINGULAR if the pattern has no such order; even then it
 * tells whether the matrix is triangular. */
coppice_status find_transversal(transversal_request asked, arena *memory, transversal *result,
                                double *scales);

#endif
