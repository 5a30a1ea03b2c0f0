/* Telling a table's titles and header from its records. */
#include "formats/table/table.h"

#include "codelets/integers.h"
#include "formats/text/decimal.h"

#include <math.h>
#include <stdlib.h>

/* Below so many rows that may be records, one with known headings is a record too. */
enum { HEADER_DEPTH = 10 };

static const sampled_row *row_below(const sampled_row *header)
{
    return header + 1 + header[1].gives_units;
}

static bool may_be_title(const table *sheet, const sampled_row *each)
{
    return each < sheet->end && each <= sheet->top + MOST_TITLE_LINES;
}

/* The headings of --columns, or those that the reader knows. `whole` is room to split the row. */
static coppice_status try_as_header(table *sheet, const sampled_row *each, table_row *whole)
{
    TRY(split_whole_row(sheet->input, &sheet->rules, each->split.text, whole));
    int known = sheet->chooses_headings ? 2 * sheet->choice.count : known_headings(sheet, whole);
    for (int c = 0; c < sheet->choice.count && sheet->chooses_headings; c++) {
        known = chosen_column(sheet->choice.cells[c], whole) != NO_COLUMN ? known : 0;
    }
    /* A title is words between blanks too, but has not one for each column. */
    const sampled_row *below = each + 1 < sheet->end ? row_below(each) : each;
    int lacking = below->split.count - each->split.count;
    bool spans = (is_usual(sheet, each) && is_usual(sheet, below)) ||
                 (below->numbers != 0 && each->numbers == 0 &&
                  (lacking == 1 || (lacking < 1 && sheet->form->needs_header)));
    sheet->known = sheet->rules.separator != ' ' || 2 * known > whole->count || spans ? known : 0;
    sheet->head = sheet->known > 0 ? each : NULL;
    return COPPICE_OK;
}

coppice_status find_known_header(table *sheet)
{
    table_row whole = {0};
    coppice_status status = COPPICE_OK;
    for (const sampled_row *each = sheet->top;
         may_be_title(sheet, each) && sheet->head == NULL && status == COPPICE_OK; each++) {
        if (each->split.fault == NULL && each->split.count <= MOST_CELLS &&
            (each->words != 0 || sheet->chooses_headings)) {
            status = try_as_header(sheet, each, &whole);
        }
    }
    free(whole.cells);
    return status;
}

/* In the two columns that would be its names. Where files were joined, a header comes again
 * whole, which does not count. */
static bool has_recurring_name(const table *sheet, const sampled_row *each)
{
    int from = first_column(each->filled & each->filled >> 1);
    const cell *names = each->cells + from;
    bool recurs = false;
    for (const sampled_row *below = each + 1; below < sheet->end; below++) {
        const cell *ends = below->cells + from;
        recurs |= is_same_cell(names[0], ends[0]) != is_same_cell(names[1], ends[1]) ||
                  is_same_cell(names[0], ends[1]) || is_same_cell(names[1], ends[0]);
    }
    return recurs;
}

/* pandas heads columns 0, 1, 2 where they have no names, and row labels not at all. */
static bool has_numbers_for_headings(const table *sheet, const sampled_row *each)
{
    bool may_have = sheet->options.header != COPPICE_WITHOUT_HEADER && each->numbers != 0 &&
                    has_column(each[1].filled, 0);
    for (const sampled_row *above = sheet->top; above < each; above++) {
        unsigned lacking = (unsigned)(each->split.count - above->split.count);
        may_have &= __builtin_popcountll(above->words) < 2 || lacking > 1;
    }
    int start = !has_column(each->filled, 0);
    bool counts = each->split.filled >= 2;
    for (int c = start; c < each->split.filled && c < 10; c++) {
        counts &= each->cells[c].length == 1 && *each->cells[c].text == '0' + c - start;
    }
    if (!may_have || start == 1) {
        return may_have && (counts || !sheet->form->has_names);
    }
    bool is_above_text = sheet->form->has_names
                             ? (each[1].words & 3) == 3 && !has_recurring_name(sheet, each)
                             : each[1].words != 0;
    return counts && (is_above_text || !is_usual(sheet, each) ||
                      sheet->options.header == COPPICE_WITH_HEADER);
}

static bool starts_with_numbers(const sampled_row *each)
{
    return (each->numbers >> first_column(each->filled) & 7) != 0;
}

/* It has those that the rows below have, even damaged: "l 1 4", "1;1;4". */
static bool has_values(const table *sheet, const sampled_row *each, column_set numeric)
{
    /* "2024 survey of the north" */
    bool is_prose = each->numbers == 1 && __builtin_popcountll(each->words) >
                                              __builtin_popcountll(sheet->usual->words) + 2;
    bool has_its_numbers = is_usual(sheet, each)
                               ? __builtin_popcountll(each->numbers & numeric) >
                                     __builtin_popcountll(each->words & numeric)
                               : each->numbers != 0 && (numeric != 0 || each + 1 == sheet->end) &&
                                     (numeric & ~each->numbers) == 0;
    return !is_prose &&
           (has_its_numbers || (each->is_garbled && each->words == 0) ||
            (each->split.fault != NULL && is_digit(each->split.text[1])) ||
            has_column(each->numbers, first_column(each->filled)) ||
            (sheet->form->is_record != NULL && sheet->form->is_record(each->split.text)));
}

/* A row with values is a RECORD. Among names so is one of the usual shape, unless its words stand
 * above numbers. One that may only lack a cell is UNSURE, and must not be lost unless TEXT follows
 * it. */
