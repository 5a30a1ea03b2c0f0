/* The step that settles a table's separator, titles and header. */
#include "formats/table/table.h"

#include <stdlib.h>
#include <strings.h>

/* Below so many rows that may be records, one with known headings is a record too. */
enum { HEADER_DEPTH = 10 };

/* The weights of the evidence for a separator. Each outweighs all that is less. */
enum { FITTING_ROW = 4 * SAMPLED_ROWS, HEADED = FITTING_ROW * SAMPLED_ROWS, KNOWN = 4 * HEADED };

static bool is_column_number(cell choice)
{
    return !choice.is_quoted && choice.length <= 9 &&
           strspn(choice.text, "0123456789") == choice.length;
}

int chosen_column(cell choice, const table_row *headings)
{
    if (is_column_number(choice)) {
        return (int)strtol(choice.text, NULL, 10) - 1;
    }
    int found = NO_COLUMN;
    for (int column = headings->count - 1, exact = 0; column >= 0; column--) {
        cell heading = trimmed_cell(headings->cells[column]);
        if (is_same_cell(heading, choice) ||
            (!exact && heading.length == choice.length &&
             strncasecmp(heading.text, choice.text, choice.length) == 0)) {
            exact = is_same_cell(heading, choice);
            found = column;
        }
    }
    return found;
}

static bool chooses_headings(const table *sheet)
{
    bool any = false;
    for (int k = 0; k < sheet->choice.count; k++) {
        any |= !is_column_number(sheet->choice.cells[k]);
    }
    return any;
}

/* The first sampled row with the headings of --columns, or with some that the reader knows. */
static coppice_status find_known_row(table *sheet, int *found, int *known)
{
    const sample *rows = sheet->top;
    bool by_choice = chooses_headings(sheet);
    bool may_have =
        sheet->options.header != COPPICE_WITHOUT_HEADER && (by_choice || rows->form->known != NULL);
    *known = 0;
    for (int k = 0; may_have && k < rows->count && k <= MOST_TITLE_LINES && *known == 0; k++) {
        const sampled_row *each = &rows->rows[ *found = k];
        if (each->split.fault != NULL || (each->words == 0 && !by_choice)) {
            continue;
        }
        TRY(split_whole_row(&rows->rules, each->split.text, &sheet->header));
        *known = by_choice ? 2 * sheet->choice.count : rows->form->known(&sheet->header);
        for (int c = 0; c < sheet->choice.count && by_choice; c++) {
            *known *= chosen_column(sheet->choice.cells[c], &sheet->header) != NO_COLUMN;
        }
        /* A title is words between blanks too. */
        *known *=
            rows->rules.separator != ' ' || 2 * *known > each->split.count || is_usual(rows, each);
    }
    return COPPICE_OK;
}

/* Names may hold blanks and bars, so those count for less, unless they bring out numbers. */
static int evidence_of_splitting(const sample *rows, const sampled_row *each, bool is_csv)
{
    char separator = rows->rules.separator;
    cell third = each->cells[2];
    bool has_weight = (third.length > 0 && *third.text == '{') ||
                      (has_column(each->numbers, 2) && memchr(third.text, ',', third.length));
    bool has_ends = (each->numbers & 3) == 3 && (separator == ' ' || separator == '\t');
    if (each->split.filled < 2 || each->is_untidy || (is_csv && separator == ' ')) {
        return 0;
    }
    return has_weight || has_ends ? 3 : strchr(" |", separator) != NULL ? 1 : 2;
}

static int evidence_of_numbers(const sample *rows, const sampled_row *each)
{
    if (!fits_numbers(each) || !is_usual(rows, each) || each->split.filled < rows->form->fewest) {
        return 0;
    }
    /* "Load, kN" is one heading, and "b1,b2" two. */
    const sampled_row *above = each > rows->rows ? each - 1 : each;
    bool is_headed = above->numbers == 0 && above->split.filled >= 2 && is_usual(rows, above) &&
                     (rows->rules.separator != ',' || above->cells[1].text[-1] != ' ');
    return FITTING_ROW + (is_headed ? HEADED : 0);
}

