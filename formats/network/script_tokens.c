#include "formats/network/script_text.h"

#include "formats/text/decimal.h"
#include "formats/text/fields.h"

#include <string.h>

/* Computing a matrix may take this many cells for each byte that was read. */
enum { CELLS_PER_BYTE = 16 };

void stop_script(script *text, coppice_status status)
{
    if (status != COPPICE_OK) {
        text->status = text->status != COPPICE_OK ? text->status : status;
        text->at = NULL;
    }
}

void refuse_here(script *text)
{
    char next = peek(text);
    if (next == '\0' || next == '\n') {
        REFUSE(text, "the %s ends within a statement", next == '\0' ? "file" : "line");
    } else {
        REFUSE(text, "\"%s\" is not understood here", excerpt_of_all(text->at).text);
    }
}

static bool is_alone(const char *line, const char *marks)
{
    line += strspn(line, " \t");
    return strncmp(line, marks, 2) == 0 && line[2 + strspn(line + 2, " \t")] == '\0';
}

void next_script_line(script *text)
{
    int64_t open_comments = 0;
    for (bool is_comment = true; is_comment && text->status == COPPICE_OK;) {
        int64_t idle = source_offset(text->input) - text->idle_since;
        stop_script(text, limit_idle_text(text->input, idle));
        if (text->status == COPPICE_OK) {
            stop_script(text, source_next_line(text->input));
        }
        text->at = text->status == COPPICE_OK ? text->input->line : NULL;
        if (text->at == NULL) {
            if (open_comments > 0) {
                REFUSE(text, "a block comment is never closed");
            }
            return;
        }
        text->allowance += CELLS_PER_BYTE * (int64_t)text->input->length;
        open_comments += is_alone(text->at, "%{");
        is_comment = open_comments > 0;
        open_comments -= is_comment && is_alone(text->at, "%}");
    }
}

char peek(script *text)
{
    while (text->at != NULL) {
        text->at += strspn(text->at, " \t");
        if (strncmp(text->at, "...", 3) != 0) {
            return (char)(*text->at == '\0' || *text->at == '%' ||
                                  (*text->at == '#' && !is_spreadsheet_error(text->at))
                              ? '\n'
                              : *text->at);
        }
        next_script_line(text);
    }
    return '\0';
}

bool take(script *text, char mark)
{
    if (peek(text) != mark) {
        return false;
    }
    if (mark == '\n') {
        next_script_line(text);
    } else {
        text->at++;
    }
    return true;
}

void expect(script *text, char mark)
{
    if (!take(text, mark)) {
        refuse_here(text);
    }
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

script_name take_name(script *text)
{
    script_name name = {{0}};
    if (is_letter(peek(text))) {
        for (size_t length = 0; length + 1 < sizeof name.text &&
                                (is_letter(*text->at) || is_digit(*text->at) || *text->at == '_' ||
                                 (*text->at == '.' && is_letter(text->at[1])));) {
            name.text[length++] = *text->at++;
        }
    }
    return name;
}

/* Its end is found here, as 1.5-120 is a difference and the point of 1./x an operator's. */
double take_literal(script *text)
{
    static const char DIGITS[] = "0123456789";
    char *end = text->at + strspn(text->at, DIGITS);
    if (*end == '.' && (end[1] == '\0' || strchr("*/^.", end[1]) == NULL)) {
        end += 1 + strspn(end + 1, DIGITS);
    }
    if (*end != '\0' && strchr("eEdD", *end) != NULL) {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += strspn(end, DIGITS);
    }
    char after = *end;
    double number = 0;
    bool is_number = scan_number(text->at, end, &number) == end && !is_letter(after) &&
                     (after != '.' || !is_digit(end[1]));
    if (!is_number) {
        refuse_here(text);
        return 0;
    }
    text->at = end;
    return number;
}

void skip_string(script *text)
{
    char quote = *text->at;
    do {
        char *end = strchr(text->at + 1, quote);
        if (end == NULL) {
            REFUSE(text, "a quote is never closed");
            return;
        }
        text->at = end + 1;
    } while (*text->at == quote);
}
