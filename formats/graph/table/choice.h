/* The columns that the user chose, as "FROM,TO[,WEIGHT]". */
#ifndef FORMATS_GRAPH_TABLE_CHOICE_H
#define FORMATS_GRAPH_TABLE_CHOICE_H

#include "formats/graph/table/layout.h"
#include "formats/graph/table/sample.h"

typedef struct column_choice {
    int count;            /* 0 if none were chosen */
    bool needs_header;    /* some are chosen by heading */
    cell headings[ROLES]; /* empty for those chosen by number */
    int numbers[ROLES];   /* from 0 */
} column_choice;

/* `text` may be NULL; the choice points into it. */
coppice_status parse_column_choice(const char *text, column_choice *choice);

/* The columns under the header `row`. Returns the first role whose heading it lacks, or ROLES. */
int resolve_column_choice(const column_choice *choice, const sample *rows, int row,
                          int columns[ROLES]);

/* The first column of a row with that heading, in its own letter case if possible; or NO_COLUMN. */
int column_headed(const sample *rows, int row, cell heading);

#endif
