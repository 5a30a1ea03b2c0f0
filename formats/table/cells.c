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

coppice_status split_whole_row(const dialect *rules, char *text, table_row *split)
{
    split->room = 0;
    split_row(rules, text, split);
    if (split->count > MOST_CELLS) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "a row is above the limit of %d cells", MOST_CELLS);
    }
    TRY(RESIZE(&split->cells, split->count + 1));
    split->room = split->count;
    split_row(rules, text, split);
    return COPPICE_OK;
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

/* The bytes of the space or no-break space at one end of the cell. */
static uint32_t space_at(cell padded, bool at_end)
{
    if (padded.length >= 1 && padded.text[at_end ? padded.length - 1 : 0] == ' ') {
        return 1;
    }
    const char *pair = padded.length >= 2 ? padded.text + (at_end ? padded.length - 2 : 0) : "  ";
    return pair[0] == '\xC2' && pair[1] == '\xA0' ? 2 : 0;
}

cell trimmed_cell(cell padded)
{
    for (uint32_t bytes; (bytes = space_at(padded, false)) > 0; padded.length -= bytes) {
        padded.text += bytes;
    }
    for (uint32_t bytes; (bytes = space_at(padded, true)) > 0;) {
        padded.length -= bytes;
    }
    return padded;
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

/* This is the serial part of a parallel reading, so it only leaps from quote to quote. */
size_t whole_rows(const dialect *rules, const char *text, size_t length)
{
    const char *end = text + length;
    const char *start = text; /* of the row */
    for (const char *rest = text;;) {
        const char *quote =
            rules->separator != ' ' ? memchr(rest, '"', (size_t)(end - rest)) : NULL;
        size_t lines = whole_lines(rest, (size_t)((quote != NULL ? quote : end) - rest));
        start = lines > 0 ? rest + lines : start;
        if (quote != NULL && opens_cell(rules, start, quote) && !is_comment_line(rules, start)) {
            quote = closing_quote(quote, end);
        }
        if (quote == NULL) {
            return (size_t)(start - text);
        }
        rest = quote + 1;
    }
}
