#include "formats/graph/table/columns.h"

#include <stdio.h>
#include <string.h>

const arrow *arrow_in(cell content)
{
    static const arrow arrows[] = {{"->", FORWARD},
                                   {"-->", FORWARD},
                                   {"=>", FORWARD},
                                   {">", FORWARD},
                                   {"\xE2\x86\x92", FORWARD},
                                   {"-", FORWARD},
                                   {"--", FORWARD},
                                   {"\xE2\x80\x93", FORWARD},
                                   {"|", FORWARD},
                                   {":", FORWARD},
                                   {"<-", BACKWARD},
                                   {"<--", BACKWARD},
                                   {"\xE2\x86\x90", BACKWARD},
                                   {"<->", BOTH_WAYS},
                                   {"<-->", BOTH_WAYS},
                                   {"\xE2\x86\x94", BOTH_WAYS}};
    for (size_t i = 0; i < sizeof arrows / sizeof *arrows; i++) {
        if (content.length == strlen(arrows[i].text) &&
            starts_with_word(content.text, arrows[i].text)) {
            return &arrows[i];
        }
    }
    return NULL;
}

int width_of_table(const sample *rows, table_top top)
{
    int width = top.has_header ? rows->rows[top.titles].cells : rows->width;
    return width > 2 ? width : 2;
}

/* Columns on the left may be empty, or be the row labels that pandas and R give no heading. */
static int first_used_column(const sample *rows, table_top top)
{
    int first = first_filled_column(rows, top.titles);
    for (int row = top.titles + 1; row < rows->count && !top.has_header; row++) {
        int filled = first_filled_column(rows, row);
        first = filled < first ? filled : first;
    }
    return first;
}

static bool is_used(const sample *rows, int first_row, int column)
{
    for (int row = first_row; row < rows->count; row++) {
        if (sampled_cell(rows, row, column).length > 0) {
            return true;
        }
    }
    return false;
}

/* As NetworkX, OSMnx and Gephi head them. */
static bool numbers_arcs(const sample *rows, table_top top, int column)
{
    static const char *const words[] = {"id", "key", "index", "edgeid", "osmid", NULL};
    plain_heading heading = plain_heading_of(sampled_cell(rows, top.titles, column));
    return top.has_header && is_one_of(heading.text, strlen(heading.text), words);
}

static void find_ends(const sample *rows, table_top top, table_layout *layout)
{
    int *columns = layout->columns;
    int first_arc = top.titles + top.has_header;
    if (rows->rules.separator == ' ' && rows->width > 2 && first_arc < rows->count) {
        layout->arrow = arrow_in(sampled_cell(rows, first_arc, 1));
    }
    if (top.has_header && find_usual_headings(rows, top.titles, &columns[FROM], &columns[TO])) {
        /* In any other column, a dash is a missing value. */
        bool is_between = columns[FROM] + columns[TO] == 2;
        layout->arrow = is_between ? layout->arrow : NULL;
        return;
    }
    int first = first_used_column(rows, top);
    bool is_backward = layout->arrow != NULL && layout->arrow->way == BACKWARD;
    columns[is_backward ? TO : FROM] = first;
    columns[is_backward ? FROM : TO] = first + 1 + (layout->arrow != NULL);
    if (numbers_arcs(rows, top, first) && width_of_table(rows, top) > first + 2) {
        snprintf(layout->doubt, sizeof layout->doubt,
                 "column %d was taken for a vertex, though it may number the edges", first + 1);
    }
}

static int find_unread_numbers(const sample *rows, table_top top, const int columns[ROLES])
{
    enum { SEARCHED_COLUMNS = 16 };
    for (int column = first_filled_column(rows, top.titles); column < SEARCHED_COLUMNS; column++) {
        if (column != columns[FROM] && column != columns[TO] &&
            holds_numbers(rows, top.titles + top.has_header, column)) {
            return column;
        }
    }
    return NO_COLUMN;
}

static int find_weights(const sample *rows, table_top top, int next, int headed)
{
    int first_arc = top.titles + top.has_header;
    int column = next;
    while (numbers_arcs(rows, top, column)) {
        column++;
    }
    bool has_numbers = holds_numbers(rows, first_arc, column);
    if (headed != NO_COLUMN && (column > next || !has_numbers)) {
        return headed;
    }
    bool is_meant = column > next ? has_numbers : is_used(rows, top.titles, column);
    return column < width_of_table(rows, top) && is_meant ? column : NO_COLUMN;
}

static void doubt_weights(const sample *rows, table_top top, int next, int headed,
                          table_layout *layout)
{
    int taken = layout->columns[WEIGHT];
    int unread = taken == NO_COLUMN ? find_unread_numbers(rows, top, layout->columns) : NO_COLUMN;
    if (unread != NO_COLUMN) {
        snprintf(layout->doubt, sizeof layout->doubt,
                 "every weight is 1, as under --unweighted, though column %d holds numbers",
                 unread + 1);
    } else if (headed != NO_COLUMN ? taken != headed
                                   : taken > next && taken + 1 < width_of_table(rows, top)) {
        snprintf(layout->doubt, sizeof layout->doubt,
                 "the weights were taken from column %d, though another may be meant", taken + 1);
    }
}

void find_default_columns(const sample *rows, table_top top, bool keeps_weights,
                          table_layout *layout)
{
    find_ends(rows, top, layout);
    int *columns = layout->columns;
    int next = 1 + (columns[FROM] > columns[TO] ? columns[FROM] : columns[TO]);
    cell weight = {(char *)"weight", strlen("weight"), false};
    int headed = top.has_header ? column_headed(rows, top.titles, weight) : NO_COLUMN;
    columns[WEIGHT] = find_weights(rows, top, next, headed);
    if (keeps_weights) {
        doubt_weights(rows, top, next, headed, layout);
    }
}
