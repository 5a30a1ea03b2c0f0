#include "formats/table/sample.h"

#include "formats/text/decimal.h"

#include <math.h>

static void describe_cell(sample *rows, char separator, int column, sampled_row *each)
{
    cell content = trimmed_cell(each->cells[column]);
    cell_number found = number_in(content, '\0');
    /* A space may mark thousands only where it could hardly part cells. */
    bool is_cut = (separator == ',' || (separator == '\t' && rows->form->has_names)) &&
                  !content.is_quoted && holds_any(content, " ");
    bool is_number = (!isnan(found.value) && !is_cut) ||
                     (content.length < 10 && is_among(content, "nan inf infinity"));
    bool starts_as_number = strchr("+-.,;", *content.text) != NULL ||
                            is_digit(content.text[strspn(content.text, "$€£(<>~")]);
    column_set bit = (column_set)1 << column;
    each->filled |= bit;
    each->numbers |= is_number ? bit : 0;
    each->words |= is_number || starts_as_number ||
                           is_missing_value(content.text, content.length) ||
                           is_spreadsheet_error(content.text)
                       ? 0
                       : bit;
    each->has_weight |= column >= 2 && (is_number ? holds_any(content, ",") : *content.text == '{');
    if (is_number && found.mark != '\0' && shows_mark(content, found.mark)) {
        rows->shows[found.mark == ','] |= bit;
        rows->shows_groups |= found.is_grouped;
    }
    if (!content.is_quoted) {
        char last = content.text[content.length - 1];
        bool has_bar =
            (*content.text == '|' && (column != 1 || content.length > 1)) ||
            (last == '|' && content.length > 1 && (starts_as_number || each->split.end[-1] != '|'));
        each->is_garbled |= !is_number && starts_as_number && holds_any(content, " \t,;|") &&
                            strspn(content.text, "0123456789+-.eE \t,;|") >= content.length;
        each->is_garbled |= (separator == ' ' && strchr(",;", last) != NULL) ||
                            (is_digit(last) && holds_any(content, "\t;|"));
        each->is_untidy |= holds_any(content, "\"") || (separator == ' ' && has_bar) ||
                           (separator == '\t' && column == 0 && strchr(",;", last) != NULL);
    }
}

static void describe_row(sample *rows, const dialect *rules, char *text, sampled_row *each)
{
    *each = (sampled_row){.split = {.cells = each->cells, .room = SAMPLED_COLUMNS, .end = text}};
    split_row(rules, text, &each->split);
    for (int column = 0; column < each->split.filled && column < SAMPLED_COLUMNS; column++) {
        if (trimmed_cell(each->cells[column]).length > 0) {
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

bool fits_numbers(sample *rows, char separator, char *line)
{
    const dialect rules = dialect_of(separator, false);
    sampled_row other;
    describe_row(rows, &rules, line, &other);
    return other.numbers != 0 && !other.is_garbled && !other.is_untidy;
}

bool is_usual(const sample *rows, const sampled_row *each)
{
    return each->split.count == rows->usual->split.count ||
           each->split.filled == rows->usual->split.filled;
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

static bool has_say(const sample *rows, const sampled_row *each)
{
    return (rows->form->has_names ? each->split.filled >= rows->form->fewest
                                  : each->numbers != 0) &&
           is_usual(rows, each);
}

/* Of equally frequent shapes, that with more numbers, or the later with any, is less likely a
 * title's. */
static void find_usual_shape(sample *rows)
{
    const sampled_row *best = rows->rows;
    int most = 0;
    for (rows->usual = rows->rows; rows->usual < rows->rows + rows->count; rows->usual++) {
        int votes = __builtin_popcountll(rows->usual->numbers);
        for (int k = 0; k < rows->count; k++) {
            votes += has_say(rows, &rows->rows[k]) ? SAMPLED_COLUMNS : 0;
        }
        if (votes + (rows->usual->numbers != 0) > most && has_say(rows, rows->usual)) {
            most = votes;
            best = rows->usual;
        }
    }
    rows->usual = best;
}

void take_sample(const source *input, char separator, sample *rows)
{
    rows->rules = dialect_of(separator, rows->form->has_names);
    rows->shows[0] = rows->shows[1] = 0;
    rows->shows_groups = false;
    rows->count = 0;
    describe_row(rows, &rows->rules, (char *)"", rows->rows); /* for a sample without rows */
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
        int lead = 0;
        for (const sampled_row *each = rows->rows + first; each < rows->rows + rows->count;
             each++) {
            lead += !has_say(rows, each) ? 0 : has_column(each->numbers, column) ? 1 : -1;
        }
        numeric |= (column_set)(lead > 0) << column;
    }
    return numeric;
}

sighting sight_row(const sampled_row *each)
{
    return (sighting){each->line, excerpt_of(each->split.text, strcspn(each->split.text, "\n"))};
}
