/* The dimensions of a chain as people write them: a list of them, or the matrices' shapes. */
#include "codelets/chain/span.h"
#include "formats/growth.h"
#include "formats/table/table.h"
#include "formats/text/decimal.h"

#include <coppice/chain.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 256 };

/* All the numbers, and what the way they are written says about their meaning. */
typedef struct number_list {
    const source *input; /* NULL for a line of text */
    int64_t *numbers;
    int64_t count;
    int64_t capacity;
    int64_t shapes;        /* written with an x */
    int64_t lines;         /* that have numbers */
    int64_t pair_lines;    /* that have two */
    int64_t counted_lines; /* that start with their own number */
    int64_t parted_cells;  /* commas and semicolons between the numbers of a line */
    int64_t first_line;    /* its numbers */
    int64_t pairs;         /* in brackets */
    int64_t open_bracket;  /* the numbers before it, or -1 once one has closed */
    int64_t depth;
    int64_t tight_commas;             /* between two digits */
    int64_t thousands_commas;         /* of those, before exactly three */
    int64_t spaces, thousands_spaces; /* likewise */
    bool has_semicolon, has_quote;
    bool is_clear; /* as its columns are known */
} number_list;

static const char *name_of(const number_list *list)
{
    return list->input != NULL ? list->input->name : "the chain";
}

static const char *after_times_sign(const char *text)
{
    return *text != '\0' && strchr("xX*", *text) != NULL ? text + 1
           : strncmp(text, "\xc3\x97", 2) == 0           ? text + 2
                                                         : NULL;
}

static bool is_gap(char c)
{
    return is_separator(c) || (c != '\0' && strchr("[](){}|", c) != NULL);
}

/* `value` is NaN if the text is no number. */
static coppice_status add_dimension(number_list *list, double value, const char *text,
                                    size_t length)
{
    if (!(value >= 1) || value != floor(value)) {
        return FAIL(COPPICE_MALFORMED_INPUT, "a dimension must be a positive integer, not \"%s\"",
                    excerpt_of(text, length).text);
    }
    if (value > LARGEST_DIMENSION || list->count > 2L * MOST_MATRICES) {
        return value > LARGEST_DIMENSION
                   ? FAIL(COPPICE_LIMIT_EXCEEDED, "the dimension %s is above the limit of %u",
                          excerpt_of(text, length).text, LARGEST_DIMENSION)
                   : FAIL(COPPICE_LIMIT_EXCEEDED, "the chain is above the limit of %d matrices",
                          MOST_MATRICES);
    }
    if (list->count == list->capacity) {
        TRY(make_room(&list->numbers, &list->capacity, list->count, sizeof *list->numbers));
    }
    list->numbers[list->count++] = (int64_t)value;
    return COPPICE_OK;
}

static coppice_status take_number(number_list *list, const char **cursor)
{
    const char *start = *cursor;
    double value = 0;
    const char *end = scan_number(start, start + strnlen(start, LONGEST_NUMBER), &value);
    bool ends_well = end != NULL &&
                     (*end == '\0' || *end == '#' || is_gap(*end) || after_times_sign(end) != NULL);
    size_t length = ends_well ? (size_t)(end - start) : strcspn(start, " \t,;");
    end = start + length;
    /* Fortran's 300-1 for 30 is more likely a slip here. */
    bool is_slip = length > 4 && strchr("+-", end[-4]) != NULL && strcspn(start, "eEdD") >= length;
    TRY(add_dimension(list, ends_well && !is_slip ? value : NAN, start, length));
    if (length >= 5 && length <= 7 && strncmp(end - 4, ".000", 4) == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT, "\"%s\" could be %.0f or %.0f000; see --decimal",
                    excerpt_of(start, length).text, value, value);
    }
    if (*end == ',' && end[1] == '0' && is_digit(end[2])) {
        return FAIL(COPPICE_MALFORMED_INPUT,
                    "\"%s\" seems to separate thousands; leave that out, or see --decimal",
                    excerpt_of(start, length + 1 + strspn(end + 1, "0123456789")).text);
    }
    if (*end == ' ' && is_digit(end[1])) {
        list->spaces++;
        list->thousands_spaces += length <= 3 && strspn(end + 1, "0123456789") == 3;
    }
    if (*end == ',' && is_digit(end[1])) {
        list->tight_commas++;
        list->thousands_commas += strspn(end + 1, "0123456789") == 3;
    }
    *cursor = end;
    return COPPICE_OK;
}

static void note_gap(number_list *list, char gap)
{
    list->has_semicolon |= gap == ';';
    list->has_quote |= gap == '"';
    if (strchr("[({", gap) != NULL) {
        list->depth++;
        list->open_bracket = list->count;
    } else if (strchr("])}", gap) != NULL) {
        list->depth--;
        list->pairs += list->open_bracket >= 0 && list->count - list->open_bracket == 2;
        list->open_bracket = -1;
    }
}