static coppice_status weigh_separator(table *sheet, char separator, int64_t *score)
{
    const sample *rows = sheet->top;
    take_sample(sheet->input, separator, sheet->top);
    bool is_delimiter = separator != ' ' && separator != '\n';
    bool is_csv = sheet->input->is_delimited;
    *score = 0;
    int found = 0;
    int known = 0;
    TRY(find_known_row(sheet, &found, &known));
    if (known > 0 && (is_delimiter ? sheet->header.count >= 2 : rows->form->needs_header)) {
        *score = (int64_t)KNOWN * known;
    }
    bool is_there = !is_delimiter || rows->form->has_names || rows->usual->split.count >= 2;
    for (const sampled_row *each = rows->rows; is_there && each < rows->rows + rows->count;
         each++) {
        *score += evidence_of_splitting(rows, each, is_csv);
        *score += rows->form->has_names ? 0 : evidence_of_numbers(rows, each);
    }
    return COPPICE_OK;
}

/* Tabs that only align the columns leave gaps or ragged rows, where blanks leave neither. */
static bool tabs_align(table *sheet)
{
    const sample *rows = sheet->top;
    take_sample(sheet->input, '\t', sheet->top);
    int width = rows->usual->split.count;
    bool is_uneven = !has_column(rows->rows[rows->count - 1].filled, 1);
    for (int k = 0; k < rows->count; k++) {
        is_uneven |= rows->rows[k].split.count != width;
    }
    take_sample(sheet->input, ' ', sheet->top);
    for (int k = 0; k < rows->count; k++) {
        is_uneven &= rows->rows[k].split.count == rows->usual->split.count;
    }
    return is_uneven && rows->usual->split.count <= width;
}

/* On a tie the earlier wins: cells hold commas more often than semicolons or tabs. */
static coppice_status choose_separator(table *sheet, char *separator)
{
    static const char candidates[] = "\t;, |\n";
    enum { TAB, COMMA = 2, BLANKS, NONE = 5, CANDIDATES };
    int64_t scores[CANDIDATES];
    int best = TAB;
    for (int k = 0; k < CANDIDATES; k++) {
        TRY(weigh_separator(sheet, candidates[k], &scores[k]));
        best = scores[k] > scores[best] ? k : best;
    }
    best = scores[best] == 0 || (best == TAB && tabs_align(sheet)) ? BLANKS : best;
    /* "1,5" and "1 500" are two numbers, or one. */
    int rival = best == COMMA ? BLANKS : NONE;
    int64_t fitting = scores[best] / FITTING_ROW;
    if ((best == COMMA || best == BLANKS) && fitting > 0 &&
        scores[rival] / FITTING_ROW == fitting && scores[best] < KNOWN) {
        sheet->rival = candidates[rival];
    }
    *separator = candidates[best];
    if (sheet->rival != '\0' && sheet->options.decimal == ',') {
        *separator = sheet->rival;
        sheet->rival = '\0';
    }
    return COPPICE_OK;
}

/* In the two columns that would be its names. Where files were joined, a header comes again
 * whole, which does not count. */
static bool has_recurring_name(const sample *rows, const sampled_row *each)
{
    int from = first_column(each->filled) < SAMPLED_COLUMNS - 1 ? first_column(each->filled) : 0;
    const cell *names = each->cells + from;
    for (const sampled_row *below = each + 1; below < rows->rows + rows->count; below++) {
        const cell *ends = below->cells + from;
        int straight = is_same_cell(names[0], ends[0]) + is_same_cell(names[1], ends[1]);
        if (straight == 1 || is_same_cell(names[0], ends[1]) || is_same_cell(names[1], ends[0])) {
            return true;
        }
    }
    return false;
}

