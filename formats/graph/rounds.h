/* Parsing a graph file in rounds of pieces. While tasks parse one round, the calling thread reads
 * and unpacks the next. */
#ifndef FORMATS_GRAPH_ROUNDS_H
#define FORMATS_GRAPH_ROUNDS_H

#include "formats/graph/file.h"

typedef struct rounds rounds;

/* For a file whose head has been read. Close it even after a failure. */
coppice_status rounds_open(graph_file *file, size_t piece_bytes, rounds **opened);
void rounds_close(rounds *reading);

/* Add the next round's arcs to `arcs`. After the last, check the file as a whole. */
coppice_status parse_next_round(rounds *reading, triplets *arcs, bool *was_last);

#endif
