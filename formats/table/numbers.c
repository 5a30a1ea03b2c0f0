/* Numbers in cells, where a comma or a point may mark decimals or thousands. */
#include "formats/table/table.h"

#include "formats/text/decimal.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST = 512 }; /* of a number that is not written as in C */

static char other_mark(char mark)
{
    return mark == ',' ? '.' : ',';
}

/* The mark for thousands that `text` starts with, if any. */
static const char *group_mark_at(const char *text, char decimal)
{
    static const char *const marks[] = {".", ",", " ", "'", "\u00A0", "\u202F", "\u2019"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks && *text != decimal; i++) {
        if (starts_with_word(text, marks[i])) {
            return marks[i];
        }
    }
    return NULL;
}

/* Of two kinds of mark the last is the decimal one, and a mark that comes twice is not. */
static char decimal_mark_of(const char *text)
{
    const char *comma = strrchr(text, ',');
    const char *point = strrchr(text, '.');
    const char *last = comma != NULL && (point == NULL || comma > point) ? comma : point;
    return (char)(last == NULL ? '\0' : strchr(text, *last) == last ? *last : other_mark(*last));
}

/* Take the marks for thousands out of the text. */
static void ungroup(char *text, char decimal)
{
    char *kept = text + (*text == '-' || *text == '+');
    size_t digits = *kept != '0' ? strspn(kept, "0123456789") : 0;
    const char *rest = kept += digits;
    const char *group = digits >= 1 && digits <= 3 ? group_mark_at(rest, decimal) : NULL;
    while (group != NULL && starts_with_word(rest, group) &&
           strspn(rest + strlen(group), "0123456789") == 3) {
        rest += strlen(group) + 3;
        kept = (char *)memmove(kept, rest - 3, 3) + 3;
    }
    memmove(kept, rest, strlen(rest) + 1);
}

/* With a point, or a comma between digits: "1," is a cell that was split at the wrong place. */
static inline cell_number plain_number(char *text, size_t length, char decimal)
{
    size_t at = length > 0 && (*text == '-' || *text == '+');
    while (at < length && is_digit(text[at])) {
        at++;
    }
    bool has_comma = at > 0 && at + 1 < length && text[at] == ',' && is_digit(text[at + 1]);
    cell_number found = {
        .mark = (char)(has_comma || (at < length && text[at] == '.') ? text[at] : '\0')};
    if (has_comma) {
        text[at] = '.';
    }
    bool fits = scan_number(text, text + length, &found.value) == text + length;
    if (has_comma) {
        text[at] = ',';
    }
    return fits && (decimal == '\0' || found.mark != other_mark(decimal))
               ? found
               : (cell_number){.value = NAN};
}

cell_number number_in(cell content, char decimal)
{
    cell_number found = plain_number(content.text, content.length, decimal);
    if (!isnan(found.value) || content.length >= LONGEST) {
        return found;
    }
    char text[LONGEST];
    content = trimmed_cell(content);
    *(char *)mempcpy(text, content.text, content.length) = '\0';
    char mark = (char)(decimal != '\0' ? decimal : decimal_mark_of(text));
    char *start = text + (starts_with_word(text, "\u2212") ? 2 : 0); /* a long minus */
    *start = (char)(start > text ? '-' : *start);
    size_t length = strlen(start);
    ungroup(start, mark);
    return (cell_number){plain_number(start, strlen(start), mark).value, mark,
                         strlen(start) < length};
}

/* Whether a number can have no other decimal mark, unlike 1,234. */
static bool shows_mark(cell content, char mark)
{
    return isnan(number_in(content, other_mark(mark)).value);
}

