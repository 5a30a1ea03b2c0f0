/* This room is the one reader of tables, which do not say how they are laid out. layout.c settles
 * that from a sample of the first rows, by one rule: known headings decide; otherwise a file with
 * one sensible reading gets it; otherwise the message shows the readings and names the option that
 * chooses. A doubt that a later row can settle is kept, and refused after the last.
 *
 * A reader describes its records by a table_form, opens the table, takes its columns, and then
 * asks for row after row. This header has those calls. */
#ifndef FORMATS_TABLE_TABLE_H
#define FORMATS_TABLE_TABLE_H

#include "formats/table/headings.h"
#include "formats/table/sample.h"
#include "runtime/memory.h"

#include <coppice/table_io.h>

enum { NO_COLUMN = -1 };

typedef struct table {
    source *input;
    coppice_table_options options;
    arena memory;

    /* The layout. Columns count from 0. */
    sample *top; /* its text lasts until the first row is taken */
    int first;   /* of its rows, the first record */
    dialect rules;
    char rival; /* another separator, as long as every row fits that too; or 0 */
    sighting first_row;
    int64_t titles, header_line;
    int width;
    column_set filled, numbers, words; /* in some sampled record */
    bool has_numbers_for_headings;
    int most_cells;   /* that a row may fill */
    table_row header; /* no cells without one; else `width` of them, each ending in a NUL */
    table_row choice; /* the cells of --columns */
    bool chooses_headings;
    int *chosen;   /* their columns */
    bool *is_used; /* the reader sets it, for the account of the columns */

    /* The current row. A reader that needs only its first cells may lower `row.room`. */
    table_row row;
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

/* The first that is not empty; 0 without any. */
int first_headed_column(const table *sheet);

/* The columns of `count` roles, or NO_COLUMN: as --columns lists them, or else by the lists of
 * their headings, of which none may come twice. They count as used. */
coppice_status table_find_columns(table *sheet, const char *const *lists, int count, int *columns);

/* Passes over blank rows and comments. At the end it sets `ended`, and checks the doubts. */
coppice_status table_next_row(table *sheet);

/* The same without that check, for one piece of a file. */
coppice_status table_take_row(table *sheet);

/* A cell of the current row, until the next. The text is cut out in place. */
coppice_status table_number(table *sheet, int column, double *value);
char *table_text(table *sheet, int column);

/* `info` may be NULL. */
coppice_status table_describe(const table *sheet, coppice_file_info *info);

/* Refuse a row that has two readings, which --header chooses between. */
coppice_status refuse_doubtful_row(source *input, sighting doubtful, const char *reading);

/* For table_open, in layout.c: the sample, the rival, `first`, and the sampled row that is the
 * header, or -1. */
coppice_status settle_layout(table *sheet, int *header);

bool is_column_number(cell choice);

/* The column that a cell of --columns names in that row; or NO_COLUMN. */
int chosen_column(cell choice, const table_row *headings);

/* Whether a row of numbers is split well, whatever its width. */
static inline bool fits_numbers(const sampled_row *each)
{
    return each->numbers != 0 && !each->is_garbled && !each->is_untidy;
}

#endif
