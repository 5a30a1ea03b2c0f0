/* Edge lists, CSV and TSV: what is settled before their rows, and what only after the last. */
#include "formats/graph/file.h"
#include "formats/graph/lookalikes.h"
#include "formats/graph/table/columns.h"
#include "formats/graph/table/notations.h"
#include "runtime/call.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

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

/* Work it out from the head of `input`, and pass over the titles and the header. */
static coppice_status find_table_layout(source *input, const coppice_graph_file_options *options,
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

static size_t whole_table_rows(const graph_file *file, const char *text, size_t length)
{
    return whole_rows(&file->table.rules, text, length);
}

static void warn_of_doubts(const graph_file *file)
{
    const table_layout *layout = &file->table;
    const sighting *comment = &file->found.doubtful_comment;
    if (comment->line > 0) {
        log_warning(file->context,
                    "%s, line %" PRId64 ": \"%s\" was taken for a comment; if it is an edge, put "
                    "its first name in quotes",
                    file->input.name, comment->line, comment->shown.text);
    }
    if (*layout->doubt != '\0') {
        log_warning(file->context, "%s: %s; see --columns", file->input.name, layout->doubt);
    }
    bool names_from = vertex_named(file->names, layout->headings[FROM]) != 0;
    bool names_to = vertex_named(file->names, layout->headings[TO]) != 0;
    if (layout->header_was_found && (names_from || names_to)) {
        log_warning(file->context,
                    "%s, line %" PRId64 " was taken for a header, though it names a vertex; if it "
                    "is an edge, say --header no",
                    file->input.name, layout->header_line);
    } else if (names_from && names_to) {
        log_warning(file->context,
                    "%s: the headings on line %" PRId64 " are vertices too; if the header comes "
                    "again, remove it there",
                    file->input.name, layout->header_line);
    }
}

static coppice_status conclude_rows(graph_file *file)
{
    const sighting *first = &file->table.doubtful_row;
    if (file->options.weights == COPPICE_KEEP_WEIGHTS) {
        TRY(check_decimal_marks(&file->found.marks, &file->input));
    }
    if (first->line > 0 && file->vertices > 2 && !file->first_names_recur) {
        if (file->format != COPPICE_EDGE_LIST) {
            return refuse_doubtful_row(&file->input, *first);
        }
        log_warning(file->context,
                    "%s, line %" PRId64 ": \"%s\" was taken for an edge; if it is a header, say "
                    "--header yes",
                    file->input.name, first->line, first->shown.text);
    }
    warn_of_doubts(file);
    return warn_of_lookalikes(file);
}

/* Excel's own way to say it, on the first line. */
static char take_separator_line(source *input)
{
    const char *line = source_head(input);
    const char *word = line + (*line == '"');
    if (!starts_with_word(word, "sep=") || word[4] == '\0' || word[4] == '\n') {
        return '\0';
    }
    source_skip(input, (size_t)(line_after(line) - line));
    return word[4];
}

/* KONECT's first line says what kind of network it is. */
static coppice_status read_konect_line(graph_file *file)
{
    const char *line = source_head(&file->input);
    const char *word = line + strspn(line, "% ");
    if (*line != '%' || strcspn(word, " \t\n") != 3) {
        return COPPICE_OK;
    }
    file->is_undirected |= starts_with_word(word, "sym");
    if (starts_with_word(word, "bip") && file->options.format == COPPICE_ANY_GRAPH_FORMAT) {
        file->input.line_number++;
        return FAIL_AT(&file->input, COPPICE_UNSUPPORTED,
                       "a bipartite KONECT network numbers its two sides apart; --format edges "
                       "reads equal numbers as one vertex");
    }
    return COPPICE_OK;
}

static char find_separator(graph_file *file)
{
    char declared = take_separator_line(&file->input);
    if (file->options.separator != '\0') {
        return file->options.separator;
    }
    if (file->format == COPPICE_EDGE_LIST || file->format == COPPICE_TSV) {
        return file->format == COPPICE_TSV ? '\t' : ' ';
    }
    if (declared != '\0') {
        return declared;
    }
    bool is_csv = file->format == COPPICE_CSV;
    char found =
        choose_separator(&file->input, !is_csv && !has_extension(file->input.name, ".csv"));
    return is_csv && found == ' ' ? ',' : found;
}

coppice_status open_table(graph_file *file)
{
    static const graph_syntax syntax = {.has_names = true,
                                        .whole_records = whole_table_rows,
                                        .parse = parse_table_rows,
                                        .conclude = conclude_rows};
    TRY(read_konect_line(file));
    char separator = find_separator(file);
    TRY(find_table_layout(&file->input, &file->options, separator, &file->table));
    file->format = separator == ' '    ? COPPICE_EDGE_LIST
                   : separator == '\t' ? COPPICE_TSV
                                       : COPPICE_CSV;
    file->is_undirected |= file->table.arrow != NULL && file->table.arrow->way == BOTH_WAYS;
    file->syntax = &syntax;
    file->has_weights = file->table.columns[WEIGHT] != NO_COLUMN;
    return COPPICE_OK;
}
