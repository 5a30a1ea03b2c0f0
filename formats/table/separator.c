/* Each separator is tried on the sample. Known headings outweigh all else, and rows of numbers
 * outweigh rows that are merely split. */
#include "formats/table/sample.h"

enum { FITTING_ROW = 16 * SAMPLED_ROWS, KNOWN = 4 * FITTING_ROW * SAMPLED_ROWS };

typedef struct verdict {
    int64_t score;
    int widest;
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

static int score_numbers(const sample *rows)
{
    column_set numeric = numeric_columns(rows, 0);
    int score = 0;
    bool is_headed = false;
    for (const sampled_row *each = rows->rows; each < rows->rows + rows->count; each++) {
        if (each->numbers == 0 || each->is_garbled || each->is_untidy ||
            each->split.filled < rows->form->fewest ||
            (each->numbers != numeric &&
             (each->numbers != each->filled || !is_usual(rows, each)))) {
            continue;
        }
        /* "b1,b2" is two headings, but "Load, kN" and "Load (kN)" are one. Above 1 050 or 1 250,5
         * any two words may be. */
        const sampled_row *above = each - (each > rows->rows);
        is_headed |= score == 0 && above->numbers == 0 && above->split.filled >= 2 &&
                     is_usual(rows, above) &&
                     (rows->rules.separator == ' '
                          ? !strchr("([", *above->cells[1].text) && *each->cells[1].text != '0' &&
                                !memchr(each->cells[1].text, ',', each->cells[1].length)
                          : rows->rules.separator != ',' || above->cells[1].text[-1] != ' ' ||
                                each->cells[1].text[-1] == ' ');
        score += FITTING_ROW;
    }
    return is_headed ? 2 * score + 1 : score;
}

static coppice_status weigh(const source *input, char separator, sample *rows, verdict *weighed)
{
    take_sample(input, separator, rows);
    int found = 0;
    int known = 0;
    TRY(find_known_row(rows, &found, &known));
    int splitting = -(separator == '|'); /* so that blanks win a tie */
    for (const sampled_row *each = rows->rows + (known > 0 ? found : 0);
         each < rows->rows + rows->count; each++) {
        splitting += input->is_delimited && separator == ' ' ? 0 : score_splitting(separator, each);
        weighed->widest = each->split.count > weighed->widest ? each->split.count : weighed->widest;
        weighed->is_ragged |= each->split.count != rows->usual->split.count;
    }
    bool is_delimiter = separator != ' ' && separator != '\n';
    const char *line = rows->rows[found].split.text;
    if (known > 0 && (is_delimiter ? rows->whole.count >= 2
                                   : rows->form->needs_header ||
                                         strcspn(line, "\t;,|") >= strcspn(line, "\n"))) {
        weighed->score = (int64_t)KNOWN * known;
    }
    if (rows->form->has_names || !is_delimiter || rows->usual->split.count >= 2) {
        weighed->score += rows->form->has_names ? 0 : score_numbers(rows);
        weighed->score += weighed->score == 0 ? splitting : 0;
    }
    return COPPICE_OK;
}

/* On a tie the earlier wins: cells hold commas more often than semicolons or tabs. */
coppice_status choose_separator(const source *input, sample *rows, char *separator, char *rival)
{
    static const char candidates[] = "\t;,| \n";
    enum { TAB, COMMA = 2, BLANKS = 4, NONE, CANDIDATES };
    verdict by[CANDIDATES] = {{0}};
    int best = TAB;
    for (int k = 0; k < CANDIDATES; k++) {
        TRY(weigh(input, candidates[k], rows, &by[k]));
        best = by[k].score > by[best].score ? k : best;
    }
    bool tabs_align = !input->is_delimited && by[TAB].is_ragged && !by[BLANKS].is_ragged &&
                      by[BLANKS].widest <= by[TAB].widest;
    best = by[best].score == 0 || (best == TAB && tabs_align) ? BLANKS : best;
    /* "1,5" and "1 500" are two numbers, or one. */
    int other = best == COMMA ? BLANKS : NONE;
    bool is_tie = (best == COMMA || best == BLANKS) && by[best].score == by[other].score &&
                  by[best].score >= FITTING_ROW && by[best].score < KNOWN;
    *separator = candidates[is_tie && rows->options.decimal == ',' ? other : best];
    *rival = (char)(is_tie && rows->options.decimal != ',' ? candidates[other] : '\0');
    return COPPICE_OK;
}
