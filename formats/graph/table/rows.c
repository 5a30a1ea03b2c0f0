/* The rows of an edge list, a CSV or a TSV file: each is an arc between two names. */
#include "formats/graph/file.h"
#include "formats/text/decimal.h"

#include <limits.h>
#include <stdlib.h>

static excerpt show_row(const table *sheet)
{
    return show_cell(first_line_of(&sheet->row));
}

static coppice_status refuse_short_row(const arc_layout *layout, const table *sheet)
{
    const char *hint = sheet->input->line_number == sheet->first_row.line && sheet->head == NULL
                           ? "; if it is no edge, say --header yes or --skip"
                       : sheet->rules.separator == ' '
                           ? "; pairs may span lines only under --format tsort"
                           : "";
    for (int role = FROM; role <= TO; role++) {
        if (sheet->row.cells[layout->columns[role]].length == 0) {
            return MALFORMED(sheet->input, "\"%s\" has no vertex in column %d%s",
                             show_row(sheet).text, layout->columns[role] + 1, hint);
        }
    }
    return MALFORMED(sheet->input, "\"%s\" has %d columns, but the table has %d; see --columns%s",
                     show_row(sheet).text, sheet->row.count, sheet->width, hint);
}

/* Files that were joined end to end have it. Single letters are too likely to be vertices. */
static bool repeats_heading(const table *sheet, int column)
{
    cell name = sheet->row.cells[column];
    return column < sheet->header.count && name.length >= 2 &&
           *name.text == *sheet->header.cells[column].text &&
           is_same_cell(name, sheet->header.cells[column]);
}

static coppice_status check_arrows(const arrow *expected, const table *sheet)
{
    for (int column = 0; column < sheet->row.room; column++) {
        const arrow *found = arrow_in(sheet->row.cells[column]);
        if (column == 1 ? found == NULL || found->way != expected->way : found != NULL) {
            return MALFORMED(sheet->input,
                             "\"%s\" is not of the form \"a %s b\"; give one arc a row, all "
                             "with the same arrow",
                             show_row(sheet).text, expected->text);
        }
    }
    return COPPICE_OK;
}

/* Most weights are short whole numbers, which need no more than this. */
static bool take_whole_weight(const cell *content, double *weight)
{
    enum { EXACT_DIGITS = 15 };
    int64_t whole = 0;
    size_t digits = 0;
    for (; digits < content->length && digits < EXACT_DIGITS && is_digit(content->text[digits]);
         digits++) {
        whole = 10 * whole + (content->text[digits] - '0');
    }
    *weight = (double)whole;
    return digits > 0 && digits == content->length;
}

/* NetworkX writes {'weight': 1.5}, perhaps inside np.float64(), and {} for a weight of 1. */
static cell weight_among(cell attributes)
{
    static const char key[] = "'weight': ";
    char *value = memmem(attributes.text, attributes.length, key, strlen(key));
    if (value == NULL) {
        return starts_with_word(attributes.text, "{}") ? (cell){.text = (char *)"1", .length = 1}
                                                       : attributes;
    }
    value += strlen(key);
    value += starts_with_word(value, "np.") ? strcspn(value, "(\n") : 0;
    value += *value == '(';
    return (cell){.text = value, .length = (uint32_t)strcspn(value, ",)}\n")};
}

static coppice_status take_weight(table *sheet, int column, double *weight)
{
    cell *content = &sheet->row.cells[column];
    *content = content->length > 0 && *content->text == '{' ? weight_among(*content) : *content;
    coppice_status status = table_number(sheet, column, weight);
    return status == COPPICE_OK
               ? status
               : FAIL(status,
                      "%s; column %d holds the weights, unless --columns or --unweighted "
                      "says otherwise",
                      coppice_last_message(), column + 1);
}

static int count_cells(const char *line, char separator)
{
    int count = 1;
    for (; *line != '\n' && *line != '\0'; line++) {
        count += *line == separator;
    }
    return count;
}

/* Two stray quotes make one cell of the rows between them. A name or a remark of several lines
 * seldom has the separators of an arc in both the first and the last. */
