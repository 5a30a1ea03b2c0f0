/* The step that settles a table's separator, titles and header. */
#include "formats/table/table.h"

#include "formats/text/decimal.h"

#include <stdlib.h>
#include <strings.h>

/* Below so many rows that may be records, one with known headings is a record too. */
enum { HEADER_DEPTH = 10 };

/* The weights of the evidence for a separator. Each outweighs all that is less. */
enum { FITTING_ROW = 16 * SAMPLED_ROWS, HEADED = FITTING_ROW * SAMPLED_ROWS, KNOWN = 4 * HEADED };

bool is_column_number(cell choice)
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

/* "[kN]" or "kW" above numbers, and no other word. */
static bool gives_units(const sample *rows, int k)
{
    const sampled_row *each = rows->rows + k;
    if (k + 1 >= rows->count || each->numbers != 0 || each->words == 0) {
        return false;
    }
    cell first = each->cells[first_column(each->words)];
    column_set below = each[1].numbers >> (each[1].split.count == each->split.count + 1);
    return (each->words & ~below) == 0 &&
           (strchr("([", *first.text) != NULL || (each->filled & 1) == 0 ||
            is_among(first, "kw kvar pu p_u ohm km kn n_m"));
}

/* The first sampled row with the headings of --columns, or with some that the reader knows. */
static coppice_status find_known_row(table *sheet, int *found, int *known)
{
    const sample *rows = sheet->top;
    bool may_have = sheet->options.header != COPPICE_WITHOUT_HEADER &&
                    (sheet->chooses_headings || rows->form->known != NULL);
    *known = 0;
    for (int k = 0; may_have && k < rows->count && k <= MOST_TITLE_LINES && *known == 0; k++) {
        const sampled_row *each = &rows->rows[ *found = k];
        if (each->split.fault != NULL || (each->words == 0 && !sheet->chooses_headings)) {
            continue;
        }
        TRY(split_whole_row(&rows->rules, each->split.text, &sheet->header));
        *known =
            sheet->chooses_headings ? 2 * sheet->choice.count : rows->form->known(&sheet->header);
        for (int c = 0; c < sheet->choice.count && sheet->chooses_headings; c++) {
            *known *= chosen_column(sheet->choice.cells[c], &sheet->header) != NO_COLUMN;
        }
        /* A title is words between blanks too. */
        const sampled_row *below = k + 1 < rows->count ? each + 1 + gives_units(rows, k + 1) : each;
        int lacking = below->split.count - each->split.count;
        bool spans = (is_usual(rows, each) && is_usual(rows, below)) ||
                     (below->numbers != 0 && each->numbers == 0 &&
                      (lacking == 1 || (lacking < 1 && rows->form->needs_header)));
        *known *= rows->rules.separator != ' ' || 2 * *known > each->split.count || spans;
    }
    return COPPICE_OK;
}

/* Names may hold blanks and bars, so those count for less, unless they bring out numbers. */
static int evidence_of_splitting(const table *sheet, const sampled_row *each)
{
    char separator = sheet->top->rules.separator;
    bool has_ends = (each->numbers & 3) == 3 && (separator == ' ' || separator == '\t');
    if (each->split.filled < 2 || each->is_untidy ||
        (sheet->input->is_delimited && separator == ' ')) {
        return 0;
    }
    return (each->has_weight || has_ends) && !each->is_garbled ? (separator == ' ' ? 6 : 8)
           : strchr(" |", separator) != NULL                   ? 2
                                                               : 4;
}

static int evidence_of_numbers(const sample *rows, const sampled_row *each, column_set numeric)
{
    if (!fits_numbers(each) ||
        (each->numbers != numeric && (each->numbers != each->filled || !is_usual(rows, each))) ||
        each->split.filled < rows->form->fewest) {
        return 0;
    }
    /* "Load, kN" is one heading, and "b1,b2" two. */
    const sampled_row *above = each > rows->rows ? each - 1 : each;
    bool is_headed = above->numbers == 0 && above->split.filled >= 2 && is_usual(rows, above) &&
                     (rows->rules.separator != ',' || above->cells[1].text[-1] != ' ');
    return FITTING_ROW + (is_headed ? HEADED : 0);
}

typedef struct verdict {
    int64_t score;
    int widest;
    bool is_ragged;
} verdict;