/* A list may mix its separators, and have brackets and times signs. */
static coppice_status take_list(number_list *list, const char *text)
{
    int64_t before = list->count;
    int64_t cell_ends = 0; /* since the last number */
    while (*text != '\0' && (*text != '#' || is_spreadsheet_error(text))) {
        if (is_gap(*text)) {
            cell_ends += *text == ',' || *text == ';';
            note_gap(list, *text++);
            continue;
        }
        if (cell_ends > 1 && list->count > before) {
            return FAIL(COPPICE_MALFORMED_INPUT, "a dimension is missing after %lld",
                        (long long)list->numbers[list->count - 1]);
        }
        list->parted_cells += cell_ends > 0 && list->count > before;
        cell_ends = 0;
        TRY(take_number(list, &text));
        const char *columns = after_times_sign(text + strspn(text, " \t"));
        if (columns != NULL) {
            text = columns + strspn(columns, " \t");
            TRY(take_number(list, &text));
            list->shapes++;
        }
    }
    return COPPICE_OK;
}

/* Text that would lose dimensions if it were skipped is no title: "A 30x35", "p0=30". */
static bool is_record(const char *line)
{
    while (is_gap(*line)) {
        line++;
    }
    size_t first = strcspn(line, ",;\t\"\n");
    bool starts_as_value = is_digit(line[*line != '\0' && strchr("+-.", *line) != NULL]) ||
                           is_spreadsheet_error(line) || is_missing_value(line, first) ||
                           starts_with_word(line, "nan\n") || starts_with_word(line, "\xef\xbc");
    for (; *line != '\0' && *line != '\n' && !starts_as_value; line++) {
        const char *next = after_times_sign(line + 1);
        next = next != NULL ? next : line + 1 + strspn(line + 1, " \t,;=:\"");
        const char *after = next + strspn(next, "0123456789");
        bool is_time = (is_digit(*line) && line[1] == ':') ||
                       (*after != '\0' && strchr(":-/", *after) != NULL);
        after += strspn(after, " \t,;\"");
        bool is_assigned =
            holds_any((cell){.text = (char *)line + 1, .length = (uint32_t)(next - line - 1)},
                      "=:,;\t") &&
            (*after == '\n' || *after == '\0');

        if (next > line + 1 && is_digit(*next) && (is_digit(*line) || is_assigned) && !is_time) {
            return true;
        }
        line = next - 1;
    }
    return starts_as_value;
}

enum { ROWS, COLUMNS, DIMENSIONS, ROLES };

static int role_in_chain(cell heading)
{
    heading_key key = key_of(heading);
    bool has_rows = strstr(key.text, "row") != NULL;
    return has_rows != (strstr(key.text, "col") != NULL)        ? !has_rows
           : is_among(heading, "dim dims dimension dimensions") ? DIMENSIONS
                                                                : ROLES;
}

/* Sets those of the rows and the columns, or the first alone for the dimensions. Between
 * blanks, "dimensions" is more likely a word of a title. */
static int find_headings(const table_row *header, bool by_blanks, int *columns)
{
    bool is_title = false;
    int found[ROLES + 1] = {NO_COLUMN, NO_COLUMN, NO_COLUMN};
    for (int c = header->filled - 1; c >= 0; c--) {
        found[role_in_chain(header->cells[c])] = c;
        is_title |= by_blanks && is_among(header->cells[c], "dims dimensions matrix chain");
    }
    bool are_shapes = found[ROWS] != NO_COLUMN && found[COLUMNS] != NO_COLUMN;
    columns[0] = are_shapes ? found[ROWS] : is_title ? NO_COLUMN : found[DIMENSIONS];
    columns[1] = are_shapes ? found[COLUMNS] : NO_COLUMN;
    return columns[0] != NO_COLUMN ? 2 : 0;
}

static int count_known(const table_row *header, char separator)
{
    int columns[2];
    return find_headings(header, separator == ' ' && header->filled > 1, columns);
}

