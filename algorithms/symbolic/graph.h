/* The pattern of a matrix, whole on every lead for the analysis, and without rows elsewhere. The
 * tasks have no CUDA form: the ordering and the tree, which take their results, are made on the
 * host. */
#ifndef ALGORITHMS_SYMBOLIC_GRAPH_H
#define ALGORITHMS_SYMBOLIC_GRAPH_H

#include "algorithms/matrix/pattern.h"
#include "runtime/tasks/loop.h"

/* Lists of indices: list v is items[starts[v]] to items[starts[v + 1] - 1]. */
typedef struct lists {
    int32_t count;
    int64_t *starts;
    int32_t *items;
    coppice_context *context; /* whose cores share the work on them; NULL within a task */
} lists;

typedef struct whole_pattern {
    lists stored; /* the columns of every row; an item's place is its entry's number */
    /* The entries under the diagonal and their mirror images, and perhaps those on it; usually just
     * `stored`. Where both triangles were given, an entry above the diagonal that has no mirror
     * image is rounding noise. */
    lists symmetric;
    bool mirrors_may_differ; /* in value */
    bool is_complex;         /* the lists are then of complex entries, not of the real form's */

    /* Of an unsymmetric matrix A. Then `symmetric` is the pattern of B + B^T, where row j of B is
     * row row_of[j] of A; or row j, if that is NULL. */
    bool is_unsymmetric;
    const int32_t *row_of;
} whole_pattern;

/* Collective. For a symmetric matrix, and for an unsymmetric one with its rows in place. */
coppice_status gather_pattern(const fixed_pattern *fixed, arena *memory, whole_pattern *pattern);
coppice_status gather_unsymmetric(const fixed_pattern *fixed, arena *memory,
                                  whole_pattern *pattern);

/* Give an unsymmetric pattern another `row_of`. */
coppice_status move_rows(whole_pattern *pattern, const int32_t *row_of, arena *memory);

/* The neighbours of each vertex, ascending, from a symmetric pattern. */
coppice_status graph_of_pattern(lists rows, arena *memory, lists *graph);

static inline int64_t list_length(lists rows, int32_t row)
{
    return rows.starts[row + 1] - rows.starts[row];
}

/* The place of an item in a sorted list, or NO_SOURCE. */
static inline int64_t find_item(lists rows, int32_t row, int32_t item)
{
    return find_in_list(&rows.starts[row], rows.items, item);
}

static inline int32_t stored_row(const whole_pattern *pattern, int32_t row)
{
    return pattern->row_of != NULL ? pattern->row_of[row] : row;
}

/* For a loop over all lists and their items. */
static inline int64_t grain_of_rows(lists rows)
{
    return loop_grain(rows.context, rows.count, rows.count + rows.starts[rows.count]);
}

#endif
