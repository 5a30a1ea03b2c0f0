/* Directed graphs with weights, spread by vertices over the ranks and GPUs of a context. */
#ifndef COPPICE_GRAPH_H
#define COPPICE_GRAPH_H

#include <coppice/arrays.h>
#include <coppice/context.h>

typedef struct coppice_graph coppice_graph;

/* Collective; waits. The rows and the columns of `arcs` are the vertices, 500 million at most, and
 * an entry (i, j) is an arc from i to j. Its value is its weight, which is finite; NULL values are
 * ones. Repeats and loops are kept. With a storage other than COPPICE_GENERAL, each entry but a
 * loop gives its reverse too. Results number the vertices from `index_base`, and the entries rank
 * by rank as given. A rank that has none may pass NULL; the others agree on the vertices, the
 * storage and the base. The arrays are not needed afterwards. */
COPPICE_API coppice_status coppice_graph_create(coppice_context *context,
                                                const coppice_sparse *arcs, coppice_graph **graph);

typedef struct coppice_generator_options {
    size_t size;
    uint64_t seed;  /* 0 is a seed like any other */
    int undirected; /* add the reverse of each arc */
} coppice_generator_options;

/* Whether `text` starts with the name of a graph generator and a colon. */
COPPICE_API int coppice_is_graph_spec(const char *text);

/* Collective; waits. Generate "rmat:S[:D]", "random:S[:D]", "ssca2:S", "grid:N", "dag:S[:D]" or
 * "feeder:N", with vertices numbered from 1. The arcs and their order depend only on the spec and
 * the options; NULL options give the seed 1. */
COPPICE_API coppice_status coppice_graph_generate(coppice_context *context, const char *spec,
                                                  const coppice_generator_options *options,
                                                  coppice_graph **graph);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_graph_free(coppice_graph *graph);

COPPICE_API int64_t coppice_graph_vertices(const coppice_graph *graph);

/* Loops, repeats and added reverses included. */
COPPICE_API int64_t coppice_graph_arcs(const coppice_graph *graph);

/* The number of the first vertex: 0 or 1. */
COPPICE_API int coppice_graph_index_base(const coppice_graph *graph);

/* The memory that its arcs take, on all ranks and GPUs together. */
COPPICE_API int64_t coppice_graph_bytes(const coppice_graph *graph);

/* Collective; waits. Rank 0 gets all arcs as COPPICE_GENERAL 32-bit triplets on the host, in the
 * order given, an added reverse after its arc; the other ranks get NULL. `values` is NULL if every
 * weight is 1. Free the result with coppice_sparse_free. */
COPPICE_API coppice_status coppice_graph_get_arcs(coppice_graph *graph, coppice_sparse **arcs);

#endif
