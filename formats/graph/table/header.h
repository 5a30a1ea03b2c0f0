/* Telling a table's titles and header from its first arcs. */
#ifndef FORMATS_GRAPH_TABLE_HEADER_H
#define FORMATS_GRAPH_TABLE_HEADER_H

#include "formats/graph/table/choice.h"

/* Titles are the sampled rows above the header, or above the first arc without one. */
typedef struct table_top {
    int titles;
    bool has_header;
} table_top;

/* For a sample that is not empty. */
coppice_status find_table_top(source *input, const sample *rows, const column_choice *choice,
                              coppice_header wanted, table_top *top);

/* Refuse a sampled row that could be a header or an arc. */
coppice_status refuse_doubtful_row(source *input, sighting row);

sighting sight_row(const sample *rows, int row);

#endif
