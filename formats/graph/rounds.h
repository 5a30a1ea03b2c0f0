/* Parsing a graph file in rounds of pieces, as tasks on the cores of rank 0. Only a round and
 * the one that is read ahead are in memory as text. The pieces are put together in the file's
 * order, so the result depends neither on their size nor on the number of cores. */
#ifndef FORMATS_GRAPH_ROUNDS_H
#define FORMATS_GRAPH_ROUNDS_H

#include "formats/graph/file.h"

typedef struct rounds rounds;

/* For a file whose head has been read. Close it even after a failure. */
coppice_status rounds_open(graph_file *file, size_t piece_bytes, rounds **opened);
void rounds_close(rounds *reading);

/* Add the next round's arcs to `arcs`. If none is left, check the file as a whole. */
coppice_status parse_next_round(rounds *reading, triplets *arcs, bool *has_ended);

#endif
