/* The first rows of a table, as one separator splits them, and what kind of cell stands where. It
 * points into the head of its source, so its text lasts only until that reads on. */
#ifndef FORMATS_TABLE_SAMPLE_H
#define FORMATS_TABLE_SAMPLE_H

#include "formats/table/numbers.h"

enum { SAMPLED_ROWS = 128, SAMPLED_COLUMNS = 64 };

/* What a reader takes a table for. A *record* is a row below the titles and the header. */
typedef struct table_form {
    const char *columns; /* what --columns takes, for messages */
    int fewest, most;    /* columns that it reads */
    bool has_names;      /* a record may be all text; else it has numbers */
    bool needs_header;
    /* The number of headings that it knows in a row, or 0 if they make no header. May be NULL. */
    int (*known)(const table_row *headings);
    /* For a reader whose records are more than cells of numbers. May be NULL. */
    bool (*is_record)(const char *line);
} table_form;

typedef uint64_t column_set; /* a bit for each sampled column */

typedef struct sampled_row {
    table_row split;
    cell cells[SAMPLED_COLUMNS];
    int64_t line;
    char *next; /* the start of the line after it, or after its underlining */
    column_set filled, numbers,
        words;       /* a word does not start as a number, or say that one is missing */
    bool is_untidy;  /* its quotes or bars speak against the separator */
    bool is_garbled; /* numbers and separators share a cell */
    bool has_weight; /* after two cells: a number with a comma, or attributes in braces */
    bool is_underlined, is_below_blank;
} sampled_row;

/* Blank rows and comments are left out. */
typedef struct sample {
    const table_form *form;
    char stated_decimal;
    dialect rules;
    bool shows[2]; /* a decimal point, a decimal comma */
    int count;
    const sampled_row *usual; /* one of the most frequent shape */
    sampled_row rows[SAMPLED_ROWS];
} sample;

/* From the head of `input`, which stays as it is. Set `form` and `stated_decimal` first. */
void take_sample(const source *input, char separator, sample *rows);

/* Split and describe one line, which the sample need not hold. */
void describe_row(sample *rows, const dialect *rules, char *text, sampled_row *each);

/* Spreadsheets fill rows up with empty cells, and people leave the last ones out. */
static inline bool is_usual(const sample *rows, const sampled_row *each)
{
    return each->split.count == rows->usual->split.count ||
           each->split.filled == rows->usual->split.filled;
}

/* The columns in which most usual rows from `first` on have a number. */
column_set numeric_columns(const sample *rows, int first);

static inline bool has_column(column_set set, int column)
{
    return column >= 0 && column < SAMPLED_COLUMNS && (set >> column & 1);
}

/* 0 for an empty set. */
static inline int first_column(column_set set)
{
    return set != 0 ? __builtin_ctzll(set) : 0;
}

sighting sight_row(const sampled_row *each);

#endif
