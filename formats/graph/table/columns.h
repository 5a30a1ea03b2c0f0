/* The columns of a table whose user chose none. */
#ifndef FORMATS_GRAPH_TABLE_COLUMNS_H
#define FORMATS_GRAPH_TABLE_COLUMNS_H

#include "formats/graph/table/header.h"

/* Sets the layout's columns and arrow, and any doubt about them. */
void find_default_columns(const sample *rows, table_top top, bool keeps_weights,
                          table_layout *layout);

/* That of the header, or of most rows. */
int width_of_table(const sample *rows, table_top top);

/* The one that the cell is, as in "a -> b"; or NULL. */
const arrow *arrow_in(cell content);

#endif
