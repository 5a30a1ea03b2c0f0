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
    int32_t *weights; /* of a graph: the rows that each vertex stands for; NULL if that is one */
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

static inline int32_t rows_of_vertex(lists graph, int32_t vertex)
{
    return graph.weights != NULL ? graph.weights[vertex] : 1;
}

/* For a loop that takes the lists in that order, at its step k of `end`: fetch those that it will
 * soon need. Their numbers are often scattered, and each would else cost two waits for memory.
 * Unless it is inlined first, GCC finds it without effect and drops the call. */
__attribute__((always_inline)) static inline void
fetch_lists_ahead(lists rows, const int32_t *order, int64_t k, int64_t end)
{
    enum { AHEAD = 6, ITEMS_IN_A_LINE = 16 };
    if (k + 2L * AHEAD < end) {
        __builtin_prefetch(&rows.starts[order[k + 2L * AHEAD]]);
        const int64_t *range = &rows.starts[order[k + AHEAD]];
        __builtin_prefetch(&rows.items[range[0]]);
        __builtin_prefetch(&rows.items[smaller(range[0] + ITEMS_IN_A_LINE, range[1])]);
        __builtin_prefetch(&rows.items[range[1]]);
    }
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
