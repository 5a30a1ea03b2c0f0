/* Headings are known in any letter case, and with any punctuation between their words. */
#ifndef FORMATS_TABLE_HEADINGS_H
#define FORMATS_TABLE_HEADINGS_H

#include "formats/table/cells.h"

/* In lower case, with one underscore for each run of other marks: "R (ohm)" is r_ohm. */
typedef struct heading_key {
    char text[32];
} heading_key;

heading_key key_of(cell heading);

/* Whether its key is one of the words, which spaces part. One that ends in * may go on. */
bool is_among(cell heading, const char *words);

/* The first of `count` such lists that has the heading, or `count`. */
int role_of(cell heading, const char *const *lists, int count);

/* The column that a cell of --columns names: by its number from 1, or by one of the `headings`, in
 * its own letter case if possible. -1 if there is none. */
int chosen_column(cell choice, const table_row *headings);

#endif
