#include "tests/support/input.h"

#include "tests/support/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const input_style plain_style = {.format = COPPICE_TRIPLETS,
                                 .storage = COPPICE_LOWER,
                                 .spread = SPREAD_OUT,
                                 .index_bits = 32,
                                 .index_base = 1};

input_style draw_style(dice *random)
{
    input_style style = {.seed = draw_bits(random)};
    style.format = (coppice_format)draw_below(random, 3);
    style.storage = (coppice_storage)draw_below(random, 4);
    style.spread = (distribution)draw_below(random, DISTRIBUTIONS);
    style.index_bits = 32 * draw_below(random, 3);
    style.index_base = draw_below(random, 2);
    style.repeats = draw_one_in(random, 2);
    return style;
}

const char *style_text(const input_style *style)
{
    static const char *const formats[] = {"triplets", "CSR", "CSC"};
    static const char *const storages[] = {"general", "lower", "upper", "either triangle"};
    static const char *const spreads[] = {"on the last rank", "in blocks", "spread out"};
    static char text[128];
    snprintf(text, sizeof text, "%s %s %s, index_bits %d, base %d%s", storages[style->storage],
             formats[style->format], spreads[style->spread], style->index_bits, style->index_base,
             style->repeats ? ", with repeats" : "");
    return text;
}

/* The rows of CSR and of triplets, the columns of CSC. */
typedef struct line_range {
    int first;
    int count;
} line_range;

static int line_of(entry at, coppice_format format)
{
    return format == COPPICE_CSC ? at.column : at.row;
}

static line_range draw_own_block(dice *random, int lines)
{
    line_range own = {0, 0};
    for (int rank = 0, first = 0; rank < job_ranks(); rank++) {
        int count = draw_one_in(random, 3) ? 0 : draw_below(random, lines - first + 1);
        count = rank == job_ranks() - 1 ? lines - first : count;
        own = rank == job_rank() ? (line_range){first, count} : own;
        first += count;
    }
    return own;
}

static void keep_if_own(dice *random, const input_style *style, line_range block, entry at,
                        entry_list *own)
{
    bool either_way = draw_one_in(random, 2);
    if (style->storage == COPPICE_UPPER ||
        (style->storage == COPPICE_EITHER_TRIANGLE && either_way)) {
        at = (entry){at.column, at.row, at.value};
    }
    int line = line_of(at, style->format);
    int drawn_rank = draw_below(random, job_ranks());
    bool is_own = style->spread == IN_BLOCKS
                      ? line >= block.first && line < block.first + block.count
                      : job_rank() == (style->spread == SPREAD_OUT ? drawn_rank : job_ranks() - 1);
    if (is_own) {
        add_entry(own, at.row, at.column, at.value);
    }
}

static entry_list draw_own_entries(dice *random, const entry_list *a, const input_style *style,
                                   line_range block)
{
    entry_list stored = style->storage == COPPICE_GENERAL ? general_form(a) : copy_entries(a);
    entry_list own = {.rows = a->rows, .columns = a->columns};
    for (int k = 0; k < stored.count; k++) {
        entry at = stored.entries[k];
        /* 2v and -v sum to v exactly. */
        if (style->repeats && draw_one_in(random, 3)) {
            keep_if_own(random, style, block, (entry){at.row, at.column, -at.value}, &own);
            at.value *= 2;
        }
        keep_if_own(random, style, block, at, &own);
    }
    free_entries(&stored);
    return own;
}

void store_index(void *array, int bits, int64_t position, int64_t index)
{
    if (bits == 64) {
        ((int64_t *)array)[position] = index;
    } else {
        ((int32_t *)array)[position] = (int32_t)index;
    }
}

/* Writes the offsets, and returns for each line the place of its first entry. To free(). */
static int *lay_out_lines(matrix_input *input, const entry_list *own, line_range lines)
{
    const coppice_sparse *sparse = &input->sparse;
    int *starts = job_allocate((size_t)lines.count + 1, sizeof *starts);
    for (int k = 0; k < own->count; k++) {
        starts[line_of(own->entries[k], sparse->format) - lines.first + 1]++;
    }
    void *offsets = sparse->format == COPPICE_CSR ? input->row_index : input->column_index;
    for (int line = 0; line <= lines.count; line++) {
        starts[line] += line > 0 ? starts[line - 1] : 0;
        store_index(offsets, sparse->index_bits, line, starts[line] + sparse->index_base);
    }
    return starts;
}

static void fill_arrays(dice *random, matrix_input *input, const entry_list *own, line_range lines,
                        double upper_sign)
{
    coppice_sparse *sparse = &input->sparse;
    coppice_format format = sparse->format;
    size_t width = sparse->index_bits == 64 ? sizeof(int64_t) : sizeof(int32_t);
    input->row_index_bytes = width * (format == COPPICE_CSR ? lines.count + 1 : own->count);
    input->column_index_bytes = width * (format == COPPICE_CSC ? lines.count + 1 : own->count);
    sparse->row_index = input->row_index = job_allocate(input->row_index_bytes, 1);
    sparse->column_index = input->column_index = job_allocate(input->column_index_bytes, 1);
    sparse->values = input->values = job_allocate(own->count, sizeof(double));

    int *next = format != COPPICE_TRIPLETS ? lay_out_lines(input, own, lines) : NULL;
    int *order = draw_permutation(random, own->count);
    for (int k = 0; k < own->count; k++) {
        entry at = own->entries[order[k]];
        int place = next != NULL ? next[line_of(at, format) - lines.first]++ : k;
        if (format != COPPICE_CSR) {
            store_index(input->row_index, sparse->index_bits, place, at.row + sparse->index_base);
        }
        if (format != COPPICE_CSC) {
            store_index(input->column_index, sparse->index_bits, place,
                        at.column + sparse->index_base);
        }
        input->values[place] = at.row < at.column ? upper_sign * at.value : at.value;
    }
    free(order);
    free(next);
}