/* A row that starts empty under a full one gives units, or lacks a value. */
static bool is_indented(const sample *rows, const sampled_row *each)
{
    return each > rows->rows && !each->is_below_blank && !has_column(each->filled, 0) &&
           each[-1].split.filled >= rows->usual->split.filled && is_usual(rows, each - 1) &&
           each[-1].words != 0;
}

/* pandas heads columns 0, 1, 2 where they have no names, and row labels not at all. */
static bool has_numbers_for_headings(const sample *rows, const sampled_row *each)
{
    int start = !has_column(each->filled, 0);
    if (each + 1 == rows->rows + rows->count || !has_column(each[1].filled, 0) ||
        is_indented(rows, each)) {
        return false;
    }
    bool counts = each->split.filled >= 2;
    for (int c = start; c < each->split.filled && c < 10; c++) {
        counts &= each->cells[c].length == 1 && *each->cells[c].text == '0' + c - start;
    }
    if (start == 1) {
        return counts || !rows->form->has_names;
    }
    return counts && rows->form->has_names && (each[1].words & 3) == 3 &&
           !has_recurring_name(rows, each);
}

static bool starts_numbers(const table *sheet, int k)
{
    const sample *rows = sheet->top;
    const sampled_row *each = &rows->rows[k];
    if (rows->form->is_record != NULL) {
        return rows->form->is_record(each->split.text);
    }
    if (sheet->options.header != COPPICE_WITHOUT_HEADER && has_numbers_for_headings(rows, each)) {
        return false;
    }
    column_set numeric = numeric_columns(rows, k);
    return has_column(each->numbers, first_column(each->filled)) ||
           ((each->numbers & numeric) && is_usual(rows, each) &&
            (rows->form->has_names || !(each->words & numeric)));
}

/* Among names, a row of the records' shape is one of them unless it has text above numbers. */
static bool may_be_record(const table *sheet, int k, int shape)
{
    const sample *rows = sheet->top;
    const sampled_row *each = &rows->rows[k];
    bool is_text = each->is_underlined || (each->words & numeric_columns(rows, k + 1));
    bool has_numbers = (each->numbers >> first_column(each->filled) & 7) != 0;
    return each->split.filled == shape && shape >= 2 &&
           (!is_text || has_numbers || has_recurring_name(rows, each) ||
            (sheet->options.header == COPPICE_WITHOUT_HEADER && is_usual(rows, each)));
}

/* The rows above `end` that are surely no records. One that only lacks a cell must not be lost. */
static int count_text_rows(const table *sheet, int end)
{
    const sample *rows = sheet->top;
    int count = 0;
    for (int k = 0; k < end; k++) {
        const sampled_row *each = &rows->rows[k];
        bool is_header = each->numbers != 0 && has_numbers_for_headings(rows, each) &&
                         sheet->options.header != COPPICE_WITHOUT_HEADER;
        if (!is_header && may_be_record(sheet, k, rows->rows[end].split.filled)) {
            break;
        }
        cell first = each->cells[first_column(each->filled)];
        bool is_lone = (each->filled & (each->filled - 1)) == 0 &&
                       (each[1].is_below_blank || memchr(first.text, ' ', first.length) != NULL ||
                        sheet->options.header == COPPICE_WITH_HEADER);
        if (is_header || is_lone || each->is_underlined ||
            (each->words & numeric_columns(rows, k + 1))) {
            count = k + 1;
        }
    }
    return count;
}

coppice_status refuse_doubtful_row(source *input, sighting doubtful, const char *reading)
{
    input->line_number = doubtful.line;
    return MALFORMED(input,
                     "\"%s\" may be %s or a row like the others; say --header yes or --header no",
                     doubtful.shown.text, reading);
}

