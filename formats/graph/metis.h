/* Reading METIS graph files. Record v lists the neighbours of vertex v, so a blank line is a
 * vertex without any, and each edge is there twice. A piece of the file cannot know its first
 * vertex: it numbers its own from `done`. */
#ifndef FORMATS_GRAPH_METIS_H
#define FORMATS_GRAPH_METIS_H

#include "formats/matrix/arrays.h"

/* An entry (vertex, neighbour) for each listed neighbour, with the edge's weight or 1. */
coppice_status read_metis_graph(source *input, triplets *arcs);

typedef struct metis_header {
    int64_t vertices, edges;
    int64_t vertex_fields; /* the size and the weights that start a vertex's line */
    bool edge_weights;
} metis_header;

typedef struct metis_tally {
    int64_t lines, arcs;
} metis_tally;

/* Its steps. The second reads to the end of `input`, which may be a piece of the file. */
coppice_status read_metis_header(source *input, metis_header *header);
coppice_status parse_metis_vertices(source *input, const metis_header *header, metis_tally *done,
                                    triplets *arcs);
coppice_status check_metis_count(const source *input, const metis_header *header, metis_tally done);

#endif