/* Those of --columns, or of the headings. A title may name rows and columns too. */
static coppice_status find_columns(table *sheet, int *columns)
{
    if (sheet->chosen_count > 0) {
        return table_find_columns(sheet, columns);
    }
    column_set numeric = sheet->usual->numbers;
    find_headings(&sheet->header, sheet->rules.separator == ' ', columns);
    if ((!has_column(numeric, columns[0]) && columns[0] < SAMPLED_COLUMNS) ||
        (columns[1] == NO_COLUMN &&
         (sheet->header.filled == 1 || sheet->first + 1 == sheet->end))) {
        columns[0] = columns[1] = NO_COLUMN;
    }
    if (columns[0] == NO_COLUMN && sheet->first_headed == 1 && has_column(numeric, 0)) {
        columns[0] = 1;

        return sheet->header.filled == 2
                   ? COPPICE_OK
                   : MALFORMED(
                         sheet->input,
                         "the first column labels the rows; say with --columns which to read");
    }
    for (const sampled_row *each = sheet->top; each < sheet->first && numeric == 3; each++) {
        const table_row *line = &each->split;
        const char *rows = strcasestr(line->text, "row");
        const char *cols = strcasestr(line->text, "col");
        if (rows != NULL && cols != NULL && rows < line->end && cols < line->end) {
            columns[0] = cols < rows;
            columns[1] = rows < cols;
        }
    }
    return COPPICE_OK;
}

static coppice_status take_cell(number_list *list, table *sheet, int column)
{
    double value = 0;
    TRY(table_number(sheet, column, &value));
    cell given = sheet->row.cells[column];
    coppice_status status = add_dimension(list, value, given.text, given.length);
    return status == COPPICE_OK
               ? status
               : FAIL_AT(list->input, status, "%s; see --decimal", coppice_last_message());
}

static coppice_status take_columns(number_list *list, table *sheet, const int *columns)
{
    list->is_clear = true;
    TRY(table_next_row(sheet));
    while (!sheet->ended) {
        for (int k = 0; k < 2 && columns[k] != NO_COLUMN; k++) {
            sheet->is_used[columns[k]] = true;
            TRY(take_cell(list, sheet, columns[k]));
        }
        list->shapes += columns[1] != NO_COLUMN;
        TRY(table_next_row(sheet));
    }
    return COPPICE_OK;
}

/* With a separator or a decimal mark given, each cell is one number. */
static coppice_status take_line(number_list *list, table *sheet, char *line)
{
    if (sheet->options.separator != '\0' || sheet->options.decimal != '\0') {
        TRY(split_whole_row(sheet->input, &sheet->rules, line, &sheet->row));
        for (int c = 0; c < sheet->row.filled || (c == 0 && sheet->row.fault != NULL); c++) {
            TRY(take_cell(list, sheet, c));
        }
        return sheet->row.fault == NULL ? COPPICE_OK
                                        : MALFORMED(list->input, "%s", sheet->row.fault);
    }
    const char *label_end = is_digit(*line) ? NULL : strpbrk(line, "=:#");
    bool has_label = label_end != NULL && *label_end != '#';
    if (has_label && sheet->options.header == COPPICE_FIND_HEADER && list->count == 0) {
        return refuse_first_row(sheet, "a title");
    }
    bool drops_label = has_label && sheet->options.header == COPPICE_WITHOUT_HEADER;
    coppice_status status = take_list(list, drops_label ? label_end + 1 : line);
    return status == COPPICE_OK ? status
                                : FAIL_AT(list->input, status, "%s%s", coppice_last_message(),
                                          status == COPPICE_MALFORMED_INPUT
                                              ? "; for a table, see --columns and --skip"
                                              : "");
}

static coppice_status take_lines(number_list *list, table *sheet)
{
    source *input = sheet->input;
    memset(sheet->is_used, true, (size_t)sheet->width);
    for (int64_t since = source_offset(input);;) {
        TRY(limit_idle_text(input, source_offset(input) - since));
        TRY(source_next_record(input));
        if (input->line == NULL) {
            return check_decimal_marks(&sheet->marks, input);
        }
        int64_t before = list->count;
        TRY(take_line(list, sheet, input->line));
        list->first_line = before == 0 ? list->count : list->first_line;
        list->lines += list->count > before;
        list->counted_lines += list->count > before + 1 && list->numbers[before] == list->lines;
        list->pair_lines += list->count == before + 2;
        since = list->count > before ? source_offset(input) : since;
    }
}

static coppice_status take_file(number_list *list, table *sheet, coppice_file_info *info)
{
    int columns[2];
    TRY(find_columns(sheet, columns));
    TRY(columns[0] != NO_COLUMN ? take_columns(list, sheet, columns) : take_lines(list, sheet));
    TRY(table_describe(sheet, info));
    return COPPICE_OK;
}

static bool fits_as_shapes(const number_list *list)
{
    for (int64_t k = 2; k < list->count; k += 2) {
        if (list->numbers[k] != list->numbers[k - 1]) {
            return false;
        }
    }
    return list->count >= 4 && list->count % 2 == 0;
}

