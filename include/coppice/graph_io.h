/* Graph files, the names of their vertices, and tables of results in those names. Paths are as in
 * coppice/io.h. Messages name an option as the command spells it, such as --header. */
#ifndef COPPICE_GRAPH_IO_H
#define COPPICE_GRAPH_IO_H

#include <coppice/arrays.h>
#include <coppice/graph.h>
#include <coppice/table_io.h>

typedef enum coppice_graph_format {
    COPPICE_ANY_GRAPH_FORMAT = 0, /* by the file's content and name */
    COPPICE_EDGE_LIST = 1,        /* blanks part the columns */
    COPPICE_CSV = 2,              /* commas, semicolons or bars do */
    COPPICE_TSV = 3,
    COPPICE_DIMACS = 4,
    COPPICE_METIS = 5,
    COPPICE_MATRIX_MARKET = 6, /* when reading, Harwell-Boeing too */
    COPPICE_TSORT = 7
} coppice_graph_format;

/* "auto", "edges", "csv", "tsv", "dimacs", "metis", "mtx" or "tsort". */
COPPICE_API const char *coppice_graph_format_name(coppice_graph_format format);

typedef enum coppice_weights {
    COPPICE_KEEP_WEIGHTS = 0,
    COPPICE_CHECK_WEIGHTS = 1, /* as numbers, unless the column holds text; and then drop them */
    COPPICE_IGNORE_WEIGHTS = 2
} coppice_weights;

/* Rank 0's options hold for all ranks. `columns`, `header`, `separator`, `decimal` and `skip` are
 * for edge lists, CSV and TSV, as in coppice_table_options. */
typedef struct coppice_graph_file_options {
    size_t size;
    coppice_graph_format format;
    const char *columns; /* "FROM,TO[,WEIGHT]": headings, or numbers from 1 */
    coppice_header header;
    char separator;
    coppice_weights weights;
    int undirected; /* each arc stands for its reverse too */
    char decimal;
    int64_t skip;
} coppice_graph_file_options;

/* How a file was read. The same on every rank. */
typedef struct coppice_graph_file_info {
    size_t size;
    coppice_graph_format format;
    int has_weights; /* that were read as numbers */
    /* The rest is zero but for edge lists, CSV and TSV. */
    char separator;
    int64_t header_line; /* 0 without a header */
    int64_t titles;      /* rows above the table that were passed over */
    int columns[3];      /* from, to and weight, numbered from 1; 0 for none */
    char headings[3][64];
    char decimal;     /* 0 if no weight showed it */
    char unused[256]; /* the columns that were passed over, in words */
} coppice_graph_file_info;

/* The names of a graph's vertices. Their text lies on rank 0. */
typedef struct coppice_names coppice_names;

/* Collective; waits. Rank 0 reads `path`, and parses it as tasks on its cores. Each rank gets a
 * share of the arcs for coppice_graph_create, as 32-bit host triplets that number the vertices
 * from 1; rank by rank they are in the file's order. Free them with coppice_sparse_free.
 *
 * If the format numbers its vertices, `*names` is NULL. Otherwise they are numbered by their first
 * appearance. `options`, `names` and `info` may be NULL. */
COPPICE_API coppice_status coppice_read_graph(coppice_context *context, const char *path,
                                              const coppice_graph_file_options *options,
                                              coppice_sparse **arcs, coppice_names **names,
                                              coppice_graph_file_info *info);

/* NULL is allowed. */
COPPICE_API void coppice_names_free(coppice_names *names);

/* On rank 0, the name of a vertex, valid until the names are freed. NULL on other ranks, and for a
 * number that is no vertex. */
COPPICE_API const char *coppice_names_get(const coppice_names *names, int64_t vertex);

/* Collective. Every rank gets the vertex that has rank 0's `name`; COPPICE_INVALID_ARGUMENT if
 * there is none. */
COPPICE_API coppice_status coppice_names_find(coppice_context *context, const coppice_names *names,
                                              const char *name, int64_t *vertex);

/* On rank 0, read a list of vertices: "A,B,C", quoted as in CSV where needed, or "@FILE" for a file
 * with one or more on each line. They go by their `names`, or by their numbers if that is NULL.
 * free() the list. */
COPPICE_API coppice_status coppice_read_vertices(const char *text, const coppice_graph *graph,
                                                 const coppice_names *names, int64_t **vertices,
                                                 int64_t *count);

/* Write host arcs, with their vertices numbered from 1. With COPPICE_ANY_GRAPH_FORMAT the format
 * follows the path's ending, and is Matrix Market for an unknown one; `used`, which may be NULL,
 * gets it. METIS needs the reverse of every arc; it and tsort pairs cannot hold loops. */
COPPICE_API coppice_status coppice_write_graph(const char *path, coppice_graph_format format,
                                               const coppice_sparse *arcs,
                                               coppice_graph_format *used);

/* A CSV file that is being written. */
typedef struct coppice_table coppice_table;

/* Puts all the cells, row after row. Any status but COPPICE_OK discards the file. */
typedef coppice_status coppice_table_filler(coppice_table *table, void *data);

/* `headings` is the first row, such as "vertex,level", and sets the cells of a row. Vertices are
 * written by their `names`, or by their numbers if that is NULL. */
COPPICE_API coppice_status coppice_write_table(const char *path, const char *headings,
                                               const coppice_names *names,
                                               coppice_table_filler *filler, void *data);

/* A name that a spreadsheet would run as a formula gets a leading apostrophe, unless these say
 * otherwise. */
typedef struct coppice_csv_options {
    size_t size;
    int exact_names;      /* add none: for a file that a program will read */
    int64_t *apostrophes; /* grows by one for each that is added; may be NULL */
} coppice_csv_options;

/* `options` may be NULL. */
COPPICE_API coppice_status coppice_write_table_with(const char *path, const char *headings,
                                                    const coppice_names *names,
                                                    const coppice_csv_options *options,
                                                    coppice_table_filler *filler, void *data);

/* Put the next cell. A name is quoted where it must be. A failure is kept, and returned by all
 * later calls and by coppice_write_table. */
COPPICE_API coppice_status coppice_table_put_vertex(coppice_table *table, int64_t vertex);
COPPICE_API coppice_status coppice_table_put_text(coppice_table *table, const char *name);
COPPICE_API coppice_status coppice_table_put_integer(coppice_table *table, int64_t number);
COPPICE_API coppice_status coppice_table_put_value(coppice_table *table, double value);

#endif