typedef enum row_kind { TEXT, UNSURE, RECORD } row_kind;

static row_kind kind_among_names(const table *sheet, const sampled_row *each, column_set numeric)
{
    bool is_above_numbers = (each->words & numeric) != 0;
    if (each + 1 == sheet->end) {
        return RECORD;
    }
    if (is_usual(sheet, each) && each->split.filled >= larger(2, sheet->usual->split.filled)) {
        bool may_head = is_above_numbers && sheet->options.header != COPPICE_WITHOUT_HEADER &&
                        !has_recurring_name(sheet, each);
        return !may_head ? RECORD : starts_with_numbers(each) ? UNSURE : TEXT;
    }
    bool is_title =
        __builtin_popcountll(each->filled) == 1 &&
        (each[1].is_below_blank || holds_any(each->cells[first_column(each->filled)], " ") ||
         sheet->options.header != COPPICE_FIND_HEADER);
    /* "New York Boston 1.5" is an arc with a blank too many. */
    is_title |= is_above_numbers && (each->numbers == 0 || (numeric & 3) == 3);
    return is_title ? TEXT : UNSURE;
}

static row_kind kind_of_row(const table *sheet, const sampled_row *each)
{
    if (has_numbers_for_headings(sheet, each) || each->gives_units ||
        (each->is_underlined && each->words != 0)) {
        return TEXT;
    }
    column_set numeric = numeric_columns(sheet, each + 1 < sheet->end ? row_below(each) : each);
    return has_values(sheet, each, numeric) ? RECORD
           : sheet->form->has_names         ? kind_among_names(sheet, each, numeric)
                                            : TEXT;
}

coppice_status refuse_first_row(const table *sheet, const char *reading)
{
    sheet->input->line_number = sheet->first_row.line;
    return MALFORMED(sheet->input,
                     "\"%s\" may be %s or a row like the others; say --header yes or --header no",
                     sheet->first_row.shown.text, reading);
}

/* Whether the row of known headings could be one record among others. */
static bool may_be_record(const table *sheet)
{
    column_set numeric = numeric_columns(sheet, sheet->head + 1);
    bool follows_record = false;
    for (const sampled_row *each = sheet->top; each < sheet->head; each++) {
        follows_record |= kind_of_row(sheet, each) == RECORD && !(each->words & numeric) &&
                          (sheet->form->has_names || each->numbers != 0);
        follows_record &= !(each[1].is_below_blank && sheet->head < sheet->top + HEADER_DEPTH);
    }
    return follows_record || starts_with_numbers(sheet->head);
}

static bool has_rising_labels(const table *sheet, const sampled_row *first)
{
    double last = -1;
    for (const sampled_row *each = first; each < sheet->end && !isnan(last); each++) {
        double label = number_in(each->cells[0], '\0').value;
        last = label > last && label == floor(label) ? label : NAN;
    }
    return first + 1 < sheet->end && !isnan(last);
}

/* The last row of text that spans the records, or all but their labels. R quotes it. */
static const sampled_row *header_by_shape(const table *sheet, const sampled_row *first)
{
    const sampled_row *usual = sheet->usual;
    const sampled_row *header = NULL;
    for (const sampled_row *each = sheet->top; each < first && first < sheet->end; each++) {
        bool spans = is_usual(sheet, each) && each->split.filled >= usual->split.filled &&
                     !(each->numbers & usual->numbers);
        bool is_short =
            sheet->form->is_record == NULL && each->split.count + 1 == usual->split.count &&
            (each->cells[0].is_quoted
                 ? each->split.filled > 1 || usual->cells[0].is_quoted > usual->cells[1].is_quoted
                 : each->split.filled > 1 && each->numbers == 0 && !each[1].is_below_blank &&
                       has_rising_labels(sheet, each + 1));
        bool is_second = header != NULL && header + 1 == each && !each->is_below_blank &&
                         (each->gives_units || !has_column(each->filled, 0));
        if (((spans || is_short) && !is_second) || has_numbers_for_headings(sheet, each)) {
            header = each;
        }
    }
    return header;
}

coppice_status find_records(table *sheet)
{
    bool is_stated = sheet->options.header == COPPICE_WITH_HEADER || sheet->chooses_headings;
    if (sheet->head != NULL && !sheet->form->needs_header && !sheet->chooses_headings &&
        may_be_record(sheet)) {
        if (sheet->known == 1 || sheet->head >= sheet->top + HEADER_DEPTH) {
            sheet->head = NULL;
        } else if (!is_stated) {
            sheet->first_row = sight_row(sheet->head);
            return refuse_first_row(sheet, "a header");
        }
    }
    const sampled_row *first = sheet->top;
    row_kind kind = sheet->head != NULL ? RECORD : TEXT;
    for (const sampled_row *each = first; may_be_title(sheet, each) && kind != RECORD; each++) {
        kind = kind_of_row(sheet, each);
        first = kind == TEXT ? each + 1 : first;
    }
    if (sheet->head == NULL && sheet->options.header != COPPICE_WITHOUT_HEADER) {
        sheet->head = header_by_shape(sheet, first);
    }
    if (sheet->head == NULL && is_stated && sheet->top < sheet->end) {
        const sampled_row *last = first > sheet->top ? first - 1 - first[-1].gives_units : first;
        sheet->head = last->split.filled > sheet->form->has_names ? last : first;
    }
    sheet->first = sheet->head != NULL && first <= sheet->head ? row_below(sheet->head) : first;
    return COPPICE_OK;
}
