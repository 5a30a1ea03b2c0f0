/* The public calls that make a matrix and give it values. */
#include "algorithms/matrix/bands.h"

#include "algorithms/caller/description.h"
#include "algorithms/matrix/real_form.h"
#include "codelets/array/copy.h"
#include "codelets/vectors/map.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"
#include "runtime/tasks/calling_thread.h"
#include "runtime/tasks/loop.h"

typedef struct proposal {
    bool is_given;
    bool conflicts;
    bool lacks_values;
    matrix_shape shape;
} proposal;

static void merge_proposals(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    proposal *a = into;
    const proposal *b = next;
    if (!a->is_given) {
        *a = *b;
    } else if (b->is_given) {
        a->lacks_values |= b->lacks_values;
        a->conflicts |= a->shape.rows != b->shape.rows || a->shape.columns != b->shape.columns ||
                        a->shape.storage != b->shape.storage || a->shape.base != b->shape.base ||
                        a->shape.width != b->shape.width ||
                        a->shape.is_hermitian != b->shape.is_hermitian;
    }
}

static coppice_status agree_on_shape(coppice_context *context, const coppice_sparse *given,
                                     coppice_sparse *a, proposal *agreed)
{
    TRY(agree(context, read_description(given, a)));
    int width = width_of_scalar(a->scalar);
    bool is_hermitian = width == 2 && a->storage != COPPICE_GENERAL && a->is_hermitian != 0;
    *agreed = (proposal){.is_given = given != NULL,
                         .lacks_values = a->entries > 0 && a->values == NULL,
                         .shape = {width * a->rows, width * a->columns, a->storage, a->index_base,
                                   width, is_hermitian}};
    reduce(context, agreed, sizeof *agreed, merge_proposals);
    if (!agreed->is_given || agreed->conflicts) {
        return FAIL(COPPICE_INVALID_ARGUMENT, agreed->is_given
                                                  ? "the ranks disagree on the matrix's shape, "
                                                    "storage or index base, or on its scalar"
                                                  : "the entries are NULL on every rank");
    }
    a->scalar = scalar_of_width(agreed->shape.width);
    return COPPICE_OK;
}

static coppice_status lay_out(coppice_matrix *matrix)
{
    matrix->row_parts = partition_rows(&matrix->home, matrix->shape.rows, matrix->shape.width);
    matrix->column_parts =
        partition_rows(&matrix->home, matrix->shape.columns, matrix->shape.width);
    const partition *parts = &matrix->row_parts;
    for (int p = 0; p < parts->count; p++) {
        if (owner_is_local(matrix->home.context, parts->owners[p])) {
            matrix->first_row = matrix->local_rows == 0 ? parts->starts[p] : matrix->first_row;
            matrix->local_rows += part_size(parts, p);
        }
    }
    return agree(matrix->home.context, store_status(&matrix->home));
}

