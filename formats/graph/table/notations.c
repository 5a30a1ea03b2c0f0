#include "formats/graph/table/notations.h"

#include <string.h>

/* A corner cell, then the same names along the top and down the side. */
static bool is_labelled_matrix(const sample *rows, int header)
{
    int names = rows->rows[header].filled - 1;
    for (int k = 1; k <= names && header + k < rows->count; k++) {
        cell top = sampled_cell(rows, header, k);
        if (top.length == 0 || !is_same_cell(top, sampled_cell(rows, header + k, 0))) {
            return false;
        }
    }
    int below = rows->count - header - 1;
    return names >= 2 && (below == names || (below >= 2 && rows->count == SAMPLED_ROWS));
}

static bool is_zero(cell content)
{
    return is_number_cell(content) && strcspn(content.text, "123456789") >= content.length;
}

/* Square, with zeros on the diagonal. Three such rows may well be arcs. A large one is
 * sampled only in part. */
static bool is_bare_matrix(const sample *rows, int first)
{
    int count = rows->count - first;
    for (int k = 0; k < count; k++) {
        if (!is_zero(sampled_cell(rows, first + k, k))) {
            return false;
        }
    }
    return count > 3 && (count == rows->width || (count > 8 && count < rows->width));
}

/* R's write.table leaves out their heading, so that its header passes for a title. */
static bool has_labels_without_heading(const sample *rows, int first)
{
    const sampled_row *above = &rows->rows[first - 1];
    return above->cells >= 2 && above->cells == rows->width - 1 && *above->text == '"' &&
           *rows->rows[first].text == '"';
}

/* A bracket counts if the name does not close it. */
static bool has_mark(cell name, char mark)
{
    bool is_bracket = strchr("([{", mark) != NULL;
    return name.length > 1 && name.text[is_bracket ? 0 : name.length - 1] == mark &&
           (!is_bracket || strcspn(name.text, ")]}") >= name.length);
}

static int count_marked(const sample *rows, int first, int column, char mark)
{
    int count = 0;
    for (int row = first; row < rows->count; row++) {
        cell name = sampled_cell(rows, row, column);
        count += has_mark(name, mark) && !is_quoted_cell(rows->rows[row].text, name);
    }
    return count;
}

/* As in "app: lib", "a -> b;" and "(1, 2)": one vertex would have a name for each column. */
static char mark_of_one_column(const sample *rows, int first, const int columns[ROLES])
{
    for (const char *mark = ":;,([{"; *mark != '\0' && first < rows->count; mark++) {
        int from = count_marked(rows, first, columns[FROM], *mark);
        int to = count_marked(rows, first, columns[TO], *mark);
        if ((from == 0 || to == 0) && 2 * (from + to) > rows->count - first) {
            return *mark;
        }
    }
    return '\0';
}

coppice_status refuse_other_notations(source *input, const sample *rows, table_top top,
                                      const table_layout *layout)
{
    int first = top.titles + top.has_header;
    bool is_labelled = top.has_header && is_labelled_matrix(rows, top.titles);
    /* Headings that are numbers pass for an arc. */
    if (is_labelled || is_bare_matrix(rows, first) || is_bare_matrix(rows, first + 1)) {
        input->line_number = rows->rows[top.titles].line;
        return FAIL_AT(input, COPPICE_UNSUPPORTED,
                       "%s, as in an adjacency matrix; give a row for each arc, or say with "
                       "--columns where the arcs are",
                       is_labelled ? "the headings name the rows too"
                                   : "the table is square with zeros on its diagonal");
    }
    if (!top.has_header && first > 0 && has_labels_without_heading(rows, first)) {
        input->line_number = rows->rows[first].line;
        return MALFORMED(input, "the rows have a cell more than the headings, as when R labels "
                                "them; say with --columns where the arcs are");
    }
    char mark = mark_of_one_column(rows, first, layout->columns);
    if (mark != '\0') {
        input->line_number = rows->rows[first].line;
        return MALFORMED(input,
                         "in rows like \"%s\", the '%c' would be part of a name; remove it, or "
                         "say with --columns that these are the names",
                         sight_row(rows, first).shown.text, mark);
    }
    return COPPICE_OK;
}
