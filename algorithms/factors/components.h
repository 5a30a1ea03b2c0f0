/* The connected components of a matrix, by the entries that are not zero. Each is a system of its
 * own and is judged alone, so that a sound one cannot hide a loose one. A row on its own, such as
 * one that fixes a value, is never singular and hides nothing: it goes with component 0.
 *
 * Tasks number them, so values that change within a task graph need no wait. The host then has only
 * an estimate of their count. */
#ifndef ALGORITHMS_FACTORS_COMPONENTS_H
#define ALGORITHMS_FACTORS_COMPONENTS_H

#include "algorithms/matrix/matrix.h"
#include "codelets/verdict/connect.h"

typedef struct matrix_components {
    coppice_block **numbers; /* by part of the rows; they and `counted` have the first's owner */
    coppice_block *counted;  /* one 32-bit word */
    int32_t count;           /* as last read from there */
    int32_t of_pattern;      /* the count if no entry were zero */
    bool is_counted;         /* `count` is that of `numbers` */
    bool has_links;          /* and so is `links` */
    bool were_doubted;       /* by a solve that waited, so task graphs too judge them all apart */
    matrix_links links;      /* as last read */

    /* For the tasks of connect.h. */
    row_forest *forests; /* of each owner that has rows */
    int forest_count;
    coppice_block *marks;
    coppice_block *tally;
    coppice_block *scratch;
} matrix_components;

/* Refuses more rows than the tasks can number, alike on every rank. */
coppice_status require_room_for_components(const coppice_context *context, int64_t n);

/* Collective. For any matrix of that size. `first_descendant` is the elimination forest of the
 * pattern, in postorder. */
coppice_status describe_components(store *home, const partition *rows, int width,
                                   const int32_t *first_descendant, matrix_components *components);

/* Collective, once the inspection of the values is submitted. Outside a task graph it does nothing
 * if the zeros lie where they did, and else waits. */
coppice_status update_components(matrix_components *components, const coppice_matrix *matrix,
                                 bool is_unsymmetric);

/* After a failure that may have skipped those tasks. */
void forget_components(matrix_components *components);

/* Collective; waits, unless `count` is known. */
void count_components(matrix_components *components);

#endif
