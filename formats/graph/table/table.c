/* Edge lists, CSV and TSV: what is settled before their rows, and what only after the last. */
#include "formats/graph/file.h"
#include "formats/graph/lookalikes.h"
#include "runtime/call.h"

#include <inttypes.h>
#include <stdlib.h>

/* A row of names may be a header, "Survey 2024" above numbers a title, "0,1,2" the header of
 * pandas, and "5 3" or "5 5 3" a line of counts. */
static coppice_status doubt_first_row(arc_layout *layout)
{
    const table *sheet = &layout->sheet;
    const sampled_row *first = sheet->first;
    layout->may_be_header = true;
    for (int role = 0; role < ROLES; role++) {
        layout->may_be_header &= !has_column(first->numbers, layout->columns[role]);
    }
    column_set only_here = sheet->rules.separator == ' ' ? first->words : 0;
    for (const sampled_row *each = first + 1; each < sheet->end; each++) {
        only_here = each->words & sheet->numbers ? 0 : only_here;
    }
    if (sheet->first + 1 < sheet->end &&
        has_column(only_here & sheet->numbers, layout->columns[FROM])) {
        return refuse_first_row(sheet, "a title");
    }
    const cell *counts = first->cells;
    if (first->split.filled == 2 ||
        (first->split.filled == 3 && is_same_cell(counts[0], counts[1]))) {
        layout->stated_vertices = number_in(counts[0], '\0').value;
        layout->stated_arcs = number_in(counts[first->split.filled - 1], '\0').value;
    }
    bool is_pandas = starts_with_word(first->split.text, "0,1,2\n") && first + 1 < sheet->end;
    for (const sampled_row *each = first + 1; each < sheet->end; each++) {
        is_pandas &= number_in(each->cells[2], '\0').mark == '.';
    }
    return is_pandas ? refuse_first_row(sheet, "the header that pandas writes") : COPPICE_OK;
}

static bool first_row_may_count(const graph_file *file)
{
    const arc_layout *layout = &file->table;
    bool counts = layout->stated_arcs > 0 && layout->stated_arcs == (double)(file->found.arcs - 1);
    /* The first row's own names are no evidence. */
    int64_t vertex = layout->stated_vertices == layout->stated_arcs ? 2 : 3;
    for (; counts && vertex <= file->vertices; vertex++) {
        char *end = NULL;
        counts = (double)strtoull(coppice_names_get(file->names, vertex), &end, 10) <=
                     layout->stated_vertices &&
                 *end == '\0';
    }
    return counts && layout->stated_vertices >= 2;
}

static void warn_of_row(const graph_file *file, sighting row, const char *doubt)
{
    if (row.line > 0) {
        log_warning(file->context, "%s, line %" PRId64 ": \"%s\" %s", file->input.name, row.line,
                    row.shown.text, doubt);
    }
}

static void warn_of_doubts(const graph_file *file)
{
    const table *sheet = &file->table.sheet;
    warn_of_row(file, file->found.doubtful_comment,
                "was taken for a comment; if it is an edge, put its first name in quotes");
    warn_of_row(file, file->found.doubtful_quote,
                "opens a quote that takes in later lines; if those are edges, remove the quote");
    int named = 0;
    for (int role = FROM; role <= TO; role++) {
        named +=
            vertex_named(file->names, table_heading(sheet, file->table.columns[role]).text) != 0;
    }
    bool is_stated = file->options.header == COPPICE_WITH_HEADER;
    if (named > is_stated && sheet->first[-1].words != 0) {
        log_warning(file->context,
                    "%s, line %" PRId64 " was taken for a header, though it names a vertex; %s",
                    file->input.name, sheet->head->line,
                    is_stated ? "if the header comes again, remove it there"
                              : "if it is an edge, say --header no");
    }
}

