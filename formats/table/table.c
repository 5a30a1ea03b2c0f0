#include "formats/table/table.h"

#include "formats/growth.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_HEADINGS = 1 << 22, MOST_LINES_IN_ROW = 100 };

static coppice_status read_options(table *sheet, const coppice_table_options *given)
{
    coppice_table_options *options = &sheet->options;
    TRY(read_sized(options, sizeof *options, given, "coppice_table_options"));
    if (options->skip < 0 || (unsigned)options->header > COPPICE_WITHOUT_HEADER ||
        strchr(".,", options->decimal) == NULL || strchr(" \t\n,;|:", options->separator) == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the separator must be a space, a tab, none, or one of , ; | : and the decimal "
                    "mark a point or a comma; `header` and `skip` must be in range");
    }
    if (options->columns == NULL) {
        return COPPICE_OK;
    }
    const table_form *form = sheet->top->form;
    const dialect rules = dialect_of(',', true);
    table_row *choice = &sheet->choice;
    TRY(split_whole_row(&rules, (char *)options->columns, choice));
    bool is_sound = choice->fault == NULL && *choice->end == '\0' &&
                    choice->count >= form->fewest && choice->count <= form->most;
    for (int k = 0; k < choice->count; k++) {
        sheet->chooses_headings |= !is_column_number(choice->cells[k]);
        is_sound &= choice->cells[k].is_quoted ||
                    strspn(choice->cells[k].text, "0") < choice->cells[k].length;
    }
    return is_sound ? COPPICE_OK
                    : FAIL(COPPICE_INVALID_ARGUMENT,
                           "--columns takes %s, each a heading or a number from 1; not \"%s\"",
                           form->columns, options->columns);
}

static char *cut_out(cell *content)
{
    if (content->has_doubled_quotes) {
        undouble_quotes(content);
    }
    *content = trimmed_cell(*content);
    content->text[content->length] = '\0';
    return content->text;
}

