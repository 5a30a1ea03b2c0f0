/* Telling a table's titles and header from its records. */
#include "formats/table/sample.h"

#include "formats/text/decimal.h"

#include <math.h>

/* Below so many rows that may be records, one with known headings is a record too. */
enum { HEADER_DEPTH = 10 };

/* "[kN]" or "kW" above numbers, and no other word. */
static bool gives_units(const sample *rows, int k)
{
    const sampled_row *each = rows->rows + k;
    if (k == 0 || k + 1 >= rows->count || each->numbers != 0 ||
        (each->words == 0 && *each->cells[first_column(each->filled)].text != '-')) {
        return false;
    }
    cell first = each->cells[first_column(each->words != 0 ? each->words : each->filled)];
    column_set below = each[1].numbers >> (each[1].split.count == each->split.count + 1);
    return (each->words & ~below) == 0 &&
           (strchr("([", *first.text) != NULL || !has_column(each->filled, 0) ||
            is_among(first, "kw kvar pu p_u ohm km kn n_m"));
}

/* The first with the headings of --columns, or with some that the reader knows. */
coppice_status find_known_row(sample *rows, int *found, int *known)
{
    bool may_have = rows->options.header != COPPICE_WITHOUT_HEADER &&
                    (rows->chooses_headings || rows->form->known != NULL);
    *known = 0;
    for (int k = 0; may_have && k < rows->count && k <= MOST_TITLE_LINES && *known == 0; k++) {
        const sampled_row *each = &rows->rows[k];
        *found = k;
        if (each->split.fault != NULL || each->split.count > MOST_CELLS ||
            (each->words == 0 && !rows->chooses_headings)) {
            continue;
        }
        TRY(split_whole_row(&rows->rules, each->split.text, &rows->whole));
        *known = rows->chooses_headings ? 2 * rows->choice.count : rows->form->known(&rows->whole);
        for (int c = 0; c < rows->choice.count && rows->chooses_headings; c++) {
            *known = chosen_column(rows->choice.cells[c], &rows->whole) != NO_COLUMN ? *known : 0;
        }
        /* A title is words between blanks too, but has not one for each column. */
        const sampled_row *below = k + 1 < rows->count ? each + 1 + gives_units(rows, k + 1) : each;
        int lacking = below->split.count - each->split.count;
        bool spans = (is_usual(rows, each) && is_usual(rows, below)) ||
                     (below->numbers != 0 && each->numbers == 0 &&
                      (lacking == 1 || (lacking < 1 && rows->form->needs_header)));
        *known =
            rows->rules.separator != ' ' || 2 * *known > each->split.count || spans ? *known : 0;
    }
    return COPPICE_OK;
}

/* In the two columns that would be its names. Where files were joined, a header comes again
 * whole, which does not count. */
static bool has_recurring_name(const sample *rows, const sampled_row *each)
{
    int from = first_column(each->filled & each->filled >> 1);
    const cell *names = each->cells + from;
    bool recurs = false;
    for (const sampled_row *below = each + 1; below < rows->rows + rows->count; below++) {
        const cell *ends = below->cells + from;
        recurs |= is_same_cell(names[0], ends[0]) != is_same_cell(names[1], ends[1]) ||
                  is_same_cell(names[0], ends[1]) || is_same_cell(names[1], ends[0]);
    }
    return recurs;
}

/* pandas heads columns 0, 1, 2 where they have no names, and row labels not at all. */
static bool has_numbers_for_headings(const sample *rows, int k)
{
    const sampled_row *each = &rows->rows[k];
    bool may_have = rows->options.header != COPPICE_WITHOUT_HEADER && each->numbers != 0 &&
                    k + 1 < rows->count && has_column(each[1].filled, 0);
    for (const sampled_row *above = rows->rows; above < each; above++) {
        unsigned lacking = (unsigned)(each->split.count - above->split.count);
        may_have &= __builtin_popcountll(above->words) < 2 || lacking > 1;
    }
    int start = !has_column(each->filled, 0);
    bool counts = each->split.filled >= 2;
    for (int c = start; c < each->split.filled && c < 10; c++) {
        counts &= each->cells[c].length == 1 && *each->cells[c].text == '0' + c - start;
    }
    if (!may_have || start == 1) {
        return may_have && (counts || !rows->form->has_names);
    }
    bool is_above_text = rows->form->has_names
                             ? (each[1].words & 3) == 3 && !has_recurring_name(rows, each)
                             : each[1].words != 0;
    return counts &&
           (is_above_text || !is_usual(rows, each) || rows->options.header == COPPICE_WITH_HEADER);
}

static bool starts_with_numbers(const sampled_row *each)
{
    return (each->numbers >> first_column(each->filled) & 7) != 0;
}

/* A row is a RECORD if it has the numbers that the rows below have, even damaged: "l 1 4", "1;1;4".
 * Among names it is one too if it has their shape, unless its words stand above numbers. One that
 * may only lack a cell is UNSURE, and must not be lost unless TEXT follows it. */
typedef enum row_kind { TEXT, UNSURE, RECORD } row_kind;

