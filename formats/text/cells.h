/* Rows of cells, as spreadsheets and edge lists write them. A cell points into the text and has
 * no NUL of its own. A quoted cell may hold separators and line ends, so a row can be longer
 * than a line. Walking a row changes nothing in the text, so it can be tried in several
 * dialects. */
#ifndef FORMATS_TEXT_CELLS_H
#define FORMATS_TEXT_CELLS_H

#include "formats/text/source.h"

typedef struct dialect {
    char separator;         /* ' ' means any run of blanks */
    bool marks_start_names; /* "#tag,x" is a row, not a comment */
    bool ends_cell[256];
    bool pads_cell[256];
} dialect;

dialect dialect_of(char separator, bool marks_start_names);

/* Without its padding and its outer quotes. */
typedef struct cell {
    char *text;
    size_t length;
    bool has_doubled_quotes;
} cell;

/* Start it with `at`, in a text that ends in a NUL, and zeros. */
typedef struct row_walk {
    char *at;          /* in the end, the row's line end or the NUL */
    int cells;         /* that were taken */
    int64_t line_ends; /* inside their quotes */
    bool ended;
    bool quote_is_open;
    const char *fault; /* what is wrong with the quotes */
} row_walk;

void take_quoted_cell(const dialect *rules, row_walk *walk, cell *taken);
void trim_no_break_spaces(cell *taken);

/* In an edge list, what follows the two vertices may be a comment, or NetworkX's {attributes}. */
bool take_rest_of_line(row_walk *walk, cell *taken);

/* False after the last cell, and at a fault. */
static inline bool next_cell(const dialect *rules, row_walk *walk, cell *taken)
{
    if (walk->ended) {
        return false;
    }
    char *start = walk->at;
    while (rules->pads_cell[(unsigned char)*start]) {
        start++;
    }
    walk->at = start;
    if (rules->separator == ' ' && (*start == '\n' || *start == '\0' ||
                                    (walk->cells >= 2 && (*start == '#' || *start == '{')))) {
        return take_rest_of_line(walk, taken);
    }
    if (*start == '"') {
        take_quoted_cell(rules, walk, taken);
    } else {
        char *end = start;
        while (!rules->ends_cell[(unsigned char)*end]) {
            end++;
        }
        walk->at = end;
        while (end > start && rules->pads_cell[(unsigned char)end[-1]]) {
            end--;
        }
        *taken = (cell){start, (size_t)(end - start), false};
        if (end > start && (*start == '\xC2' || end[-1] == '\xA0')) {
            trim_no_break_spaces(taken);
        }
    }
    walk->cells++;
    walk->ended = *walk->at == '\n' || *walk->at == '\0' || walk->fault != NULL;
    walk->at += !walk->ended;
    return walk->fault == NULL;
}

/* Make "" one quote, in the text itself. */
void undouble_quotes(cell *quoted);

/* Also without the blanks inside its quotes. */
cell trimmed_cell(cell padded);

bool is_same_cell(cell a, cell b);
bool is_quoted_cell(const char *row, cell content);

/* Whether it is meant as a number: with a decimal point or comma, finite or not. */
bool is_number_cell(cell content);

bool is_comment_line(const dialect *rules, const char *line);

/* The length of the whole rows among the first `length` bytes. */
size_t whole_rows(const dialect *rules, const char *text, size_t length);

/* The same for formats whose records are lines. */
size_t whole_lines(const char *text, size_t length);

#endif
