/* The header is a title, a line of line counts, the type and sizes, the Fortran formats and perhaps
 * a line about right-hand sides. Column pointers, row indices and values follow, and then the
 * right-hand sides, their starting guesses and their solutions. A complex value is two fields,
 * which need not share a line. */
#include "formats/matrix/boeing.h"

#include "formats/matrix/fortran.h"
#include "formats/matrix/symmetry.h"
#include "formats/text/decimal.h"
#include "formats/text/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct boeing_header {
    bool pattern, is_complex;
    symmetry symmetry;
    int64_t rows, columns, entries;
    int64_t right_hand_side_lines;
    fortran_format pointer_format, index_format, value_format;
} boeing_header;

typedef struct load_header {
    bool is_sparse; /* stored as the matrix is */
    bool has_guesses, has_solutions;
    int64_t count, entries;
    fortran_format format;
} load_header;

static bool is_any_of(char letter, const char *letters)
{
    return letter != '\0' && strchr(letters, letter) != NULL;
}

static bool is_type_line(const char *line)
{
    const char *type = skip_separators(line);
    return is_any_of(type[0], "RrCcPpIiQq") && is_any_of(type[1], "SsUuHhZzRr") &&
           is_any_of(type[2], "AaEe") && is_separator(type[3]) &&
           is_digit(*skip_separators(type + 3));
}

/* The number of the line of line counts, which the type line follows; 0 if there is none. */
static int64_t find_counts_line(const source *input)
{
    int64_t counts_line = 0;
    int64_t number = 1;
    for (const char *line = source_head(input); *line != '\0'; line = line_after(line), number++) {
        if (counts_line > 0 && is_type_line(line)) {
            return counts_line;
        }
        char first = *skip_separators(line);
        if (first != '\n') {
            counts_line = is_digit(first) ? number : 0;
        }
    }
    return 0;
}

bool is_boeing(const source *input)
{
    return find_counts_line(input) > 0;
}

static coppice_status next_header_line(source *input)
{
    TRY(source_next_record(input));
    return input->line != NULL ? COPPICE_OK
                               : MALFORMED(input, "the file is truncated: it ends in the header");
}

/* Of the five counts only the last is used: the others follow from the sizes and formats. */
static coppice_status parse_line_counts(const source *input, boeing_header *header)
{
    const char *cursor = input->line;
    for (int field = 1; field <= 5 && !at_line_end(cursor); field++) {
        int64_t count = 0;
        TRY(take_dimension(input, &cursor, "line count", &count));
        header->right_hand_side_lines = field == 5 ? count : 0;
    }
    return COPPICE_OK;
}

static coppice_status parse_type_and_sizes(const source *input, boeing_header *header)
{
    const char *type = skip_separators(input->line);
    header->is_complex = is_any_of(type[0], "Cc");
    TRY(header->is_complex ? admit_complex(input) : COPPICE_OK);
    if (is_any_of(type[2], "Ee")) {
        return FAIL_AT(input, COPPICE_UNSUPPORTED,
                       "elemental matrices (type %.3s) are not supported; assemble it first", type);
    }
    header->pattern = is_any_of(type[0], "PpQq");
    if (header->is_complex && is_any_of(type[1], "Hh")) {
        header->symmetry = SYMMETRY_HERMITIAN;
    } else if (is_any_of(type[1], "SsHhZz")) {
        header->symmetry = is_any_of(type[1], "Zz") ? SYMMETRY_SKEW : SYMMETRY_SYMMETRIC;
    }
    const char *cursor = type + 3;
    TRY(take_dimension(input, &cursor, "number of rows", &header->rows));
    TRY(take_dimension(input, &cursor, "number of columns", &header->columns));
    TRY(take_count(input, &cursor, "number of entries", &header->entries));
    return check_symmetric_shape(input, header->symmetry, header->rows, header->columns);
}

