/* This room reads and writes graph files, and tables of results by vertex. Rank 0 reads: open.c
 * chooses the format and reads its head, rounds.h parses the rest in pieces, and shares.h deals
 * the arcs out.
 *
 * This header has a file that is being read: what its head says, and how its format parses a
 * piece of it. A format is a source with an `open_` function, which reads the head and sets
 * `syntax`. To add one, give it a value in coppice_graph_format and declare that function below.
 * In open.c give it a name, its extensions and a case, and raise the bound in check_graph_format;
 * a value after COPPICE_TSV is not a table. Add a writer to put_graph in write.c, which otherwise
 * writes CSV. The command has a list of its own, GRAPH_FORMATS, and drivers/graph/generate.c knows
 * which formats lose weights or vertices.
 *
 * Pieces are parsed side by side, so `parse` only reads the file's state, and notes what it
 * finds in the piece. It may be run on a piece again, so it must leave the text as it is if the
 * format promises counts. Arcs, names and the failure that is reported are those that a serial
 * reader would find. */
#ifndef FORMATS_GRAPH_FILE_H
#define FORMATS_GRAPH_FILE_H

#include "formats/graph/metis.h"
#include "formats/graph/names.h"
#include "formats/graph/table/layout.h"
#include "formats/matrix/market.h"

#include <coppice/graph_io.h>

/* What a stretch of the file holds, beside its arcs and names. */
typedef struct findings {
    int64_t records; /* entries, or the lines of METIS's vertices */
    int64_t arcs;
    decimal_marks marks;
    sighting doubtful_comment; /* that has the shape of an arc */
    sighting doubtful_quote;   /* that runs on to such a line */
    bool above_diagonal, below_diagonal;
} findings;

/* Whole records, which one task parses. */
typedef struct piece {
    source *text;
    findings found; /* the counts start at zero, or at those of the pieces before */
    triplets arcs;  /* between vertices, or between mentions of names */
    mentions names;
} piece;

typedef struct graph_file graph_file;

typedef struct graph_syntax {
    bool has_names;
    bool counts_lines; /* an arc's tail is the number of its record */
    /* The length of the whole records among the first `length` bytes. NULL: records are lines. */
    size_t (*whole_records)(const graph_file *file, const char *text, size_t length);
    coppice_status (*parse)(const graph_file *file, piece *part);
    /* After the last piece. May be NULL. */
    coppice_status (*conclude)(graph_file *file);
} graph_syntax;

struct graph_file {
    coppice_context *context;
    coppice_graph_file_options options;
    source input;

    coppice_graph_format format;
    const graph_syntax *syntax; /* NULL if the arcs were read along with the head */
    bool has_weights;
    bool is_undirected;
    int64_t promised_records, promised_arcs; /* INT64_MAX where the format has no such count */
    arc_layout table;
    union {
        market_header market;
        metis_header metis;
        char dimacs_letter; /* that starts the line of an arc */
    };

    /* So far. */
    int64_t vertices;
    findings found;
    coppice_names *names;
    atomic_bool first_names_recur; /* vertex 1 or 2 is in an arc unlike the first */
};

/* Open the file, choose its format and read its head. `arcs` gets those that come with it. */
coppice_status open_graph_file(graph_file *file, const char *path, triplets *arcs);

/* Each reads the head of its format. They are in table/table.c, tsort.c, dimacs.c, adjacency.c
 * and matrices.c. */
coppice_status open_table(graph_file *file);
coppice_status open_tsort(graph_file *file);
coppice_status open_dimacs(graph_file *file);
coppice_status open_metis(graph_file *file);
coppice_status open_matrix(graph_file *file, triplets *arcs);

coppice_status parse_table_rows(const graph_file *file, piece *part);

bool is_dimacs(const source *input);

typedef enum metis_looks { UNLIKE_METIS, LIKE_METIS, LIKE_METIS_OR_EDGES } metis_looks;
metis_looks metis_looks_of(const source *input);

/* By the ending of its name. */
coppice_graph_format format_named_by(const char *path);
coppice_status check_graph_format(coppice_graph_format format);

#endif
