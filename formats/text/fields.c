#include "formats/text/fields.h"

#include "formats/text/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* So many digits cannot overflow. */
enum { PLAIN_DIGITS = 18 };

excerpt excerpt_of(const char *text, size_t length)
{
    excerpt shown = {{0}};
    const size_t room = sizeof shown.text - sizeof "...";
    for (size_t i = 0; i < length && i < room; i++) {
        shown.text[i] = text[i];
        if ((unsigned char)text[i] < ' ' && text[i] != '\t') {
            shown.text[i] = '?';
        }
    }
    if (length > room) {
        size_t cut = room;
        /* Not within a character of UTF-8. */
        while (cut > room - 3 && (text[cut] & 0xC0) == 0x80) {
            cut--;
        }
        memcpy(shown.text + cut, "...", sizeof "...");
    }
    return shown;
}

excerpt excerpt_of_all(const char *text)
{
    return excerpt_of(text, strlen(text));
}

static bool ends_field(char c)
{
    return is_separator(c) || c == '\0';
}

static size_t field_length(const char *field)
{
    size_t length = 0;
    while (!ends_field(field[length])) {
        length++;
    }
    return length;
}

const char *character_hint(const char *field, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)field[i] > 127) {
            return " (it has a character outside ASCII, such as a no-break space or a long minus)";
        }
    }
    return "";
}

bool is_one_of(const char *text, size_t length, const char *const *words)
{
    for (; *words != NULL; words++) {
        if (length == strlen(*words) && starts_with_word(text, *words)) {
            return true;
        }
    }
    return false;
}

/* NaN if the bytes are not one number. */
static double value_of(const char *field, size_t length)
{
    double value = 0;
    return scan_number(field, field + length, &value) == field + length ? value : NAN;
}

static bool is_meant_as_number(const char *field, size_t length)
{
    static const char *const spellings[] = {"nan", "inf", "infinity", NULL};
    size_t sign = length > 0 && (*field == '+' || *field == '-');
    return !isnan(value_of(field, length)) || is_one_of(field + sign, length - sign, spellings);
}

coppice_status refuse_value(const source *input, const char *field, size_t length)
{
    if (length == 0) {
        return MALFORMED(input, "a value is missing%s",
                         input->unterminated ? "; the file may be truncated" : "");
    }
    excerpt shown = excerpt_of(field, length);
    if (is_meant_as_number(field, length)) {
        return FAIL_AT(input, COPPICE_NOT_FINITE, "the value %s is not finite", shown.text);
    }
    return MALFORMED(input, "the value \"%s\" is not a number%s", shown.text,
                     character_hint(field, length));
}

coppice_status take_value(const source *input, const char **cursor, double *value)
{
    const char *field = skip_separators(*cursor);
    const char *end = scan_number(field, input->line + input->length, value);
    if (end == NULL || !ends_field(*end) || !isfinite(*value)) {
        return refuse_value(input, field, field_length(field));
    }
    *cursor = end;
    return COPPICE_OK;
}

coppice_status take_last_value(const source *input, const char **cursor, double *value)
{
    const char *field = skip_separators(*cursor);
    TRY(take_value(input, cursor, value));
    const char *end = *cursor;
    if (end[0] == ',' && is_digit(end[1])) {
        size_t length = (size_t)(end - field) + 1 + field_length(end + 1);
        return MALFORMED(input, "the value \"%s\" has a comma; this format takes a decimal point",
                         excerpt_of(field, length).text);
    }
    return COPPICE_OK;
}

/* Numerical tools that know only doubles write whole numbers as 1.200000e+01. */
static coppice_status take_spelled_count(const source *input, const char **cursor, const char *what,
                                         int64_t *count)
{
    const char *field = skip_separators(*cursor);
    size_t length = field_length(field);
    if (length == 0) {
        return MALFORMED(input, "the %s is missing%s", what,
                         input->unterminated ? "; the file may be truncated" : "");
    }
    double value = value_of(field, length);
    excerpt shown = excerpt_of(field, length);
    if (value != floor(value)) {
        return MALFORMED(input, "the %s \"%s\" is not a whole number%s", what, shown.text,
                         character_hint(field, length));
    }
    if (value < 0 || value >= 1e18) {
        return MALFORMED(input, "the %s %s is out of range", what, shown.text);
    }
    *count = (int64_t)value;
    *cursor = field + length;
    return COPPICE_OK;
}

coppice_status take_count(const source *input, const char **cursor, const char *what,
                          int64_t *count)
{
    const char *field = skip_separators(*cursor);
    const char *end = field;
    uint64_t value = 0;
    for (; is_digit(*end); end++) {
        value = 10 * value + (uint64_t)(*end - '0');
    }
    if (end == field || end - field > PLAIN_DIGITS || !ends_field(*end)) {
        return take_spelled_count(input, cursor, what, count);
    }
    *count = (int64_t)value;
    *cursor = end;
    return COPPICE_OK;
}

coppice_status take_dimension(const source *input, const char **cursor, const char *what,
                              int64_t *dimension)
{
    const char *field = skip_separators(*cursor);
    size_t length = field_length(field);
    if (value_of(field, length) > INT32_MAX) {
        return FAIL_AT(input, COPPICE_LIMIT_EXCEEDED, "the %s %s is above the limit of %d", what,
                       excerpt_of(field, length).text, INT32_MAX);
    }
    return take_count(input, cursor, what, dimension);
}

coppice_status take_index(const source *input, const char **cursor, const char *what, int64_t last,
                          int32_t *index)
{
    int64_t value = 0;
    TRY(take_count(input, cursor, what, &value));
    if (value < 1 || value > last) {
        return MALFORMED(input, "the %s %" PRId64 " is out of range 1..%" PRId64 "%s", what, value,
                         last, value == 0 ? "; this format counts from 1" : "");
    }
    *index = (int32_t)value;
    return COPPICE_OK;
}

bool at_line_end(const char *cursor)
{
    char next = *skip_separators(cursor);
    return next == '\0' || next == '%' || next == '#';
}

coppice_status expect_line_end(const source *input, const char *cursor, const char *expected)
{
    if (at_line_end(cursor)) {
        return COPPICE_OK;
    }
    const char *rest = skip_separators(cursor);
    return MALFORMED(input, "expected only %s, but \"%s\" follows", expected,
                     excerpt_of_all(rest).text);
}

bool starts_with_number(const char *text)
{
    const char *field = skip_separators(text);
    return is_meant_as_number(field, field_length(field));
}

bool is_missing_value(const char *text, size_t length)
{
    static const char *const blanks[] = {"", "-", "?", "na", "n/a", "#n/a", "null", "none", NULL};
    return is_one_of(text, length, blanks);
}

coppice_status skip_titles(source *input)
{
    for (int titles = 0; titles <= MOST_TITLE_LINES; titles++) {
        TRY(source_next_record(input));
        if (input->line == NULL) {
            break;
        }
        if (starts_with_number(input->line)) {
            return COPPICE_OK;
        }
    }
    return MALFORMED(input, "no line up to here starts with a number");
}
