/* A comma may part cells, mark decimals or group thousands. Each line is read in the one way that
 * fits it; where two fit, another line must settle the matter, or the file is refused. */
#include "formats/table.h"

#include "formats/decimal.h"
#include "formats/marks.h"
#include "runtime/host_memory.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct table {
    value_list by_rows;
    int64_t rows, columns;
    int64_t first_line;
    sighting heading; /* the last line above the numbers */
    bool labelled;    /* the first cell of a row is its label */

    sighting bare_pair;     /* 1,5 alone on a line: one number or two */
    bool commas_part_cells; /* settles it */
    decimal_marks marks;
} table;

typedef struct cell {
    char *text;
    size_t length;
} cell;

/* Whether the line has no point, and each word has at most one comma, between digits. */
static bool commas_may_be_decimal(const char *line)
{
    bool word_has_comma = false;
    for (const char *c = line; *c != '\0'; c++) {
        if (*c == '.' ||
            (*c == ',' && (word_has_comma || c == line || !is_digit(c[-1]) || !is_digit(c[1])))) {
            return false;
        }
        word_has_comma = *c == ',' || (word_has_comma && *c != ' ' && *c != '\t');
    }
    return true;
}

/* What parts the cells of the current line, whose ends are trimmed; ' ' means any run of blanks. */
static char choose_separator(table *sheet, const source *input, const char *line)
{
    if (strchr(line, ';') != NULL) {
        return ';';
    }
    if (strchr(line, ',') == NULL) {
        return ' ';
    }
    if (!commas_may_be_decimal(line)) {
        sheet->commas_part_cells = true;
        return ',';
    }
    if (strpbrk(line, " \t\"") != NULL) {
        return ' ';
    }
    note_sighting(&sheet->bare_pair, input, line, strlen(line));
    return ',';
}

static cell take_cell(char **cursor, char separator)
{
    const char stops[] = {separator, separator == ' ' ? '\t' : '\0', '\0'};
    char *start = *cursor + strspn(*cursor, " \t");
    char *closing_quote = *start == '"' ? strchr(start + 1, '"') : NULL;
    char *end = closing_quote != NULL ? closing_quote : start;
    end += strcspn(end, stops);
    *cursor = *end != '\0' ? end + 1 : end;
    while (start < end && strchr(" \t\"", *start) != NULL) {
        start++;
    }
    while (end > start && strchr(" \t\"", end[-1]) != NULL) {
        end--;
    }
    return (cell){start, (size_t)(end - start)};
}

static coppice_status parse_cell(table *sheet, const source *input, cell number, char separator)
{
    double value = 0;
    TRY(take_cell_value(input, number.text, number.length, separator, &sheet->marks, &value));
    return value_list_add(&sheet->by_rows, value);
}

static coppice_status parse_row(table *sheet, source *input)
{
    char *cursor = input->line + strspn(input->line, " \t");
    for (char *end = input->line + input->length; end > cursor && strchr(" \t", end[-1]) != NULL;) {
        *--end = '\0';
    }
    char separator = choose_separator(sheet, input, cursor);
    if (sheet->labelled) {
        take_cell(&cursor, separator);
    }
    int64_t cells = 0;
    for (; *skip_separators(cursor) != '\0'; cells++) {
        TRY(parse_cell(sheet, input, take_cell(&cursor, separator), separator));
    }
    if (sheet->rows++ == 0) {
        sheet->columns = cells;
        sheet->first_line = input->line_number;
    }
    if (cells != sheet->columns || cells == 0) {
        return MALFORMED(input,
                         "this row has %" PRId64 " values, but line %" PRId64 " has %" PRId64 "%s",
                         cells, sheet->first_line, sheet->columns,
                         sheet->bare_pair.line > 0 && !sheet->commas_part_cells
                             ? "; if a comma is decimal here, write a point"
                             : "");
    }
    return COPPICE_OK;
}

/* pandas and R write row labels under an empty first heading. */
static bool heads_label_column(const char *line)
{
    const char *rest = strncmp(line, "\"\"", 2) == 0 ? line + 2 : line;
    return *rest == ',' || *rest == ';';
}

