#include "formats/table/table.h"

#include "formats/text/decimal.h"

#include <math.h>

static void describe_cell(const table *sheet, char separator, int column, sampled_row *each)
{
    cell content = trimmed_cell(each->cells[column]);
    /* A space may mark thousands only where it could hardly part cells. */
    bool is_cut = (separator == ',' || (separator == '\t' && sheet->form->has_names)) &&
                  !content.is_quoted && holds_any(content, " ");
    bool is_number = (!isnan(number_in(content, '\0').value) && !is_cut) ||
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

static void describe_row(const table *sheet, const dialect *rules, char *text, sampled_row *each)
{
    *each = (sampled_row){.split = {.cells = each->cells, .room = SAMPLED_COLUMNS, .end = text}};
    split_row(rules, text, &each->split);
    for (int column = 0; column < each->split.filled && column < SAMPLED_COLUMNS; column++) {
        if (trimmed_cell(each->cells[column]).length > 0) {
            describe_cell(sheet, rules->separator, column, each);
        }
    }
    if (each->split.fault != NULL) {
        each->is_untidy = true;
        each->split.filled = each->split.count;
        each->split.end = strchrnul(text, '\n');
        each->split.line_ends = 0;
    }
}

bool fits_rival(const table *sheet)
{
    const dialect rules = dialect_of(sheet->rival, false);
    sampled_row other;
    describe_row(sheet, &rules, sheet->row.text, &other);
    return other.numbers != 0 && !other.is_garbled && !other.is_untidy;
}

bool is_usual(const table *sheet, const sampled_row *each)
{
    return each->split.count == sheet->usual->split.count ||
           each->split.filled == sheet->usual->split.filled;
}

/* Markdown and database shells underline each heading. */
static bool underlines(const table *sheet, const table_row *line, const sampled_row *above)
{
    size_t length = strspn(line->text, "-=:|, \t");
    return line->text + length == line->end && above->next == line->text && line->filled >= 2 &&
           line->filled == above->split.filled &&
           (sheet->rules.separator == '|' || memmem(line->text, length, "--", 2) != NULL ||
            memmem(line->text, length, "==", 2) != NULL);
}

static bool has_say(const table *sheet, const sampled_row *each)
{
    return (sheet->form->has_names ? each->split.filled >= sheet->form->fewest
                                   : each->numbers != 0) &&
           is_usual(sheet, each);
}

/* Of equally frequent shapes, that with more numbers, or the later with any, is less likely a
 * title's. */
static void find_usual_shape(table *sheet)
{
    const sampled_row *best = sheet->top;
    int most = 0;
    for (sheet->usual = sheet->top; sheet->usual < sheet->end; sheet->usual++) {
        int votes = __builtin_popcountll(sheet->usual->numbers);
        for (const sampled_row *each = sheet->top; each < sheet->end; each++) {
            votes += has_say(sheet, each) ? SAMPLED_COLUMNS : 0;
        }
        if (votes + (sheet->usual->numbers != 0) > most && has_say(sheet, sheet->usual)) {
            most = votes;
            best = sheet->usual;
        }
    }
    sheet->usual = best;
}

/* "[kN]", "kW" or a dash above numbers, and no other word. */
static bool gives_units(const sampled_row *each)
{
    cell first = each->cells[first_column(each->words != 0 ? each->words : each->filled)];
    column_set below = each[1].numbers >> (each[1].split.count == each->split.count + 1);
    return each->numbers == 0 && (each->words != 0 || *first.text == '-') &&
           (each->words & ~below) == 0 &&
           (strchr("([", *first.text) != NULL || !has_column(each->filled, 0) ||
            is_among(first, "kw kvar pu p_u ohm km kn n_m"));
}

void take_sample(table *sheet, char separator)
{
    const source *input = sheet->input;
    sheet->rules = dialect_of(separator, sheet->form->has_names);
    sampled_row *each = sheet->top;
    bool is_below_blank = false;
    int64_t line = input->line_number;
    for (char *text = input->buffer + input->start;
         *text != '\0' && each < sheet->top + SAMPLED_ROWS;) {
        line++;
        if (*text == '\n' || is_comment_line(&sheet->rules, text)) {
            is_below_blank |= *text == '\n';
            text += line_after(text) - text;
            continue;
        }
        describe_row(sheet, &sheet->rules, text, each);
        if (*each->split.end == '\0' && !input->exhausted) {
            break;
        }
        text = each->next = each->split.end + (*each->split.end == '\n');
        each->line = line;
        line += each->split.line_ends;
        each->is_below_blank = is_below_blank;
        is_below_blank = each->split.filled == 0;
        if (each > sheet->top && underlines(sheet, &each->split, each - 1)) {
            each[-1].next = text;
            each[-1].is_underlined = true;
        } else {
            each += !is_below_blank;
        }
    }
    describe_row(sheet, &sheet->rules, (char *)"", sheet->end = each);
    for (each = sheet->top + 1; each + 1 < sheet->end; each++) {
        each->gives_units = gives_units(each);
    }
    find_usual_shape(sheet);
}

column_set numeric_columns(const table *sheet, const sampled_row *first)
{
    column_set numeric = 0;
    for (int column = 0; column < SAMPLED_COLUMNS; column++) {
        int lead = 0;
        for (const sampled_row *each = first; each < sheet->end; each++) {
            lead += !has_say(sheet, each) ? 0 : has_column(each->numbers, column) ? 1 : -1;
        }
        numeric |= (column_set)(lead > 0) << column;
    }
    return numeric;
}

sighting sight_row(const sampled_row *each)
{
    return (sighting){each->line, show_cell(first_line_of(&each->split))};
}
