/* The first rows of a table, as one separator splits them, and what kind of cell stands where. It
 * points into the head of its source, so its text lasts only until that reads on. A *record* is a
 * row below the titles and the header. */
#ifndef FORMATS_TABLE_SAMPLE_H
#define FORMATS_TABLE_SAMPLE_H

#include "formats/table/headings.h"
#include "formats/table/numbers.h"

#include <coppice/table_io.h>

enum { SAMPLED_ROWS = 128, SAMPLED_COLUMNS = 64, NO_COLUMN = -1 };

/* What a reader takes a table for. */
typedef struct table_form {
    const char *columns; /* what --columns takes, for messages */
    int fewest, most;    /* columns that it reads */
    bool has_names;      /* a record may be all text; else it has numbers */
    bool needs_header;
    bool has_long_cells; /* of any number of lines; it then looks for stray quotes itself */
    /* The headings that it knows in a row; 0 if they make no header, 1 if they may be names. */
    int (*known)(const table_row *headings);
    bool (*is_record)(const char *line); /* though its cells are no numbers */
} table_form;

typedef uint64_t column_set; /* a bit for each sampled column */

typedef struct sampled_row {
    table_row split;
    cell cells[SAMPLED_COLUMNS];
    int64_t line;
    char *next;                        /* the line after it, or after its underlining */
    column_set filled, numbers, words; /* a word neither starts as a number nor stands for none */
    bool is_untidy;                    /* its quotes or bars speak against the separator */
    bool is_garbled;                   /* numbers and separators share a cell */
    bool has_weight;                   /* after two cells: a number with a comma, or braces */
    bool is_underlined, is_below_blank;
} sampled_row;

/* Blank rows and comments are left out. */
typedef struct sample {
    const table_form *form;
    coppice_table_options options;
    table_row choice; /* the cells of --columns */
    bool chooses_headings;
    table_row whole; /* room to split a row beyond the sampled columns */

    dialect rules;
    column_set shows[2];      /* a decimal point, a decimal comma */
    bool shows_groups;        /* beside one of those, as in 1,234.5 */
    const sampled_row *usual; /* one of the most frequent shape */
    int count;
    sampled_row rows[SAMPLED_ROWS];
} sample;

/* From the head of `input`, which stays as it is. Set the first four fields before. */
void take_sample(const source *input, char separator, sample *rows);

/* Whether a line is well split, and has numbers, under another separator. */
bool fits_numbers(sample *rows, char separator, char *line);

/* Spreadsheets fill rows up with empty cells, and people leave the last ones out. */
bool is_usual(const sample *rows, const sampled_row *each);

/* The columns in which most usual rows from `first` on have a number. */
column_set numeric_columns(const sample *rows, int first);

sighting sight_row(const sampled_row *each);

static inline bool has_column(column_set set, int column)
{
    return column >= 0 && column < SAMPLED_COLUMNS && (set >> column & 1);
}

static inline int first_column(column_set set)
{
    return set != 0 ? __builtin_ctzll(set) : 0;
}

/* In separator.c. `rival` gets one that fits the sample as well, or 0. */
coppice_status choose_separator(const source *input, sample *rows, char *separator, char *rival);

/* In header.c. Rows count within the sample, and -1 is none. */
coppice_status find_known_row(sample *rows, int *found, int *known);
coppice_status find_header(source *input, sample *rows, int *header, int *first_record);

/* Refuse a row that may be `reading` or a record, which --header chooses between. */
coppice_status refuse_doubtful_row(source *input, sighting doubtful, const char *reading);

#endif
