/* The first rows of a table, from which its separator, header and columns are worked out. A
 * sample points into the head of its source, so it lasts only until that reads on. Rows are
 * numbered within the sample, from 0. */
#ifndef FORMATS_GRAPH_TABLE_SAMPLE_H
#define FORMATS_GRAPH_TABLE_SAMPLE_H

#include "formats/text/cells.h"

enum { SAMPLED_ROWS = 128 };

typedef struct sampled_row {
    char *text, *next; /* its start, and the start of the line after it */
    int64_t line;
    int cells;
    int filled; /* the cells up to the last that is not empty */
    bool after_blank_row;
    bool is_underlined; /* then `next` is past that line */
} sampled_row;

/* Blank rows and comments are left out. */
typedef struct sample {
    dialect rules;
    int count;
    sampled_row rows[SAMPLED_ROWS];
    int split;    /* the rows that have two cells or more */
    int width;    /* their most usual number of cells */
    int agreeing; /* the rows that have it */
} sample;

/* From the head of `input`, which stays as it is. */
void take_sample(const source *input, dialect rules, sample *rows);

/* Columns count from 0. A cell that is not there is empty. */
cell sampled_cell(const sample *rows, int row, int column);
int first_filled_column(const sample *rows, int row);

/* Whether most cells of a column are numbers, from `first_row` on. */
bool holds_numbers(const sample *rows, int first_row, int column);

/* In lower case, without spaces and punctuation: "#From ID" is "fromid". */
typedef struct plain_heading {
    char text[32];
} plain_heading;

plain_heading plain_heading_of(cell heading);

/* Whether a row has a usual pair of headings, such as source and target; and their columns. */
bool find_usual_headings(const sample *rows, int row, int *from, int *to);

/* What parts the cells. `blanks_may` is false if the name or an option says CSV or TSV. */
char choose_separator(const source *input, bool blanks_may);

#endif
