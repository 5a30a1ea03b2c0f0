#include "formats/text/headings.h"

#include "formats/text/cells.h"

#include <inttypes.h>
#include <string.h>

typedef struct row_shape {
    int64_t line;
    char separator; /* '\0' for a single cell */
    int64_t cells;
    int64_t filled; /* those that are not empty */
    int64_t width;  /* up to the last of those */
    int64_t quoted;
    bool starts_empty;
} row_shape;

static row_shape measure(const source *input, char separator)
{
    const dialect rules = dialect_of(separator, true);
    row_shape row = {.line = input->line_number};
    row_walk walk = {.at = input->line};
    for (cell each; next_cell(&rules, &walk, &each); row.cells++) {
        row.starts_empty |= walk.cells == 1 && each.length == 0;
        row.filled += each.length > 0;
        row.width = each.length > 0 ? walk.cells : row.width;
        row.quoted += is_quoted_cell(input->line, each);
    }
    if (walk.cells > 1) {
        row.separator = separator;
    }
    return row;
}

static row_shape shape_of_line(const source *input)
{
    row_shape row = {0};
    for (const char *each = ";\t, "; *each != '\0' && row.separator == '\0'; each++) {
        row = measure(input, *each);
    }
    return row;
}

static bool spans(row_shape heading, row_shape numbers)
{
    return heading.separator == numbers.separator && heading.width == numbers.width;
}

/* pandas and R write row labels under an empty first heading. But next to a row that names every
 * column, an empty first cell is just a missing unit, or an indented title. */
static bool has_empty_corner(const row_shape *above, int count, row_shape numbers)
{
    /* pandas may give the labels' name a row of its own. */
    int row = count > 1 && !spans(above[count - 1], numbers) ? count - 2 : count - 1;
    for (; row >= 0 && spans(above[row], numbers) && above[row].starts_empty; row--) {
        if (row == 0 || above[row - 1].line + 1 < above[row].line ||
            !spans(above[row - 1], numbers)) {
            return true;
        }
    }
    return false;
}

/* R's write.table quotes the headings and the labels, but gives the labels no heading. */
static bool has_quoted_label(const source *input, row_shape names, row_shape numbers)
{
    return names.quoted == names.filled && numbers.filled == names.filled + 1 &&
           numbers.quoted == 1 && *input->line == '"';
}

/* At the first row of numbers. */
static coppice_status conclude(const source *input, const row_shape *above, int count,
                               headings *found)
{
    row_shape last = above[count - 1];
    row_shape numbers = shape_of_line(input);
    /* A tab may only indent, and several may only align. */
    bool has_tabs = numbers.separator == '\t';
    found->has_labels =
        (has_empty_corner(above, count, numbers) && !(has_tabs && numbers.starts_empty)) ||
        has_quoted_label(input, last, numbers);
    if (found->has_labels && has_tabs && numbers.width == 2 && numbers.quoted == 0 &&
        !starts_with_word(input->line, "0\t")) {
        return MALFORMED(input, "the first column has no heading, and may hold row labels; remove "
                                "it, or the tab that starts the heading");
    }
    found->names_one_column = last.cells == 1;
    if (has_tabs && last.separator == '\t' && last.line + 1 == numbers.line &&
        last.cells == numbers.cells && last.filled > numbers.filled) {
        return MALFORMED(input, "a value is missing: \"%s\" heads %" PRId64 " columns",
                         found->last.shown.text, last.filled);
    }
    return COPPICE_OK;
}

coppice_status read_headings(source *input, headings *found)
{
    *found = (headings){0};
    row_shape above[MOST_TITLE_LINES + 1];
    for (int count = 0; count <= MOST_TITLE_LINES; count++) {
        TRY(source_next_record(input));
        if (input->line == NULL) {
            break;
        }
        row_shape row = above[count] = shape_of_line(input);
        /* Without names, pandas numbers its columns. */
        bool is_below_names = count > 0 && above[count - 1].separator == row.separator &&
                              above[count - 1].width >= row.width;
        bool heads_labels = row.starts_empty && row.separator != '\t' && !is_below_names;
        if (starts_with_number(input->line) && !heads_labels) {
            return count > 0 ? conclude(input, above, count, found) : COPPICE_OK;
        }
        found->last = (sighting){row.line, excerpt_of(input->line, input->length)};
        found->may_have_labels |= row.starts_empty;
        found->commas_part_cells = row.separator == ',' && strchr(input->line, ',')[1] != ' ';
    }
    return MALFORMED(input, "no line up to here starts with a number");
}
