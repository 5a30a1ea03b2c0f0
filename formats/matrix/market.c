#include "formats/matrix/market.h"

#include "formats/text/fields.h"

#include <inttypes.h>
#include <string.h>

/* The text after "%%MatrixMarket", or NULL if the line is no banner. */
static const char *banner_words(const char *line)
{
    static const char name[] = "matrixmarket";
    const char *marks = skip_separators(line);
    const char *word = marks + strspn(marks, "% ");
    if (word == marks || !starts_with_word(word, name)) {
        return NULL;
    }
    /* A no-break space, from a web page, is refused as a fault of the banner. */
    const char *rest = word + strlen(name);
    return is_separator(*rest) || (unsigned char)*rest > 127 ? rest : NULL;
}

bool is_market(const source *input)
{
    for (const char *line = source_head(input); *line != '\0'; line = line_after(line)) {
        if (banner_words(line) != NULL) {
            return true;
        }
    }
    return false;
}

static bool take_word(const char **cursor, const char *word)
{
    const char *text = skip_separators(*cursor);
    if (!starts_with_word(text, word)) {
        return false;
    }
    const char *end = text + strlen(word);
    if (*end != '\0' && !is_separator(*end)) {
        return false;
    }
    *cursor = end;
    return true;
}

static coppice_status refuse_word(const source *input, const char *cursor, const char *choices)
{
    const char *rest = skip_separators(cursor);
    return MALFORMED(input, "the banner has \"%s\" where it should have %s%s",
                     excerpt_of_all(rest).text, choices, character_hint(rest, strlen(rest)));
}

static coppice_status parse_banner(const source *input, const char *cursor, market_header *header)
{
    header->vector = take_word(&cursor, "vector");
    if (!header->vector && !take_word(&cursor, "matrix")) {
        return refuse_word(input, cursor, "matrix or vector");
    }
    header->array = take_word(&cursor, "array");
    if (!header->array && !take_word(&cursor, "coordinate")) {
        return refuse_word(input, cursor, "coordinate or array");
    }
    header->is_complex = take_word(&cursor, "complex");
    TRY(header->is_complex ? admit_complex(input) : COPPICE_OK);
    header->pattern = !header->array && !header->is_complex && take_word(&cursor, "pattern");
    if (!header->pattern && !header->is_complex && !take_word(&cursor, "real") &&
        !take_word(&cursor, "double") && !take_word(&cursor, "integer") &&
        !take_word(&cursor, "unsigned-integer")) {
        return refuse_word(input, cursor,
                           header->array ? "complex, real or integer"
                                         : "complex, real, integer or pattern");
    }
    if (take_word(&cursor, "symmetric")) {
        header->symmetry = SYMMETRY_SYMMETRIC;
    } else if (take_word(&cursor, "hermitian")) {
        header->symmetry = header->is_complex ? SYMMETRY_HERMITIAN : SYMMETRY_SYMMETRIC;
    } else if (take_word(&cursor, "skew-symmetric")) {
        header->symmetry = SYMMETRY_SKEW;
    } else if (!take_word(&cursor, "general")) {
        return refuse_word(input, cursor, "general, hermitian, symmetric or skew-symmetric");
    }
    return COPPICE_OK;
}

/* Some writers give an array the count of values that only a coordinate file should have. */
static coppice_status check_stated_count(const source *input, const char **cursor,
                                         const market_header *header)
{
    int64_t count = 0;
    TRY(take_count(input, cursor, "number of values", &count));
    if (count != header->records && count != header->rows * header->columns) {
        return MALFORMED(input,
                         "an array of %" PRId64 " x %" PRId64 " has %" PRId64
                         " values, not %" PRId64
                         "; the banner of a list of entries says coordinate",
                         header->rows, header->columns, header->records, count);
    }
    return COPPICE_OK;
}

static coppice_status parse_sizes(const source *input, market_header *header)
{
    const char *cursor = input->line;
    header->columns = 1;
    TRY(take_dimension(input, &cursor, "number of rows", &header->rows));
    if (!header->vector && !(header->array && at_line_end(cursor))) {
        TRY(take_dimension(input, &cursor, "number of columns", &header->columns));
    }
    if (!header->array) {
        TRY(take_count(input, &cursor, "number of entries", &header->records));
    } else if (header->symmetry == SYMMETRY_GENERAL) {
        header->records = header->rows * header->columns;
    } else {
        int64_t diagonal = header->symmetry == SYMMETRY_SKEW ? 0 : header->rows;
        header->records = header->rows * (header->rows - 1) / 2 + diagonal;
    }
    if (header->array && !header->vector && !at_line_end(cursor)) {
        TRY(check_stated_count(input, &cursor, header));
    }
    TRY(expect_line_end(input, cursor, "the sizes"));
    return check_symmetric_shape(input, header->symmetry, header->rows, header->columns);
}

/* Lines above the banner are a title. */
coppice_status read_market_header(source *input, market_header *header)
{
    *header = (market_header){0};
    const char *words = NULL;
    while (words == NULL) {
        TRY(source_next_line(input));
        if (input->line == NULL) {
            return MALFORMED(input, "the file has no %%%%MatrixMarket banner");
        }
        words = banner_words(input->line);
    }
    TRY(parse_banner(input, words, header));
    TRY(source_next_record(input));
    if (input->line == NULL) {
        return MALFORMED(input, "the file is truncated: it ends before the line of sizes");
    }
    return parse_sizes(input, header);
}

coppice_status check_market_count(const source *input, const market_header *header, int64_t done)
{
    if (done < header->records) {
        return MALFORMED(input,
                         "the file is truncated: it ends after %" PRId64 " of %" PRId64 " entries",
                         done, header->records);
    }
    return COPPICE_OK;
}

