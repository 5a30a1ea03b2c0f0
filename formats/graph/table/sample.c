#include "formats/graph/table/sample.h"

#include <string.h>

/* Usual headings are looked for in so many columns, and for the separator in so many rows. */
enum { SEARCHED_COLUMNS = 64, SEARCHED_ROWS = 10 };

/* A quote in the middle of a cell suggests that the separator is another. */
static bool has_stray_quote(cell content)
{
    return !content.has_doubled_quotes && memchr(content.text, '"', content.length) != NULL;
}

static char *measure_row(const dialect *rules, sampled_row *row, int64_t *line, bool *tidy)
{
    row_walk walk = {.at = row->text};
    *tidy = true;
    for (cell each; next_cell(rules, &walk, &each);) {
        row->filled = each.length > 0 ? walk.cells : row->filled;
        *tidy &= !has_stray_quote(each);
    }
    row->cells = walk.cells;
    if (walk.fault != NULL) {
        *tidy = false;
        row->filled = walk.cells;
        return strchrnul(row->text, '\n');
    }
    *line += walk.line_ends;
    return walk.at;
}

static void find_usual_width(sample *rows, const bool *tidy)
{
    for (int i = 0; i < rows->count; i++) {
        if (rows->rows[i].filled < 2) {
            continue;
        }
        rows->split += tidy[i];
        int alike = 0;
        for (int j = 0; j < rows->count; j++) {
            alike += rows->rows[j].filled >= 2 && rows->rows[j].cells == rows->rows[i].cells;
        }
        if (alike > rows->agreeing) {
            rows->agreeing = alike;
            rows->width = rows->rows[i].cells;
        }
    }
}

/* Markdown and database shells underline each heading. */
static bool underlines_last_row(const sample *rows, const sampled_row *row)
{
    const sampled_row *last = &rows->rows[rows->count - 1];
    size_t length = strspn(row->text, "-=:|, \t");
    return (row->text[length] == '\n' || row->text[length] == '\0') && last->next == row->text &&
           row->filled >= 2 && row->filled == last->filled &&
           (rows->rules.separator == '|' || memmem(row->text, length, "--", 2) != NULL ||
            memmem(row->text, length, "==", 2) != NULL);
}

void take_sample(const source *input, dialect rules, sample *rows)
{
    *rows = (sample){.rules = rules};
    bool tidy[SAMPLED_ROWS];
    bool after_blank_row = false;
    int64_t line = input->line_number;
    for (char *text = input->buffer + input->start; *text != '\0' && rows->count < SAMPLED_ROWS;) {
        sampled_row row = {.text = text, .line = ++line, .after_blank_row = after_blank_row};
        bool is_comment = is_comment_line(&rules, text);
        char *end = is_comment ? strchrnul(text, '\n')
                               : measure_row(&rules, &row, &line, &tidy[rows->count]);
        if (*end == '\0' && !input->exhausted) {
            break;
        }
        text = row.next = *end == '\n' ? end + 1 : end;
        if (rows->count > 0 && underlines_last_row(rows, &row)) {
            rows->rows[rows->count - 1].next = text;
            rows->rows[rows->count - 1].is_underlined = true;
        } else if (row.filled > 0) {
            rows->rows[rows->count++] = row;
        }
        after_blank_row = is_comment ? after_blank_row : row.filled == 0;
    }
    find_usual_width(rows, tidy);
}

cell sampled_cell(const sample *rows, int row, int column)
{
    row_walk walk = {.at = rows->rows[row].text};
    for (cell each; next_cell(&rows->rules, &walk, &each);) {
        if (walk.cells == column + 1) {
            return each;
        }
    }
    return (cell){.text = walk.at};
}

int first_filled_column(const sample *rows, int row)
{
    row_walk walk = {.at = rows->rows[row].text};
    for (cell each; next_cell(&rows->rules, &walk, &each);) {
        if (each.length > 0) {
            return walk.cells - 1;
        }
    }
    return 0;
}

bool holds_numbers(const sample *rows, int first_row, int column)
{
    int numbers = 0;
    for (int row = first_row; row < rows->count; row++) {
        numbers += is_number_cell(sampled_cell(rows, row, column));
    }
    return 2 * numbers > rows->count - first_row;
}

plain_heading plain_heading_of(cell heading)
{
    plain_heading plain = {{0}};
    size_t length = 0;
    for (size_t i = 0; i < heading.length && length + 1 < sizeof plain.text; i++) {
        char c = heading.text[i];
        if (strchr(" \n_-.:#%", c) == NULL) {
            plain.text[length++] = ascii_lower(c);
        }
    }
    return plain;
}

