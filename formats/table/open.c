/* From the options and the sample to a table that stands at its first record. */
#include "formats/table/table.h"

#include "codelets/integers.h"

#include <limits.h>
#include <stdlib.h>

static coppice_status read_options(table *sheet, const coppice_table_options *given)
{
    coppice_table_options *options = &sheet->options;
    TRY(read_sized(options, sizeof *options, given, "coppice_table_options"));
    if (options->skip < 0 || (unsigned)options->header > COPPICE_WITHOUT_HEADER ||
        strchr(".,", options->decimal) == NULL || strchr(" \t\n,;|:", options->separator) == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the separator must be a space, a tab, none, or one of , ; | : and the decimal "
                    "mark a point or a comma; `header` and `skip` must be in range");
    }
    if (options->columns == NULL) {
        return COPPICE_OK;
    }
    const dialect rules = dialect_of(',', true);
    table_row *choice = &sheet->choice;
    TRY(split_whole_row(NULL, &rules, (char *)options->columns, choice));
    bool is_sound = choice->fault == NULL && *choice->end == '\0' &&
                    choice->count >= sheet->form->fewest && choice->count <= sheet->form->most;
    for (const cell *each = choice->cells; each < choice->cells + choice->count; each++) {
        sheet->chooses_headings |= chosen_column(*each, &(table_row){0}) == NO_COLUMN;
        is_sound &= each->is_quoted || strspn(each->text, "0") < each->length;
    }
    if (!is_sound || (sheet->chooses_headings && options->header == COPPICE_WITHOUT_HEADER)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "--columns takes %s, each a %snumber from 1; not \"%s\"", sheet->form->columns,
                    is_sound ? "" : "heading or a ", options->columns);
    }
    return COPPICE_OK;
}

static coppice_status settle_separator(table *sheet)
{
    source *input = sheet->input;
    char separator = sheet->options.separator;
    /* Excel's own way to say it, on the first line. */
    const char *word = source_head(input) + (*source_head(input) == '"');
    if (starts_with_word(word, "sep=") && word[4] != '\0' && word[4] != '\n') {
        separator = (char)(separator != '\0' ? separator : word[4]);
        TRY(source_next_line(input));
    }
    for (; input->line_number < sheet->options.skip &&
           (source_head_length(input) > 0 || !input->exhausted);
         sheet->titles++) {
        TRY(source_next_line(input));
        TRY(limit_idle_text(input, source_offset(input)));
    }
    TRY(source_reach_rows(input));
    return choose_separator(sheet, separator);
}

/* A header that is one short lacks its first heading, as from R and pandas, or its last. R quotes
 * the labels, and --columns tells by leaving them out. */
static coppice_status find_shift(table *sheet, bool *shifts)
{
    const sampled_row *header = sheet->head;
    const sampled_row *below = sheet->first;
    bool by_numbers = sheet->choice.count > 0 && !sheet->chooses_headings;
    if (header->split.count + 1 != below->split.count ||
        (header->words == 0 && *header->cells[0].text != '0') ||
        !(by_numbers || has_column(sheet->filled, header->split.filled))) {
        bool bounds = header->words != 0 && header->split.count >= 2;
        sheet->width =
            bounds ? header->split.count : (int)larger(header->split.count, sheet->width);
        return COPPICE_OK;
    }
    sheet->width = below->split.count;
    *shifts = by_numbers ||
              (header->cells[0].is_quoted && below->cells[0].is_quoted &&
               ((below->numbers & 1) || !below->cells[1].is_quoted || !sheet->form->has_names));
    for (int k = 0; k < sheet->choice.count && by_numbers; k++) {
        *shifts &= chosen_column(sheet->choice.cells[k], NULL) != 0;
    }
    return *shifts || (by_numbers && sheet->rules.separator == ' ') ||
                   (header->split.filled < 2 && sheet->choice.count == 0)
               ? COPPICE_OK
               : MALFORMED(sheet->input,
                           "line %lld has %d columns, a cell more than the header. Quote a cell "
                           "that holds the separator; if the first column labels the rows, say "
                           "--columns 2,3 and so on; if this is a title, say --skip %lld",
                           (long long)below->line, below->split.count, (long long)header->line);
}