/* Why a list of dimensions could mean something else, or NULL. */
static const char *ambiguity_of(const number_list *list)
{
    if (list->tight_commas > 0 && list->has_semicolon) {
        return "its commas could be decimal ones, as it has semicolons too; see --separator";
    }
    if (list->spaces > 0 && list->thousands_spaces == list->spaces &&
        (list->has_semicolon || list->has_quote)) {
        return "its spaces could separate thousands; see --separator";
    }
    if (list->lines > 1 && list->pair_lines == list->lines) {
        return "two numbers a line could be shapes: say --columns 1,2 for those, or else join the "
               "lines";
    }
    int64_t shapes = list->count / 2;
    if (fits_as_shapes(list) &&
        (list->parted_cells == shapes || list->parted_cells == shapes - 1)) {
        return "its pairs of numbers could be shapes: write those as 30x35";
    }
    if (list->lines > 1 && list->counted_lines == list->lines) {
        return "the first number of each line could count the lines: say with --columns which to "
               "read";
    }
    if (list->tight_commas > 0 && list->thousands_commas == list->tight_commas &&
        list->tight_commas < list->count - 1) {
        return "its commas could separate thousands: say --decimal point if they do, or else put a "
               "space after each";
    }
    int64_t rest = list->count - 1;
    if (list->first_line == 1 && list->lines < list->count &&
        (list->numbers[0] == rest || list->numbers[0] == rest - 1 ||
         2 * list->numbers[0] == rest)) {
        return "the number alone on its first line could be a count: say --header yes if it is, or "
               "else join the lines";
    }
    return NULL;
}

static coppice_status join_shapes(number_list *list)
{
    int64_t *numbers = list->numbers;
    for (int64_t m = 1; 2 * m < list->count; m++) {
        if (numbers[2 * m] != numbers[m]) {
            return FAIL(COPPICE_MALFORMED_INPUT,
                        "%s: the shapes do not fit: matrix %lld has %lld columns, but matrix %lld "
                        "has %lld rows",
                        name_of(list), (long long)m, (long long)numbers[m], (long long)m + 1,
                        (long long)numbers[2 * m]);
        }
        numbers[m + 1] = numbers[2 * m + 1];
    }
    list->count = list->count / 2 + 1;
    return COPPICE_OK;
}

static coppice_status interpret(number_list *list)
{
    const char *fault = list->count < 2    ? "a chain needs two dimensions at least"
                        : list->depth != 0 ? "its brackets do not match"
                        : list->shapes > 0 && 2 * list->shapes != list->count
                            ? "it mixes shapes such as 30x35 with single dimensions"
                            : NULL;
    bool are_shapes = list->shapes > 0 || 2 * list->pairs == list->count;
    fault = fault != NULL || are_shapes || list->is_clear ? fault : ambiguity_of(list);
    if (fault != NULL) {
        return FAIL(COPPICE_MALFORMED_INPUT, "%s: %s", name_of(list), fault);
    }
    return are_shapes ? join_shapes(list) : COPPICE_OK;
}

static coppice_status hand_over(number_list *list, coppice_status status, int64_t *matrices,
                                int64_t **dimensions)
{
    status = status == COPPICE_OK ? interpret(list) : status;
    if (status != COPPICE_OK) {
        free(list->numbers);
    }
    *matrices = status == COPPICE_OK ? list->count - 1 : 0;
    *dimensions = status == COPPICE_OK ? list->numbers : NULL;
    return status;
}

coppice_status coppice_read_chain_with(const char *path, const coppice_table_options *options,
                                       int64_t *matrices, int64_t **dimensions,
                                       coppice_file_info *info)
{
    static const table_form form = {
        "DIMENSION or ROWS,COLUMNS", .fewest = 1,           .most = 2, .roles = 2,
        .known = count_known,        .is_record = is_record};
    if (path == NULL || matrices == NULL || dimensions == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the path or a place for the chain is NULL");
    }
    source input;
    table sheet = {0};
    number_list list = {&input, .open_bracket = -1};
    coppice_status status = source_open(&input, path);
    status = status == COPPICE_OK ? table_open(&sheet, &input, &form, options) : status;
    status = status == COPPICE_OK ? take_file(&list, &sheet, info) : status;
    status = hand_over(&list, status, matrices, dimensions);
    table_close(&sheet);
    source_close(&input);
    return status;
}

coppice_status coppice_read_chain(const char *path, int64_t *matrices, int64_t **dimensions)
{
    return coppice_read_chain_with(path, NULL, matrices, dimensions, NULL);
}

coppice_status coppice_parse_chain(const char *text, int64_t *matrices, int64_t **dimensions)
{
    if (text == NULL || matrices == NULL || dimensions == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the text or a place for the chain is NULL");
    }
    number_list list = {.open_bracket = -1};
    return hand_over(&list, take_list(&list, text), matrices, dimensions);
}
