/* The reader of graph files, with the size of its pieces open for tests. */
#ifndef FORMATS_GRAPH_READ_H
#define FORMATS_GRAPH_READ_H

#include <coppice/graph_io.h>

/* As coppice_read_graph. A piece grows beyond `piece_bytes` only to hold a whole record. */
coppice_status read_graph_in_pieces(coppice_context *context, const char *path,
                                    const coppice_graph_file_options *options, size_t piece_bytes,
                                    coppice_sparse **arcs, coppice_names **names,
                                    coppice_graph_file_info *info);

#endif