/* Titles and headings are the lines above the first that starts with a number. */
static coppice_status skip_headings(table *sheet, source *input)
{
    bool below_names = false;
    for (int headings = 0; headings <= MOST_TITLE_LINES; headings++) {
        TRY(source_next_record(input));
        if (input->line == NULL) {
            break;
        }
        const char *line = input->line;
        /* Below the columns' names, an empty first cell is just a missing unit or value. */
        bool heads_labels = !below_names && heads_label_column(line);
        if (starts_with_number(line) && !heads_labels) {
            return COPPICE_OK;
        }
        below_names = strpbrk(line, ",;") != NULL;
        sheet->heading = (sighting){input->line_number, excerpt_of(line, input->length)};
        sheet->labelled = heads_labels;
        const char *comma = strchr(line, ',');
        sheet->commas_part_cells = comma != NULL && comma[1] != ' ';
    }
    return MALFORMED(input, "no line up to here starts with a number");
}

static coppice_status check_commas(const table *sheet, source *input)
{
    if (sheet->bare_pair.line > 0 && !sheet->commas_part_cells) {
        input->line_number = sheet->bare_pair.line;
        return MALFORMED(input,
                         "\"%s\" may be two numbers or one with a decimal comma; put a space "
                         "after the comma, or write a point",
                         sheet->bare_pair.shown.text);
    }
    return check_decimal_marks(&sheet->marks, input);
}

/* The rest is counted for the message, but not for ever: a pipe may have no end. */
static coppice_status refuse_extra_rows(source *input, int64_t needed)
{
    int64_t first_line = input->line_number;
    int64_t extra = 0;
    int64_t end = source_offset(input) + LONGEST_LINE;
    for (; input->line != NULL && source_offset(input) < end; extra++) {
        TRY(source_next_record(input));
    }
    input->line_number = first_line;
    return MALFORMED(
        input, "the file has %s%" PRId64 " rows, more than the %" PRId64 " rows that are needed",
        input->line != NULL ? "over " : "", needed + extra, needed);
}

static coppice_status read_rows(table *sheet, source *input, int64_t rows)
{
    TRY(skip_headings(sheet, input));
    while (input->line != NULL) {
        TRY(parse_row(sheet, input));
        if (rows > 0 && sheet->rows > rows) {
            return refuse_extra_rows(input, rows);
        }
        TRY(source_next_record(input));
    }
    TRY(check_commas(sheet, input));
    if (sheet->rows == 1 && sheet->columns == rows) {
        sheet->rows = rows;
        sheet->columns = 1;
    }
    if (sheet->rows < rows) {
        source_message(input,
                       "the file ends after %" PRId64 " of the %" PRId64 " rows that are needed",
                       sheet->rows, rows);
        if (sheet->heading.line > 0) {
            set_message("%s; \"%s\" on line %" PRId64 " is not a number, and counts as a heading",
                        coppice_last_message(), sheet->heading.shown.text, sheet->heading.line);
        }
        return COPPICE_MALFORMED_INPUT;
    }
    return COPPICE_OK;
}

static coppice_status store_by_columns(const table *sheet, coppice_dense *dense)
{
    const value_list *list = &sheet->by_rows;
    TRY(require_host_memory(list->name, (double)list->count * sizeof(double)));
    dense->rows = sheet->rows;
    dense->columns = sheet->columns;
    dense->values = allocate(list->count, sizeof(double));
    if (dense->values == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t k = 0; k < list->count; k++) {
        dense->values[k % sheet->columns * sheet->rows + k / sheet->columns] = list->value[k];
    }
    return COPPICE_OK;
}

coppice_status read_table(source *input, int64_t rows, coppice_dense *dense)
{
    table sheet = {.by_rows.name = input->name};
    coppice_status status = read_rows(&sheet, input, rows);
    status = status == COPPICE_OK ? store_by_columns(&sheet, dense) : status;
    free(sheet.by_rows.value);
    return status;
}
