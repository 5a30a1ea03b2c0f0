/* The dimensions of a chain as people write them: a list of them, or the matrices' shapes. */
#include "codelets/chain/span.h"
#include "formats/growth.h"
#include "formats/text/decimal.h"
#include "formats/text/fields.h"
#include "runtime/machine/host_memory.h"

#include <coppice/chain.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    int64_t tight_commas;     /* between two digits */
    int64_t thousands_commas; /* of those, before exactly three */
    bool has_semicolon;
    bool has_shape_header; /* it names rows and columns */
    bool columns_come_first;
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
    return is_separator(c) || (c != '\0' && strchr("[](){}", c) != NULL);
}

static coppice_status take_number(number_list *list, const char **cursor)
{
    const char *start = *cursor;
    double value = 0;
    const char *end = scan_number(start, start + strspn(start, "0123456789.+-eEdD"), &value);
    bool ends_well = end != NULL &&
                     (*end == '\0' || *end == '#' || is_gap(*end) || after_times_sign(end) != NULL);
    size_t length = ends_well ? (size_t)(end - start) : strcspn(start, " \t,;");
    /* Fortran's 300-1 for 30 is more likely a slip here. */
    if (!ends_well || value < 1 || value != floor(value) ||
        (length > 4 && strchr("+-", end[-4]) != NULL && strcspn(start, "eEdD") >= length)) {
        return FAIL(COPPICE_MALFORMED_INPUT, "a dimension must be a positive integer, not \"%s\"",
                    excerpt_of(start, length).text);
    }
    if (length >= 5 && length <= 7 && strncmp(end - 4, ".000", 4) == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT, "\"%s\" could be %.0f or %.0f000: leave out the point",
                    excerpt_of(start, length).text, value, value);
    }
    if (value > LARGEST_DIMENSION || list->count > 2L * MOST_MATRICES) {
        return value > LARGEST_DIMENSION
                   ? FAIL(COPPICE_LIMIT_EXCEEDED, "the dimension %s is above the limit of %u",
                          excerpt_of(start, length).text, LARGEST_DIMENSION)
                   : FAIL(COPPICE_LIMIT_EXCEEDED, "the chain is above the limit of %d matrices",
                          MOST_MATRICES);
    }
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        TRY(require_host_memory("reading the chain", 8.0 * (double)list->capacity));
        TRY(RESIZE(&list->numbers, list->capacity));
    }
    list->numbers[list->count++] = (int64_t)value;
    if (*end == ',' && end[1] == '0' && is_digit(end[2])) {
        return FAIL(COPPICE_MALFORMED_INPUT, "\"%s\" seems to separate thousands: leave that out",
                    excerpt_of(start, length + 1 + strspn(end + 1, "0123456789")).text);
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
    if (strchr("[({", gap) != NULL) {
        list->depth++;
        list->open_bracket = list->count;
    } else if (strchr("])}", gap) != NULL) {
        list->depth--;
        list->pairs += list->open_bracket >= 0 && list->count - list->open_bracket == 2;
        list->open_bracket = -1;
    }
}

