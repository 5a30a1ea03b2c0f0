#include "formats/network/sheet.h"

#include "formats/growth.h"
#include "formats/text/decimal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 1 << 22, MOST_LINES_IN_ROW = 100 };

/* Signs that belong to a unit, and so are more than marks. */
static const char *spelling_of(const char *sign)
{
    static const char *const spellings[][2] = {{"\xce\xa9", "ohm"},
                                               {"\xe2\x84\xa6", "ohm"},
                                               {"\xc2\xb5", "u"},
                                               {"\xce\xbc", "u"},
                                               {"%", "pct"}};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (strncmp(sign, spellings[i][0], strlen(spellings[i][0])) == 0) {
            return spellings[i][1];
        }
    }
    return NULL;
}

heading_key key_of_heading(const char *heading)
{
    heading_key key = {{0}};
    size_t length = 0;
    bool after_mark = false;
    for (; *heading != '\0' && length + 5 < sizeof key.text; heading++) {
        char c = ascii_lower(*heading);
        bool is_kept = is_digit(c) || (c >= 'a' && c <= 'z');
        const char *spelling = is_kept ? NULL : spelling_of(heading);
        if ((is_kept || spelling != NULL) && after_mark && length > 0) {
            key.text[length++] = '_';
        }
        if (spelling != NULL) {
            length = (size_t)(stpcpy(key.text + length, spelling) - key.text);
        } else if (is_kept) {
            key.text[length++] = c;
        }
        after_mark = !is_kept;
    }
    return key;
}

bool key_is_among(heading_key key, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")) > 0;
         words += length + (words[length] == ' ')) {
        if (length == strlen(key.text) && memcmp(words, key.text, length) == 0) {
            return true;
        }
    }
    return false;
}

int role_of_heading(const char *heading, const char *const *lists, int count)
{
    heading_key key = key_of_heading(heading);
    int role = 0;
    while (role < count && !key_is_among(key, lists[role])) {
        role++;
    }
    return role;
}

static bool ends_inside_quotes(const dialect *rules, char *line)
{
    bool is_odd = false;
    for (const char *quote = line; (quote = strchr(quote, '"')) != NULL; quote++) {
        is_odd = !is_odd;
    }
    row_walk walk = {.at = line};
    for (cell unused; is_odd && rules->separator != ' ' && !walk.ended;) {
        next_cell(rules, &walk, &unused);
    }
    return walk.quote_is_open;
}

/* A spreadsheet quotes a cell that has line breaks, such as a wrapped heading or a note. */
static coppice_status complete_row(source *input, const dialect *rules)
{
    int64_t first_line = input->line_number;
    for (int lines = 1; ends_inside_quotes(rules, input->line); lines++) {
        if (input->unterminated || lines == MOST_LINES_IN_ROW) {
            input->line_number = first_line;
            return input->unterminated
                       ? MALFORMED(input, "a quote is never closed")
                       : FAIL_AT(input, COPPICE_LIMIT_EXCEEDED,
                                 "a quote is not closed within the limit of %d lines",
                                 MOST_LINES_IN_ROW);
        }
        TRY(source_join_next_line(input));
    }
    return COPPICE_OK;
}

/* Cuts the text up in place. `filled` gets the cells up to the last that is not empty. */
static coppice_status split_row(sheet *table, char *text, int64_t *filled, const char **fault)
{
    row_walk walk = {.at = text};
    *filled = 0;
    for (cell next; next_cell(&table->rules, &walk, &next);) {
        if (walk.cells > MOST_COLUMNS) {
            return FAIL_AT(table->input, COPPICE_LIMIT_EXCEEDED,
                           "the row is above the limit of %d cells", MOST_COLUMNS);
        }
        TRY(make_room(&table->cells, &table->capacity, walk.cells, sizeof next));
        undouble_quotes(&next);
        table->cells[walk.cells - 1] = trimmed_cell(next);
        *filled = table->cells[walk.cells - 1].length > 0 ? walk.cells : *filled;
    }
    for (int64_t c = 0; c < *filled; c++) {
        table->cells[c].text[table->cells[c].length] = '\0';
    }
    *fault = walk.fault;
    return COPPICE_OK;
}

/* How many headings the line has with that separator. The cells then point into `copy`. */
static coppice_status count_known(sheet *table, char separator, bool (*knows)(const char *),
                                  char *copy, int64_t *known)
{
    const char *fault = NULL;
    table->rules = dialect_of(separator, true);
    TRY(split_row(table, memcpy(copy, table->input->line, table->input->length + 1),
                  &table->columns, &fault));
    *known = 0;
    for (int64_t c = 0; c < table->columns && fault == NULL; c++) {
        *known += knows(table->cells[c].text);
    }
    /* A title is words between blanks too. */
    *known = separator == ' ' && 2 * *known < table->columns ? 0 : *known;
    return COPPICE_OK;
}

