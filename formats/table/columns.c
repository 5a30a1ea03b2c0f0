/* Finding a table's columns, and the account of those that were used. */
#include "formats/table/table.h"

#include <stdio.h>

static cell cell_at(const table_row *kept, int column)
{
    return column >= 0 && column < kept->count ? kept->cells[column] : (cell){.text = (char *)""};
}

cell table_heading(const table *sheet, int column)
{
    return cell_at(&sheet->header, column);
}

int known_headings(const table *sheet, const table_row *headings)
{
    const table_form *form = sheet->form;
    int known = form->known != NULL ? form->known(headings, sheet->rules.separator) : 0;
    for (int c = 0; c < headings->filled && form->headings != NULL; c++) {
        known += role_of(headings->cells[c], form->headings, form->roles) < form->roles;
    }
    return known >= form->fewest_known ? known : 0;
}

coppice_status table_find_columns(table *sheet, int *columns)
{
    int count = sheet->form->roles;
    for (int role = 0; role < count; role++) {
        columns[role] = role < sheet->chosen_count ? sheet->chosen[role] : NO_COLUMN;
    }
    for (int column = 0; column < sheet->header.count && sheet->chosen_count == 0; column++) {
        int role = role_of(sheet->header.cells[column], sheet->form->headings, count);
        if (role < count && columns[role] != NO_COLUMN) {
            return MALFORMED(sheet->input,
                             "the column \"%s\" repeats an earlier one; see --columns",
                             show_cell(sheet->header.cells[column]).text);
        }
        if (role < count) {
            sheet->is_used[columns[role] = column] = true;
        }
    }
    return COPPICE_OK;
}

coppice_status table_require_unit(const table *sheet, int column, const char *units)
{
    cell given = cell_at(&sheet->units, column);
    if (is_missing_value(given.text, given.length) || *key_of(given).text == '\0' ||
        is_among(given, units)) {
        return COPPICE_OK;
    }
    sheet->input->line_number = sheet->first[-1].line;
    return MALFORMED(sheet->input, "the unit \"%s\" is not converted; this column takes %.*s",
                     show_cell(given).text, (int)strcspn(units, " "), units);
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
                       end > text ? ", " : "", column + 1, show_cell(heading).text);
    }
}

coppice_status table_describe(const table *sheet, coppice_file_info *info)
{
    const decimal_marks *marks = &sheet->marks;
    coppice_file_info ours = {.separator = sheet->rules.separator,
                              .decimal = (char)(marks->seen[1].line > 0   ? ','
                                                : marks->seen[0].line > 0 ? '.'
                                                                          : marks->known),
                              .header_line = sheet->head != NULL ? sheet->head->line : 0,
                              .titles = sheet->titles};
    list_columns(sheet, true, ours.used, sizeof ours.used);
    list_columns(sheet, false, ours.unused, sizeof ours.unused);
    return info != NULL ? write_sized(info, &ours, sizeof ours, "coppice_file_info") : COPPICE_OK;
}
