/* This room reads edge lists, CSV and TSV as tables (formats/table/table.h) whose records are arcs.
 * table.c opens one, and concludes it after the last row; rows.c parses each piece.
 *
 * This header has where the arcs stand. */
#ifndef FORMATS_GRAPH_TABLE_LAYOUT_H
#define FORMATS_GRAPH_TABLE_LAYOUT_H

#include "formats/table/table.h"

enum { FROM, TO, WEIGHT, ROLES };

typedef struct arrow {
    const char *text;
    enum { FORWARD, BACKWARD, BOTH_WAYS } way;
} arrow;

typedef struct arc_layout {
    table sheet;
    int columns[ROLES];
    int type_column;    /* Gephi's, which says of each row whether it is undirected */
    const arrow *arrow; /* between the vertices of each row, or NULL */
    bool has_numbers;   /* for vertices, in its first rows */
    /* What else the first row may be. Only the whole file can settle that. */
    bool may_be_header;
    double stated_vertices, stated_arcs;
} arc_layout;

/* In columns.c. It knows pairs of headings, such as source and target. */
extern const table_form arc_form;
coppice_status find_arc_columns(arc_layout *layout, bool keeps_weights);
const arrow *arrow_in(cell content);

/* In notations.c: tables that are no lists of arcs, though they would pass for one. */
coppice_status refuse_other_notations(const arc_layout *layout);

#endif