static coppice_status weigh_separator(table *sheet, char separator, verdict *weighed)
{
    const sample *rows = sheet->top;
    take_sample(sheet->input, separator, sheet->top);
    bool is_delimiter = separator != ' ' && separator != '\n';
    int found = 0;
    int known = 0;
    TRY(find_known_row(sheet, &found, &known));
    const char *line = rows->rows[found].split.text;
    bool is_split = is_delimiter ? sheet->header.count >= 2
                                 : known > 0 && (rows->form->needs_header ||
                                                 strcspn(line, "\t;,|") >= strcspn(line, "\n"));
    *weighed = (verdict){.score = is_split ? (int64_t)KNOWN * known : 0};
    bool is_there = !is_delimiter || rows->form->has_names || rows->usual->split.count >= 2;
    column_set numeric = numeric_columns(rows, 0);
    for (const sampled_row *each = rows->rows; is_there && each < rows->rows + rows->count;
         each++) {
        weighed->score += evidence_of_splitting(sheet, each);
        int evidence = rows->form->has_names ? 0 : evidence_of_numbers(rows, each, numeric);
        weighed->score += weighed->score % KNOWN >= FITTING_ROW ? evidence % HEADED : evidence;
        weighed->widest = each->split.count > weighed->widest ? each->split.count : weighed->widest;
        weighed->is_ragged |= each->split.count != rows->usual->split.count;
    }
    /* Where headings or numbers tell, mere splitting does not. Else blanks beat bars on a tie. */
    weighed->score -=
        weighed->score >= FITTING_ROW ? weighed->score % FITTING_ROW : separator == '|';
    return COPPICE_OK;
}