static coppice_status parse_load_line(const source *input, load_header *load)
{
    const char *type = skip_separators(input->line);
    size_t letters = strspn(type, "FMGXNfmgxn ");
    const char *cursor = type + letters;
    if (!is_any_of(*type, "FfMm")) {
        return MALFORMED(input, "the type of the right-hand sides is \"%s\", not F or M",
                         excerpt_of(type, strcspn(type, " ")).text);
    }
    load->is_sparse = is_any_of(*type, "Mm");
    load->has_guesses = strcspn(type, "Gg") < letters;
    load->has_solutions = strcspn(type, "Xx") < letters;
    TRY(take_dimension(input, &cursor, "number of right-hand sides", &load->count));
    return load->is_sparse ? take_count(input, &cursor, "number of their entries", &load->entries)
                           : COPPICE_OK;
}

/* A fault in what it says of the load matters only if that is wanted. */
static coppice_status read_header(source *input, boeing_header *header, load_header *load,
                                  bool wants_load)
{
    *header = (boeing_header){0};
    *load = (load_header){0};
    for (int64_t lines = find_counts_line(input); lines > 0; lines--) {
        TRY(source_next_line(input));
    }
    TRY(parse_line_counts(input, header));
    TRY(next_header_line(input));
    TRY(parse_type_and_sizes(input, header));
    TRY(next_header_line(input));
    const char *cursor = input->line;
    TRY(take_fortran_format(input, &cursor, "column pointers", &header->pointer_format));
    TRY(take_fortran_format(input, &cursor, "row indices", &header->index_format));
    if (!header->pattern) {
        TRY(take_fortran_format(input, &cursor, "values", &header->value_format));
    }
    if (header->right_hand_side_lines == 0) {
        return COPPICE_OK;
    }
    if (wants_load) {
        TRY(take_fortran_format(input, &cursor, "right-hand sides", &load->format));
    }
    TRY(next_header_line(input));
    coppice_status status = parse_load_line(input, load);
    return wants_load ? status : COPPICE_OK;
}

static coppice_status read_pointers(source *input, const boeing_header *header,
                                    value_list *pointers)
{
    fortran_run run = {.input = input,
                       .format = header->pointer_format,
                       .what = "column pointers",
                       .total = header->columns + 1};
    int64_t previous = 1;
    while (run.taken < run.total) {
        int64_t pointer = 0;
        const char *cursor = run.field;
        TRY(fortran_next_field(&run));
        TRY(take_count(input, &cursor, "column pointer", &pointer));
        TRY(expect_line_end(input, cursor, "one pointer in a field"));
        if (pointer < previous || pointer > header->entries + 1 ||
            (run.taken == 1 && pointer != 1) ||
            (run.taken == run.total && pointer != header->entries + 1)) {
            return MALFORMED(input,
                             "column pointer %" PRId64 " is %" PRId64
                             ", but the pointers must rise from 1 to %" PRId64,
                             run.taken, pointer, header->entries + 1);
        }
        TRY(value_list_add(pointers, (double)pointer));
        previous = pointer;
    }
    return COPPICE_OK;
}

static coppice_status read_positions(source *input, const boeing_header *header,
                                     const value_list *pointers, triplets *list)
{
    fortran_run run = {.input = input,
                       .format = header->index_format,
                       .what = "row indices",
                       .total = header->entries};
    for (int64_t column = 1; column < pointers->count; column++) {
        while ((double)(run.taken + 1) < pointers->value[column]) {
            int32_t row = 0;
            const char *cursor = run.field;
            TRY(fortran_next_field(&run));
            TRY(take_index(input, &cursor, "row index", header->rows, &row));
            TRY(expect_line_end(input, cursor, "one index in a field"));
            if (header->pattern) {
                TRY(check_diagonal_entry(input, header->symmetry, row, (int32_t)column, 1));
            }
            TRY(triplets_add(list, row, (int32_t)column, 1));
        }
    }
    return COPPICE_OK;
}

static coppice_status read_values(source *input, const boeing_header *header, triplets *list)
{
    fortran_run run = {.input = input,
                       .format = header->value_format,
                       .what = header->is_complex ? "real and imaginary parts" : "values",
                       .total = list->count * (1 + header->is_complex)};
    for (int64_t k = 0; k < list->count; k++) {
        for (int part = 0; part <= header->is_complex; part++) {
            TRY(fortran_next_value(&run, &list->value[run.taken]));
        }
        TRY(check_diagonal_entry(input, header->symmetry, list->row[k], list->column[k],
                                 triplets_value(list, k)));
    }
    return COPPICE_OK;
}

