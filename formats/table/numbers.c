#include "formats/table/numbers.h"

#include "formats/text/decimal.h"

#include <inttypes.h>
#include <math.h>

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
    return (char)(last == NULL ? '\0' : strchr(text, *last) == last ? *last : ',' + '.' - *last);
}

cell_number number_in(cell content, char decimal)
{
    enum { LONGEST = 512 };
    cell_number found = {.mark = memchr(content.text, '.', content.length) != NULL ? '.' : '\0'};
    const char *end = content.text + content.length;
    if (scan_number(content.text, end, &found.value) == end && (decimal != ',' || !found.mark)) {
        return found;
    }
    if (content.length >= LONGEST) {
        return (cell_number){.value = NAN};
    }
    char text[LONGEST];
    char plain[LONGEST];
    content = trimmed_cell(content);
    *(char *)mempcpy(text, content.text, content.length) = '\0';
    found.mark = (char)(decimal != '\0' ? decimal : decimal_mark_of(text));
    size_t sign = *text == '-' || *text == '+';
    size_t digits = strspn(text + sign, "0123456789");
    const char *rest = text + sign + digits;
    char *kept = mempcpy(plain, text, sign + digits);
    const char *group =
        digits >= 1 && digits <= 3 && text[sign] != '0' ? group_mark_at(rest, found.mark) : NULL;
    while (group != NULL && starts_with_word(rest, group) &&
           strspn(rest + strlen(group), "0123456789") == 3) {
        kept = mempcpy(kept, rest + strlen(group), 3);
        rest += strlen(group) + 3;
    }
    end = stpcpy(kept, rest);
    /* "1," and ",1" are cells that were split at the wrong place. */
    bool has_comma = found.mark == ',' && *rest == ',' && digits > 0 && is_digit(rest[1]);
    *kept = (char)(has_comma ? '.' : *rest == '.' && found.mark == ',' ? '?' : *rest);
    found.value = scan_number(plain, end, &found.value) == end ? found.value : NAN;
    return found;
}

bool shows_mark(cell content, char mark)
{
    return isnan(number_in(content, mark == ',' ? '.' : ',').value);
}

void note_sighting(sighting *first, int64_t line, const char *text, size_t length)
{
    if (first->line == 0) {
        *first = (sighting){line, excerpt_of(text, length)};
    }
}

coppice_status take_cell_value(const source *input, cell content, char separator,
                               decimal_marks *marks, double *value)
{
    cell_number found = number_in(content, marks->known);
    *value = found.value;
    if (!isfinite(found.value)) {
        content = trimmed_cell(content);
        return refuse_value(input, content.text, content.length);
    }
    int kind = found.mark == ',';
    if (found.mark == '\0' || marks->known != '\0' ||
        (marks->is_borne_out[kind] && marks->likely != ',' + '.' - found.mark)) {
        return COPPICE_OK;
    }
    /* Spreadsheets part cells by semicolons just where the comma is decimal. */
    bool is_clear = (separator == ';') == kind || shows_mark(content, found.mark);
    if (!is_clear && marks->likely != '\0') {
        *value = number_in(content, marks->likely).value;
        kind = marks->likely == ',';
    }
    note_sighting(&marks->seen[kind], input->line_number, content.text, content.length);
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
