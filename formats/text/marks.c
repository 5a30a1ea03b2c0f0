#include "formats/text/marks.h"

#include "formats/text/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void note_sighting(sighting *first, const source *input, const char *text, size_t length)
{
    if (first->line == 0) {
        *first = (sighting){input->line_number, excerpt_of(text, length)};
    }
}

void merge_sightings(sighting *first, const sighting *later)
{
    if (first->line == 0) {
        *first = *later;
    }
}

static bool may_group_thousands(const char *text, size_t length, const char *mark)
{
    const char *first = text + (*text == '-' || *text == '+');
    return *first != '0' && mark > first && mark - first <= 3 && text + length == mark + 4 &&
           strspn(mark + 1, "0123456789") == 3;
}

coppice_status take_cell_value(const source *input, char *text, size_t length, char separator,
                               decimal_marks *marks, double *value)
{
    char *comma = memchr(text, ',', length);
    if (comma != NULL) {
        /* Spreadsheets part cells by semicolons just where the comma is decimal. */
        bool doubtful = separator != ';' && may_group_thousands(text, length, comma);
        note_sighting(doubtful ? &marks->maybe_grouped : &marks->decimal_comma, input, text,
                      length);
        *comma = '.';
    }
    if (scan_number(text, text + length, value) != text + length) {
        *value = NAN;
    }
    if (comma != NULL) {
        *comma = ',';
    } else if (memchr(text, '.', length) != NULL) {
        note_sighting(&marks->point, input, text, length);
        marks->point_is_decimal = marks->point_is_decimal || separator != ';' ||
                                  !may_group_thousands(text, length, strchr(text, '.'));
    }
    if (isnan(*value) && comma != NULL && memchr(text, '.', length) != NULL) {
        return MALFORMED(input, "the value \"%s\" is not a number; write no mark for thousands",
                         excerpt_of(text, length).text);
    }
    return isfinite(*value) ? COPPICE_OK : refuse_value(input, text, length);
}

void merge_decimal_marks(decimal_marks *marks, const decimal_marks *later)
{
    merge_sightings(&marks->maybe_grouped, &later->maybe_grouped);
    merge_sightings(&marks->decimal_comma, &later->decimal_comma);
    merge_sightings(&marks->point, &later->point);
    marks->point_is_decimal |= later->point_is_decimal;
}

coppice_status check_decimal_marks(const decimal_marks *marks, source *input)
{
    if (marks->maybe_grouped.line > 0 && marks->decimal_comma.line == 0) {
        input->line_number = marks->maybe_grouped.line;
        return MALFORMED(input,
                         "the comma in \"%s\" may mark decimals or thousands; write a point "
                         "for decimals, and nothing for thousands",
                         marks->maybe_grouped.shown.text);
    }
    if (marks->decimal_comma.line > 0 && marks->point.line > 0) {
        input->line_number = marks->decimal_comma.line;
        return MALFORMED(input,
                         "\"%s\" has a decimal comma, but \"%s\" on line %" PRId64
                         " has a point; use one of them, and no mark for thousands",
                         marks->decimal_comma.shown.text, marks->point.shown.text,
                         marks->point.line);
    }
    if (marks->point.line > 0 && !marks->point_is_decimal) {
        input->line_number = marks->point.line;
        return MALFORMED(input,
                         "between semicolons, the point in \"%s\" may mark decimals or thousands; "
                         "write a comma for decimals, and nothing for thousands",
                         marks->point.shown.text);
    }
    return COPPICE_OK;
}