coppice_status start_matrix(coppice_matrix *matrix)
{
    matrix->host_pattern = allocate(1, sizeof *matrix->host_pattern);
    if (matrix->host_pattern != NULL) {
        matrix->host_pattern->references = 1;
    }
    TRY(agree(matrix->home.context,
              matrix->host_pattern == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    return lay_out(matrix);
}

/* Keeps what describes the matrix. */
static coppice_status start_again(coppice_matrix *matrix)
{
    store_release(&matrix->home);
    *matrix = (coppice_matrix){.home = matrix->home,
                               .references = matrix->references,
                               .shape = matrix->shape,
                               .options = matrix->options,
                               .host_pattern = matrix->host_pattern,
                               .given_count = matrix->given_count};
    return lay_out(matrix);
}

/* Whether every rank gave the CSR arrays of just its own rows. */
static bool may_be_canonical(const coppice_matrix *matrix, const coppice_sparse *a)
{
    bool fits = matrix->local_rows == 0
                    ? a->entries == 0
                    : a->entries > 0 && a->format == COPPICE_CSR && a->storage == COPPICE_GENERAL &&
                          a->first == matrix->first_row && a->count == matrix->local_rows;
    return lowest_of_all(matrix->home.context, fits);
}

static coppice_status convert_given_rows(coppice_matrix *matrix, const coppice_sparse *a,
                                         bool *is_canonical)
{
    coppice_context *context = matrix->home.context;
    TRY(require_memory(context, "building the matrix",
                       16.0 * (double)(matrix->local_rows + a->entries)));
    coppice_status status = COPPICE_OK;
    if (a->entries > 0) {
        status = accept_caller_array(a->row_index, a->memory, a->stream);
        status = status == COPPICE_OK ? accept_caller_array(a->column_index, a->memory, a->stream)
                                      : status;
    }
    local_csr rows = {{a->index_bits, a->index_bits, a->index_base, a->index_base},
                      a->row_index,
                      a->column_index,
                      a->entries,
                      a->memory,
                      a->values};
    return build_bands(matrix, status, &rows, is_canonical);
}

static void submit_copies(const coppice_matrix *matrix, const coppice_sparse *values,
                          const partition *parts, coppice_block *const *blocks)
{
    int width = matrix->shape.width;
    int64_t done = 0;
    for (int p = 0; p < parts->count; p++) {
        if (blocks[p] != NULL) {
            submit_bytes_in(matrix->home.context, blocks[p], values->values + done, values->memory,
                            array_bytes(part_size(parts, p), width));
            done += (int64_t)width * part_size(parts, p);
        }
    }
}

static coppice_status do_nothing(void *object, portion part)
{
    (void)object;
    (void)part;
    return COPPICE_OK;
}

/* Many values travel to a GPU while the cores sort their entries. Returns whether they do. */
static bool send_values_ahead(const coppice_matrix *matrix, const coppice_sparse *a)
{
    enum { LEAST_ENTRIES = 1 << 20 };
    static const host_loop waking = HOST_LOOP("wake cores", do_nothing);
    coppice_context *context = matrix->home.context;
    /* A context's first loop pins memory, which would wait for the end of the copy. */
    if (a->values == NULL || a->entries < LEAST_ENTRIES || a->memory != COPPICE_HOST ||
        owner_reaches(context, first_local_owner(context), a->values, a->memory) ||
        run_loop(context, &waking, NULL, 2, 1) != COPPICE_OK) {
        return false;
    }
    submit_copies(matrix, a, &matrix->given_parts, matrix->given);
    return true;
}

/* Sorted CSR arrays are converted where they lie. Only that conversion tells whether they are
 * sorted; if not, it is thrown away, and the entries take the general way. */
static coppice_status build_pattern(coppice_matrix *matrix, const coppice_sparse *a,
                                    bool *are_values_sent)
{
    TRY(start_matrix(matrix));
    expect_work(matrix->home.context, (coppice_cost){.bytes = 48.0 * (double)a->entries},
                matrix->row_parts.count);
    if (matrix->shape.width == 1 && may_be_canonical(matrix, a)) {
        bool is_canonical = false;
        TRY(convert_given_rows(matrix, a, &is_canonical));
        if (is_canonical) {
            return COPPICE_OK;
        }
        TRY(start_again(matrix));
    }
    TRY(lay_out_given(matrix));
    *are_values_sent = send_values_ahead(matrix, a);
    return assemble_pattern(matrix, a);
}

static coppice_status check_values(const coppice_matrix *matrix, const coppice_sparse *values)
{
    if (values->entries != matrix->given_count) {
        return FAIL(COPPICE_PATTERN_CHANGED, "%lld values were given for a pattern of %lld entries",
                    (long long)values->entries, (long long)matrix->given_count);
    }
    if (values->entries == 0) {
        return COPPICE_OK;
    }
    TRY(check_scalar("the array", values->scalar, matrix->shape.width));
    return accept_caller_array(values->values, values->memory, values->stream);
}

/* From the given complex values to the sources of their real form. */
static coppice_block **spread_values(const coppice_matrix *matrix)
{
    for (int p = 0; p < matrix->given_parts.count; p++) {
        if (matrix->given[p] != NULL) {
            array sources = {matrix->spread[p],
                             REAL_FORM_SOURCES * part_size(&matrix->given_parts, p), 1};
            submit_map(matrix->home.context, sources, MAP_SPREAD, matrix->given[p], NULL, 0);
        }
    }
    return matrix->spread;
}

static void submit_values(coppice_matrix *matrix, const coppice_sparse *values, bool are_sent)
{
    coppice_context *context = matrix->home.context;
    int width = matrix->shape.width;
    bool assembles = matrix->assembly != NULL;
    /* The caller may overwrite its array at once. A copy waits for less than the route would. */
    bool must_copy = only_submitting(context) && values->access == COPPICE_COPY;
    coppice_block **bands = matrix->values->entries + matrix->first_band;
    matrix->version++;
    expect_passes(matrix, 1);
    /* The route would draw a small matrix from the host to the GPU. */
    if (assembles && width == 1 && !must_copy && values->entries > 0 &&
        (values->memory == COPPICE_HOST || matrix->band_count == 0 ||
         !block_is_plain(matrix->bands[0].rows.pattern)) &&
        owner_reaches(context, first_local_owner(context), values->values, values->memory)) {
        submit_route_in_place(matrix->assembly, values->values, bands);
        return;
    }
    const partition *parts = assembles ? &matrix->given_parts : &matrix->entry_parts;
    coppice_block **blocks = assembles ? matrix->given : matrix->values->entries;
    if (!are_sent) {
        submit_copies(matrix, values, parts, blocks);
    }
    if (assembles) {
        submit_route(matrix->assembly, width == 2 ? spread_values(matrix) : blocks, bands, 1,
                     (coppice_order){0});
    }
    for (int p = 0; p < parts->count; p++) {
        if (blocks[p] != NULL && must_copy) {
            block_wait(blocks[p]);
        }
        if (blocks[p] != NULL && assembles) {
            block_discard(blocks[p]);
        }
        if (blocks[p] != NULL && width == 2) {
            block_discard(matrix->spread[p]);
        }
    }
}

static coppice_status read_options(const coppice_matrix_options *given,
                                   coppice_matrix_options *options)
{
    TRY(read_sized(options, sizeof *options, given, "coppice_matrix_options"));
    unsigned height = (unsigned)options->strip_height;
    if ((unsigned)options->kernel > COPPICE_KERNEL_IRREGULAR) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the product's kernel is unknown");
    }
    if (height > TALLEST_STRIP || (height & (height - 1)) != 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the strip height is %d, not 1, 2, 4, 8, 16 or 32",
                    options->strip_height);
    }
    return COPPICE_OK;
}

