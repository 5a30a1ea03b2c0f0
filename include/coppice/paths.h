/* Shortest paths from any sources to any targets. Results are the same on every layout. */
#ifndef COPPICE_PATHS_H
#define COPPICE_PATHS_H

#include <coppice/graph.h>
#include <coppice/graph_io.h>

/* A graph made ready for any number of queries. */
typedef struct coppice_paths coppice_paths;

/* Collective; waits. Negative cycles are sought here, with exact sums. With COPPICE_NEGATIVE_CYCLE,
 * too, there is an object, which holds one such cycle and answers no query. Free it before the
 * graph. */
COPPICE_API coppice_status coppice_paths_create(coppice_graph *graph, coppice_paths **paths);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_paths_free(coppice_paths *paths);

/* The vertices of the negative cycle; 0 if there is none. */
COPPICE_API int64_t coppice_paths_cycle_length(const coppice_paths *paths);

/* Its weight: the exact sum of the doubles, rounded once; 0 if there is none. The doubles nearest
 * to 0.3, -0.1 and -0.2 sum to -2.8e-17. */
COPPICE_API double coppice_paths_cycle_weight(const coppice_paths *paths);

/* Collective; waits. Its vertices come in order, each once, from the lowest. */
COPPICE_API coppice_status coppice_paths_get_cycle(coppice_paths *paths,
                                                   const coppice_integers *cycle);

/* The results for consecutive sources of a query, row after row without gaps. */
typedef struct coppice_path_rows {
    size_t size;
    int64_t first; /* among the sources, from 0 */
    int64_t count;
    double *distances; /* a column per target; INFINITY if there is no path within the cut-off */
    /* A column per vertex, if the query asks for them: the vertex before it on a shortest path, or
     * -1 for the source and where there is none. Of several such paths it is one with the fewest
     * arcs, and of those the one with the lowest predecessor, so they form a tree. */
    int32_t *predecessors;
    coppice_memory memory;
    void *stream; /* device arrays are written after the work queued on this cudaStream_t */
} coppice_path_rows;

/* These two run on rank 0, on the caller's thread, and make no call on the context. Any status but
 * COPPICE_OK ends the query, which returns it. The rows come in order, and lie on the host until
 * the function returns. */
typedef coppice_status coppice_rows_receiver(const coppice_path_rows *rows, void *data);
typedef coppice_status coppice_progress_function(double fraction_done, double seconds_left,
                                                 void *data);

typedef enum coppice_paths_method {
    COPPICE_PATHS_AUTO = 0,
    COPPICE_PATHS_SINGLE = 1,        /* a search for each source */
    COPPICE_PATHS_GROUPS = 2,        /* 32 sources advance together */
    COPPICE_PATHS_FLOYD_WARSHALL = 3 /* only from all sources, and without predecessors */
} coppice_paths_method;

/* Rank 0's query holds for all ranks. Zeros ask for all pairs. */
typedef struct coppice_paths_query {
    size_t size;
    const int64_t *sources; /* on the host, in the graph's index base; NULL for all vertices */
    int64_t source_count;
    const int64_t *targets;
    int64_t target_count;
    int has_cutoff;
    double cutoff; /* a longer path counts as none */
    int predecessors;
    coppice_paths_method method;
    int64_t work_bytes; /* for the rows in progress, on each GPU or rank; default: 2 GiB */
    coppice_rows_receiver *receiver;
    coppice_progress_function *progress;
    void *data; /* for both */
} coppice_paths_query;

/* Of the pairs of a source and another vertex as target that have a path. The same on all ranks. */
typedef struct coppice_paths_summary {
    size_t size;
    int64_t pairs;
    double distance_sum;
    double distance_max; /* 0 without a pair */
    coppice_paths_method method;
} coppice_paths_summary;

/* Collective; waits. Each rank's `matrix` names any rows that it wants, on the host or a GPU.
 * `query`, `matrix` and `summary` may be NULL. */
COPPICE_API coppice_status coppice_paths_find(coppice_paths *paths,
                                              const coppice_paths_query *query,
                                              const coppice_path_rows *matrix,
                                              coppice_paths_summary *summary);

/* Collective; waits. The same, but rank 0 streams the rows to a file. A path that ends in ".npy"
 * gets the matrix of distances, and its vertices go to one that ends in ".names.csv". Any other
 * gets CSV from,to,distance for the pairs that have a path, and with predecessors their routes.
 * The query's receiver sees the rows first. `names` may be NULL. */
COPPICE_API coppice_status coppice_paths_write(coppice_paths *paths,
                                               const coppice_paths_query *query, const char *path,
                                               const coppice_names *names,
                                               coppice_paths_summary *summary);

/* The same, with rank 0's `options` for the names. They may be NULL. */
COPPICE_API coppice_status coppice_paths_write_with(coppice_paths *paths,
                                                    const coppice_paths_query *query,
                                                    const char *path, const coppice_names *names,
                                                    const coppice_csv_options *options,
                                                    coppice_paths_summary *summary);

/* Host memory for all rows of a query, or COPPICE_OUT_OF_MEMORY with their size in the message. */
COPPICE_API coppice_status coppice_path_rows_create(const coppice_paths *paths,
                                                    const coppice_paths_query *query,
                                                    coppice_path_rows **matrix);

/* NULL is allowed. */
COPPICE_API void coppice_path_rows_free(coppice_path_rows *matrix);

/* The independent serial checkers, for host arrays. COPPICE_CHECK_FAILED unless these rows, which
 * may be any of the query's, have its distances and trees of shortest paths; or unless the cycle is
 * one, and negative. A distance may be off by the rounding of a sum along its own path. */
COPPICE_API coppice_status coppice_check_paths(const coppice_sparse *arcs,
                                               const coppice_paths_query *query,
                                               const coppice_path_rows *rows);
COPPICE_API coppice_status coppice_check_negative_cycle(const coppice_sparse *arcs,
                                                        const coppice_integers *cycle);

#endif
