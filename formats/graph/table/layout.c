#include "formats/graph/table/layout.h"

#include "formats/graph/table/columns.h"
#include "formats/graph/table/notations.h"

#include <limits.h>
#include <stdio.h>

static coppice_status check_chosen_columns(source *input, const sample *rows, int row,
                                           const table_layout *layout)
{
    input->line_number = rows->rows[row].line;
    const int *columns = layout->columns;
    int cells = rows->rows[row].cells > rows->width ? rows->rows[row].cells : rows->width;
    for (int role = 0; role < ROLES; role++) {
        if (columns[role] >= cells) {
            return FAIL_AT(input, COPPICE_INVALID_ARGUMENT,
                           "--columns names column %d, but \"%s\" has only %d", columns[role] + 1,
                           sight_row(rows, row).shown.text, rows->rows[row].cells);
        }
    }
    if (columns[FROM] == columns[TO] || columns[WEIGHT] == columns[FROM] ||
        columns[WEIGHT] == columns[TO]) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "--columns names one column twice");
    }
    return COPPICE_OK;
}

/* A row of another width hints at a separator inside a name, or at lines that ran together. */
static void bound_cells(const sample *rows, table_top top, bool chosen, table_layout *layout)
{
    bool blanks = rows->rules.separator == ' ';
    bool is_free = chosen && (blanks || !top.has_header);
    layout->fewest_cells = blanks && !is_free ? width_of_table(rows, top) : 0;
    layout->most_cells = is_free ? INT_MAX : width_of_table(rows, top);
}

static void keep_headings(const sample *rows, int row, table_layout *layout)
{
    layout->header_line = rows->rows[row].line;
    for (int role = 0; role < ROLES && layout->columns[role] != NO_COLUMN; role++) {
        cell heading = trimmed_cell(sampled_cell(rows, row, layout->columns[role]));
        snprintf(layout->headings[role], sizeof layout->headings[role], "%.*s", (int)heading.length,
                 heading.text);
    }
}

static bool may_be_header(const sample *rows, int row, const int columns[ROLES])
{
    for (int role = 0; role < ROLES && columns[role] != NO_COLUMN; role++) {
        if (is_number_cell(sampled_cell(rows, row, columns[role]))) {
            return false;
        }
    }
    return true;
}

static void study_first_arcs(const sample *rows, int first, bool may_have_header,
                             const coppice_graph_file_options *options, table_layout *layout)
{
    int *columns = layout->columns;
    layout->first_line = rows->rows[first].line;
    layout->has_numbers =
        holds_numbers(rows, first, columns[FROM]) && holds_numbers(rows, first, columns[TO]);
    if (may_have_header && may_be_header(rows, first, columns)) {
        layout->doubtful_row = sight_row(rows, first);
    }
    if (options->weights == COPPICE_CHECK_WEIGHTS && options->columns == NULL &&
        columns[WEIGHT] != NO_COLUMN &&
        !is_number_cell(sampled_cell(rows, first, columns[WEIGHT]))) {
        columns[WEIGHT] = NO_COLUMN;
    }
}

static coppice_status lay_out(source *input, const coppice_graph_file_options *options,
                              const sample *rows, const column_choice *choice, table_layout *layout)
{
    table_top top;
    TRY(find_table_top(input, rows, choice, options->header, &top));
    int64_t lines_before = input->line_number;
    if (choice->count > 0) {
        resolve_column_choice(choice, rows, top.titles, layout->columns);
        TRY(check_chosen_columns(input, rows, top.titles, layout));
        input->line_number = lines_before;
    } else {
        find_default_columns(rows, top, options->weights == COPPICE_KEEP_WEIGHTS, layout);
        TRY(refuse_other_notations(input, rows, top, layout));
    }
    bound_cells(rows, top, choice->count > 0, layout);
    bool by_looks = options->header == COPPICE_FIND_HEADER;
    int first_arc = top.titles + top.has_header;
    if (first_arc < rows->count) {
        study_first_arcs(rows, first_arc, by_looks && !top.has_header, options, layout);
    }
    if (options->weights == COPPICE_IGNORE_WEIGHTS) {
        layout->columns[WEIGHT] = NO_COLUMN;
    }
    layout->titles = top.titles;
    if (top.has_header) {
        keep_headings(rows, top.titles, layout);
        layout->header_was_found = by_looks;
    }
    if (first_arc > 0) {
        source_skip(input, (size_t)(rows->rows[first_arc - 1].next - source_head(input)));
    }
    return COPPICE_OK;
}

coppice_status find_table_layout(source *input, const coppice_graph_file_options *options,
                                 char separator, table_layout *layout)
{
    column_choice choice;
    TRY(parse_column_choice(options->columns, &choice));
    *layout = (table_layout){.columns = {0, 1, NO_COLUMN}, .most_cells = 2};
    sample rows;
    take_sample(input, dialect_of(separator, true), &rows);
    if (rows.count > 0) {
        TRY(lay_out(input, options, &rows, &choice, layout));
    }
    layout->rules = dialect_of(separator, !layout->has_numbers);
    return COPPICE_OK;
}