void guess_decimal_mark(table *sheet)
{
    column_set shows[2] = {0}; /* a point, a comma */
    bool shows_groups = false;
    for (const sampled_row *each = sheet->first; each < sheet->end; each++) {
        for (column_set rest = each->numbers; rest != 0; rest &= rest - 1) {
            cell_number found = number_in(each->cells[first_column(rest)], '\0');
            if (found.mark != '\0' && shows_mark(each->cells[first_column(rest)], found.mark)) {
                shows[found.mark == ','] |= rest & -rest;
                shows_groups |= found.is_grouped;
            }
        }
    }
    /* A column with 1.5 would have 2,250.0, so there the comma of 2,250 may be a slip. */
    sheet->marks = (decimal_marks){sheet->options.decimal,
                                   (char)(!shows[0] == !shows[1] ? '\0'
                                          : shows[0]             ? '.'
                                                                 : ','),
                                   .may_slip = shows_groups ? 0 : shows[0] | shows[1]};
}

void note_sighting(sighting *first, int64_t line, cell content)
{
    if (first->line == 0) {
        *first = (sighting){line, show_cell(content)};
    }
}

static coppice_status refuse_cell(const table *sheet, int column)
{
    cell content = trimmed_cell(sheet->row.cells[column]);
    if (content.length == 0 && table_heading(sheet, column).length > 0) {
        return MALFORMED(sheet->input, "a value is missing: the cell under \"%s\" is empty",
                         show_cell(table_heading(sheet, column)).text);
    }
    coppice_status status = refuse_value(sheet->input, content.text, content.length);
    return FAIL(status, "%s%s", coppice_last_message(),
                status != COPPICE_MALFORMED_INPUT        ? ""
                : !isnan(number_in(content, '\0').value) ? " with this --decimal"
                : sheet->input->line_number == sheet->first_row.line
                    ? "; see --columns, or --skip if this is a title"
                    : "");
}

coppice_status table_number(table *sheet, int column, double *value)
{
    decimal_marks *marks = &sheet->marks;
    cell content = sheet->row.cells[column];
    cell_number found = number_in(content, marks->known);
    *value = found.value;
    if (!isfinite(found.value)) {
        return refuse_cell(sheet, column);
    }
    int kind = found.mark == ',';
    if (found.mark == '\0' || marks->known != '\0' ||
        (marks->is_borne_out[kind] && marks->likely != other_mark(found.mark))) {
        return COPPICE_OK;
    }
    /* Spreadsheets part cells by semicolons just where the comma is decimal. */
    bool is_clear = (sheet->rules.separator == ';') == kind || shows_mark(content, found.mark);
    if (!is_clear && marks->likely != '\0' && !has_column(marks->may_slip, column)) {
        *value = number_in(content, marks->likely).value;
        kind = marks->likely == ',';
    }
    note_sighting(&marks->seen[kind], sheet->input->line_number, content);
    marks->is_borne_out[kind] |= is_clear;
    return COPPICE_OK;
}

void merge_decimal_marks(decimal_marks *marks, const decimal_marks *later)
{
    for (int kind = 0; kind < 2; kind++) {
        marks->seen[kind] = marks->seen[kind].line > 0 ? marks->seen[kind] : later->seen[kind];
        marks->is_borne_out[kind] |= later->is_borne_out[kind];
    }
}

coppice_status check_decimal_marks(const decimal_marks *marks, source *input)
{
    const sighting *seen = marks->seen;
    for (int kind = 0; kind < 2; kind++) {
        if (seen[kind].line > 0 && !marks->is_borne_out[kind]) {
            input->line_number = seen[kind].line;
            return MALFORMED(input,
                             "the %s in \"%s\" may mark decimals or thousands; say --decimal point "
                             "or --decimal comma",
                             strchr(seen[kind].shown.text, ',') != NULL ? "comma" : "point",
                             seen[kind].shown.text);
        }
    }
    if (seen[0].line > 0 && seen[1].line > 0) {
        input->line_number = seen[1].line;
        return MALFORMED(input,
                         "\"%s\" has a decimal comma, but \"%s\" on line %" PRId64
                         " has a point; use one of them, or say with --decimal which is not for "
                         "thousands",
                         seen[1].shown.text, seen[0].shown.text, seen[0].line);
    }
    return COPPICE_OK;
}
