#include "formats/matrix/fortran.h"

#include "formats/text/decimal.h"
#include "formats/text/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FORMAT_NUMBER = 9999 };

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static const char *skip_blanks(const char *text)
{
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

static int take_format_number(const char **cursor, int absent)
{
    const char *c = skip_blanks(*cursor);
    int number = is_digit(*c) ? 0 : absent;
    for (; is_digit(*c); c++) {
        number = number <= LARGEST_FORMAT_NUMBER ? 10 * number + (*c - '0') : number;
    }
    *cursor = skip_blanks(c);
    return number;
}

static bool take_letters(const char **cursor, const char *letters)
{
    bool found = starts_with_word(*cursor, letters);
    *cursor += found ? strlen(letters) : 0;
    return found;
}

/* Iw, Fw.d, Ew.dEe and their kin. */
static bool take_descriptor(const char **cursor, fortran_format *format)
{
    bool whole = take_letters(cursor, "i");
    if (!whole && !take_letters(cursor, "es") && !take_letters(cursor, "en") &&
        !take_letters(cursor, "e") && !take_letters(cursor, "d") && !take_letters(cursor, "f") &&
        !take_letters(cursor, "g")) {
        return false;
    }
    int width = take_format_number(cursor, 0);
    int decimals = take_letters(cursor, ".") ? take_format_number(cursor, 0) : 0;
    if (take_letters(cursor, "e")) {
        take_format_number(cursor, 0);
    }
    format->width += width;
    format->decimals = whole ? 0 : decimals;
    return width > 0;
}

/* One descriptor, in at most one repeated group, with any scale factor and X spacing. */
static bool parse_format(const char **cursor, fortran_format *format)
{
    *format = (fortran_format){.per_line = 1};
    int descriptors = 0;
    bool in_group = false;
    bool valid = take_letters(cursor, "(");
    while (valid && (in_group || **cursor != ')')) {
        int sign = take_letters(cursor, "-") ? -1 : 1;
        int number = take_format_number(cursor, 1);
        if (number > LARGEST_FORMAT_NUMBER) {
            valid = false;
        } else if (take_letters(cursor, "p")) {
            format->scale = sign * number;
        } else if (take_letters(cursor, "x")) {
            *(in_group ? &format->width : &format->margin) += number;
            valid = format->width <= WIDEST_FIELD && format->margin <= WIDEST_FIELD;
        } else if (take_letters(cursor, "(")) {
            valid = !in_group && descriptors == 0 && format->per_line == 1;
            in_group = true;
            format->per_line = number;
        } else if (in_group && take_letters(cursor, ")")) {
            in_group = false;
        } else {
            valid = descriptors++ == 0 && take_descriptor(cursor, format);
            format->per_line *= valid ? number : 1;
        }
        *cursor += strspn(*cursor, ", ");
    }
    return valid && take_letters(cursor, ")") && descriptors == 1 && format->per_line > 0 &&
           format->width <= WIDEST_FIELD;
}

coppice_status take_fortran_format(const source *input, const char **cursor, const char *what,
                                   fortran_format *format)
{
    const char *start = skip_blanks(*cursor);
    *cursor = start;
    if (!parse_format(cursor, format)) {
        return MALFORMED(input,
                         "expected the Fortran format of the %s, such as (10I8) or (4E20.12), "
                         "but found \"%s\"",
                         what, excerpt_of(start, strcspn(start, " ")).text);
    }
    return COPPICE_OK;
}

/* Without branches, so that the compiler can take many characters at once. */
static int count_words(const char *text, size_t length)
{
    int words = length > 0 && !is_blank(*text);
    for (size_t i = 1; i < length; i++) {
        words += (int)is_blank(text[i - 1]) & (int)!is_blank(text[i]);
    }
    return words;
}

static coppice_status refuse_truncated(const fortran_run *run, int64_t complete)
{
    return MALFORMED(run->input,
                     "the file is truncated: it ends after %" PRId64 " of %" PRId64 " %s", complete,
                     run->total, run->what);
}

/* Writers in other languages often miss the declared width by a column, so a line with just the
 * right number of words is split at its blanks. Any other is cut by columns. */
static coppice_status start_line(fortran_run *run)
{
    source *input = run->input;
    const fortran_format *format = &run->format;
    TRY(source_next_record(input));
    if (input->line == NULL) {
        return refuse_truncated(run, run->taken);
    }
    int64_t left = run->total - run->taken;
    run->left_on_line = left < format->per_line ? (int)left : format->per_line;
    size_t used = (size_t)format->margin + (size_t)run->left_on_line * (size_t)format->width;
    if (input->unterminated && input->length < used) {
        return refuse_truncated(run, run->taken + (int64_t)input->length / format->width);
    }
    run->by_blanks = count_words(input->line, input->length) == run->left_on_line;
    run->cursor = input->line + (run->by_blanks ? 0 : strnlen(input->line, (size_t)format->margin));

    /* What follows a full line is a card's sequence number; on a short line it is more data. */
    bool is_short = run->left_on_line < format->per_line;
    if (!run->by_blanks && is_short && input->length > used &&
        strspn(input->line + used, " ") < strnlen(input->line + used, (size_t)format->width)) {
        return MALFORMED(input, "more than the %" PRId64 " %s that the header promises", run->total,
                         run->what);
    }
    return COPPICE_OK;
}

coppice_status fortran_next_field(fortran_run *run)
{
    if (run->left_on_line == 0) {
        TRY(start_line(run));
    }
    const char *start = skip_blanks(run->cursor);
    const char *end = start;
    if (run->by_blanks) {
        end += strcspn(start, " \t");
    } else {
        end = run->cursor + strnlen(run->cursor, (size_t)run->format.width);
    }
    run->cursor = end;
    while (end > start && is_blank(end[-1])) {
        end--;
    }
    if (end <= start || end - start > WIDEST_FIELD) {
        return MALFORMED(run->input,
                         "the line does not hold %s as their format says, %d a line and %d "
                         "columns each",
                         run->what, run->format.per_line, run->format.width);
    }
    memcpy(run->field, start, (size_t)(end - start));
    run->field[end - start] = '\0';
    run->left_on_line--;
    run->taken++;
    return COPPICE_OK;
}

/* Write the exponent as C does, and return its end. `rest` follows a field's digits; old
 * compilers wrote 1.5E 02 and 1.5+02. */
static char *spell_exponent(const char *rest, int scale, char *text)
{
    if (*rest == '\0' && scale == 0) {
        return text;
    }
    *text++ = 'E';
    if (*rest != '\0') {
        bool has_letter = ascii_lower(*rest) == 'e' || ascii_lower(*rest) == 'd';
        bool has_blank_sign = has_letter && rest[1] == ' ' && is_digit(rest[2]);
        return stpcpy(text, rest + has_letter + has_blank_sign);
    }
    *text++ = scale > 0 ? '-' : '+';
    for (int unit = 1000; unit > 0; unit /= 10) {
        *text++ = (char)('0' + abs(scale) / unit % 10);
    }
    return text;
}

/* The implied point and the scale are written into the text, as a division would round twice. */
coppice_status fortran_next_value(fortran_run *run, double *value)
{
    TRY(fortran_next_field(run));
    const char *field = run->field;
    const char *digits = field + (*field == '+' || *field == '-');
    const char *rest = digits + strspn(digits, "0123456789.");
    int implied = memchr(digits, '.', (size_t)(rest - digits)) != NULL ? 0 : run->format.decimals;
    bool is_short = rest - digits < implied;
    char text[WIDEST_FIELD + sizeof ".E+9999"];
    char *end = mempcpy(text, field, (size_t)(rest - field));
    if (implied > 0 && !is_short) {
        end[-implied] = '.';
        end = mempcpy(end - implied + 1, rest - implied, (size_t)implied);
    }
    end = spell_exponent(rest, run->format.scale, end);
    bool is_number = scan_number(text, end, value) == end;
    if (is_number && is_short && digits + strspn(digits, "0") < rest) {
        return MALFORMED(run->input,
                         "the value %s has no decimal point, so Fortran would give it %d "
                         "decimals; write the point",
                         field, run->format.decimals);
    }
    if (is_number && !isfinite(*value)) {
        return FAIL_AT(run->input, COPPICE_NOT_FINITE, "the value %s is not finite",
                       excerpt_of_all(field).text);
    }
    return is_number ? COPPICE_OK : refuse_value(run->input, field, strlen(field));
}