static coppice_status create(coppice_matrix *matrix, const coppice_sparse *entries,
                             const coppice_matrix_options *options)
{
    coppice_context *context = matrix->home.context;
    coppice_sparse a;
    proposal agreed;
    TRY(agree(context, read_options(options, &matrix->options)));
    TRY(agree_on_shape(context, entries, &a, &agreed));
    matrix->shape = agreed.shape;
    matrix->given_count = a.entries;
    /* If any rank lacks its values, the matrix has only a pattern. */
    a.values = agreed.lacks_values ? NULL : a.values;
    a.access = COPPICE_COPY;
    TRY(agree(context, agreed.lacks_values ? COPPICE_OK : check_values(matrix, &a)));
    bool are_values_sent = false;
    TRY(build_pattern(matrix, &a, &are_values_sent));
    /* Without an assembly, the conversion has copied the values. */
    if (!agreed.lacks_values && matrix->assembly != NULL) {
        submit_values(matrix, &a, are_values_sent);
    }
    matrix->is_complex_symmetric = matrix->shape.width == 2 &&
                                   matrix->shape.storage != COPPICE_GENERAL &&
                                   !matrix->shape.is_hermitian;
    matrix->version = !agreed.lacks_values;
    return COPPICE_OK;
}

coppice_status coppice_matrix_create_with(coppice_context *context, const coppice_sparse *entries,
                                          const coppice_matrix_options *options,
                                          coppice_matrix **matrix)
{
    if (matrix != NULL) {
        *matrix = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    void *memory = NULL;
    TRY(allocate_object(context, matrix, sizeof(coppice_matrix), &memory));
    coppice_matrix *created = memory;
    created->home.context = context;
    created->references = 1;
    coppice_status status = finish_call(context, create(created, entries, options));
    if (status == COPPICE_OK && matrix != NULL) {
        *matrix = created;
    } else {
        coppice_matrix_free(created);
    }
    return status;
}

coppice_status coppice_matrix_create(coppice_context *context, const coppice_sparse *entries,
                                     coppice_matrix **matrix)
{
    return coppice_matrix_create_with(context, entries, NULL, matrix);
}

coppice_status coppice_matrix_set_values(coppice_matrix *matrix, const coppice_sparse *values)
{
    if (matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    coppice_sparse given;
    coppice_status status = read_sized(&given, sizeof given, values, "coppice_sparse");
    status = status == COPPICE_OK ? check_values(matrix, &given) : status;
    TRY(agree(matrix->home.context, status == COPPICE_OK ? reserve_spare_values(matrix) : status));
    unshare_values(matrix, false);
    submit_values(matrix, &given, false);
    return finish_call(matrix->home.context, COPPICE_OK);
}
