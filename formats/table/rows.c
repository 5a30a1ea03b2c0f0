/* A table's records, a row at a time. */
#include "formats/table/table.h"

#include "formats/growth.h"

#include <math.h>

enum { MOST_LINES_IN_ROW = 100 };

static coppice_status refuse_rival(const table *sheet)
{
    bool commas = sheet->rules.separator == ',';
    sheet->input->line_number = sheet->first_row.line;
    return MALFORMED(sheet->input, "the %s in \"%s\" may part two numbers or mark %s; say %s",
                     commas ? "comma" : "space", sheet->first_row.shown.text,
                     commas ? "the decimals or thousands of one" : "the thousands of one",
                     commas ? "--separator , or --decimal comma, or for thousands --separator none"
                            : "--separator space or --separator none");
}

static coppice_status check_row(table *sheet)
{
    const table_row *taken = &sheet->row;
    if (taken->fault != NULL) {
        return MALFORMED(sheet->input, "%s", taken->fault);
    }
    /* A stray quote would swallow the rows up to the next. */
    if (taken->line_ends >= MOST_LINES_IN_ROW && !sheet->form->has_long_cells) {
        return FAIL_AT(sheet->input, COPPICE_LIMIT_EXCEEDED,
                       "a quote is not closed within the limit of %d lines", MOST_LINES_IN_ROW);
    }
    sheet->rival = (char)(sheet->rival != '\0' && fits_rival(sheet) ? sheet->rival : '\0');
    TRY(sheet->rival != '\0' && taken->count < 2 ? refuse_rival(sheet) : COPPICE_OK);
    for (column_set rest = sheet->watched; rest != 0; rest &= rest - 1) {
        int column = first_column(rest);
        if (column < taken->filled && column < taken->room &&
            !isnan(number_in(taken->cells[column], '\0').value)) {
            return MALFORMED(
                sheet->input,
                "column %d has a number, but is empty in the first rows; see --columns",
                column + 1);
        }
    }
    if (taken->filled > sheet->most_cells) {
        return MALFORMED(sheet->input,
                         "\"%s\" has %d columns, but the table has %d; quote a cell that holds the "
                         "separator, or see --separator and --columns",
                         show_cell(first_line_of(taken)).text, taken->filled, sheet->most_cells);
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
