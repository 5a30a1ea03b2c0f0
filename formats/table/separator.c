/* Each separator is tried on the sample. Known headings outweigh all else, and rows of numbers
 * outweigh rows that are merely split. */
#include "formats/table/table.h"

#include "codelets/integers.h"

enum { FITTING_ROW = 16 * SAMPLED_ROWS, KNOWN = 4 * FITTING_ROW * SAMPLED_ROWS };

typedef struct verdict {
    int64_t score;
    int64_t widest;
    bool is_ragged;
} verdict;

/* Names may hold blanks and bars, so those count for less, unless they bring out numbers. */
static int score_splitting(char separator, const sampled_row *each)
{
    bool has_ends = separator == '|'
                        ? (each->words & 3) == 3 && has_column(each->numbers, 2)
                        : (each->numbers & 3) == 3 && (separator == ' ' || separator == '\t');
    if (each->split.filled < 2 || each->is_untidy) {
        return 0;
    }
    if ((each->has_weight || has_ends) && !each->is_garbled) {
        return separator == ' ' ? 6 : 8;
    }
    return separator == ' ' || separator == '|' ? 2 : 4;
}

/* "b1,b2" is two headings, but "Load, kN" and "Load (kN)" are one. Above 1 050 or 1 250,5 any two
 * words may be. */
static bool has_headings_above(const table *sheet, const sampled_row *each)
{
    const sampled_row *above = each - (each > sheet->top);
    const char *heading = above->cells[1].text;
    cell value = each->cells[1];
    return above->numbers == 0 && above->split.filled >= 2 && is_usual(sheet, above) &&
           (sheet->rules.separator == ' '
                ? !strchr("([", *heading) && *value.text != '0' && !holds_any(value, ",")
                : sheet->rules.separator != ',' || heading[-1] != ' ' || value.text[-1] == ' ');
}

static int score_numbers(const table *sheet)
{
    column_set numeric = numeric_columns(sheet, sheet->top);
    int score = 0;
    bool is_headed = false;
    for (const sampled_row *each = sheet->top; each < sheet->end; each++) {
        if (each->numbers != 0 && !each->is_garbled && !each->is_untidy &&
            each->split.filled >= sheet->form->fewest &&
            (each->numbers == numeric ||
             (each->numbers == each->filled && is_usual(sheet, each)))) {
            is_headed |= score == 0 && has_headings_above(sheet, each);
            score += FITTING_ROW;
        }
    }
    return is_headed ? 2 * score + 1 : score;
}

static verdict weigh(const table *sheet)
{
    char separator = sheet->rules.separator;
    verdict weighed = {.score = -(separator == '|')}; /* so that blanks win a tie */
    const sampled_row *top = sheet->known > 0 ? sheet->head : sheet->top;
    for (const sampled_row *each = top; each < sheet->end; each++) {
        weighed.score +=
            sheet->input->is_delimited && separator == ' ' ? 0 : score_splitting(separator, each);
        weighed.widest = larger(each->split.count, weighed.widest);
        weighed.is_ragged |= each->split.count != sheet->usual->split.count;
    }
    bool is_delimiter = separator != ' ' && separator != '\n';
    bool parts_header =
        is_delimiter ? top->split.count >= 2
                     : sheet->form->needs_header || !holds_any(first_line_of(&top->split), "\t;,|");
    int64_t firm = parts_header ? (int64_t)KNOWN * sheet->known : 0;
    bool is_idle = !sheet->form->has_names && is_delimiter && sheet->usual->split.count < 2;
    firm += sheet->form->has_names || is_idle ? 0 : score_numbers(sheet);
    weighed.score = firm > 0 || is_idle ? firm : weighed.score;
    return weighed;
}

/* On a tie the earlier wins: cells hold commas more often than semicolons or tabs. */
coppice_status choose_separator(table *sheet, char stated)
{
    sampled_row *spare = NEW(&sheet->memory, sampled_row, SAMPLED_ROWS + 1);
    sheet->top = NEW(&sheet->memory, sampled_row, SAMPLED_ROWS + 1);
    TRY(sheet->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    const table untried = *sheet;
    verdict best = {.score = INT64_MIN};
    for (const char *next = stated ? (char[]){stated, '\0'} : "\t;,| \n"; *next != '\0'; next++) {
        table tried = untried;
        tried.top = spare;
        take_sample(&tried, *next);
        TRY(tried.options.header != COPPICE_WITHOUT_HEADER ? find_known_header(&tried)
                                                           : COPPICE_OK);
        verdict own = weigh(&tried);
        char leader = sheet->rules.separator;
        bool tabs_align = leader == '\t' && !sheet->input->is_delimited && best.is_ragged &&
                          !own.is_ragged && own.widest <= best.widest;
        /* "1,5" and "1 500" are two numbers, or one. */
        bool is_tie = own.score == best.score && own.score >= FITTING_ROW && own.score < KNOWN &&
                      (*next == ' ' ? leader == ',' : *next == '\n' && leader == ' ');
        if (own.score > best.score || (*next == ' ' && (best.score == 0 || tabs_align)) ||
            (is_tie && sheet->options.decimal == ',')) {
            spare = sheet->top;
            *sheet = tried;
            best = own;
        } else if (is_tie && sheet->usual->split.count >= 2) {
            sheet->rival = *next;
        }
    }
    return COPPICE_OK;
}