/* Words may go on alike, as in from_bus and to_bus; source1 and target1 may well be vertices. */
static bool make_pair(const char *from, const char *to, const char *const words[2])
{
    if (!starts_with_word(from, words[0]) || !starts_with_word(to, words[1])) {
        return false;
    }
    const char *rest = from + strlen(words[0]);
    return strcmp(rest, to + strlen(words[1])) == 0 &&
           (strlen(words[0]) > 1 ? strpbrk(rest, "0123456789") == NULL : *rest == '\0');
}

bool find_usual_headings(const sample *rows, int row, int *from, int *to)
{
    static const char *const pairs[][2] = {
        {"from", "to"},     {"source", "target"}, {"source", "destination"},
        {"source", "dest"}, {"src", "dst"},       {"src", "dest"},
        {"src", "tgt"},     {"origin", "dest"},   {"origin", "destination"},
        {"u", "v"}};
    plain_heading headings[SEARCHED_COLUMNS];
    int count = 0;
    row_walk walk = {.at = rows->rows[row].text};
    for (cell each; count < SEARCHED_COLUMNS && next_cell(&rows->rules, &walk, &each);) {
        headings[count++] = plain_heading_of(each);
    }
    for (size_t p = 0; p < sizeof pairs / sizeof *pairs; p++) {
        for (*from = 0; *from < count; ++*from) {
            /* The row "v,u" is more likely an arc than a header. */
            for (*to = strlen(pairs[p][0]) > 1 ? 0 : *from; *to < count; ++*to) {
                if (make_pair(headings[*from].text, headings[*to].text, pairs[p])) {
                    return true;
                }
            }
        }
    }
    return false;
}

static bool has_usual_header(const sample *rows)
{
    int from = 0;
    int to = 0;
    for (int row = 0; row < rows->count && row < SEARCHED_ROWS; row++) {
        if (find_usual_headings(rows, row, &from, &to)) {
            return true;
        }
    }
    return false;
}

/* In "a,<tab>b" the tab is padding. */
static bool tabs_only_pad(const sample *tabs)
{
    cell first = sampled_cell(tabs, tabs->count - 1, 0);
    return first.length > 0 && strchr(",;", first.text[first.length - 1]) != NULL;
}

/* Where all fit, the earlier wins: cells hold commas more often than semicolons or tabs. */
static void sample_best_delimiter(const source *input, sample *best)
{
    int best_score = -1;
    for (const char *each = "\t;,"; *each != '\0'; each++) {
        sample rows;
        take_sample(input, dialect_of(*each, true), &rows);
        int score = rows.split + (has_usual_header(&rows) ? SAMPLED_ROWS : 0);
        if (*each == '\t' && rows.split > 0 && tabs_only_pad(&rows)) {
            score = 0;
        }
        if (score > best_score) {
            best_score = score;
            *best = rows;
        }
    }
}

static bool numbers_vertices(const sample *rows)
{
    return holds_numbers(rows, 0, 0) && holds_numbers(rows, 0, 1);
}

static int weights_with_comma(const sample *blanks)
{
    int count = 0;
    for (int row = 0; row < blanks->count; row++) {
        cell third = sampled_cell(blanks, row, 2);
        count += is_number_cell(third) && memchr(third.text, ',', third.length) != NULL;
    }
    return count;
}

/* Names may hold blanks, so a delimiter that most rows have is believed, with these exceptions. */
static bool blanks_fit_better(const sample *blanks, const sample *delimited)
{
    if (numbers_vertices(blanks) && !numbers_vertices(delimited)) {
        return true;
    }
    if (delimited->rules.separator == '\t' && blanks->agreeing == blanks->count &&
        blanks->width <= delimited->width) {
        /* Tabs that align the columns, or take turns with spaces. */
        return blanks->agreeing > delimited->agreeing ||
               sampled_cell(delimited, delimited->count - 1, 1).length == 0;
    }
    if (has_usual_header(delimited)) {
        return false;
    }
    return (2 * delimited->split < delimited->count && blanks->split > delimited->split) ||
           (delimited->rules.separator == ',' && weights_with_comma(blanks) >= delimited->split);
}

char choose_separator(const source *input, bool blanks_may)
{
    sample blanks;
    sample delimited;
    take_sample(input, dialect_of(' ', false), &blanks);
    sample_best_delimiter(input, &delimited);
    if (delimited.split > 0 && !(blanks_may && blanks_fit_better(&blanks, &delimited))) {
        return delimited.rules.separator;
    }
    /* Bars occur in names too, so they come last. */
    take_sample(input, dialect_of('|', true), &delimited);
    bool is_framed =
        delimited.split > 0 && blanks.count > 0 &&
        (*delimited.rows[delimited.count - 1].text == '|' ||
         (delimited.width > 2 && *sampled_cell(&blanks, blanks.count - 1, 1).text == '|'));
    bool bars = is_framed || has_usual_header(&delimited) ||
                (delimited.split > blanks.split && 2 * blanks.split < blanks.count);
    return bars ? '|' : ' ';
}