static coppice_status conclude_rows(graph_file *file)
{
    table *sheet = &file->table.sheet;
    merge_decimal_marks(&sheet->marks, &file->found.marks);
    if (file->options.weights == COPPICE_KEEP_WEIGHTS) {
        TRY(check_decimal_marks(&file->found.marks, &file->input));
    }
    if (first_row_may_count(file)) {
        return refuse_first_row(sheet, "the counts of vertices and edges");
    }
    if (file->table.may_be_header && file->vertices > 2 && !file->first_names_recur) {
        if (file->format != COPPICE_EDGE_LIST) {
            return refuse_first_row(sheet, "a header");
        }
        warn_of_row(file, sheet->first_row,
                    "was taken for an edge; if it is a header, say --header yes");
    }
    warn_of_doubts(file);
    return warn_of_lookalikes(file);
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

static coppice_status study_first_arcs(arc_layout *layout,
                                       const coppice_graph_file_options *options)
{
    table *sheet = &layout->sheet;
    int *columns = layout->columns;
    column_set numeric = numeric_columns(sheet, sheet->first);
    layout->has_numbers = has_column(numeric, columns[FROM]) && has_column(numeric, columns[TO]);
    sheet->rules = dialect_of(sheet->rules.separator, !layout->has_numbers);
    if (sheet->first == sheet->end) {
        return COPPICE_OK;
    }
    if (options->header == COPPICE_FIND_HEADER && sheet->head == NULL) {
        TRY(doubt_first_row(layout));
    }
    if (options->weights == COPPICE_CHECK_WEIGHTS && options->columns == NULL &&
        !has_column(sheet->first->numbers, columns[WEIGHT])) {
        columns[WEIGHT] = NO_COLUMN;
    }
    return COPPICE_OK;
}

static size_t whole_table_rows(const graph_file *file, const char *text, size_t length)
{
    return whole_rows(&file->table.sheet.rules, text, length);
}

coppice_status open_table(graph_file *file)
{
    static const graph_syntax syntax = {.has_names = true,
                                        .whole_records = whole_table_rows,
                                        .parse = parse_table_rows,
                                        .conclude = conclude_rows};
    const coppice_graph_file_options *given = &file->options;
    coppice_table_options options = {sizeof options,   given->columns, given->header,
                                     given->separator, given->decimal, given->skip};
    if (options.separator == '\0' &&
        (file->format == COPPICE_TSV || file->format == COPPICE_EDGE_LIST)) {
        options.separator = file->format == COPPICE_TSV ? '\t' : ' ';
    }
    TRY(read_konect_line(file));
    arc_layout *layout = &file->table;
    table *sheet = &layout->sheet;
    layout->type_column = NO_COLUMN;
    file->input.is_delimited |= file->format == COPPICE_CSV;
    TRY(table_open(sheet, &file->input, &arc_form, &options));
    TRY(find_arc_columns(layout, given->weights == COPPICE_KEEP_WEIGHTS));
    TRY(study_first_arcs(layout, given));
    if (given->weights == COPPICE_IGNORE_WEIGHTS) {
        layout->columns[WEIGHT] = NO_COLUMN;
    }
    const int *columns = layout->columns;
    const int used[] = {columns[FROM], columns[TO], columns[WEIGHT], layout->type_column,
                        layout->arrow != NULL ? 1 : NO_COLUMN};
    /* Once the weights are found, no later number is missed. */
    sheet->watched =
        columns[WEIGHT] == NO_COLUMN && given->weights == COPPICE_KEEP_WEIGHTS ? sheet->watched : 0;
    sheet->row.room = sheet->watched != 0 ? sheet->width : 2;
    for (size_t k = 0; k < sizeof used / sizeof *used; k++) {
        sheet->row.room = used[k] < sheet->row.room ? sheet->row.room : used[k] + 1;
        if (used[k] != NO_COLUMN && used[k] < sheet->width) {
            sheet->is_used[used[k]] = true;
        }
    }
    sheet->row.room += layout->arrow != NULL;
    char separator = sheet->rules.separator;
    file->format = separator == ' '    ? COPPICE_EDGE_LIST
                   : separator == '\t' ? COPPICE_TSV
                                       : COPPICE_CSV;
    file->is_undirected |= layout->arrow != NULL && layout->arrow->way == BOTH_WAYS;
    file->syntax = &syntax;
    file->has_weights = columns[WEIGHT] != NO_COLUMN;
    return COPPICE_OK;
}