static coppice_status try_as_header(sheet *table, bool (*knows)(const char *), int least)
{
    arena_release(&table->memory);
    char *copy = NEW(&table->memory, char, (int64_t)table->input->length + 1);
    if (copy == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    char best = '\0';
    int64_t best_score = 0;
    for (const char *separator = "\t;,| "; *separator != '\0'; separator++) {
        int64_t known = 0;
        TRY(count_known(table, *separator, knows, copy, &known));
        /* Of a lone heading's marks, one that ends it is a separator. */
        int64_t score =
            2 * known + (*separator != ' ' && strchr(table->input->line, *separator) != NULL);
        if (known >= least && score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    if (best == '\0') {
        return COPPICE_OK;
    }
    TRY(count_known(table, best, knows, copy, &best_score));
    table->headings = NEW(&table->memory, const char *, table->columns);
    for (int64_t c = 0; c < table->columns && table->headings != NULL; c++) {
        table->headings[c] = table->cells[c].text;
    }
    return table->headings != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
}

coppice_status sheet_find_header(sheet *table, bool (*knows)(const char *heading), int least,
                                 const char *expected)
{
    sighting first = {0};
    for (int titles = 0; titles <= MOST_TITLE_LINES && table->headings == NULL; titles++) {
        TRY(source_next_record(table->input));
        if (table->input->line == NULL) {
            break;
        }
        note_sighting(&first, table->input, table->input->line, table->input->length);
        for (const char *separator = "\t;,"; *separator != '\0'; separator++) {
            dialect rules = dialect_of(*separator, true);
            TRY(complete_row(table->input, &rules));
        }
        TRY(try_as_header(table, knows, least));
    }
    return table->headings != NULL
               ? COPPICE_OK
               : FAIL(COPPICE_MALFORMED_INPUT, "%s has no header with %s; it starts with \"%s\"",
                      table->input->name, expected, first.shown.text);
}

coppice_status sheet_next_row(sheet *table)
{
    source *input = table->input;
    int64_t filled = 0;
    for (int64_t since = source_offset(input); filled == 0;) {
        TRY(limit_idle_text(input, source_offset(input) - since));
        TRY(source_next_line(input));
        table->ended = input->line == NULL;
        if (table->ended) {
            return check_decimal_marks(&table->marks, input);
        }
        const char *fault = NULL;
        if (!is_comment_line(&table->rules, input->line) || is_spreadsheet_error(input->line)) {
            TRY(complete_row(input, &table->rules));
            TRY(split_row(table, input->line, &filled, &fault));
        }
        if (fault != NULL) {
            return MALFORMED(input, "%s", fault);
        }
    }
    if (filled > table->columns) {
        return MALFORMED(input, "the row has %lld cells, but the header %lld%s", (long long)filled,
                         (long long)table->columns,
                         table->rules.separator == ',' ? "; a number with a comma needs quotes"
                                                       : "");
    }
    for (int64_t c = filled; c < table->columns; c++) {
        table->cells[c] = (cell){.text = input->line + input->length};
    }
    return COPPICE_OK;
}

coppice_status sheet_require_filled(const sheet *table, int64_t column)
{
    const char *heading = table->headings[column];
    return table->cells[column].length > 0
               ? COPPICE_OK
               : MALFORMED(table->input, "the cell under \"%s\" is empty",
                           excerpt_of_all(heading).text);
}

coppice_status sheet_number(sheet *table, int64_t column, double *value)
{
    TRY(sheet_require_filled(table, column));
    cell given = table->cells[column];
    return take_cell_value(table->input, given.text, given.length, table->rules.separator,
                           &table->marks, value);
}

coppice_status sheet_bus_name(sheet *table, int64_t column, const char **name)
{
    TRY(sheet_require_filled(table, column));
    cell given = table->cells[column];
    if (is_missing_value(given.text, given.length) || is_spreadsheet_error(given.text)) {
        return MALFORMED(table->input, "\"%s\" is no bus",
                         excerpt_of(given.text, given.length).text);
    }
    /* A column of floats writes bus 5 as 5.0. */
    char *end = given.text + strspn(given.text, "0123456789");
    if (end > given.text && (*end == '.' || *end == ',') && end[1] == '0' &&
        end[1 + strspn(end + 1, "0")] == '\0' && strlen(end) != 4) {
        *end = '\0';
    }
    *name = given.text;
    return COPPICE_OK;
}

coppice_status sheet_refuse_sums(const sheet *table, int64_t column)
{
    cell label = table->cells[column];
    return key_is_among(key_of_heading(label.text), "total totals grand_total sum")
               ? MALFORMED(table->input,
                           "\"%s\" looks like a row of sums; delete it, or label it otherwise",
                           excerpt_of(label.text, label.length).text)
               : COPPICE_OK;
}

void sheet_release(sheet *table)
{
    free(table->cells);
    arena_release(&table->memory);
}
