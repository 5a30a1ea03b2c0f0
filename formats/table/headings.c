#include "formats/table/headings.h"

#include "formats/text/decimal.h"

#include <stdlib.h>
#include <strings.h>

/* Signs that belong to a unit, and so are more than marks. */
static const char *spelling_of(const char *sign)
{
    static const char *const spellings[][2] = {
        {"\u03A9", "ohm"}, {"\u2126", "ohm"}, {"\u00B5", "u"}, {"\u03BC", "u"}, {"%", "pct"}};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (strncmp(sign, spellings[i][0], strlen(spellings[i][0])) == 0) {
            return spellings[i][1];
        }
    }
    return "";
}

heading_key key_of(cell heading)
{
    heading_key key = {{0}};
    char *end = key.text;
    bool after_mark = false;
    enum { LONGEST_HEADING = 256 };
    for (uint32_t i = 0;
         i < heading.length && i < LONGEST_HEADING && end + 5 < key.text + sizeof key.text; i++) {
        const char letter[2] = {ascii_lower(heading.text[i])};
        bool is_kept = is_digit(*letter) || (*letter >= 'a' && *letter <= 'z');
        const char *spelling = is_kept ? letter : spelling_of(heading.text + i);
        if (*spelling != '\0' && after_mark && end > key.text) {
            *end++ = '_';
        }
        end = stpcpy(end, spelling);
        after_mark = !is_kept;
    }
    return key;
}

bool is_among(cell heading, const char *words)
{
    heading_key key = key_of(heading);
    for (size_t length; (length = strcspn(words, " ")) > 0;
         words += length + (words[length] == ' ')) {
        bool goes_on = words[length - 1] == '*';
        if (strncmp(words, key.text, length - goes_on) == 0 && (goes_on || !key.text[length])) {
            return true;
        }
    }
    return false;
}

int role_of(cell heading, const char *const *lists, int count)
{
    int role = 0;
    while (role < count && !is_among(heading, lists[role])) {
        role++;
    }
    return role;
}

int chosen_column(cell choice, const table_row *headings)
{
    if (!choice.is_quoted && choice.length <= 9 &&
        strspn(choice.text, "0123456789") == choice.length) {
        return (int)strtol(choice.text, NULL, 10) - 1;
    }
    int found = -1;
    for (int column = 0; column < headings->count; column++) {
        cell heading = trimmed_cell(headings->cells[column]);
        if (is_same_cell(heading, choice)) {
            return column;
        }
        bool is_alike = heading.length == choice.length &&
                        strncasecmp(heading.text, choice.text, choice.length) == 0;
        found = found < 0 && is_alike ? column : found;
    }
    return found;
}