static bool may_swallow_arcs(const arc_layout *layout, const table *sheet)
{
    const table_row *row = &sheet->row;
    const char *last = (char *)memrchr(row->text, '\n', (size_t)(row->end - row->text)) + 1;
    int needed = 1 + layout->columns[layout->columns[FROM] > layout->columns[TO] ? FROM : TO];
    return count_cells(row->text, sheet->rules.separator) >= needed &&
           count_cells(last, sheet->rules.separator) >= needed;
}

static coppice_status add_arc(const graph_file *file, table *sheet, piece *part)
{
    const arc_layout *layout = &file->table;
    const int *columns = layout->columns;
    cell *cells = sheet->row.cells;
    TRY(layout->arrow != NULL ? check_arrows(layout->arrow, sheet) : COPPICE_OK);
    if (cells[columns[FROM]].length == 0 || cells[columns[TO]].length == 0 ||
        (sheet->row.count < sheet->width && sheet->rules.separator == ' ' &&
         sheet->most_cells != INT_MAX)) {
        return refuse_short_row(layout, sheet);
    }
    if (repeats_heading(sheet, columns[FROM]) && repeats_heading(sheet, columns[TO]) &&
        file->options.header == COPPICE_FIND_HEADER) {
        return MALFORMED(part->text, "the header comes again; remove it, or say --header yes if "
                                     "this is an edge");
    }
    if (sheet->row.line_ends > 0 && may_swallow_arcs(layout, sheet)) {
        note_sighting(&part->found.doubtful_quote, sheet->input->line_number,
                      first_line_of(&sheet->row));
    }
    double weight = 1;
    if (columns[WEIGHT] != NO_COLUMN && !take_whole_weight(&cells[columns[WEIGHT]], &weight)) {
        TRY(take_weight(sheet, columns[WEIGHT], &weight));
    }
    int32_t ends[2];
    for (int role = FROM; role <= TO; role++) {
        cell *name = &cells[columns[role]];
        if (name->has_doubled_quotes) {
            undouble_quotes(name);
        }
        TRY(add_mention(&part->names, name->text, name->length, &ends[role]));
    }
    TRY(triplets_add(&part->arcs, ends[FROM], ends[TO], weight));
    bool goes_back = layout->type_column != NO_COLUMN && !file->is_undirected &&
                     is_among(cells[layout->type_column], "undirected") &&
                     !is_same_cell(cells[columns[FROM]], cells[columns[TO]]);
    return goes_back ? triplets_add(&part->arcs, ends[TO], ends[FROM], weight) : COPPICE_OK;
}

/* Where names are text, "#tag other" may have been meant as an arc. */
static void note_comment(const arc_layout *layout, const table *sheet, sighting *first)
{
    char *text = sheet->row.text;
    table_row split = {.cells = sheet->row.cells, .room = sheet->row.room};
    if (sheet->rules.separator == ' ' ? strchr(" \t#%", text[1]) == NULL
                                      : sheet->input->line_number > sheet->first_row.line) {
        split_row(&sheet->rules, text, &split);
        if (split.cells[layout->columns[TO]].length > 0 && split.filled <= sheet->most_cells) {
            note_sighting(first, sheet->input->line_number, first_line_of(&sheet->row));
        }
    }
}

coppice_status parse_table_rows(const graph_file *file, piece *part)
{
    table sheet = file->table.sheet; /* the layout, with a row of its own */
    sheet.input = part->text;
    coppice_status status = COPPICE_OK;
    while (status == COPPICE_OK && !sheet.ended) {
        sheet.stops_at_comments =
            !file->table.has_numbers && part->found.doubtful_comment.line == 0;
        status = table_take_row(&sheet);
        if (status == COPPICE_OK && sheet.row.filled > 0) {
            status = add_arc(file, &sheet, part);
        } else if (status == COPPICE_OK && !sheet.ended) {
            note_comment(&file->table, &sheet, &part->found.doubtful_comment);
        }
    }
    free(sheet.row.cells);
    part->found.marks = sheet.marks;
    part->found.arcs += part->arcs.count;
    return status;
}
