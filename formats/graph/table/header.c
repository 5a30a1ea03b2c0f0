#include "formats/graph/table/header.h"

#include <string.h>

/* Text above numbers is looked for in so many columns. Below so many rows, a row that only looks
 * like a header is an arc. */
enum { COMPARED_COLUMNS = 16, HEADER_DEPTH = 10 };

sighting sight_row(const sample *rows, int row)
{
    const char *text = rows->rows[row].text;
    return (sighting){rows->rows[row].line, excerpt_of(text, strcspn(text, "\n"))};
}

coppice_status refuse_doubtful_row(source *input, sighting row)
{
    input->line_number = row.line;
    return MALFORMED(input, "\"%s\" may be a header or an edge; say --header yes or --header no",
                     row.shown.text);
}

/* Text, and no usual way of saying that a number is missing. */
static bool is_wording(cell content)
{
    return !is_missing_value(content.text, content.length) && !is_number_cell(content);
}

static bool has_number(const sample *rows, int row, int columns)
{
    int first = first_filled_column(rows, row);
    for (int column = first; column < first + columns; column++) {
        if (is_number_cell(sampled_cell(rows, row, column))) {
            return true;
        }
    }
    return false;
}

static bool has_text_above_numbers(const sample *rows, int row, bool directly)
{
    for (int column = 0; column < COMPARED_COLUMNS && row + 1 < rows->count; column++) {
        if (is_wording(sampled_cell(rows, row, column)) && holds_numbers(rows, row + 1, column) &&
            (!directly || is_number_cell(sampled_cell(rows, row + 1, column)))) {
            return true;
        }
    }
    return false;
}

static bool names_come_again(const sample *rows, int row, const column_choice *choice)
{
    int first = first_filled_column(rows, row);
    int from = choice->count > 0 ? choice->numbers[FROM] : first;
    int to = choice->count > 0 ? choice->numbers[TO] : first + 1;
    const cell names[] = {sampled_cell(rows, row, from), sampled_cell(rows, row, to)};
    for (int below = row + 1; below < rows->count; below++) {
        const cell ends[] = {sampled_cell(rows, below, from), sampled_cell(rows, below, to)};
        /* Where files were joined, their header comes again whole. */
        bool is_copy = is_same_cell(names[0], ends[0]) && is_same_cell(names[1], ends[1]);
        for (int pair = 0; pair < 4 && !is_copy; pair++) {
            if (is_same_cell(names[pair / 2], ends[pair % 2])) {
                return true;
            }
        }
    }
    return false;
}

typedef enum header_looks { NO_HEADER, POSSIBLE_HEADER, PLAIN_HEADER } header_looks;

static header_looks looks_of(const sample *rows, int row, const column_choice *choice)
{
    int columns[ROLES];
    if (choice->needs_header) {
        return resolve_column_choice(choice, rows, row, columns) == ROLES ? PLAIN_HEADER
                                                                          : NO_HEADER;
    }
    if (find_usual_headings(rows, row, &columns[FROM], &columns[TO])) {
        if (sampled_cell(rows, row, columns[FROM]).length > 1) {
            return PLAIN_HEADER;
        }
        return has_number(rows, row, ROLES) ? NO_HEADER : POSSIBLE_HEADER;
    }
    return rows->rows[row].filled >= 2 && rows->rows[row].cells == rows->width &&
                   !has_number(rows, row, ROLES) &&
                   (rows->rows[row].is_underlined || has_text_above_numbers(rows, row, true)) &&
                   !names_come_again(rows, row, choice)
               ? POSSIBLE_HEADER
               : NO_HEADER;
}

static bool may_be_title(const sample *rows, int row, int header)
{
    return !has_number(rows, row, 1) && (rows->rows[row].filled != rows->rows[header].filled ||
                                         has_text_above_numbers(rows, row, false));
}

static bool all_may_be_titles(const sample *rows, int header, header_looks looks)
{
    bool below_blank_row = false;
    for (int row = header - 1; row >= 0; row--) {
        below_blank_row |= looks == PLAIN_HEADER && rows->rows[row + 1].after_blank_row;
        if (!(below_blank_row && header < HEADER_DEPTH) && !may_be_title(rows, row, header)) {
            return false;
        }
    }
    return true;
}

/* With no header below it, a title must differ clearly from an arc that lacks a cell. */
static bool is_plain_title(const sample *rows, int row)
{
    if (row + 1 == rows->count || has_number(rows, row, 2)) {
        return false;
    }
    int first = first_filled_column(rows, row);
    bool is_lone = rows->rows[row].filled == first + 1;
    cell words = sampled_cell(rows, row, first);
    if (is_lone &&
        (memchr(words.text, ' ', words.length) != NULL || rows->rows[row + 1].after_blank_row)) {
        return true;
    }
    return (is_lone || rows->rows[row].cells != rows->width) && holds_numbers(rows, row + 1, 0) &&
           holds_numbers(rows, row + 1, 1);
}

static coppice_status refuse_missing_heading(source *input, const sample *rows,
                                             const column_choice *choice, int row)
{
    int columns[ROLES];
    cell missing = choice->headings[resolve_column_choice(choice, rows, row, columns) % ROLES];
    input->line_number = rows->rows[row].line;
    return FAIL_AT(input, COPPICE_INVALID_ARGUMENT,
                   "--columns names \"%s\", but the header is \"%s\"",
                   excerpt_of(missing.text, missing.length).text, sight_row(rows, row).shown.text);
}

static coppice_status search_header(source *input, const sample *rows, const column_choice *choice,
                                    coppice_header wanted, table_top *top)
{
    for (int row = 0; row < rows->count && row <= MOST_TITLE_LINES; row++) {
        header_looks looks = looks_of(rows, row, choice);
        bool is_asked_for =
            choice->needs_header || (wanted == COPPICE_WITH_HEADER && looks == PLAIN_HEADER);
        if (looks != NO_HEADER && (is_asked_for || all_may_be_titles(rows, row, looks))) {
            *top = (table_top){row, true};
            bool is_clear = is_asked_for || !has_number(rows, row, ROLES);
            return is_clear ? COPPICE_OK : refuse_doubtful_row(input, sight_row(rows, row));
        }
        if (looks == PLAIN_HEADER && row < HEADER_DEPTH) {
            return refuse_doubtful_row(input, sight_row(rows, row));
        }
        if (looks != NO_HEADER || (row >= HEADER_DEPTH && has_number(rows, row, 1))) {
            break;
        }
    }
    return COPPICE_OK;
}

coppice_status find_table_top(source *input, const sample *rows, const column_choice *choice,
                              coppice_header wanted, table_top *top)
{
    *top = (table_top){0};
    if (wanted != COPPICE_WITHOUT_HEADER) {
        TRY(search_header(input, rows, choice, wanted, top));
    } else if (choice->needs_header) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "with --header no, --columns takes numbers");
    }
    if (top->has_header) {
        return COPPICE_OK;
    }
    while (is_plain_title(rows, top->titles)) {
        top->titles++;
    }
    top->has_header = wanted == COPPICE_WITH_HEADER;
    return choice->needs_header ? refuse_missing_heading(input, rows, choice, top->titles)
                                : COPPICE_OK;
}
