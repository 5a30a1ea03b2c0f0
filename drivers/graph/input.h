/* This room has the graph subcommands, a file for each, and `generate` for graphs.
 *
 * This header has the graph that the command line names. */
#ifndef DRIVERS_GRAPH_INPUT_H
#define DRIVERS_GRAPH_INPUT_H

#include "drivers/command.h"

typedef struct graph_flags {
    int format; /* as coppice_graph_format */
    bool unweighted, undirected;
} graph_flags;

extern graph_flags graph_reading;

#define GRAPH_FORMATS "auto|edges|csv|tsv|dimacs|metis|mtx|tsort"
#define GRAPH_SPECS "rmat:S[:D], random:S[:D], ssca2:S, grid:N, dag:S[:D] and feeder:N"

/* For a subcommand's `shared_options`. */
extern const option_spec graph_options[];

/* For the paragraph of its --help. */
#define GRAPH_OPERAND_HELP                                                                         \
    "GRAPH is an edge list, CSV, TSV, DIMACS, METIS, Matrix Market or tsort file, plain or\n"      \
    "gzipped; - for standard input; or one of\n" GRAPH_SPECS                                       \
    ".\n--columns names FROM,TO[,WEIGHT]."

typedef struct graph_input {
    coppice_graph *graph;
    int64_t vertices;
    bool is_undirected;   /* by --undirected, or as its file says */
    coppice_names *names; /* NULL if the vertices go by their numbers */
    coppice_sparse *arcs; /* on rank 0, after fetch_arcs */
} graph_input;

/* Collective. Read or generate the first operand, and report it. `weights` says what the subcommand
 * needs of them. Free the input even after a failure. */
coppice_status load_graph_operand(command *run, coppice_weights weights, graph_input *input);
void free_graph_input(graph_input *input);

/* Collective. The same for a generator spec, without the report. */
coppice_status generate_graph_operand(command *run, graph_input *input);

/* Collective. All arcs on rank 0, for a checker or a writer. */
coppice_status fetch_arcs(graph_input *input);

#endif
