#include "formats/text/cells.h"

#include "formats/text/fields.h"

#include <string.h>

dialect dialect_of(char separator, bool marks_start_names)
{
    dialect rules = {.separator = separator,
                     .marks_start_names = marks_start_names && separator != ' '};
    rules.ends_cell['\0'] = rules.ends_cell['\n'] = true;
    rules.ends_cell[(unsigned char)separator] = true;
    rules.ends_cell['\t'] |= separator == ' ';
    rules.pads_cell[' '] = true;
    rules.pads_cell['\t'] = separator != '\t';
    return rules;
}

void take_quoted_cell(const dialect *rules, row_walk *walk, cell *taken)
{
    *taken = (cell){.text = walk->at + 1};
    char *end = taken->text;
    for (; *end != '"' || end[1] == '"'; end++) {
        if (*end == '\0' || (*end == '\n' && rules->separator == ' ')) {
            walk->fault = "a quote is never closed";
            walk->quote_is_open = true;
            walk->at = end;
            return;
        }
        walk->line_ends += *end == '\n';
        taken->has_doubled_quotes |= *end == '"';
        end += *end == '"';
    }
    taken->length = (size_t)(end - taken->text);
    do {
        end++;
    } while (rules->separator != ' ' && rules->pads_cell[(unsigned char)*end]);
    walk->at = end;
    if (!rules->ends_cell[(unsigned char)*end]) {
        walk->fault = "text follows a closing quote; inside quotes, write a quote twice";
    }
}

void trim_no_break_spaces(cell *taken)
{
    static const char space[] = "\xC2\xA0";
    while (taken->length >= 2 && memcmp(taken->text, space, 2) == 0) {
        *taken = trimmed_cell((cell){taken->text + 2, taken->length - 2, false});
    }
    while (taken->length >= 2 && memcmp(taken->text + taken->length - 2, space, 2) == 0) {
        *taken = trimmed_cell((cell){taken->text, taken->length - 2, false});
    }
}

bool take_rest_of_line(row_walk *walk, cell *taken)
{
    char *start = walk->at;
    walk->at = strchrnul(start, '\n');
    walk->ended = true;
    if (*start != '{') {
        return false;
    }
    *taken = (cell){start, (size_t)(walk->at - start), false};
    walk->cells++;
    return true;
}

void undouble_quotes(cell *quoted)
{
    size_t kept = 0;
    for (size_t i = 0; i < quoted->length; i++) {
        quoted->text[kept++] = quoted->text[i];
        i += quoted->text[i] == '"';
    }
    *quoted = (cell){quoted->text, kept, false};
}

cell trimmed_cell(cell padded)
{
    while (padded.length > 0 && *padded.text == ' ') {
        padded.text++;
        padded.length--;
    }
    while (padded.length > 0 && padded.text[padded.length - 1] == ' ') {
        padded.length--;
    }
    return padded;
}

bool is_same_cell(cell a, cell b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

bool is_quoted_cell(const char *row, cell content)
{
    return content.text > row && content.text[-1] == '"';
}

bool is_number_cell(cell content)
{
    char text[64];
    content = trimmed_cell(content);
    if (content.length == 0 || content.length >= sizeof text) {
        return false;
    }
    *(char *)mempcpy(text, content.text, content.length) = '\0';
    char *comma = strchr(text, ',');
    if (comma != NULL && comma > text && comma[1] != '\0') {
        *comma = '.';
    }
    return strpbrk(text, " \t,;\"") == NULL && starts_with_number(text);
}

bool is_comment_line(const dialect *rules, const char *line)
{
    while (rules->pads_cell[(unsigned char)*line]) {
        line++;
    }
    if (*line != '#' && *line != '%') {
        return false;
    }
    if (!rules->marks_start_names) {
        return !is_spreadsheet_error(line);
    }
    return strchr(" \t#%", line[1]) != NULL ||
           line[strcspn(line, (char[]){rules->separator, '\n', '\0'})] != rules->separator;
}

size_t whole_lines(const char *text, size_t length)
{
    const char *last = memrchr(text, '\n', length);
    return last != NULL ? (size_t)(last - text) + 1 : 0;
}

/* Elsewhere in a cell a quote is a character like any other: 5" disk. */
static bool opens_cell(const dialect *rules, const char *row, const char *quote)
{
    while (quote > row && rules->pads_cell[(unsigned char)quote[-1]]) {
        quote--;
    }
    return quote == row || quote[-1] == rules->separator;
}

static const char *closing_quote(const char *opening, const char *end)
{
    for (const char *c = opening + 1; c < end; c += 2) {
        c = memchr(c, '"', (size_t)(end - c));
        if (c == NULL || c[1] != '"') {
            return c;
        }
    }
    return NULL;
}

/* This is serial, so it only leaps from quote to quote. */
size_t whole_rows(const dialect *rules, const char *text, size_t length)
{
    if (rules->separator == ' ') {
        return whole_lines(text, length);
    }
    const char *end = text + length;
    const char *row = text;
    for (const char *rest = text;;) {
        const char *quote = memchr(rest, '"', (size_t)(end - rest));
        size_t lines = whole_lines(rest, (size_t)((quote != NULL ? quote : end) - rest));
        row = lines > 0 ? rest + lines : row;
        if (quote != NULL && opens_cell(rules, row, quote) && !is_comment_line(rules, row)) {
            quote = closing_quote(quote, end);
        }
        if (quote == NULL) {
            return (size_t)(row - text);
        }
        rest = quote + 1;
    }
}
