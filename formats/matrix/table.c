/* A comma may part cells, mark decimals or group thousands. Each line is read in the one way that
 * fits it; where two fit, another line must settle the matter, or the file is refused. */
#include "formats/matrix/table.h"

#include "formats/text/cells.h"
#include "formats/text/decimal.h"
#include "formats/text/headings.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

typedef struct table {
    value_list by_rows;
    int64_t rows, columns;
    int64_t first_line;
    headings above;

    sighting spaced_number; /* 1 234,5: one number or two */
    bool blanks_part_cells; /* settles it */

    sighting bare_pair;     /* 1,5 alone on a line: one number or two */
    bool commas_part_cells; /* settles it */
    decimal_marks marks;
} table;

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
    return (cell){start, (size_t)(end - start), false};
}

/* One to three digits, then groups of three after single spaces, and perhaps decimals. */
static bool may_space_thousands(const char *line)
{
    const char *rest = line + (*line == '-');
    size_t digits = strspn(rest, DIGITS);
    rest += digits;
    while (*rest == ' ' && strspn(rest + 1, DIGITS) == 3) {
        rest += 4;
    }
    rest += *rest == ',' || *rest == '.' ? 1 + strspn(rest + 1, DIGITS) : 0;
    return digits >= 1 && digits <= 3 && *rest == '\0';
}

static void note_spaces(table *sheet, const source *input, const char *line)
{
    sheet->blanks_part_cells = sheet->blanks_part_cells || !may_space_thousands(line);
    if (!sheet->blanks_part_cells && strchr(line, ' ') != NULL &&
        (sheet->above.names_one_column || strchr(line, ',') != NULL ||
         strstr(line, " 0") != NULL)) {
        note_sighting(&sheet->spaced_number, input, line, strlen(line));
    }
}

static coppice_status parse_row(table *sheet, source *input)
{
    char *cursor = input->line + strspn(input->line, " \t");
    for (char *end = input->line + input->length; end > cursor && strchr(" \t", end[-1]) != NULL;) {
        *--end = '\0';
    }
    char separator = choose_separator(sheet, input, cursor);
    note_spaces(sheet, input, cursor);
    if (sheet->above.has_labels) {
        take_cell(&cursor, separator);
    }
    int64_t cells = 0;
    for (; *skip_separators(cursor) != '\0'; cells++) {
        cell number = take_cell(&cursor, separator);
        double value = 0;
        TRY(take_cell_value(input, number.text, number.length, separator, &sheet->marks, &value));
        TRY(value_list_add(&sheet->by_rows, value));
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

static bool starts_with_index(const table *sheet)
{
    for (int64_t row = 0; row < sheet->rows; row++) {
        if (sheet->by_rows.value[row * sheet->columns] != (double)row) {
            return false;
        }
    }
    return sheet->rows > 1 && sheet->columns > 1;
}

static coppice_status check_doubts(const table *sheet, source *input)
{
    if (sheet->above.may_have_labels && !sheet->above.has_labels && starts_with_index(sheet)) {
        input->line_number = sheet->first_line;
        return MALFORMED(input, "the first column counts from 0, and may hold row labels; remove "
                                "it, or leave just one row of headings");
    }
    if (sheet->spaced_number.line > 0 && !sheet->blanks_part_cells) {
        input->line_number = sheet->spaced_number.line;
        return MALFORMED(input,
                         "the space in \"%s\" may part numbers or mark thousands; write a tab "
                         "between numbers, and nothing for thousands",
                         sheet->spaced_number.shown.text);
    }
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
    TRY(read_headings(input, &sheet->above));
    sheet->commas_part_cells = sheet->above.commas_part_cells;
    while (input->line != NULL) {
        TRY(parse_row(sheet, input));
        if (rows > 0 && sheet->rows > rows) {
            return refuse_extra_rows(input, rows);
        }
        TRY(source_next_record(input));
    }
    TRY(check_doubts(sheet, input));
    if (sheet->rows == 1 && sheet->columns == rows) {
        sheet->rows = rows;
        sheet->columns = 1;
    }
    if (sheet->rows < rows) {
        source_message(input,
                       "the file ends after %" PRId64 " of the %" PRId64 " rows that are needed",
                       sheet->rows, rows);
        if (sheet->above.last.line > 0) {
            set_message("%s; \"%s\" on line %" PRId64 " is not a number, and counts as a heading",
                        coppice_last_message(), sheet->above.last.shown.text,
                        sheet->above.last.line);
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