/* Known headings decide, unless they could be one record among others. A lone letter is weak. */
static coppice_status accept_known_row(const table *sheet, int found, int known, int *header)
{
    const sample *rows = sheet->top;
    const sampled_row *each = &rows->rows[found];
    bool follows_record = false;
    for (int k = 0; k < found; k++) {
        follows_record |= has_column(rows->rows[k].numbers, first_column(rows->rows[k].filled)) ||
                          may_be_record(sheet, k, each->split.filled);
        follows_record &= !(rows->rows[k + 1].is_below_blank && found < HEADER_DEPTH);
    }
    bool has_numbers = (each->numbers >> first_column(each->filled) & 7) != 0;
    bool is_plain = known > 1 && found < HEADER_DEPTH;
    if (rows->form->needs_header || chooses_headings(sheet) || !(follows_record || has_numbers) ||
        (is_plain && sheet->options.header == COPPICE_WITH_HEADER)) {
        *header = found;
    }
    return *header < 0 && is_plain ? refuse_doubtful_row(sheet->input, sight_row(each), "a header")
                                   : COPPICE_OK;
}

/* R's write.table quotes its headings and row labels, and gives the labels no heading. */
bool lacks_label_heading(const sampled_row *header)
{
    const sampled_row *below = header + 1;
    return header->cells[0].is_quoted && below->cells[0].is_quoted &&
           below->split.filled == header->split.count + 1 &&
           (has_column(below->numbers, 0) || !below->cells[1].is_quoted);
}

/* Without known headings, the header is the last row of text that spans the records. */
static void find_header_by_shape(table *sheet, int *header)
{
    const sample *rows = sheet->top;
    int first = 0;
    while (first < rows->count && first <= MOST_TITLE_LINES && !starts_numbers(sheet, first)) {
        first++;
    }
    if (rows->form->has_names && rows->count > 0) {
        first = count_text_rows(sheet, first < rows->count ? first : rows->count - 1);
    }
    sheet->first = first;
    for (int k = 0; k < first && first < rows->count; k++) {
        const sampled_row *each = &rows->rows[k];
        bool spans = is_usual(rows, each) && each->split.filled >= rows->rows[first].split.filled;
        if (sheet->options.header != COPPICE_WITHOUT_HEADER &&
            ((spans && !is_indented(rows, each)) || lacks_label_heading(each))) {
            *header = k;
        }
    }
    if (*header < 0 && (sheet->options.header == COPPICE_WITH_HEADER || chooses_headings(sheet)) &&
        rows->count > 0) {
        *header = first > 0 && !rows->form->has_names ? first - 1 : sheet->first++;
    }
}

/* Excel's own way to say it, on the first line. */
static char take_separator_line(source *input)
{
    const char *line = source_head(input);
    const char *word = line + (*line == '"');
    if (!starts_with_word(word, "sep=") || word[4] == '\0' || word[4] == '\n') {
        return '\0';
    }
    source_skip(input, (size_t)(line_after(line) - line));
    return word[4];
}

coppice_status settle_layout(table *sheet, int *header)
{
    const sample *rows = sheet->top;
    if (sheet->options.header == COPPICE_WITHOUT_HEADER && chooses_headings(sheet)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "with --header no, --columns takes numbers");
    }
    TRY(source_reach_rows(sheet->input));
    char separator = take_separator_line(sheet->input);
    if (sheet->options.separator != '\0') {
        separator = sheet->options.separator;
    }
    TRY(separator == '\0' ? choose_separator(sheet, &separator) : COPPICE_OK);
    take_sample(sheet->input, separator, sheet->top);
    if (rows->usual->split.count < 2) {
        sheet->rival = '\0';
    }
    int found = 0;
    int known = 0;
    *header = -1;
    TRY(find_known_row(sheet, &found, &known));
    TRY(known > 0 ? accept_known_row(sheet, found, known, header) : COPPICE_OK);
    if (*header < 0) {
        find_header_by_shape(sheet, header);
        return COPPICE_OK;
    }
    const sampled_row *below = &rows->rows[sheet->first = *header + 1];
    sheet->first += sheet->first + 1 < rows->count && is_indented(rows, below) &&
                    below->numbers == 0 && has_column(below[1].filled, 0) &&
                    (below->words & below[1].numbers);
    return COPPICE_OK;
}
