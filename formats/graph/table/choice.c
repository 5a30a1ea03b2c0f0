#include "formats/graph/table/choice.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

coppice_status parse_column_choice(const char *text, column_choice *choice)
{
    enum { LONGEST_NUMBER = 9 };
    *choice = (column_choice){0};
    if (text == NULL) {
        return COPPICE_OK;
    }
    const dialect rules = dialect_of(',', true);
    row_walk walk = {.at = (char *)text};
    bool sound = true;
    for (cell each; choice->count < ROLES && next_cell(&rules, &walk, &each); choice->count++) {
        if (!is_quoted_cell(text, each) && each.length <= LONGEST_NUMBER &&
            strspn(each.text, "0123456789") == each.length) {
            choice->numbers[choice->count] = (int)strtol(each.text, NULL, 10) - 1;
            sound &= choice->numbers[choice->count] >= 0;
        } else {
            choice->headings[choice->count] = each;
            choice->needs_header = true;
            sound &= each.length > 0;
        }
    }
    if (!sound || choice->count < 2 || !walk.ended || walk.fault != NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "--columns takes FROM,TO or FROM,TO,WEIGHT, each a heading or a number from "
                    "1; not \"%s\"",
                    text);
    }
    return COPPICE_OK;
}

int column_headed(const sample *rows, int row, cell heading)
{
    int in_other_case = NO_COLUMN;
    row_walk walk = {.at = rows->rows[row].text};
    for (cell each; next_cell(&rows->rules, &walk, &each);) {
        each = trimmed_cell(each);
        if (each.length == heading.length &&
            strncasecmp(each.text, heading.text, each.length) == 0) {
            if (memcmp(each.text, heading.text, each.length) == 0) {
                return walk.cells - 1;
            }
            in_other_case = in_other_case == NO_COLUMN ? walk.cells - 1 : in_other_case;
        }
    }
    return in_other_case;
}

int resolve_column_choice(const column_choice *choice, const sample *rows, int row,
                          int columns[ROLES])
{
    columns[WEIGHT] = NO_COLUMN;
    for (int role = 0; role < choice->count; role++) {
        columns[role] = choice->headings[role].length > 0
                            ? column_headed(rows, row, choice->headings[role])
                            : choice->numbers[role];
        if (columns[role] == NO_COLUMN) {
            return role;
        }
    }
    return ROLES;
}
