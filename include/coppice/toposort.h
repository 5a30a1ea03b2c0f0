/* Topological sort by levels. Level 0 has no incoming arc; any other vertex is one level above its
 * highest predecessor. Results are the same on every layout. */
#ifndef COPPICE_TOPOSORT_H
#define COPPICE_TOPOSORT_H

#include <coppice/graph.h>

typedef struct coppice_toposort coppice_toposort;

/* Rank 0's options hold for all ranks. */
typedef struct coppice_toposort_options {
    size_t size;
    int condense; /* sort the strong components, and give each vertex its component's level */
} coppice_toposort_options;

/* Collective; waits. The result stays where the graph lies; free it before the graph. After
 * COPPICE_CYCLE there is a result too, which holds one cycle and no order. A loop is a cycle.
 * `options` may be NULL. */
COPPICE_API coppice_status coppice_toposort_find(coppice_graph *graph,
                                                 const coppice_toposort_options *options,
                                                 coppice_toposort **sort);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_toposort_free(coppice_toposort *sort);

/* The same on every rank. */
typedef struct coppice_toposort_info {
    size_t size;
    int64_t levels;       /* 0 after COPPICE_CYCLE */
    int64_t cycle_length; /* 0 without it */
} coppice_toposort_info;

COPPICE_API coppice_status coppice_toposort_get_info(const coppice_toposort *sort,
                                                     coppice_toposort_info *info);

/* Collective; waits. All vertices, in the graph's index base: by level, then in their own order. */
COPPICE_API coppice_status coppice_toposort_get_order(coppice_toposort *sort,
                                                      const coppice_integers *order);

/* Collective; waits. An element per vertex: its level. */
COPPICE_API coppice_status coppice_toposort_get_levels(coppice_toposort *sort,
                                                       const coppice_integers *levels);

/* Collective; waits. The cycle's vertices in the graph's index base, each once and the lowest
 * first. An arc leads from each to the next, and from the last to the first. */
COPPICE_API coppice_status coppice_toposort_get_cycle(coppice_toposort *sort,
                                                      const coppice_integers *cycle);

/* The independent serial checkers: COPPICE_CHECK_FAILED unless the answer is as described above.
 * The arrays are whole and on the host; `cycle->count` is the cycle's length. */
COPPICE_API coppice_status coppice_check_toposort(const coppice_sparse *arcs,
                                                  const coppice_toposort_options *options,
                                                  const coppice_integers *order,
                                                  const coppice_integers *levels);
COPPICE_API coppice_status coppice_check_cycle(const coppice_sparse *arcs,
                                               const coppice_integers *cycle);

#endif
