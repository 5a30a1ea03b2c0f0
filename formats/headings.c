#include "formats/headings.h"

#include "formats/graph/cells.h"

#include <inttypes.h>
#include <string.h>

typedef struct heading_row {
    sighting seen;
    char separator; /* '\0' for a single cell */
    int64_t filled; /* the cells that are not empty */
    int64_t width;  /* up to the last of those */
    bool starts_empty, starts_quoted;
} heading_row;

static heading_row measure(const source *input, char separator)
{
    const dialect rules = dialect_of(separator, true);
    heading_row row = {{input->line_number, excerpt_of(input->line, input->length)},
                       .starts_quoted = *input->line == '"'};
    row_walk walk = {.at = input->line};
    for (cell each; next_cell(&rules, &walk, &each);) {
        row.starts_empty |= walk.cells == 1 && each.length == 0;
        row.filled += each.length > 0;
        row.width = each.length > 0 ? walk.cells : row.width;
    }
    if (walk.cells > 1) {
        row.separator = separator;
    }
    return row;
}

static heading_row measure_heading(const source *input)
{
    heading_row row = {0};
    for (const char *each = ";,\t"; *each != '\0' && row.separator == '\0'; each++) {
        row = measure(input, *each);
    }
    return row;
}

static bool is_prose(const char *line, heading_row row)
{
    return row.separator == ',' ? !row.starts_empty && strchr(line, ',')[1] == ' '
                                : row.separator == '\0' && strchr(line, ' ') != NULL;
}

/* pandas and R write row labels under an empty first heading. But below the columns' names, an
 * empty first cell is just a missing unit or value. */
static bool heads_labels(heading_row row, heading_row names)
{
    return row.starts_empty && row.width > names.width;
}

/* R's write.table quotes the labels, but gives them no heading. */
static bool has_quoted_label(const source *input, heading_row above)
{
    return above.starts_quoted && input->line[input->length - 1] != '"' &&
           starts_with_word(input->line, "\"1\"");
}

/* At the first row of numbers. */
static coppice_status compare_with_names(const source *input, heading_row names, heading_row above,
                                         headings *found)
{
    bool is_indented =
        names.separator == '\t' && (*input->line == '\t' || strchr(input->line, '\t') == NULL);
    found->has_labels = (names.starts_empty && !is_indented) || has_quoted_label(input, above);
    found->names_one_column = names.width == 1 && names.seen.line == above.seen.line;
    if (names.width < 2 || strchr(input->line, names.separator) == NULL) {
        return COPPICE_OK;
    }
    int64_t values = measure(input, names.separator).filled - found->has_labels;
    if (values < names.filled || values > names.width) {
        return MALFORMED(input, "%s: \"%s\" on line %" PRId64 " heads %" PRId64 " columns",
                         values < names.filled ? "a value is missing" : "the row is too long",
                         names.seen.shown.text, names.seen.line, names.filled);
    }
    return COPPICE_OK;
}

coppice_status read_headings(source *input, headings *found)
{
    *found = (headings){0};
    heading_row names = {0}; /* the widest heading */
    heading_row above = {0};
    for (int count = 0; count <= MOST_TITLE_LINES; count++) {
        TRY(source_next_record(input));
        if (input->line == NULL) {
            break;
        }
        heading_row row = measure_heading(input);
        /* A tab before a number may only indent it. */
        if (starts_with_number(input->line) &&
            (!heads_labels(row, names) || row.separator == '\t')) {
            return compare_with_names(input, names, above, found);
        }
        above = row;
        found->last = row.seen;
        found->may_have_labels |= row.starts_empty;
        if (!is_prose(input->line, row)) {
            found->commas_part_cells = row.separator == ',';
            bool replaces = row.width >= names.width + (row.starts_empty || names.starts_empty);
            names = replaces ? row : names;
        }
    }
    return MALFORMED(input, "no line up to here starts with a number");
}
