#include "formats/table/cells.h"

#include "formats/growth.h"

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

/* Each take_ function returns what follows the cell: its separator, if the row is sound. */
static char *take_quoted_cell(const dialect *rules, char *quote, table_row *split, cell *taken)
{
    *taken = (cell){.text = quote + 1, .is_quoted = true};
    char *end = taken->text;
    for (; *end != '"' || end[1] == '"'; end++) {
        if (*end == '\0' || (*end == '\n' && rules->separator == ' ')) {
            split->fault = "a quote is never closed";
            return end;
        }
        split->line_ends += *end == '\n';
        taken->has_doubled_quotes |= *end == '"';
        end += *end == '"';
    }
    taken->length = (uint32_t)(end - taken->text);
    do {
        end++;
    } while (rules->separator != ' ' && rules->pads_cell[(unsigned char)*end]);
    if (!rules->ends_cell[(unsigned char)*end]) {
        split->fault = "text follows a closing quote; inside quotes, write a quote twice";
    }
    return end;
}

static inline char *take_bare_cell(const dialect *rules, char *start, cell *taken)
{
    char *next = start;
    while (!rules->ends_cell[(unsigned char)*next]) {
        next++;
    }
    char *end = next;
    while (end > start && rules->pads_cell[(unsigned char)end[-1]]) {
        end--;
    }
    *taken = (cell){.text = start, .length = (uint32_t)(end - start)};
    if (end > start && (*start == '\xC2' || end[-1] == '\xA0')) {
        *taken = trimmed_cell(*taken);
    }
    return next;
}

void split_row(const dialect *rules, char *text, table_row *split)
{
    *split = (table_row){.cells = split->cells, .room = split->room, .text = text};
    int count = 0;
    for (cell spare;; text++) {
        while (rules->pads_cell[(unsigned char)*text]) {
            text++;
        }
        cell *taken = count < split->room ? &split->cells[count] : &spare;
        /* After two vertices there may be a comment, or NetworkX's {attributes} as one cell. */
        if (rules->separator == ' ' &&
            (*text == '\n' || *text == '\0' || (count >= 2 && (*text == '#' || *text == '{')))) {
            *taken = (cell){.text = text, .length = (uint32_t)strcspn(text, "\n")};
            split->filled = *text == '{' ? ++count : split->filled;
            text += taken->length;
            break;
        }
        text = *text == '"' ? take_quoted_cell(rules, text, split, taken)
                            : take_bare_cell(rules, text, taken);
        count++;
        split->filled = taken->length > 0 ? count : split->filled;
        if (*text == '\n' || *text == '\0' || split->fault != NULL) {
            break;
        }
    }
    split->end = text;
    for (split->count = count; count < split->room; count++) {
        split->cells[count] = (cell){.text = text};
    }
}

coppice_status limit_cells(const source *input, int count)
{
    return count <= MOST_CELLS ? COPPICE_OK
                               : FAIL_AT(input, COPPICE_LIMIT_EXCEEDED,
                                         "a row is above the limit of %d cells", MOST_CELLS);
}

coppice_status split_whole_row(const source *input, const dialect *rules, char *text,
                               table_row *split)
{
    split->room = split->count; /* no more, as spare cells are cleared for each row */
    split_row(rules, text, split);
    if (split->count > split->room) {
        TRY(limit_cells(input, split->count));
        TRY(RESIZE(&split->cells, split->count));
        split->room = split->count;
        split_row(rules, text, split);
    }
    return COPPICE_OK;
}

cell first_line_of(const table_row *split)
{
    return (cell){.text = split->text, .length = (uint32_t)strcspn(split->text, "\n")};
}

excerpt show_cell(cell content)
{
    return excerpt_of(content.text, content.length);
}

bool is_comment_line(const dialect *rules, const char *line)
{
    while (rules->pads_cell[(unsigned char)*line]) {
        line++;
    }
    if ((*line != '#' && *line != '%') || is_spreadsheet_error(line)) {
        return false;
    }
    return !rules->marks_start_names || strchr(" \t#%", line[1]) != NULL ||
           rules->separator == '\n' ||
           line[strcspn(line, (char[]){rules->separator, '\n', '\0'})] != rules->separator;
}

void undouble_quotes(cell *quoted)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < quoted->length; i++) {
        quoted->text[kept++] = quoted->text[i];
        i += quoted->text[i] == '"';
    }
    *quoted = (cell){quoted->text, kept, true, false};
}

cell trimmed_cell(cell padded)
{
    char *start = padded.text;
    char *end = start + padded.length;
    while (start < end && (*start == ' ' || strncmp(start, "\u00A0", 2) == 0)) {
        start += *start == ' ' ? 1 : 2;
    }
    while (start < end &&
           (end[-1] == ' ' || (start + 1 < end && memcmp(end - 2, "\u00A0", 2) == 0))) {
        end -= end[-1] == ' ' ? 1 : 2;
    }
    return (cell){start, (uint32_t)(end - start), padded.is_quoted, padded.has_doubled_quotes};
}

bool holds_any(cell content, const char *characters)
{
    while (*characters != '\0' && memchr(content.text, *characters, content.length) == NULL) {
        characters++;
    }
    return *characters != '\0';
}

char *cut_out(cell *content)
{
    if (content->has_doubled_quotes) {
        undouble_quotes(content);
    }
    *content = trimmed_cell(*content);
    content->text[content->length] = '\0';
    return content->text;
}

/* Elsewhere in a cell a quote is a character like any other: 5" disk. */
static bool opens_cell(const dialect *rules, const char *start, const char *quote)
{
    while (quote > start && rules->pads_cell[(unsigned char)quote[-1]]) {
        quote--;
    }
    return quote == start || quote[-1] == rules->separator;
}

/* This is the serial part of a parallel reading, so it only leaps from quote to quote. */
size_t whole_rows(const dialect *rules, const char *text, size_t length)
{
    const char *end = text + length;
    const char *start = text; /* of the row */
    enum {
        OUTSIDE,
        INSIDE,
        CLOSED,
        COMMENT
    } state = is_comment_line(rules, text) ? COMMENT : OUTSIDE;
    for (const char *rest = text;;) {
        const char *quote =
            rules->separator != ' ' ? memchr(rest, '"', (size_t)(end - rest)) : NULL;
        size_t lines =
            state != INSIDE ? whole_lines(rest, (size_t)((quote ? quote : end) - rest)) : 0;
        start = lines > 0 ? rest + lines : start;
        if (quote == NULL) {
            return (size_t)(start - text);
        }
        state = lines == 0 ? state : is_comment_line(rules, start) ? COMMENT : OUTSIDE;
        if (state != COMMENT) {
            bool is_doubled = state == CLOSED && quote == rest;
            state = state == INSIDE                                 ? CLOSED
                    : is_doubled || opens_cell(rules, start, quote) ? INSIDE
                                                                    : OUTSIDE;
        }
        rest = quote + 1;
    }
}
