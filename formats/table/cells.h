/* The splitter of rows into cells. A cell points into the text and has no NUL of its own. A quoted
 * cell may hold separators and line ends, so a row can be longer than a line. Splitting changes
 * nothing in the text, so a row can be tried in several dialects. */
#ifndef FORMATS_TABLE_CELLS_H
#define FORMATS_TABLE_CELLS_H

#include "formats/text/fields.h"

#include <string.h>

typedef struct dialect {
    char separator;         /* ' ' means any run of blanks, and '\n' one cell a row */
    bool marks_start_names; /* "#tag,x" is a row, not a comment */
    bool ends_cell[256], pads_cell[256];
} dialect;

dialect dialect_of(char separator, bool marks_start_names);

/* Without its padding and its outer quotes. */
typedef struct cell {
    char *text;
    uint32_t length;
    bool is_quoted, has_doubled_quotes;
} cell;

/* Set `cells` and `room`. Cells beyond the room are only counted; those that it lacks are empty. */
typedef struct table_row {
    cell *cells;
    int room, count;
    int filled;        /* the cells up to the last that is not empty */
    int line_ends;     /* inside its quotes */
    char *text, *end;  /* `end` is at its line end, or at the text's NUL */
    const char *fault; /* what is wrong with its quotes */
} table_row;

void split_row(const dialect *rules, char *text, table_row *split);

enum { MOST_CELLS = 1 << 22 }; /* that a row holds at once */
coppice_status limit_cells(const source *input, int count);

/* As split_row, into cells that grow to hold it, for free(). `input` is for messages, or NULL. */
coppice_status split_whole_row(const source *input, const dialect *rules, char *text,
                               table_row *split);

bool is_comment_line(const dialect *rules, const char *line);

/* For messages. */
cell first_line_of(const table_row *split);
excerpt show_cell(cell content);

/* Make "" one quote, in the text itself. */
void undouble_quotes(cell *quoted);

/* Also without the blanks inside its quotes. */
cell trimmed_cell(cell padded);

/* Its text, so trimmed and with a NUL, in the place of what followed it. */
char *cut_out(cell *content);

bool holds_any(cell content, const char *characters);

static inline bool is_same_cell(cell a, cell b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

/* The length of the whole rows among the first `length` bytes. */
size_t whole_rows(const dialect *rules, const char *text, size_t length);

#endif