static matrix_input real_input(const entry_list *a, const input_style *style, double upper_sign)
{
    input_style used = *style;
    used.storage = a->symmetric ? used.storage : COPPICE_GENERAL;
    dice random = {used.seed};
    int all_lines = used.format == COPPICE_CSC ? a->columns : a->rows;
    line_range lines =
        used.spread == IN_BLOCKS ? draw_own_block(&random, all_lines) : (line_range){0, all_lines};
    entry_list own = draw_own_entries(&random, a, &used, lines);

    matrix_input input = {.sparse = {.size = sizeof input.sparse,
                                     .format = used.format,
                                     .storage = used.storage,
                                     .rows = a->rows,
                                     .columns = a->columns,
                                     .entries = own.count,
                                     .index_bits = used.index_bits,
                                     .index_base = used.index_base}};
    if (used.format != COPPICE_TRIPLETS && used.spread == IN_BLOCKS) {
        /* A count of 0 means all that follow, so an empty block has to be at the end. */
        input.sparse.first = lines.count > 0 ? lines.first : all_lines;
        input.sparse.count = lines.count;
    }
    fill_arrays(&random, &input, &own, lines, upper_sign);
    input.passes_null = own.count == 0 && job_rank() < job_ranks() - 1 && job_rank() % 2 == 0;
    free_entries(&own);
    return input;
}

matrix_input make_input(const entry_list *a, const input_style *style)
{
    if (a->kind == NOT_COMPLEX) {
        return real_input(a, style, 1);
    }
    matrix_input inputs[2];
    for (int part = 0; part < 2; part++) {
        entry_list parts = complex_parts(a, part);
        inputs[part] = real_input(&parts, style, part == 1 && a->symmetric ? -1 : 1);
        free_entries(&parts);
    }
    matrix_input input = inputs[0];
    input.sparse.scalar = COPPICE_COMPLEX;
    input.sparse.is_hermitian = a->symmetric && input.sparse.storage != COPPICE_GENERAL;
    input.sparse.values = input.values = job_allocate(2 * input.sparse.entries, sizeof(double));
    for (int64_t k = 0; k < 2 * input.sparse.entries; k++) {
        input.values[k] = inputs[k % 2].values[k / 2];
    }
    free(inputs[0].values);
    free_input(&inputs[1]);
    return input;
}

void free_input(matrix_input *input)
{
    free(input->row_index);
    free(input->column_index);
    free(input->values);
}

coppice_status create_from_input(coppice_context *context, const matrix_input *input,
                                 coppice_matrix **matrix)
{
    return coppice_matrix_create(context, input->passes_null ? NULL : &input->sparse, matrix);
}

coppice_matrix *create_matrix(coppice_context *context, const entry_list *a,
                              const input_style *style)
{
    matrix_input input = make_input(a, style);
    coppice_matrix *matrix = NULL;
    EXPECT_OK(create_from_input(context, &input, &matrix));
    free_input(&input);
    return matrix;
}

coppice_status replace_values(coppice_matrix *matrix, const entry_list *a, const input_style *style)
{
    matrix_input input = make_input(a, style);
    coppice_sparse values = {.size = sizeof values,
                             .entries = input.sparse.entries,
                             .values = input.values,
                             .scalar = input.sparse.scalar};
    coppice_status status = coppice_matrix_set_values(matrix, &values);
    /* The call was to copy them, even between coppice_begin and coppice_end. */
    volatile double *spoiled = input.values;
    for (int64_t k = 0; k < value_width(a) * values.entries; k++) {
        spoiled[k] = NAN;
    }
    free_input(&input);
    return status;
}

coppice_vector *vector_of_width(coppice_context *context, int width, int rows, int columns,
                                double *values)
{
    coppice_vector *vector = NULL;
    EXPECT_OK(width == 1 ? coppice_vector_create(context, rows, columns, &vector)
                         : coppice_vector_create_complex(context, rows, columns, &vector));
    if (values != NULL) {
        int64_t first = job_first_row(rows, job_rank());
        coppice_dense share = {.size = sizeof share,
                               .first_row = first,
                               .rows = job_first_row(rows, job_rank() + 1) - first,
                               .columns = columns,
                               .stride = rows,
                               .values = values + width * first,
                               .scalar = coppice_vector_scalar(vector)};
        EXPECT_OK(coppice_vector_set(vector, &share));
    }
    return vector;
}

coppice_vector *create_vector(coppice_context *context, int rows, int columns, double *values)
{
    return vector_of_width(context, 1, rows, columns, values);
}

double *vector_values(coppice_vector *vector)
{
    coppice_dense whole = {.size = sizeof whole,
                           .rows = coppice_vector_rows(vector),
                           .columns = coppice_vector_columns(vector),
                           .scalar = coppice_vector_scalar(vector)};
    whole.values =
        job_allocate(whole.rows * whole.columns, scalar_width(whole.scalar) * sizeof(double));
    EXPECT_OK(coppice_vector_get(vector, &whole));
    return whole.values;
}
