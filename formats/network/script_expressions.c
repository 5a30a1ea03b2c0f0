#include "formats/network/script_text.h"

#include "formats/text/decimal.h"
#include "runtime/machine/host_memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 100, WATCHED_CELLS = 2 << 20 };

static const value NOTHING = {0};

static int64_t size_of(value matrix)
{
    return matrix.rows * matrix.columns;
}

void spend_allowance(script *text, int64_t rows, int64_t columns)
{
    if (text->status == COPPICE_OK && (double)rows * (double)columns > (double)text->allowance) {
        stop_script(text, FAIL_AT(text->input, COPPICE_LIMIT_EXCEEDED,
                                  "the statements compute far more numbers than the file holds"));
    }
    if (text->status != COPPICE_OK) {
        return;
    }
    text->allowance -= rows * columns;
    /* Asking the system for each number would be slow, and many small values add up. */
    text->unwatched_cells += rows * columns;
    if (text->unwatched_cells > WATCHED_CELLS) {
        text->unwatched_cells = 0;
        double cells = (double)(rows * columns + WATCHED_CELLS);
        stop_script(text, require_host_memory(text->input->name, sizeof(double) * cells));
    }
}

/* Empty after a failure. */
static value new_value(script *text, int64_t rows, int64_t columns)
{
    spend_allowance(text, rows, columns);
    if (text->status != COPPICE_OK || (rows == 1 && columns == 1)) {
        return text->status == COPPICE_OK ? single_value(0) : NOTHING;
    }
    value made = {rows, columns, .cells = NEW(&text->temporary, double, rows *columns)};
    stop_script(text, made.cells != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    return made.cells != NULL ? made : NOTHING;
}

value own_copy(script *text, value given)
{
    value copy = new_value(text, given.rows, given.columns);
    for (int64_t i = 0; i < size_of(copy); i++) {
        set_cell(&copy, i, cell_of(&given, i));
    }
    return copy;
}

static value range_of(script *text, value first, value last)
{
    double start = size_of(first) == 1 ? cell_of(&first, 0) : NAN;
    double count = size_of(last) == 1 ? floor(cell_of(&last, 0) - start) + 1 : NAN;
    if (!(fabs(count) < 1e15)) {
        REFUSE(text, "a range needs a number at each end");
        return NOTHING;
    }
    value range = new_value(text, 1, (int64_t)fmax(count, 0));
    for (int64_t i = 0; i < size_of(range); i++) {
        set_cell(&range, i, start + (double)i);
    }
    return range;
}

static value as_numbers(script *text, value given)
{
    if (given.is_text) {
        REFUSE(text, "text stands where a number must");
    }
    return given;
}

static double calculated(double x, char symbol, double y)
{
    return symbol == '+'   ? x + y
           : symbol == '-' ? x - y
           : symbol == '*' ? x * y
           : symbol == '/' ? x / y
                           : pow(x, y);
}

static value matrix_product(script *text, value a, value b)
{
    if (a.columns != b.rows) {
        REFUSE(text, "\"*\" between matrices needs as many columns on its left as rows on its "
                     "right; \".*\" works element by element");
    }
    spend_allowance(text, size_of(a), b.columns);
    value product = new_value(text, a.rows, b.columns);
    for (int64_t i = 0; i < size_of(product); i++) {
        double sum = 0;
        for (int64_t k = 0; k < a.columns; k++) {
            sum += cell_of(&a, i / b.columns * a.columns + k) *
                   cell_of(&b, k * b.columns + i % b.columns);
        }
        set_cell(&product, i, sum);
    }
    return product;
}

static value combined(script *text, value a, char symbol, bool by_element, value b)
{
    bool a_single = size_of(as_numbers(text, a)) == 1;
    bool b_single = size_of(as_numbers(text, b)) == 1;
    if (!by_element && symbol == '*' && !a_single && !b_single) {
        return matrix_product(text, a, b);
    }
    if (!by_element && symbol != '*' && !(b_single && (a_single || symbol == '/'))) {
        REFUSE(text, "\"%c\" between matrices is not supported; \".%c\" works element by element",
               symbol, symbol);
    } else if (!a_single && !b_single && (a.rows != b.rows || a.columns != b.columns)) {
        REFUSE(text, "the two sides of \"%c\" differ in size", symbol);
    }
    value result = text->status != COPPICE_OK ? NOTHING
                   : a_single                 ? new_value(text, b.rows, b.columns)
                                              : new_value(text, a.rows, a.columns);
    for (int64_t i = 0; i < size_of(result); i++) {
        set_cell(&result, i,
                 calculated(cell_of(&a, a_single ? 0 : i), symbol, cell_of(&b, b_single ? 0 : i)));
    }
    return result;
}

/* In parentheses a blank parts nothing. */
static value take_enclosed(script *text)
{
    bool in_brackets = text->in_brackets;
    text->in_brackets = false;
    value inner = take_expression(text);
    text->in_brackets = in_brackets;
    return inner;
}

value take_subscript(script *text, int64_t extent)
{
    if (take(text, ':')) {
        return range_of(text, single_value(1), single_value((double)extent));
    }
    int64_t outer = text->end_of_index;
    text->end_of_index = extent;
    value list = as_numbers(text, take_enclosed(text));
    text->end_of_index = outer;
    for (int64_t i = 0; i < size_of(list); i++) {
        double index = cell_of(&list, i);
        if (!(index >= 1 && index <= (double)extent && index == floor(index))) {
            REFUSE(text, "the index %g is not among 1..%lld", index, (long long)extent);
        }
    }
    return text->status == COPPICE_OK ? list : NOTHING;
}

static value take_part(script *text, value whole)
{
    value rows = take_subscript(text, whole.rows);
    expect(text, ',');
    value columns = take_subscript(text, whole.columns);
    expect(text, ')');
    value part =
        text->status == COPPICE_OK ? new_value(text, size_of(rows), size_of(columns)) : NOTHING;
    for (int64_t i = 0; i < size_of(part); i++) {
        set_cell(
            &part, i,
            cell_of(&whole, place_in(&whole, &rows, i / part.columns, &columns, i % part.columns)));
    }
    return part;
}

/* The arguments of ones or zeros: (n) for a square, (rows, columns), or ([rows columns]). */
static value take_filled(script *text, double number)
{
    expect(text, '(');
    value first = as_numbers(text, take_enclosed(text));
    bool has_two = take(text, ',');
    value last = has_two ? as_numbers(text, take_enclosed(text)) : first;
    expect(text, ')');
    bool is_pair = !has_two && size_of(first) == 2;
    double rows = is_pair || size_of(first) == 1 ? cell_of(&first, 0) : NAN;
    double columns = is_pair || size_of(last) == 1 ? cell_of(&last, is_pair) : NAN;
    if (rows != floor(rows) || columns != floor(columns)) {
        REFUSE(text, "ones and zeros take whole numbers of rows and columns");
        return NOTHING;
    }
    int64_t height = (int64_t)fmin(fmax(rows, 0), 1e15);
    int64_t width = (int64_t)fmin(fmax(columns, 0), 1e15);
    spend_allowance(text, 1, height == 0 || width == 0 ? height + width : 0);
    value filled = new_value(text, height, width);
    for (int64_t i = 0; i < size_of(filled); i++) {
        set_cell(&filled, i, number);
    }
    return filled;
}

/* The arguments of size: (a) gives [rows columns], and (a, 1) or (a, 2) one of them. */
static value take_size(script *text)
{
    expect(text, '(');
    value matrix = as_numbers(text, take_enclosed(text));
    value axes = take(text, ',') ? take_subscript(text, 2)
                                 : range_of(text, single_value(1), single_value(2));
    expect(text, ')');
    value extents = new_value(text, 1, size_of(axes));
    for (int64_t i = 0; i < size_of(extents); i++) {
        set_cell(&extents, i, (double)(cell_of(&axes, i) == 1 ? matrix.rows : matrix.columns));
    }
    return extents;
}

static value take_call(script *text, const char *name)
{
    if (strcmp(name, "ones") == 0 || strcmp(name, "zeros") == 0) {
        return take_filled(text, *name == 'o');
    }
    if (strcmp(name, "size") == 0) {
        return take_size(text);
    }
    static const struct {
        const char *name;
        double (*apply)(double);
    } functions[] = {{"sqrt", sqrt}, {"abs", fabs},  {"exp", exp},    {"log", log},
                     {"sin", sin},   {"cos", cos},   {"tan", tan},    {"asin", asin},
                     {"acos", acos}, {"atan", atan}, {"round", round}};
    for (size_t f = 0; f < sizeof functions / sizeof *functions; f++) {
        if (strcmp(name, functions[f].name) == 0) {
            expect(text, '(');
            value argument = as_numbers(text, take_enclosed(text));
            expect(text, ')');
            value result = new_value(text, argument.rows, argument.columns);
            for (int64_t i = 0; i < size_of(result); i++) {
                set_cell(&result, i, functions[f].apply(cell_of(&argument, i)));
            }
            return result;
        }
    }
    REFUSE(text, "\"%s\" is no variable, and no function that is understood", name);
    return NOTHING;
}

static value take_named(script *text, const char *name)
{
    const value *known = find_variable(text, name);
    if (known != NULL) {
        bool is_indexed = text->in_brackets ? *text->at == '(' && take(text, '(') : take(text, '(');
        return is_indexed ? take_part(text, as_numbers(text, *known)) : *known;
    }
    return strcmp(name, "pi") == 0                                ? single_value(M_PI)
           : strcmp(name, "Inf") == 0 || strcmp(name, "inf") == 0 ? single_value(INFINITY)
           : strcmp(name, "NaN") == 0 || strcmp(name, "nan") == 0 ? single_value(NAN)
           : strcmp(name, "end") == 0 && text->end_of_index > 0
               ? single_value((double)text->end_of_index)
               : take_call(text, name);
}

/* A matrix between brackets, as it grows. */
typedef struct literal {
    value so_far;
    int64_t count;
    int64_t capacity;
    int64_t line_capacity;
    int64_t row_start;
    int64_t row_height; /* of the present row's elements; 0 before the first */
} literal;

static void append(script *text, literal *list, value element)
{
    if (size_of(element) == 0) {
        return;
    }
    if (list->row_height != 0 && element.rows != list->row_height) {
        REFUSE(text, "matrices that stand side by side need the same number of rows");
    }
    int64_t width = (list->count - list->row_start) / element.rows;
    spend_allowance(text, element.rows, element.columns + (element.rows > 1 ? width : 0));
    stop_script(text, make_room(&list->so_far.cells, &list->capacity,
                                list->count + size_of(element), sizeof(double)));
    if (text->status != COPPICE_OK) {
        return;
    }
    /* From the last row, as the earlier elements' rows move apart. */
    double *start = list->so_far.cells + list->row_start;
    for (int64_t row = element.rows - 1; row >= 0; row--) {
        double *place = start + row * (width + element.columns);
        memmove(place, start + row * width, row > 0 ? sizeof *place * (size_t)width : 0);
        for (int64_t c = 0; c < element.columns; c++) {
            place[width + c] = cell_of(&element, row * element.columns + c);
        }
    }
    list->count += size_of(element);
    list->row_height = element.rows;
}

static void end_row(script *text, literal *list)
{
    value *matrix = &list->so_far;
    if (list->row_height == 0) {
        return;
    }
    int64_t columns = (list->count - list->row_start) / list->row_height;
    if (matrix->rows > 0 && columns != matrix->columns) {
        REFUSE(text, "the row has %lld numbers, but those before it %lld", (long long)columns,
               (long long)matrix->columns);
    }
    stop_script(text, make_room(&matrix->lines, &list->line_capacity,
                                matrix->rows + list->row_height, sizeof(int64_t)));
    for (; list->row_height > 0 && text->status == COPPICE_OK; list->row_height--) {
        matrix->lines[matrix->rows++] = text->input->line_number;
    }
    matrix->columns = columns;
    list->row_start = list->count;
    text->idle_since = matrix->rows > 1 ? source_offset(text->input) : text->idle_since;
}

static value take_matrix(script *text)
{
    bool in_brackets = text->in_brackets;
    text->in_brackets = true;
    int64_t opened = text->input->line_number;
    literal list = {0};
    for (char next; (next = peek(text)) != ']' && next != '\0';) {
        if (next == ';' || next == '\n') {
            end_row(text, &list);
            take(text, next);
        } else {
            append(text, &list, as_numbers(text, take_expression(text)));
            take(text, ',');
        }
    }
    end_row(text, &list);
    if (!take(text, ']')) {
        REFUSE(text, "the bracket of line %lld is never closed", (long long)opened);
    }
    text->in_brackets = in_brackets;
    value matrix = new_value(text, list.so_far.rows, list.so_far.columns);
    matrix.lines = NEW(&text->temporary, int64_t, matrix.rows);
    stop_script(text, matrix.lines != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    for (int64_t i = 0; i < list.count && text->status == COPPICE_OK; i++) {
        set_cell(&matrix, i, list.so_far.cells[i]);
    }
    for (int64_t row = 0; row < matrix.rows && text->status == COPPICE_OK; row++) {
        matrix.lines[row] = list.so_far.lines[row];
    }
    free(list.so_far.cells);
    free(list.so_far.lines);
    return matrix;
}

/* Names of buses and the like, which a load flow does not need. */
static value skip_cell_array(script *text)
{
    for (char next; (next = peek(text)) != '}' && next != '\0';) {
        if (next == '\'' || next == '"') {
            skip_string(text);
        } else if (!take(text, ';') && !take(text, ',') && !take(text, '\n')) {
            refuse_here(text);
        }
    }
    expect(text, '}');
    return (value){.is_text = true};
}

static value take_primary(script *text)
{
    char next = peek(text);
    if (is_digit(next) || next == '.') {
        return single_value(take_literal(text));
    }
    if (next == '\'' || next == '"') {
        skip_string(text);
        return (value){.is_text = true};
    }
    if (take(text, '(')) {
        value inner = take_enclosed(text);
        expect(text, ')');
        return inner;
    }
    if (take(text, '[') || take(text, '{')) {
        return next == '[' ? take_matrix(text) : skip_cell_array(text);
    }
    script_name name = take_name(text);
    if (*name.text == '\0') {
        refuse_here(text);
        return NOTHING;
    }
    return take_named(text, name.text);
}

/* Between brackets, "1 -2" is two elements and "1 - 2" one. */
static char take_operator(script *text, const char *wanted, bool *by_element)
{
    char next = peek(text);
    if (next == '\0' || next == '\n') {
        return '\0';
    }
    bool is_sign = next == '+' || next == '-';
    const char *mark = text->at + (next == '.');
    bool follows_blank = text->at == text->input->line || strchr(" \t", text->at[-1]) != NULL;
    if (*mark == '\0' || strchr(wanted, *mark) == NULL ||
        (next == '.' && strchr("*/^", *mark) == NULL) ||
        (is_sign && text->in_brackets && follows_blank && strchr(" \t", mark[1]) == NULL)) {
        return '\0';
    }
    *by_element = is_sign || next == '.';
    text->at += mark + 1 - text->at;
    return *mark;
}

/* Whether there was an odd number of minus signs. */
static bool take_signs(script *text)
{
    bool is_negative = false;
    for (char next; (next = peek(text)) == '-' || next == '+'; text->at++) {
        is_negative ^= next == '-';
    }
    return is_negative;
}

static value negated_if(script *text, bool is_negative, value given)
{
    return is_negative ? combined(text, single_value(-1), '*', true, given) : given;
}

/* Powers go from the left, and bind more tightly than a sign before them. */
static value take_factor(script *text)
{
    bool is_negative = take_signs(text);
    value base = take_primary(text);
    for (bool by_element; take_operator(text, "^", &by_element) != '\0';) {
        bool is_inverse = take_signs(text);
        base =
            combined(text, base, '^', by_element, negated_if(text, is_inverse, take_primary(text)));
    }
    return negated_if(text, is_negative, base);
}

static value take_chain(script *text, const char *operators, value (*take_operand)(script *))
{
    value left = take_operand(text);
    bool by_element = false;
    for (char symbol; (symbol = take_operator(text, operators, &by_element)) != '\0';) {
        left = combined(text, left, symbol, by_element, take_operand(text));
    }
    return left;
}

static value take_term(script *text)
{
    return take_chain(text, "*/", take_factor);
}

value take_expression(script *text)
{
    if (text->depth++ > DEEPEST && text->status == COPPICE_OK) {
        stop_script(text, FAIL_AT(text->input, COPPICE_LIMIT_EXCEEDED,
                                  "the expression is nested over %d deep", DEEPEST));
    }
    value result = take_chain(text, "+-", take_term);
    if (take(text, ':')) {
        result = range_of(text, result, take_chain(text, "+-", take_term));
    }
    text->depth--;
    return text->status == COPPICE_OK ? result : NOTHING;
}