static row_kind kind_of_row(const sample *rows, int k)
{
    const sampled_row *each = &rows->rows[k];
    bool is_last = k + 1 == rows->count;
    if (has_numbers_for_headings(rows, k) || gives_units(rows, k) ||
        (each->is_underlined && each->words != 0)) {
        return TEXT;
    }
    column_set numeric = numeric_columns(rows, k + !is_last + gives_units(rows, k + 1));
    bool is_above_numbers = (each->words & numeric) != 0;
    /* "2024 survey of the north" */
    bool is_prose = each->numbers == 1 && __builtin_popcountll(each->words) >
                                              __builtin_popcountll(rows->usual->words) + 2;
    bool has_its_numbers = is_usual(rows, each) ? __builtin_popcountll(each->numbers & numeric) >
                                                      __builtin_popcountll(each->words & numeric)
                                                : each->numbers != 0 && (numeric != 0 || is_last) &&
                                                      (numeric & ~each->numbers) == 0;
    bool has_values = has_its_numbers || (each->is_garbled && each->words == 0) ||
                      (each->split.fault != NULL && is_digit(each->split.text[1])) ||
                      has_column(each->numbers, first_column(each->filled)) ||
                      (rows->form->is_record != NULL && rows->form->is_record(each->split.text));
    if ((has_values && !is_prose) || !rows->form->has_names) {
        return has_values && !is_prose ? RECORD : TEXT;
    }
    if (is_last || (is_usual(rows, each) && each->split.filled >= 2 &&
                    each->split.filled >= rows->usual->split.filled)) {
        bool may_head = rows->options.header != COPPICE_WITHOUT_HEADER && !is_last &&
                        !has_recurring_name(rows, each);
        return !may_head || !is_above_numbers ? RECORD : starts_with_numbers(each) ? UNSURE : TEXT;
    }
    cell first = each->cells[first_column(each->filled)];
    bool is_title = __builtin_popcountll(each->filled) == 1 &&
                    (each[1].is_below_blank || memchr(first.text, ' ', first.length) != NULL ||
                     rows->options.header != COPPICE_FIND_HEADER);
    /* "New York Boston 1.5" is an arc with a blank too many. */
    return is_title || (is_above_numbers && (each->numbers == 0 || (numeric & 3) == 3)) ? TEXT
                                                                                        : UNSURE;
}

coppice_status refuse_doubtful_row(source *input, sighting doubtful, const char *reading)
{
    input->line_number = doubtful.line;
    return MALFORMED(input,
                     "\"%s\" may be %s or a row like the others; say --header yes or --header no",
                     doubtful.shown.text, reading);
}

/* Whether a row of known headings could be one record among others. */
static bool may_be_record(const sample *rows, int found)
{
    bool follows_record = false;
    for (int k = 0; k < found; k++) {
        follows_record |= kind_of_row(rows, k) == RECORD &&
                          (rows->form->has_names || rows->rows[k].numbers != 0) &&
                          !(rows->rows[k].words & numeric_columns(rows, found + 1));
        follows_record &= !(rows->rows[k + 1].is_below_blank && found < HEADER_DEPTH);
    }
    return follows_record || starts_with_numbers(&rows->rows[found]);
}

static bool has_rising_labels(const sample *rows, int first)
{
    double last = -1;
    for (int k = first; k < rows->count && !isnan(last); k++) {
        double label = number_in(rows->rows[k].cells[0], '\0').value;
        last = label > last && label == floor(label) ? label : NAN;
    }
    return first + 1 < rows->count && !isnan(last);
}

/* The last row of text that spans the records, or all but their labels. R quotes it. */
static int header_by_shape(const sample *rows, int first_record)
{
    const sampled_row *usual = rows->usual;
    int header = -1;
    for (int k = 0; k < first_record && first_record < rows->count; k++) {
        const sampled_row *each = &rows->rows[k];
        bool spans = is_usual(rows, each) && each->split.filled >= usual->split.filled &&
                     !(each->numbers & usual->numbers);
        bool is_short =
            rows->form->is_record == NULL && each->split.count + 1 == usual->split.count &&
            (each->cells[0].is_quoted
                 ? each->split.filled > 1 || usual->cells[0].is_quoted > usual->cells[1].is_quoted
                 : each->split.filled > 1 && each->numbers == 0 && !each[1].is_below_blank &&
                       has_rising_labels(rows, k + 1));
        bool is_second = k > 0 && header == k - 1 && !each->is_below_blank &&
                         (gives_units(rows, k) || !has_column(each->filled, 0));
        header =
            ((spans || is_short) && !is_second) || has_numbers_for_headings(rows, k) ? k : header;
    }
    return header;
}

coppice_status find_header(source *input, sample *rows, int *header, int *first_record)
{
    int known = 0;
    TRY(find_known_row(rows, header, &known));
    bool is_stated = rows->options.header == COPPICE_WITH_HEADER || rows->chooses_headings;
    if (known > 0 && !rows->form->needs_header && !rows->chooses_headings &&
        may_be_record(rows, *header)) {
        known = known > 1 && *header < HEADER_DEPTH ? known : 0;
        TRY(known == 0 || is_stated
                ? COPPICE_OK
                : refuse_doubtful_row(input, sight_row(&rows->rows[*header]), "a header"));
    }
    int first = 0;
    if (known == 0) {
        row_kind kind = TEXT;
        for (int k = 0; k < rows->count && k <= MOST_TITLE_LINES && kind != RECORD; k++) {
            kind = kind_of_row(rows, k);
            first = kind == TEXT ? k + 1 : first;
        }
        *header =
            rows->options.header == COPPICE_WITHOUT_HEADER ? -1 : header_by_shape(rows, first);
    }
    if (*header < 0 && is_stated && rows->count > 0) {
        int last = first - 1 - (first > 0 && gives_units(rows, first - 1));
        *header = last >= 0 && rows->rows[last].split.filled > rows->form->has_names ? last : first;
    }
    *first_record = first > *header ? first : *header + 1 + gives_units(rows, *header + 1);
    return COPPICE_OK;
}
