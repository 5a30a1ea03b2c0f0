#include "formats/table/sample.h"

#include "formats/text/decimal.h"

#include <math.h>

static bool holds_any(cell content, const char *characters)
{
    while (*characters != '\0' && memchr(content.text, *characters, content.length) == NULL) {
        characters++;
    }
    return *characters != '\0';
}

static void describe_cell(sample *rows, char separator, int column, sampled_row *each)
{
    static const char *const unbounded[] = {"nan", "-nan", "inf", "-inf", "infinity", NULL};
    cell content = trimmed_cell(each->cells[column]);
    cell_number found = number_in(content, rows->stated_decimal);
    /* A space may mark thousands only where it could hardly part cells. */
    bool is_cut = (rows->form->has_names || separator == ',') && !content.is_quoted &&
                  holds_any(content, " ");
    column_set bit = (column_set)1 << column;
    each->filled |= bit;
    if ((!isnan(found.value) && !is_cut) || is_one_of(content.text, content.length, unbounded)) {
        each->numbers |= bit;
        if (found.is_grouped && found.mark != '\0' && holds_any(content, ",")) {
            rows->decimal = found.mark;
        }
    } else if (!is_missing_value(content.text, content.length)) {
        each->words |= bit;
    }
    if (!content.is_quoted && content.length > 0) {
        bool dangles = strchr(",;", content.text[content.length - 1]) != NULL;
        bool starts_as_number = is_digit(*content.text) || strchr("+-.,;", *content.text) != NULL;
        each->is_garbled |= (each->words & bit) && starts_as_number && holds_any(content, " \t,;|");
        each->is_garbled |= dangles && separator == ' ';
        each->is_untidy |= holds_any(content, "\"") ||
                           (separator == '\t' && column == 0 && dangles) ||
                           (separator == ' ' && column != 1 && *content.text == '|');
    }
}

void describe_row(sample *rows, const dialect *rules, char *text, sampled_row *each)
{
    *each = (sampled_row){.split = {.cells = each->cells, .room = SAMPLED_COLUMNS}};
    split_row(rules, text, &each->split);
    for (int column = 0; column < each->split.filled && column < SAMPLED_COLUMNS; column++) {
        if (each->cells[column].length > 0) {
            describe_cell(rows, rules->separator, column, each);
        }
    }
    if (each->split.fault != NULL) {
        each->is_untidy = true;
        each->split.filled = each->split.count;
        each->split.end = strchrnul(text, '\n');
        each->split.line_ends = 0;
    }
}

/* Markdown and database shells underline each heading. */
static bool underlines(const sample *rows, const table_row *line, const sampled_row *above)
{
    size_t length = strspn(line->text, "-=:|, \t");
    return line->text + length == line->end && above->next == line->text && line->filled >= 2 &&
           line->filled == above->split.filled &&
           (rows->rules.separator == '|' || memmem(line->text, length, "--", 2) != NULL ||
            memmem(line->text, length, "==", 2) != NULL);
}

static bool may_be_record(const sample *rows, const sampled_row *each)
{
    return rows->form->has_names ? each->split.filled >= rows->form->fewest : each->numbers != 0;
}

/* A title can have a number too, so among rows of numbers the wider wins a tie. */
static void find_usual_shape(sample *rows)
{
    const sampled_row *best = rows->rows;
    int most = 0;
    for (rows->usual = rows->rows; rows->usual < rows->rows + rows->count; rows->usual++) {
        int alike = 0;
        for (int k = 0; k < rows->count && may_be_record(rows, rows->usual); k++) {
            alike += may_be_record(rows, &rows->rows[k]) && is_usual(rows, &rows->rows[k]);
        }
        if (alike > most || (alike == most && alike > 0 && !rows->form->has_names &&
                             rows->usual->split.count > best->split.count)) {
            most = alike;
            best = rows->usual;
        }
    }
    rows->usual = best;
}

void take_sample(const source *input, char separator, sample *rows)
{
    rows->rules = dialect_of(separator, rows->form->has_names);
    rows->decimal = rows->stated_decimal;
    rows->count = 0;
    bool is_below_blank = false;
    int64_t line = input->line_number;
    for (char *text = input->buffer + input->start; *text != '\0' && rows->count < SAMPLED_ROWS;) {
        line++;
        if (*text == '\n' || is_comment_line(&rows->rules, text)) {
            is_below_blank |= *text == '\n';
            text += line_after(text) - text;
            continue;
        }
        sampled_row *each = &rows->rows[rows->count];
        describe_row(rows, &rows->rules, text, each);
        if (*each->split.end == '\0' && !input->exhausted) {
            break;
        }
        text = each->next = each->split.end + (*each->split.end == '\n');
        each->line = line;
        line += each->split.line_ends;
        each->is_below_blank = is_below_blank;
        is_below_blank = each->split.filled == 0;
        if (rows->count > 0 && underlines(rows, &each->split, each - 1)) {
            each[-1].next = text;
            each[-1].is_underlined = true;
        } else {
            rows->count += !is_below_blank;
        }
    }
    find_usual_shape(rows);
}

column_set numeric_columns(const sample *rows, int first)
{
    column_set numeric = 0;
    for (int column = 0; column < SAMPLED_COLUMNS; column++) {
        int numbers = 0;
        for (int k = first; k < rows->count; k++) {
            numbers += has_column(rows->rows[k].numbers, column);
        }
        numeric |= (column_set)(numbers > 0 && 2 * numbers > rows->count - first) << column;
    }
    return numeric;
}

sighting sight_row(const sampled_row *each)
{
    return (sighting){each->line, excerpt_of(each->split.text, strcspn(each->split.text, "\n"))};
}