/* The source reads on, so the cells move into a copy of their row. */
static coppice_status keep_row(table *sheet, const sampled_row *each, bool shifts, table_row *kept)
{
    const char corner[] = {'"', '"', sheet->rules.separator};
    size_t length = (size_t)(each->split.end - each->split.text);
    char *copy = NEW(&sheet->memory, char, (int64_t)(sizeof corner + length) + 1);
    if (copy == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    memcpy(mempcpy(copy, corner, shifts ? sizeof corner : 0), each->split.text, length);
    TRY(split_whole_row(sheet->input, &sheet->rules, copy, kept));
    for (cell *heading = kept->cells; heading < kept->cells + kept->count; heading++) {
        heading->length = is_among(*heading, "unnamed_0") ? 0 : heading->length;
        cut_out(heading);
    }
    return COPPICE_OK;
}

static coppice_status keep_header(table *sheet)
{
    const sampled_row *header = sheet->head;
    bool shifts = false;
    TRY(find_shift(sheet, &shifts));
    TRY(keep_row(sheet, header, shifts, &sheet->header));
    for (int c = sheet->header.count - 1; c >= 0; c--) {
        sheet->first_headed = sheet->header.cells[c].length > 0 ? c : sheet->first_headed;
    }
    const sampled_row *units = sheet->first - 1;
    /* Labels have no unit, and blanks cannot show their empty cell. */
    shifts |= (units->filled & 1) && (sheet->rules.separator == ' ' || !(header->filled & 1));
    shifts &= units->split.count + 1 == sheet->header.count;
    return units != header ? keep_row(sheet, units, shifts, &sheet->units) : COPPICE_OK;
}

static coppice_status resolve_choice(table *sheet, sighting top)
{
    sheet->chosen_count = sheet->top < sheet->end ? sheet->choice.count : 0;
    sheet->is_used = NEW(&sheet->memory, bool, sheet->width);
    sheet->chosen = NEW(&sheet->memory, int, sheet->chosen_count);
    TRY(sheet->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    for (int k = 0; k < sheet->chosen_count; k++) {
        cell choice = sheet->choice.cells[k];
        int column = sheet->chosen[k] = chosen_column(choice, &sheet->header);
        if (column == NO_COLUMN || column >= sheet->width) {
            return FAIL_AT(sheet->input, COPPICE_INVALID_ARGUMENT,
                           "--columns names the column \"%s\", but the %d columns are \"%s\"",
                           show_cell(choice).text, sheet->width, top.shown.text);
        }
        if (sheet->is_used[column]) {
            return FAIL(COPPICE_INVALID_ARGUMENT, "--columns names one column twice");
        }
        sheet->is_used[column] = true;
    }
    return COPPICE_OK;
}

coppice_status table_open(table *sheet, source *input, const table_form *form,
                          const coppice_table_options *options)
{
    *sheet = (table){.input = input, .form = form};
    TRY(read_options(sheet, options));
    TRY(settle_separator(sheet));
    TRY(find_records(sheet));
    guess_decimal_mark(sheet);
    for (const sampled_row *each = sheet->first; each < sheet->end; each++) {
        sheet->filled |= each->filled;
        sheet->numbers |= each->numbers;
        sheet->words |= each->words;
    }
    sheet->titles += sheet->first - sheet->top - (sheet->head != NULL);
    sheet->first_row = sight_row(sheet->first);
    int64_t lines_before = input->line_number;
    sighting top = sight_row(sheet->head != NULL ? sheet->head : sheet->first);
    input->line_number = top.line;
    sheet->width = sheet->usual->split.count;
    TRY(sheet->head != NULL ? keep_header(sheet) : COPPICE_OK);
    sheet->row.room = sheet->width = (int)larger(sheet->width, form->fewest);
    TRY(limit_cells(input, sheet->width));
    column_set all = UINT64_MAX >> (SAMPLED_COLUMNS - smaller(sheet->width, SAMPLED_COLUMNS));
    sheet->filled &= all;
    sheet->numbers &= all;
    sheet->watched = sheet->choice.count == 0 && !form->needs_header ? all & ~sheet->filled : 0;
    TRY(resolve_choice(sheet, top));
    bool is_free =
        sheet->chosen_count > 0 && (sheet->head == NULL || sheet->rules.separator == ' ');
    sheet->most_cells = is_free ? INT_MAX : sheet->width;
    input->line_number = lines_before;
    source_skip(input, sheet->first > sheet->top
                           ? (size_t)(sheet->first[-1].next - source_head(input))
                           : 0);
    return COPPICE_OK;
}

void table_close(table *sheet)
{
    free(sheet->choice.cells);
    free(sheet->header.cells);
    free(sheet->units.cells);
    free(sheet->row.cells);
    arena_release(&sheet->memory);
}