/* On a tie the earlier wins: cells hold commas more often than semicolons or tabs. */
static coppice_status choose_separator(table *sheet, char *separator)
{
    static const char candidates[] = "\t;,| \n";
    enum { TAB, COMMA = 2, BARS, BLANKS, NONE, CANDIDATES };
    verdict by[CANDIDATES];
    int best = TAB;
    for (int k = 0; k < CANDIDATES; k++) {
        TRY(weigh_separator(sheet, candidates[k], &by[k]));
        best = by[k].score > by[best].score ? k : best;
    }
    bool tabs_align =
        by[TAB].is_ragged && !by[BLANKS].is_ragged && by[BLANKS].widest <= by[TAB].widest;
    best = by[best].score == 0 || (best == TAB && tabs_align) ? BLANKS : best;
    /* "1,5" and "1 500" are two numbers, or one. */
    int rival = best == COMMA ? BLANKS : NONE;
    int64_t fitting = by[best].score / FITTING_ROW;
    bool is_tie = (best == COMMA || best == BLANKS) && fitting > 0 && by[best].score < KNOWN &&
                  by[rival].score / FITTING_ROW == fitting;
    *separator = candidates[is_tie && sheet->options.decimal == ',' ? rival : best];
    sheet->rival = (char)(is_tie && sheet->options.decimal != ',' ? candidates[rival] : '\0');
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

/* pandas heads columns 0, 1, 2 where they have no names, and row labels not at all. */
static bool has_numbers_for_headings(const table *sheet, int k)
{
    const sample *rows = sheet->top;
    const sampled_row *each = &rows->rows[k];
    int start = !has_column(each->filled, 0);
    if (sheet->options.header == COPPICE_WITHOUT_HEADER || each->numbers == 0 ||
        k + 1 == rows->count || !has_column(each[1].filled, 0)) {
        return false;
    }
    for (const sampled_row *above = rows->rows; above < each; above++) {
        if ((above->words & (above->words - 1)) != 0 &&
            above->split.count + 1 >= each->split.count &&
            (above->split.count <= each->split.count)) {
            return false;
        }
    }
    bool counts = each->split.filled >= 2;
    for (int c = start; c < each->split.filled && c < 10; c++) {
        counts &= each->cells[c].length == 1 && *each->cells[c].text == '0' + c - start;
    }
    bool is_above_names = rows->form->has_names
                              ? (each[1].words & 3) == 3 && !has_recurring_name(rows, each)
                              : each[1].words != 0;
    return start == 1 ? counts || !rows->form->has_names
                      : counts && (is_above_names || !is_usual(rows, each) ||
                                   sheet->options.header == COPPICE_WITH_HEADER);
}

static bool starts_numbers(const table *sheet, int k)
{
    const sample *rows = sheet->top;
    const sampled_row *each = &rows->rows[k];
    /* "2024 survey of the north" */
    int words = 0;
    for (const char *c = each->split.text; c < each->split.end; c++) {
        words += *c == ' ' && ascii_lower(c[1]) >= 'a' && ascii_lower(c[1]) <= 'z';
    }
    bool is_prose = words >= 3 && is_digit(*each->cells[0].text) &&
                    (each->numbers == 0 || (each->numbers == 1 && !is_usual(rows, each)));
    column_set numeric =
        numeric_columns(rows, k + 1 < rows->count && each < rows->usual ? k + 1 : k);
    bool fits = is_usual(rows, each) ? rows->form->has_names || !(each->words & numeric)
                                     : (each->numbers & numeric) == numeric;
    return !is_prose && !has_numbers_for_headings(sheet, k) &&
           (has_column(each->numbers, first_column(each->filled)) ||
            (fits && (each->numbers & numeric)) ||
            (rows->form->is_record != NULL && rows->form->is_record(each->split.text)));
}

/* The columns in which its words stand above numbers. */
static column_set heads_numbers(const sample *rows, int k)
{
    return rows->rows[k].words & numeric_columns(rows, k + 1 + gives_units(rows, k + 1));
}

/* Among names, a row of the records' shape is one of them unless it has text above numbers. */
static bool may_be_record(const table *sheet, int k, int shape)
{
    const sample *rows = sheet->top;
    const sampled_row *each = &rows->rows[k];
    return each->split.filled == shape && shape >= 2 &&
           (!(each->is_underlined || heads_numbers(rows, k)) || has_recurring_name(rows, each) ||
            (sheet->options.header == COPPICE_WITHOUT_HEADER && is_usual(rows, each)));
}

/* The rows above `end` that are surely no records. One that only lacks a cell must not be lost. */
static int count_text_rows(const table *sheet, int end)
{
    const sample *rows = sheet->top;
    coppice_header stated = sheet->options.header;
    int count = 0;
    for (int k = 0; k < end; k++) {
        const sampled_row *each = &rows->rows[k];
        bool is_header =
            has_numbers_for_headings(sheet, k) || (count == k && k > 0 && gives_units(rows, k));
        bool has_numbers = (each->numbers >> first_column(each->filled) & 7) != 0;
        int shape = rows->rows[end].split.filled;
        if (!is_header &&
            (may_be_record(sheet, k, shape) || (has_numbers && each->split.filled == shape))) {
            break;
        }
        cell first = each->cells[first_column(each->filled)];
        bool is_lone = (each->filled & (each->filled - 1)) == 0 &&
                       (each[1].is_below_blank || memchr(first.text, ' ', first.length) != NULL ||
                        stated != COPPICE_FIND_HEADER);
        if (is_header || is_lone || each->is_underlined || heads_numbers(rows, k)) {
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
        const sampled_row *above = &rows->rows[k];
        follows_record |= (above->words == 0 && above->numbers != 0) ||
                          (may_be_record(sheet, k, each->split.filled) &&
                           !(above->words & numeric_columns(rows, found + 1)));
        follows_record &= !(rows->rows[k + 1].is_below_blank && found < HEADER_DEPTH);
    }
    bool has_numbers = (each->numbers >> first_column(each->filled) & 7) != 0;
    bool is_plain = known > 1 && found < HEADER_DEPTH;
    if (rows->form->needs_header || sheet->chooses_headings || !(follows_record || has_numbers) ||
        (is_plain && sheet->options.header == COPPICE_WITH_HEADER)) {
        *header = found;
    }
    return *header < 0 && is_plain ? refuse_doubtful_row(sheet->input, sight_row(each), "a header")
                                   : COPPICE_OK;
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
        bool spans = is_usual(rows, each) && each->split.filled >= rows->usual->split.filled &&
                     !(each->numbers & rows->usual->numbers);
        /* R's write.table quotes its headings, and gives the row labels none. */
        bool is_of_r = each->cells[0].is_quoted &&
                       each->split.count + 1 == rows->usual->split.count &&
                       (each->split.filled > 1 ||
                        (rows->usual->cells[0].is_quoted && !rows->usual->cells[1].is_quoted)) &&
                       !gives_units(rows, k);
        bool is_second = k > 0 && *header == k - 1 && !each->is_below_blank &&
                         (gives_units(rows, k) || !has_column(each->filled, 0));
        if (sheet->options.header != COPPICE_WITHOUT_HEADER &&
            ((spans && !is_second) || is_of_r || has_numbers_for_headings(sheet, k))) {
            *header = k;
        }
    }
    if (*header < 0 && (sheet->options.header == COPPICE_WITH_HEADER || sheet->chooses_headings) &&
        rows->count > 0) {
        int last = first - 1 - (first > 1 && gives_units(rows, first - 1));
        *header = last >= 0 && rows->rows[last].split.filled > rows->form->has_names
                      ? last
                      : sheet->first++;
        sheet->first += *header == first && gives_units(rows, sheet->first);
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
    if (sheet->options.header == COPPICE_WITHOUT_HEADER && sheet->chooses_headings) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "with --header no, --columns takes numbers");
    }
    char separator = take_separator_line(sheet->input);
    for (source *input = sheet->input; input->line_number < sheet->options.skip &&
                                       source_head_length(input) + !input->exhausted > 0;
         sheet->titles++) {
        TRY(source_next_line(input));
    }
    TRY(source_reach_rows(sheet->input));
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
    sheet->first = *header + 1 + gives_units(rows, *header + 1);
    return COPPICE_OK;
}
