/* What the lines above a table of numbers say about it. */
#ifndef FORMATS_TEXT_HEADINGS_H
#define FORMATS_TEXT_HEADINGS_H

#include "formats/text/marks.h"

typedef struct headings {
    sighting last;
    bool commas_part_cells;
    bool names_one_column;
    bool has_labels;      /* the first cell of a row is its label */
    bool may_have_labels; /* some heading starts with an empty cell */
} headings;

/* Advance to the first line that starts with a number. */
coppice_status read_headings(source *input, headings *found);

#endif
