#include "formats/graph/table/layout.h"

/* A corner cell, then the same names along the top and down the side. A large one is sampled only
 * in part. */
static bool is_labelled_matrix(const table *sheet)
{
    int names = sheet->header.filled - 1;
    int64_t below = sheet->end - sheet->first;
    for (int k = 0; k < names && k < below; k++) {
        if (!is_same_cell(sheet->header.cells[k + 1], sheet->first[k].cells[0])) {
            return false;
        }
    }
    return sheet->head != NULL && names >= 2 &&
           (below == names ||
            (below >= 2 && (names >= SAMPLED_COLUMNS || sheet->end == sheet->top + SAMPLED_ROWS)));
}

/* Square, with zeros on the diagonal. Three such rows may well be arcs. A large one is sampled only
 * in part. */
static bool is_bare_matrix(const table *sheet, const sampled_row *first)
{
    int64_t count = sheet->end - first;
    for (int k = 0; k < count && k < SAMPLED_COLUMNS; k++) {
        if (number_in(first[k].cells[k], '\0').value != 0) {
            return false;
        }
    }
    int width = sheet->usual->split.count;
    return count > 3 && (count == width || (count > 8 && count < width));
}

/* A bracket counts if the name does not close it. */
static int count_marked(const table *sheet, int column, char mark)
{
    bool is_bracket = strchr("([{", mark) != NULL;
    int count = 0;
    for (const sampled_row *each = sheet->first; each < sheet->end && column < SAMPLED_COLUMNS;
         each++) {
        cell name = each->cells[column];
        count += name.length > 1 && !name.is_quoted &&
                 name.text[is_bracket ? 0 : name.length - 1] == mark &&
                 (!is_bracket || strcspn(name.text, ")]}") >= name.length);
    }
    return count;
}

coppice_status refuse_other_notations(const arc_layout *layout)
{
    const table *sheet = &layout->sheet;
    bool is_labelled = is_labelled_matrix(sheet);
    /* Headings that are numbers pass for an arc. */
    if (is_labelled || is_bare_matrix(sheet, sheet->first) ||
        is_bare_matrix(sheet, sheet->first + 1)) {
        sheet->input->line_number = sheet->first_row.line;
        return FAIL_AT(sheet->input, COPPICE_UNSUPPORTED,
                       "%s, as in an adjacency matrix; give a row for each arc, or say with "
                       "--columns where the arcs are",
                       is_labelled ? "the headings name the rows too"
                                   : "the table is square with zeros on its diagonal");
    }
    /* As in "app: lib", "a -> b;" and "(1, 2)": one vertex would have a name for each column. */
    for (const char *mark = ":;,([{"; *mark != '\0'; mark++) {
        int from = count_marked(sheet, layout->columns[FROM], *mark);
        int to = count_marked(sheet, layout->columns[TO], *mark);
        if ((from == 0 || to == 0) && 2L * (from + to) > sheet->end - sheet->first) {
            sheet->input->line_number = sheet->first_row.line;
            return MALFORMED(sheet->input,
                             "in rows like \"%s\", the '%c' would be part of a name; remove it, or "
                             "say with --columns that these are the names",
                             sheet->first_row.shown.text, *mark);
        }
    }
    return COPPICE_OK;
}