/* The source reads on, so the headings move into a copy of their row. */
static coppice_status keep_header(table *sheet, const sampled_row *found)
{
    if (found->split.count > MOST_HEADINGS) {
        return FAIL_AT(sheet->input, COPPICE_LIMIT_EXCEEDED,
                       "the row is above the limit of %d cells", MOST_HEADINGS);
    }
    size_t length = (size_t)(found->split.end - found->split.text);
    char *copy = NEW(&sheet->memory, char, (int64_t)length + 4);
    if (copy == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    /* A header that is one short lacks the first heading, as from R and pandas, or the last. */
    const sampled_row *below =
        sheet->first < sheet->top->count ? &sheet->top->rows[sheet->first] : found;
    bool by_numbers = sheet->choice.count > 0 && !sheet->chooses_headings;
    bool is_short = found->split.count + 1 == below->split.count &&
                    (by_numbers || has_column(sheet->filled, found->split.filled)) &&
                    (found->words != 0 || *found->cells[0].text == '0');

    bool shifts =
        is_short && (by_numbers || (found->cells[0].is_quoted && below->cells[0].is_quoted &&
                                    ((below->numbers & 1) || !below->cells[1].is_quoted ||
                                     !sheet->top->form->has_names)));
    for (int k = 0; k < sheet->choice.count && by_numbers; k++) {
        shifts &= chosen_column(sheet->choice.cells[k], NULL) != 0;
    }
    if (is_short && !shifts && !by_numbers &&
        (found->split.filled >= 2 || sheet->choice.count > 0)) {
        return MALFORMED(sheet->input,
                         "the rows have a cell more than the header, which may lack the first "
                         "heading or the last; say by their numbers which --columns to read");
    }
    const char corner[] = {'"', '"', sheet->rules.separator};
    memcpy(mempcpy(copy, corner, shifts ? sizeof corner : 0), found->split.text, length);
    TRY(split_whole_row(&sheet->rules, copy, &sheet->header));
    for (cell *each = sheet->header.cells; each < sheet->header.cells + sheet->header.count;
         each++) {
        each->length *= !is_among(*each, "unnamed_0");
        cut_out(each);
    }
    sheet->header_line = found->line;
    sheet->has_numbers_for_headings = found->words == 0;
    /* A line of counts that is passed over as a header says nothing of the columns. */
    sheet->width = is_short ? below->split.count : sheet->width;
    if ((found->words != 0 && !is_short && sheet->header.count >= sheet->top->form->fewest &&
         (sheet->top->form->has_names || sheet->header.count > 1)) ||
        sheet->header.count > sheet->width) {
        sheet->width = sheet->header.count;
    }
    return COPPICE_OK;
}

static coppice_status resolve_choice(table *sheet, sighting top)
{
    for (int k = 0; k < sheet->choice.count; k++) {
        cell choice = sheet->choice.cells[k];
        int column = sheet->chosen[k] = chosen_column(choice, &sheet->header);
        excerpt shown = excerpt_of(choice.text, choice.length);
        if (column == NO_COLUMN) {
            return FAIL_AT(sheet->input, COPPICE_INVALID_ARGUMENT,
                           "--columns names \"%s\", but the header is \"%s\"", shown.text,
                           top.shown.text);
        }
        if (column >= sheet->width) {
            return FAIL_AT(sheet->input, COPPICE_INVALID_ARGUMENT,
                           "--columns names column %s, but \"%s\" has only %d", shown.text,
                           top.shown.text, sheet->width);
        }
        if (sheet->is_used[column]) {
            return FAIL(COPPICE_INVALID_ARGUMENT, "--columns names one column twice");
        }
        sheet->is_used[column] = true;
    }
    return COPPICE_OK;
}

coppice_status table_open(table *sheet, source *input, const table_form *form,
                          const coppice_table_options *options)
{
    *sheet = (table){.input = input};
    sample *rows = sheet->top = NEW(&sheet->memory, sample, 1);
    if (rows == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    rows->form = form;
    TRY(read_options(sheet, options));
    rows->stated_decimal = sheet->options.decimal;
    int header = -1;
    TRY(settle_layout(sheet, &header));
    sheet->rules = rows->rules;
    sheet->marks.known = sheet->options.decimal;
    sheet->marks.likely = (char)(rows->shows[0] == rows->shows[1] ? '\0'
                                 : rows->shows[0]                 ? '.'
                                                                  : ',');
    sheet->titles += sheet->first - (header >= 0);
    sheet->width =
        rows->usual->split.count > form->fewest ? rows->usual->split.count : form->fewest;
    for (int k = rows->count - 1; k >= sheet->first; k--) {
        sheet->numbers |= rows->rows[k].numbers;
        sheet->words |= rows->rows[k].words;
        sheet->filled |= rows->rows[k].filled;
        sheet->first_row = sight_row(&rows->rows[k]);
    }
    int64_t lines_before = input->line_number;
    sighting top = header >= 0 ? sight_row(&rows->rows[header]) : sheet->first_row;
    input->line_number = top.line;
    sheet->header.count = 0;
    TRY(header >= 0 ? keep_header(sheet, &rows->rows[header]) : COPPICE_OK);
    sheet->filled &=
        sheet->width < SAMPLED_COLUMNS ? ((column_set)1 << sheet->width) - 1 : UINT64_MAX;
    sheet->is_used = NEW(&sheet->memory, bool, sheet->width);
    sheet->chosen = NEW(&sheet->memory, int, sheet->choice.count);
    TRY(sheet->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    if (rows->count == 0) {
        sheet->choice.count = 0;
    }
    TRY(resolve_choice(sheet, top));
    bool is_free = sheet->choice.count > 0 && (header < 0 || sheet->rules.separator == ' ');
    sheet->most_cells = is_free ? INT_MAX : sheet->width;
    sheet->row.room = sheet->width;
    input->line_number = lines_before;
    if (sheet->first > 0) {
        source_skip(input, (size_t)(rows->rows[sheet->first - 1].next - source_head(input)));
    }
    return COPPICE_OK;
}

void table_close(table *sheet)
{
    free(sheet->header.cells);
    free(sheet->choice.cells);
    free(sheet->row.cells);
    arena_release(&sheet->memory);
}

cell table_heading(const table *sheet, int column)
{
    return column >= 0 && column < sheet->header.count ? sheet->header.cells[column]
                                                       : (cell){.text = (char *)""};
}

int first_headed_column(const table *sheet)
{
    for (int column = 0; column < sheet->header.count; column++) {
        if (sheet->header.cells[column].length > 0) {
            return column;
        }
    }
    return 0;
}

coppice_status table_find_columns(table *sheet, const char *const *lists, int count, int *columns)
{
    for (int role = 0; role < count; role++) {
        columns[role] = role < sheet->choice.count ? sheet->chosen[role] : NO_COLUMN;
    }
    for (int column = 0; column < sheet->header.count && sheet->choice.count == 0; column++) {
        int role = role_of(sheet->header.cells[column], lists, count);
        if (role < count && columns[role] != NO_COLUMN) {
            return MALFORMED(sheet->input,
                             "the column \"%s\" repeats an earlier one; see --columns",
                             excerpt_of_all(sheet->header.cells[column].text).text);
        }
        if (role < count) {
            sheet->is_used[columns[role] = column] = true;
        }
    }
    return COPPICE_OK;
}

static coppice_status refuse_rival(const table *sheet)
{
    bool commas = sheet->rules.separator == ',';
    sheet->input->line_number = sheet->first_row.line;
    return MALFORMED(sheet->input, "the %s in \"%s\" may part two numbers or mark %s; say %s",
                     commas ? "comma" : "space", sheet->first_row.shown.text,
                     commas ? "the decimals or thousands of one" : "the thousands of one",
                     commas ? "--separator , or --separator space"
                            : "--separator space or --separator none");
}

static coppice_status check_row(table *sheet)
{
    const table_row *taken = &sheet->row;
    if (taken->fault != NULL) {
        return MALFORMED(sheet->input, "%s", taken->fault);
    }
    /* A stray quote would swallow the rows up to the next. Only a vertex's name may be so long. */
    if (taken->line_ends >= MOST_LINES_IN_ROW && sheet->top->form->needs_header) {
        return FAIL_AT(sheet->input, COPPICE_LIMIT_EXCEEDED,
                       "a quote is not closed within the limit of %d lines", MOST_LINES_IN_ROW);
    }
    if (sheet->rival != '\0') {
        const dialect rules = dialect_of(sheet->rival, false);
        sampled_row other;
        describe_row(sheet->top, &rules, taken->text, &other);
        sheet->rival = (char)(fits_numbers(&other) ? sheet->rival : '\0');
        TRY(sheet->rival != '\0' && taken->count < 2 ? refuse_rival(sheet) : COPPICE_OK);
    }
    if (taken->filled > sheet->most_cells) {
        return MALFORMED(sheet->input,
                         "\"%s\" has %d columns, but the table has %d; quote a cell that holds the "
                         "separator, or see --separator and --columns",
                         excerpt_of(taken->text, strcspn(taken->text, "\n")).text, taken->filled,
                         sheet->most_cells);
    }
    return COPPICE_OK;
}

coppice_status table_take_row(table *sheet)
{
    source *input = sheet->input;
    table_row *taken = &sheet->row;
    if (taken->cells == NULL) {
        TRY(make_room(&taken->cells, &(int64_t){0}, taken->room, sizeof(cell)));
    }
    for (int64_t since = source_offset(input);;) {
        input->line_number += taken->line_ends;
        char *text = input->buffer + input->start;
        bool is_comment = (unsigned char)*text <= '%' && is_comment_line(&sheet->rules, text);
        split_row(&sheet->rules, is_comment ? strchrnul(text, '\n') : text, taken);
        if (*taken->end == '\0' && !input->exhausted) {
            taken->line_ends = 0;
            TRY(source_double_head(input));
            continue;
        }
        sheet->ended = *text == '\0';
        taken->text = text;
        input->line_number += !sheet->ended;
        input->unterminated = *taken->end == '\0';
        input->start = (size_t)(taken->end - input->buffer) + (*taken->end == '\n');
        if (taken->filled > 0 || taken->fault != NULL) {
            return check_row(sheet);
        }
        if (sheet->ended || (is_comment && sheet->stops_at_comments)) {
            return COPPICE_OK;
        }
        TRY(limit_idle_text(input, source_offset(input) - since));
    }
}

coppice_status table_next_row(table *sheet)
{
    TRY(table_take_row(sheet));
    if (!sheet->ended) {
        return COPPICE_OK;
    }
    return sheet->rival != '\0' ? refuse_rival(sheet)
                                : check_decimal_marks(&sheet->marks, sheet->input);
}

coppice_status table_number(table *sheet, int column, double *value)
{
    cell content = sheet->row.cells[column];
    if (content.length == 0 && table_heading(sheet, column).length > 0) {
        return MALFORMED(sheet->input, "a value is missing: the cell under \"%s\" is empty",
                         excerpt_of_all(sheet->header.cells[column].text).text);
    }
    coppice_status status =
        take_cell_value(sheet->input, content, sheet->rules.separator, &sheet->marks, value);
    if (status == COPPICE_MALFORMED_INPUT) {
        bool has_other_mark = !isnan(number_in(content, '\0').value);
        set_message("%s; see %s", coppice_last_message(),
                    has_other_mark ? "--decimal" : "--columns, --header and --skip");
    }
    return status;
}

char *table_text(table *sheet, int column)
{
    return cut_out(&sheet->row.cells[column]);
}

/* As "column 2 (load)". An empty column without a heading is not worth a word. */
static void list_columns(const table *sheet, bool used, char *text, size_t room)
{
    char *end = text;
    for (int column = 0; column < sheet->width; column++) {
        cell heading = table_heading(sheet, column);
        if (sheet->is_used[column] != used ||
            !(used || heading.length > 0 || has_column(sheet->filled, column))) {
            continue;
        }
        if ((size_t)(end - text) + sizeof(excerpt) + sizeof ", column 1234567890 (), ..." > room) {
            memcpy(end, ", ...", sizeof ", ...");
            return;
        }
        end += sprintf(end, heading.length > 0 ? "%scolumn %d (%s)" : "%scolumn %d%s",
                       end > text ? ", " : "", column + 1, excerpt_of_all(heading.text).text);
    }
}

coppice_status table_describe(const table *sheet, coppice_file_info *info)
{
    const decimal_marks *marks = &sheet->marks;
    coppice_file_info ours = {.separator = sheet->rules.separator,
                              .decimal = (char)(marks->seen[1].line > 0   ? ','
                                                : marks->seen[0].line > 0 ? '.'
                                                                          : marks->known),
                              .header_line = sheet->header_line,
                              .titles = sheet->titles};
    list_columns(sheet, true, ours.used, sizeof ours.used);
    list_columns(sheet, false, ours.unused, sizeof ours.unused);
    return info != NULL ? write_sized(info, &ours, sizeof ours, "coppice_file_info") : COPPICE_OK;
}
