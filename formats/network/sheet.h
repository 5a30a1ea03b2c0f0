/* A table with a header, as spreadsheets save it, a row at a time. Readers find their columns by
 * heading, in any order. The cells last only until the next row. */
#ifndef FORMATS_NETWORK_SHEET_H
#define FORMATS_NETWORK_SHEET_H

#include "formats/text/cells.h"
#include "formats/text/marks.h"
#include "runtime/memory.h"

/* A heading in lower case, with one underscore for each run of other marks: "R (ohm)" is r_ohm. */
typedef struct heading_key {
    char text[32];
} heading_key;

heading_key key_of_heading(const char *heading);

/* Whether the key is one of the words, which spaces part. */
bool key_is_among(heading_key key, const char *words);

/* The first of `count` such lists that has the heading, or `count`. */
int role_of_heading(const char *heading, const char *const *lists, int count);

/* Start it with `input` and zeros. */
typedef struct sheet {
    source *input;
    dialect rules;
    int64_t columns;
    const char **headings;
    cell *cells; /* of the row, each ending in a NUL */
    int64_t capacity;
    bool ended;
    decimal_marks marks;
    arena memory;
} sheet;

/* The header is the first row with `least` headings that the reader knows; those above are titles.
 * `expected` says what they are. */
coppice_status sheet_find_header(sheet *table, bool (*knows)(const char *heading), int least,
                                 const char *expected);

/* Passes over blank rows and comments. */
coppice_status sheet_next_row(sheet *table);

/* An empty cell is an error in both. */
coppice_status sheet_number(sheet *table, int64_t column, double *value);
coppice_status sheet_bus_name(sheet *table, int64_t column, const char **name);

/* By the row's label in that column. */
coppice_status sheet_refuse_sums(const sheet *table, int64_t column);

coppice_status sheet_require_filled(const sheet *table, int64_t column);

void sheet_release(sheet *table);

#endif