static coppice_status read_columns(source *input, const boeing_header *header, triplets *list)
{
    list->rows = header->rows;
    list->columns = header->columns;
    list->promised = header->entries;
    list->is_complex = header->is_complex;

    value_list pointers = {.name = input->name, .promised = header->columns + 1};
    coppice_status status = read_pointers(input, header, &pointers);
    status = status == COPPICE_OK ? read_positions(input, header, &pointers, list) : status;
    free(pointers.value);
    TRY(status);
    return header->pattern ? COPPICE_OK : read_values(input, header, list);
}

/* A gzip stream's checksum comes after the lines that are not used. */
static coppice_status read_to_end(source *input, int64_t most_lines, int64_t *lines)
{
    for (*lines = 0; *lines <= most_lines; ++*lines) {
        TRY(source_next_record(input));
        if (input->line == NULL) {
            return COPPICE_OK;
        }
    }
    return MALFORMED(input, "\"%s\" follows all that the header promises",
                     excerpt_of(input->line, input->length).text);
}

static void name_load(char *phrase, size_t capacity, int64_t count)
{
    if (count > 0) {
        snprintf(phrase, capacity, "%" PRId64 " right-hand side%s", count, count > 1 ? "s" : "");
    } else {
        snprintf(phrase, capacity, "lines of right-hand sides");
    }
}

coppice_status read_boeing_matrix(source *input, triplets *list, coppice_file_info *info)
{
    boeing_header header;
    load_header load;
    int64_t load_lines = 0;
    TRY(read_header(input, &header, &load, false));
    TRY(read_columns(input, &header, list));
    TRY(read_to_end(input, header.right_hand_side_lines, &load_lines));
    if (load_lines > 0) {
        name_load(info->unused, sizeof info->unused, load.count);
        info->unused_vectors = load.count;
    }
    return apply_symmetry(list, header.symmetry);
}

static coppice_status read_full_load(source *input, fortran_format format, int64_t total,
                                     value_list *values)
{
    fortran_run run = {
        .input = input, .format = format, .what = "values of right-hand sides", .total = total};
    values->promised = total;
    while (run.taken < run.total) {
        double value = 0;
        TRY(fortran_next_value(&run, &value));
        TRY(value_list_add(values, value));
    }
    return COPPICE_OK;
}

static coppice_status read_load(source *input, boeing_header header, const load_header *load,
                                double **values)
{
    triplets list = {.name = input->name};
    coppice_status status = read_columns(input, &header, &list);
    triplets_release(&list);
    TRY(status);
    if (!load->is_sparse) {
        value_list full = {.name = input->name};
        status = read_full_load(input, load->format,
                                header.rows * load->count * (1 + header.is_complex), &full);
        *values = full.value;
        return status;
    }
    header.pattern = false;
    header.symmetry = SYMMETRY_GENERAL;
    header.columns = load->count;
    header.entries = load->entries;
    header.value_format = load->format;
    list = (triplets){.name = input->name, .storage = COPPICE_GENERAL};
    status = read_columns(input, &header, &list);
    status = status == COPPICE_OK ? triplets_scatter(&list, values) : status;
    triplets_release(&list);
    return status;
}

coppice_status read_boeing_load(source *input, int64_t rows, coppice_dense *dense,
                                coppice_file_info *info)
{
    boeing_header header;
    load_header load;
    TRY(read_header(input, &header, &load, true));
    if (load.count == 0) {
        return FAIL(COPPICE_MALFORMED_INPUT,
                    "%s is a Harwell-Boeing file that holds a matrix but no right-hand side",
                    input->name);
    }
    TRY(shape_dense(input, header.rows, load.count, rows, dense));
    dense->scalar = header.is_complex ? COPPICE_COMPLEX : COPPICE_REAL;
    TRY(read_load(input, header, &load, &dense->values));
    name_load(info->used, sizeof info->used, load.count);
    snprintf(info->unused, sizeof info->unused, "the matrix%s%s",
             load.has_guesses ? ", starting guesses" : "", load.has_solutions ? ", solutions" : "");
    bool more_follows = load.has_guesses || load.has_solutions;
    int64_t lines = 0;
    return read_to_end(input, more_follows ? header.right_hand_side_lines : 0, &lines);
}
