/* The minimum spanning forest of a graph, whose arcs count without their direction. Of two entries
 * of equal weight the earlier is the lighter, so the forest is the same on every layout. */
#ifndef COPPICE_FOREST_H
#define COPPICE_FOREST_H

#include <coppice/graph.h>

typedef struct coppice_forest coppice_forest;

/* Collective; waits. The result stays where the graph lies; free it before the graph. */
COPPICE_API coppice_status coppice_forest_find(coppice_graph *graph, coppice_forest **forest);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_forest_free(coppice_forest *forest);

/* The same on every rank. */
typedef struct coppice_forest_info {
    size_t size;
    int64_t edges;
    int64_t trees; /* a vertex without edges is one */
    double weight; /* the exact sum, rounded once; infinite beyond the range of doubles */
} coppice_forest_info;

COPPICE_API coppice_status coppice_forest_get_info(const coppice_forest *forest,
                                                   coppice_forest_info *info);

/* Collective; waits. An element per vertex: the first vertex of its tree, in the graph's index
 * base. */
COPPICE_API coppice_status coppice_forest_get_labels(coppice_forest *forest,
                                                     const coppice_integers *labels);

/* Arrays with an element per edge, in the order of the entries. Any may be NULL. */
typedef struct coppice_forest_edges {
    size_t size;
    /* Its place among the entries that made the graph, counted from the index base, rank by rank.
     * It needs 64 bits if the graph's last entry does. */
    const coppice_integers *entries;
    const coppice_integers *from; /* the entry's row */
    const coppice_integers *to;   /* and its column */
    const coppice_dense *weights; /* one column */
} coppice_forest_edges;

/* Collective; waits. Each call sorts the edges, so ask for all arrays at once. A rank that wants
 * none may pass NULL. */
COPPICE_API coppice_status coppice_forest_get_edges(coppice_forest *forest,
                                                    const coppice_forest_edges *edges);

/* The independent serial checker: COPPICE_CHECK_FAILED unless `edges` are those that Kruskal's
 * algorithm takes from `arcs`, and `labels` and `info` describe them. The last two, and any array
 * of `edges`, may be NULL. The arrays are whole and on the host.
 *
 * coppice_graph_get_arcs lists added reverses as entries, so with its result leave `entries` out.
 */
COPPICE_API coppice_status coppice_check_forest(const coppice_sparse *arcs,
                                                const coppice_forest_edges *edges,
                                                const coppice_integers *labels,
                                                const coppice_forest_info *info);

#endif
