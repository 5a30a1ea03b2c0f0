/* The results of a graph subcommand on rank 0, in the vertices' own names. */
#ifndef DRIVERS_GRAPH_RESULTS_H
#define DRIVERS_GRAPH_RESULTS_H

#include "drivers/graph/input.h"

/* Collective. Room on rank 0 for `count` 32-bit results; the other ranks get an empty range. free()
 * the `values` even after a failure. */
coppice_status make_host_integers(command *run, int64_t count, coppice_integers *array);

/* Collective. Rank 0 writes a table to `path`, unless that is NULL. */
coppice_status write_named_rows(command *run, const graph_input *input, const char *path,
                                const char *headings, coppice_table_filler *filler, void *data);

/* Rows of a vertex and its label. The data is the coppice_integers of the labels. */
coppice_table_filler put_labels;

/* Collective. Rank 0's verdict of --check, which it has just reached. */
coppice_status report_check(command *run, coppice_status verdict);

/* On rank 0: report a cycle under the key `cycle`, and make it the message of the failure. */
void report_cycle(command *run, const graph_input *input, const char *kind,
                  const coppice_integers *cycle);

#endif
