/* Tables of results as CSV, with the vertices' own names. The public calls are in
 * coppice/graph_io.h; these are the cells that only the library's own tables have. */
#ifndef FORMATS_GRAPH_RESULTS_H
#define FORMATS_GRAPH_RESULTS_H

#include <coppice/graph_io.h>

/* It needs no quotes. */
coppice_status table_put_word(coppice_table *table, const char *word);

/* One or more vertices, with " -> " between them. */
coppice_status table_put_route(coppice_table *table, const int32_t *vertices, int32_t count);

#endif
