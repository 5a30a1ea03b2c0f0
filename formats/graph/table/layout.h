/* This room reads edge lists, CSV and TSV, which do not say how they are laid out. table.c works
 * that out once, from a sample of the first rows (sample.h): the separator, the titles and the
 * header (header.h), and the columns, as chosen (choice.h) or by default (columns.h). rows.c
 * then parses every piece by that layout.
 *
 * This header has the layout: where the arcs stand. A doubt that only the whole file can settle
 * is kept in it, and becomes a warning or a refusal after the last row. */
#ifndef FORMATS_GRAPH_TABLE_LAYOUT_H
#define FORMATS_GRAPH_TABLE_LAYOUT_H

#include "formats/text/cells.h"
#include "formats/text/marks.h"

#include <coppice/graph_io.h>

enum { FROM, TO, WEIGHT, ROLES, NO_COLUMN = -1 };

typedef struct arrow {
    const char *text;
    enum { FORWARD, BACKWARD, BOTH_WAYS } way;
} arrow;

typedef struct table_layout {
    dialect rules;
    int columns[ROLES]; /* from 0 */
    const arrow *arrow; /* between the vertices of each row, or NULL */
    char doubt[96];     /* why other columns may have been meant, or empty */
    int fewest_cells, most_cells;
    bool has_numbers; /* for vertices, in its first rows */
    int64_t titles, header_line, first_line;
    char headings[ROLES][64];
    bool header_was_found; /* by its looks, so that a row like it is no arc */
    sighting doubtful_row; /* the first: a header, unless one of its names comes again */
} table_layout;

#endif
