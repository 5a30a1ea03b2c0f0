/* This room is the one reader of tables, which do not say how they are laid out. That is settled
 * from a sample of the first rows, by one rule: known headings decide; otherwise a file with one
 * sensible reading gets it; otherwise the message shows the readings and names the option that
 * chooses. A doubt that a later row can settle is kept, and refused after the last.
 *
 * A reader describes its records by a table_form, opens the table (open.c), takes its columns
 * (columns.c), and then asks for row after row (rows.c). This header has those calls. */
#ifndef FORMATS_TABLE_TABLE_H
#define FORMATS_TABLE_TABLE_H

#include "formats/table/sample.h"
#include "runtime/memory.h"

typedef struct table {
    source *input;
    arena memory;

    /* The layout. Columns count from 0. */
    sample *top; /* its text lasts until the first row is taken */
    dialect rules;
    char rival; /* another separator, as long as every row fits that too; or 0 */
    int first;  /* the sampled row of the first record */
    sighting first_row;
    column_set filled, numbers, words; /* in some sampled record */
    int64_t titles, header_line, units_line;
    table_row header, units; /* each cell ends in a NUL */
    int width, most_cells;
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
int first_headed_column(const table *sheet);

/* The columns of `count` roles, or NO_COLUMN: as --columns lists them, or else by the lists of
 * their headings, of which none may come twice. They count as used. */
coppice_status table_find_columns(table *sheet, const char *const *lists, int count, int *columns);

/* Before the first row: refuse a row of units that has none of `units` for the column. */
coppice_status table_require_unit(const table *sheet, int column, const char *units);

/* `info` may be NULL. */
coppice_status table_describe(const table *sheet, coppice_file_info *info);

/* Both pass over blank rows and comments, and set `ended` at the end. Only the first then checks
 * the doubts; the second serves a piece of a file. */
coppice_status table_next_row(table *sheet);
coppice_status table_take_row(table *sheet);

/* A cell of the current row, until the next. */
coppice_status table_number(table *sheet, int column, double *value);

#endif
