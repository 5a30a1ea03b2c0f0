/* Strongly or weakly connected components. Results are the same on every layout. */
#ifndef COPPICE_COMPONENTS_H
#define COPPICE_COMPONENTS_H

#include <coppice/graph.h>

typedef struct coppice_components coppice_components;

/* Rank 0's options hold for all ranks. */
typedef struct coppice_components_options {
    size_t size;
    int weak; /* ignore the direction of arcs */
} coppice_components_options;

/* Collective; waits. The result stays where the graph lies; free it before the graph. `options`
 * may be NULL. */
COPPICE_API coppice_status coppice_components_find(coppice_graph *graph,
                                                   const coppice_components_options *options,
                                                   coppice_components **components);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_components_free(coppice_components *components);

/* The same on every rank. */
typedef struct coppice_components_info {
    size_t size;
    int64_t count;
    int64_t largest; /* vertices in the largest component */
} coppice_components_info;

COPPICE_API coppice_status coppice_components_get_info(const coppice_components *components,
                                                       coppice_components_info *info);

/* Collective; waits. An element per vertex: the first vertex of its component, in the graph's index
 * base. */
COPPICE_API coppice_status coppice_components_get_labels(coppice_components *components,
                                                         const coppice_integers *labels);

/* Collective; waits. An element per component, in the order of their labels: its vertices. */
COPPICE_API coppice_status coppice_components_get_sizes(coppice_components *components,
                                                        const coppice_integers *sizes);

/* Collective; waits. A new graph with a vertex per component, in the order of their labels, and one
 * arc wherever some arc leads from a component to another. `numbers`, which may be NULL, gets an
 * element per vertex: its component's vertex in the new graph, in the same index base. */
COPPICE_API coppice_status coppice_components_get_graph(coppice_components *components,
                                                        const coppice_integers *numbers,
                                                        coppice_graph **condensed);

/* The independent serial checker: COPPICE_CHECK_FAILED unless these are the labels of the graph's
 * components and `info`, which may be NULL, describes them. The arrays are whole and on the host.
 */
COPPICE_API coppice_status coppice_check_components(const coppice_sparse *arcs,
                                                    const coppice_components_options *options,
                                                    const coppice_integers *labels,
                                                    const coppice_components_info *info);

#endif
