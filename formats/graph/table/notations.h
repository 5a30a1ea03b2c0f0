/* Other ways of writing a graph, whose lines would pass for rows of arcs. Any two words are two
 * names, so such a file would be misread in silence unless it is recognised and refused. */
#ifndef FORMATS_GRAPH_TABLE_NOTATIONS_H
#define FORMATS_GRAPH_TABLE_NOTATIONS_H

#include "formats/graph/table/header.h"

coppice_status refuse_other_notations(source *input, const sample *rows, table_top top,
                                      const table_layout *layout);

#endif
