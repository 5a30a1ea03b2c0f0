/* This room is the one reader of tables, which do not say how they are laid out. That is settled
 * from a sample of the first rows, by one rule: known headings decide; otherwise a file with one
 * sensible reading gets it; otherwise the message shows the readings and names the option that
 * chooses. A doubt that a later row can settle is kept, and refused after the last.
 *
 * A reader describes its records, the rows below the titles and the header, by a table_form. It
 * opens the table, takes its columns, and then asks for row after row. */
#ifndef FORMATS_TABLE_TABLE_H
#define FORMATS_TABLE_TABLE_H

#include "formats/table/headings.h"
#include "runtime/memory.h"

#include <coppice/table_io.h>

enum { SAMPLED_ROWS = 128, SAMPLED_COLUMNS = 64, NO_COLUMN = -1 };

typedef struct table_form {
    const char *columns; /* what --columns takes, for messages */
    int fewest, most;    /* columns that it reads */
    bool has_names;      /* a record may be all text; else it has numbers */
    bool needs_header;
    bool has_long_cells;         /* of any number of lines; it then looks for stray quotes itself */
    const char *const *headings; /* a list for each of its roles, or NULL */
    int roles, fewest_known;     /* in a header */
    /* In place of the lists: how many it knows; 0 if they make no header, 1 if they may be names.
     */
    int (*known)(const table_row *headings, char separator);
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
    bool is_underlined, is_below_blank, gives_units;
} sampled_row;

/* The first place where something was seen; line 0 if it was not. */
typedef struct sighting {
    int64_t line;
    excerpt shown;
} sighting;

/* A number that fits both marks is read with the likely one, or else as a decimal, and another cell
 * must bear that out. That cell may come last, so no value can be trusted before
 * check_decimal_marks. Pieces of a file may be read apart, and merged in the file's order. */
typedef struct decimal_marks {
    char known, likely;  /* as stated, and as the sample suggests; or 0 */
    column_set may_slip; /* where a number against `likely` stays doubtful */
    sighting seen[2];    /* a point, a comma */
    bool is_borne_out[2];
} decimal_marks;

typedef struct cell_number {
    double value; /* NaN if the cell is no number */
    char mark;    /* of decimals, as far as it shows that; else 0 */
    bool is_grouped;
} cell_number;

/* Columns count from 0. */
typedef struct table {
    source *input;
    const table_form *form;
    coppice_table_options options;
    table_row choice; /* the cells of --columns */
    bool chooses_headings;
    arena memory;

    /* The sample, without blank rows and comments; `end` is an empty row after it. Its text is in
     * the head of the source, and so lasts until the first row is taken. */
    dialect rules;
    sampled_row *top, *end;
    const sampled_row *usual;        /* one of the most frequent shape */
    const sampled_row *head, *first; /* the header or NULL, and the first record */
    int known;                       /* headings in `head` */

    char rival; /* another separator, as long as every row fits that too; or 0 */
    sighting first_row;
    column_set filled, numbers, words; /* in some sampled record */
    int64_t titles;
    table_row header, units; /* each cell ends in a NUL */
    int width, most_cells, first_headed;
    int chosen_count, *chosen; /* by --columns */
    bool *is_used;             /* the reader sets it, for the account of the columns */

    table_row row;          /* a reader that needs only the first cells may lower its room */
    column_set watched;     /* empty in the sample, so that a number there is an error */
    bool stops_at_comments; /* which then come as rows without cells */
    bool ended;
    decimal_marks marks;
} table;

/* Settle the layout, and pass over the titles and the header. `options` may be NULL. A table
 * without rows is no error. Close it even after a failure; that leaves `input` open. */
coppice_status table_open(table *sheet, source *input, const table_form *form,
                          const coppice_table_options *options);
void table_close(table *sheet);

/* Empty without a header, and over the row labels of pandas and R. */
cell table_heading(const table *sheet, int column);
int known_headings(const table *sheet, const table_row *headings);

/* The column of each of the form's roles, or NO_COLUMN: as --columns lists them, or else by their
 * headings, of which none may come twice. They count as used. */
coppice_status table_find_columns(table *sheet, int *columns);

/* Before the first row: refuse a row of units that has none of `units` for the column. */
coppice_status table_require_unit(const table *sheet, int column, const char *units);

/* `info` may be NULL. */
coppice_status table_describe(const table *sheet, coppice_file_info *info);

/* Both pass over blank rows and comments, and set `ended` at the end. Only the first then checks
 * the doubts; the second serves a piece of a file. */
coppice_status table_next_row(table *sheet);
coppice_status table_take_row(table *sheet);

/* The finite number in a cell of the current row. */
coppice_status table_number(table *sheet, int column, double *value);
void merge_decimal_marks(decimal_marks *marks, const decimal_marks *later);
coppice_status check_decimal_marks(const decimal_marks *marks, source *input);

/* `decimal` is the mark if it is known, and else 0. The text is changed meanwhile. */
cell_number number_in(cell content, char decimal);

/* Refuse the first row, which may be `reading` or a record; --header chooses. */
coppice_status refuse_first_row(const table *sheet, const char *reading);

/* The steps of table_open. Each separator is tried by the first two. */
void take_sample(table *sheet, char separator);
coppice_status find_known_header(table *sheet);
coppice_status choose_separator(table *sheet, char stated);
coppice_status find_records(table *sheet);
void guess_decimal_mark(table *sheet);

/* Whether the current row is well split, and has numbers, under the rival. */
bool fits_rival(const table *sheet);

/* Spreadsheets fill rows up with empty cells, and people leave the last ones out. */
bool is_usual(const table *sheet, const sampled_row *each);

/* The columns in which most usual rows from `first` on have a number. */
column_set numeric_columns(const table *sheet, const sampled_row *first);

sighting sight_row(const sampled_row *each);
void note_sighting(sighting *first, int64_t line, cell content);

static inline bool has_column(column_set set, int column)
{
    return column >= 0 && column < SAMPLED_COLUMNS && (set >> column & 1);
}

static inline int first_column(column_set set)
{
    return set != 0 ? __builtin_ctzll(set) : 0;
}

#endif