static coppice_status refuse_surplus(const source *input, const market_header *header)
{
    return MALFORMED(input, "\"%s\" follows the %" PRId64 " entries that the header promises",
                     excerpt_of(input->line, input->length).text, header->records);
}

static coppice_status expect_file_end(source *input, const market_header *header)
{
    TRY(source_next_record(input));
    return input->line != NULL ? refuse_surplus(input, header) : COPPICE_OK;
}

static coppice_status take_scalar(const source *input, const char **cursor,
                                  const market_header *header, double complex *value)
{
    double parts[2] = {0};
    if (header->is_complex) {
        TRY(take_value(input, cursor, &parts[0]));
        if (at_line_end(*cursor)) {
            return MALFORMED(input, "the imaginary part is missing%s",
                             input->unterminated ? "; the file may be truncated" : "");
        }
    }
    TRY(take_last_value(input, cursor, &parts[header->is_complex]));
    *value = complex_of(parts[0], parts[1]);
    return COPPICE_OK;
}

static coppice_status parse_entry(const source *input, const market_header *header, triplets *list)
{
    const char *cursor = input->line;
    int32_t row = 0;
    int32_t column = 1;
    double complex value = 1;
    TRY(take_index(input, &cursor, "row index", header->rows, &row));
    if (!header->vector) {
        TRY(take_index(input, &cursor, "column index", header->columns, &column));
    }
    if (!header->pattern) {
        TRY(take_scalar(input, &cursor, header, &value));
    }
    TRY(expect_line_end(input, cursor, header->pattern ? "a position" : "a position and a value"));
    TRY(row == column ? check_diagonal_entry(input, header->symmetry, row, column, value)
                      : COPPICE_OK);
    return triplets_add(list, row, column, value);
}

coppice_status parse_market_entries(source *input, const market_header *header, int64_t *done,
                                    triplets *list)
{
    for (;; ++*done) {
        TRY(source_next_record(input));
        if (input->line == NULL) {
            return COPPICE_OK;
        }
        TRY(*done < header->records ? parse_entry(input, header, list)
                                    : refuse_surplus(input, header));
    }
}

static coppice_status read_coordinates(source *input, const market_header *header, triplets *list)
{
    int64_t done = 0;
    list->promised = header->records;
    TRY(parse_market_entries(input, header, &done, list));
    return check_market_count(input, header, done);
}

/* Several values on a line suggest a matrix typed by rows, which would be read transposed. */
static coppice_status read_array_value(source *input, const market_header *header, int64_t done,
                                       double complex *value)
{
    TRY(source_next_record(input));
    if (input->line == NULL) {
        return check_market_count(input, header, done);
    }
    const char *cursor = input->line;
    TRY(take_scalar(input, &cursor, header, value));
    return expect_line_end(input, cursor, "one value a line, column after column");
}

static coppice_status read_array_nonzeros(source *input, const market_header *header,
                                          triplets *list)
{
    int64_t done = 0;
    int64_t since = source_offset(input);
    for (int64_t column = 1; done < header->records; column++) {
        int64_t row = header->symmetry == SYMMETRY_GENERAL ? 1 : column;
        for (row += header->symmetry == SYMMETRY_SKEW; row <= header->rows; row++) {
            double complex value = 0;
            TRY(read_array_value(input, header, done++, &value));
            if (value != 0) {
                TRY(check_diagonal_entry(input, header->symmetry, (int32_t)row, (int32_t)column,
                                         value));
                TRY(triplets_add(list, (int32_t)row, (int32_t)column, value));
                since = source_offset(input);
            }
            TRY(limit_idle_text(input, source_offset(input) - since));
        }
    }
    return COPPICE_OK;
}

coppice_status read_market_entries(source *input, const market_header *header, triplets *list)
{
    list->rows = header->rows;
    list->columns = header->columns;
    list->is_complex = header->is_complex;
    TRY(header->array ? read_array_nonzeros(input, header, list)
                      : read_coordinates(input, header, list));
    TRY(expect_file_end(input, header));
    return apply_symmetry(list, header->symmetry);
}

coppice_status read_market_matrix(source *input, triplets *list)
{
    market_header header;
    TRY(read_market_header(input, &header));
    return read_market_entries(input, &header, list);
}

static coppice_status read_whole_array(source *input, const market_header *header, value_list *list)
{
    for (int64_t done = 0; done < header->records; done++) {
        double complex value = 0;
        TRY(read_array_value(input, header, done, &value));
        TRY(value_list_add(list, creal(value)));
        TRY(header->is_complex ? value_list_add(list, cimag(value)) : COPPICE_OK);
    }
    return expect_file_end(input, header);
}

coppice_status read_market_dense(source *input, int64_t rows, coppice_dense *dense)
{
    market_header header;
    TRY(read_market_header(input, &header));
    TRY(shape_dense(input, header.rows, header.columns, rows, dense));
    dense->scalar = header.is_complex ? COPPICE_COMPLEX : COPPICE_REAL;
    if (header.array && header.symmetry == SYMMETRY_GENERAL) {
        value_list list = {.name = input->name,
                           .promised = header.records * (1 + header.is_complex)};
        coppice_status status = read_whole_array(input, &header, &list);
        dense->values = list.value;
        return status;
    }
    triplets list = {.name = input->name};
    coppice_status status = read_market_entries(input, &header, &list);
    status = status == COPPICE_OK ? triplets_scatter(&list, &dense->values) : status;
    triplets_release(&list);
    return status;
}