static coppice_status take_line(number_list *list, const char *text)
{
    int64_t before = list->count;
    int64_t cell_ends = 0; /* since the last number */
    while (*text != '\0' && (*text != '#' || is_spreadsheet_error(text))) {
        if (is_gap(*text)) {
            cell_ends += *text == ',' || *text == ';';
            note_gap(list, *text++);
            continue;
        }
        if (cell_ends > 1 && list->count > before && !list->has_shape_header) {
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
    if (list->has_shape_header && list->shapes == 0 && list->count != before) {
        if (list->count != before + 2) {
            return FAIL(COPPICE_MALFORMED_INPUT,
                        "the header names rows and columns, so a line needs two numbers");
        }
        int64_t shape[2] = {list->numbers[before], list->numbers[before + 1]};
        list->numbers[before] = shape[list->columns_come_first];
        list->numbers[before + 1] = shape[!list->columns_come_first];
    }
    list->first_line = before == 0 ? list->count : list->first_line;
    list->lines += list->count > before;
    list->counted_lines += list->count > before + 1 && list->numbers[before] == list->lines;
    list->pair_lines += list->count == before + 2;
    return COPPICE_OK;
}

static bool has_fullwidth_digit(const char *text)
{
    const char *found = strstr(text, "\xef\xbc");
    return found != NULL && (unsigned char)found[2] >= 0x90 && (unsigned char)found[2] <= 0x99;
}

/* Text that would lose its dimensions if it were skipped is no title. */
static bool is_title(const char *line, bool follows_title)
{
    while (is_gap(*line)) {
        line++;
    }
    if (*line == '\0' || is_digit(*line) || starts_with_number(line) ||
        is_spreadsheet_error(line) || is_missing_value(line, strcspn(line, ",;\t\"")) ||
        has_fullwidth_digit(line)) {
        return false;
    }
    const char *last_word = strrchr(line, ' ');
    if (follows_title && last_word != NULL && starts_with_number(last_word)) {
        return false;
    }
    for (; *line != '\0'; line++) {
        const char *next = after_times_sign(line + 1);
        next = next != NULL ? next : line + 1 + strspn(line + 1, " \t,;");
        if (is_digit(*line) && next > line + 1 && is_digit(*next)) {
            return false;
        }
    }
    return true;
}

static coppice_status take_file(number_list *list, source *input)
{
    int64_t since = 0;
    for (int titles = 0;;) {
        TRY(limit_idle_text(input, source_offset(input) - since));
        TRY(source_next_record(input));
        if (input->line == NULL) {
            return COPPICE_OK;
        }
        if (list->count == 0 && titles < MOST_TITLE_LINES && is_title(input->line, titles > 0)) {
            titles++;
            const char *rows = strcasestr(input->line, "row");
            const char *columns = strcasestr(input->line, "col");
            if (rows != NULL && columns != NULL) {
                list->has_shape_header = true;
                list->columns_come_first = columns < rows;
            }
        } else {
            int64_t before = list->count;
            coppice_status status = take_line(list, input->line);
            if (status != COPPICE_OK) {
                return FAIL_AT(input, status, "%s", coppice_last_message());
            }
            since = list->count > before ? source_offset(input) : since;
        }
    }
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
        return "its commas could be decimal ones, as it has semicolons too";
    }
    if (list->lines > 1 && list->pair_lines == list->lines) {
        return "two numbers a line could be shapes: write those as 30x35, or under a header "
               "rows,columns";
    }
    int64_t shapes = list->count / 2;
    if (fits_as_shapes(list) &&
        (list->parted_cells == shapes || list->parted_cells == shapes - 1)) {
        return "its pairs of numbers could be shapes: write those as 30x35";
    }
    if (list->lines > 1 && list->counted_lines == list->lines) {
        return "the first number of each line could count the lines: remove that column";
    }
    if (list->tight_commas > 0 && list->thousands_commas == list->tight_commas &&
        list->tight_commas < list->count - 1) {
        return "its commas could separate thousands: leave them out, or put a space after each";
    }
    int64_t rest = list->count - 1;
    if (list->first_line == 1 && list->lines < list->count &&
        (list->numbers[0] == rest || list->numbers[0] == rest - 1 ||
         2 * list->numbers[0] == rest)) {
        return "the number alone on its first line could be a count: remove it, or join the lines";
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
    bool are_shapes = list->shapes > 0 || 2 * list->pairs == list->count || list->has_shape_header;
    fault = fault != NULL || are_shapes ? fault : ambiguity_of(list);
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

coppice_status coppice_read_chain(const char *path, int64_t *matrices, int64_t **dimensions)
{
    if (path == NULL || matrices == NULL || dimensions == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the path or a place for the chain is NULL");
    }
    source input;
    number_list list = {&input, .open_bracket = -1};
    coppice_status status = source_open(&input, path);
    status = hand_over(&list, status == COPPICE_OK ? take_file(&list, &input) : status, matrices,
                       dimensions);
    source_close(&input);
    return status;
}

coppice_status coppice_parse_chain(const char *text, int64_t *matrices, int64_t **dimensions)
{
    if (text == NULL || matrices == NULL || dimensions == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the text or a place for the chain is NULL");
    }
    number_list list = {.open_bracket = -1};
    return hand_over(&list, take_line(&list, text), matrices, dimensions);
}
