/* This room is the `coppice` command, with a source for each subcommand. It uses the public API
 * alone, so any program can do what it does. This header has what every subcommand is given, and
 * what it declares.
 *
 * All ranks run a subcommand, and must make the same collective calls. So a step that one rank
 * takes alone, or that can fail on one, is followed by ON_RANK_ZERO or coppice_agree before any
 * rank returns. Results go into the report, which is printed once, at the end. */
#ifndef DRIVERS_COMMAND_H
#define DRIVERS_COMMAND_H

#include "drivers/options.h"
#include "drivers/report.h"

#include <coppice.h>

enum { MOST_PATHS = 8 };

typedef struct path_list {
    int count;
    const char *paths[MOST_PATHS];
} path_list;

/* One run. Every rank takes the same steps; rank 0 alone reads, writes and prints. */
typedef struct command {
    int rank, ranks;
    report report;

    /* From the command line. */
    char **operands;
    int operand_count;
    const option_spec *second_file; /* the option that named one, or NULL */
    bool help, json, check, exact_names;
    const char *output_path, *trace_path, *dag_path;
    int64_t repeat;
    uint64_t seed;
    bool summary_to_stderr; /* a file goes to standard output */
    path_list inputs, outputs;

    coppice_csv_options csv; /* for every table of results */
    int64_t apostrophes;

    bool is_transposed;  /* the library's messages are about the first operand's transpose */
    bool splits_vectors; /* on rank 0: see vectors.h */

    coppice_context_options context_options;
    coppice_context *context;
} command;

typedef struct subcommand {
    const char *name;
    const char *operands; /* as the usage line shows them */
    int most_operands;    /* one that takes any needs at least one */
    const char *purpose;
    const char *details;        /* the paragraph of its --help */
    const option_spec *options; /* beside the common ones; ends with a zeroed element, or is NULL */
    const option_spec *shared_options; /* the same, of a family of subcommands */
    bool reads_tables;                 /* and so takes their options */
    bool writes_names;                 /* and so takes --exact-names */

    /* Check the options and adjust `context_options`, before there is a context. May be NULL. */
    coppice_status (*prepare)(command *run);
    coppice_status (*execute)(command *run);
} subcommand;

/* A new subcommand is a file, a line here and an element of the list in command.c. */
extern const subcommand solve_subcommand;
extern const subcommand spmv_subcommand;
extern const subcommand scc_subcommand;
extern const subcommand toposort_subcommand;
extern const subcommand mst_subcommand;
extern const subcommand paths_subcommand;
extern const subcommand chain_subcommand;
extern const subcommand loadflow_subcommand;
extern const subcommand generate_subcommand;
extern const subcommand info_subcommand;

/* How main, which alone knows of MPI, makes the context. */
typedef coppice_status context_maker(const coppice_context_options *options,
                                     coppice_context **context);

/* Do all that the arguments ask for, and print the outcome on rank 0. */
coppice_status run_command(int argc, char **argv, int rank, int ranks, context_maker *make_context);

/* Collective. Rank 0's `status`, of a step that it took alone, for all ranks. */
#define ON_RANK_ZERO(run, step)                                                                    \
    coppice_agree((run)->context, (run)->rank == 0 ? (step) : COPPICE_OK)

/* Collective. Fail on all ranks if one of them lacks the memory that it asked for. */
coppice_status agree_on_memory(command *run, bool allocated);

/* Collective. An element for each rank, to free() even after a failure. */
coppice_status gather_rank_info(command *run, coppice_rank_info **info);

/* Collective. An array of zeros whose `values`, to free(), exist on rank 0 only. */
coppice_status make_host_array(command *run, coppice_scalar scalar, int64_t rows, int64_t columns,
                               coppice_dense *array);

#endif
