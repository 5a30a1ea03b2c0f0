/* Arrays in the GPU's memory, in and out, ordered after the work on the caller's stream. */
#include "tests/cholesky/groups.h"
#include "tests/cholesky/reference.h"
#include "tests/support/device.h"
#include "tests/support/phases.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXPECT_CUDA(call) assert_int_equal(call, cudaSuccess)

enum { SIDES = 3, PADDING = 5, MOST_ARRAYS = 16 };

/* The caller's stream, and the arrays that it fills. */
typedef struct producer {
    cudaStream_t stream;
    void *arrays[MOST_ARRAYS];
    int array_count;
} producer;

static const char *need_gpu(void)
{
    return test_run()->needs_gpu && job_ranks() == 1 ? NULL : "it needs --gpu and one rank";
}

static producer start_producer(void)
{
    producer caller = {0};
    EXPECT_CUDA(cudaStreamCreateWithFlags(&caller.stream, cudaStreamNonBlocking));
    return caller;
}

static void stop_producer(producer *caller)
{
    EXPECT_CUDA(cudaStreamDestroy(caller->stream));
    for (int i = 0; i < caller->array_count; i++) {
        device_free(caller->arrays[i]);
    }
}

/* All bits set: NaN as a value, -1 as an index. */
static void *spoiled_array(producer *caller, size_t bytes)
{
    void *host = memset(job_allocate(bytes, 1), 0xff, bytes);
    void *array = device_copy_of(host, bytes);
    free(host);
    assert_true(caller->array_count < MOST_ARRAYS);
    return caller->arrays[caller->array_count++] = array;
}

static void CUDART_CB hold_stream(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

/* An array that is spoiled now, and holds `host` once the stream has got that far. */
static void *late_copy_of(producer *caller, const void *host, size_t bytes)
{
    void *source = spoiled_array(caller, bytes);
    void *array = spoiled_array(caller, bytes);
    EXPECT_CUDA(cudaMemcpy(source, host, bytes, cudaMemcpyHostToDevice));
    EXPECT_CUDA(cudaStreamSynchronize(NULL));
    EXPECT_CUDA(cudaLaunchHostFunc(caller->stream, hold_stream, NULL));
    EXPECT_CUDA(cudaMemcpyAsync(array, source, bytes, cudaMemcpyDeviceToDevice, caller->stream));
    return array;
}

static coppice_sparse late_values(producer *caller, const matrix_input *input,
                                  coppice_access access)
{
    coppice_sparse sparse = input->sparse;
    sparse.values = late_copy_of(caller, input->values,
                                 scalar_width(sparse.scalar) * sparse.entries * sizeof(double));
    sparse.memory = COPPICE_DEVICE;
    sparse.access = access;
    sparse.stream = caller->stream;
    return sparse;
}

static void matrix_from_device_arrays(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (int draw = 0; draw < 9; draw++) {
        entry_list a = draw_spd(&random, GRID, 400);
        if (draw >= 6) {
            give_phases(&random, &a, HERMITIAN_VALUES, FREE_PHASES);
        }
        input_style style = draw_style(&random);
        style.format = (coppice_format)(draw % 3);
        style.index_bits = draw < 3 ? 32 : 64;
        describe_case("%s", style_text(&style));
        matrix_input input = make_input(&a, &style);
        producer caller = start_producer();
        coppice_sparse sparse = late_values(&caller, &input, COPPICE_COPY);
        sparse.row_index = late_copy_of(&caller, input.row_index, input.row_index_bytes);
        sparse.column_index = late_copy_of(&caller, input.column_index, input.column_index_bytes);

        factored system = {.context = shared_context(), .style = style};
        EXPECT_OK(coppice_matrix_create(system.context, &sparse, &system.matrix));
        stop_producer(&caller);
        EXPECT_OK(coppice_cholesky_analyse(system.matrix, NULL, &system.cholesky));
        EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
        if (a.kind == NOT_COMPLEX) {
            expect_factor_of(&system, &a);
        }
        expect_solves(&system, &a, 1, REFINED_ERROR);
        free_factored(&system);
        free_input(&input);
        free_entries(&a);
    }
}

/* Padded columns that the stream will fill with `values`; a result must come after that. */
static coppice_dense late_columns(producer *caller, const entry_list *a, const double *values,
                                  coppice_access access)
{
    int n = a->rows;
    int width = value_width(a);
    size_t stride = (size_t)n + (size_t)width * PADDING;
    double *padded = job_allocate(stride * SIDES, sizeof *padded);
    for (size_t side = 0; values != NULL && side < SIDES; side++) {
        memcpy(padded + side * stride, values + side * n, n * sizeof *values);
    }
    coppice_dense columns = {.size = sizeof columns,
                             .rows = n / width,
                             .columns = SIDES,
                             .stride = (int64_t)stride / width,
                             .values =
                                 late_copy_of(caller, padded, stride * SIDES * sizeof *padded),
                             .memory = COPPICE_DEVICE,
                             .access = access,
                             .stream = caller->stream,
                             .scalar = width == 2 ? COPPICE_COMPLEX : COPPICE_REAL};
    free(padded);
    return columns;
}

/* To free(). The padding must still be zero. */
static double *read_columns(const coppice_dense *columns)
{
    int width = scalar_width(columns->scalar);
    int64_t rows = width * columns->rows;
    double *values = job_allocate(rows * SIDES, sizeof *values);
    for (int64_t side = 0; side < SIDES; side++) {
        const double *column = columns->values + width * side * columns->stride;
        double padding[PADDING];
        device_read(values + side * rows, column, rows * sizeof *values);
        device_read(padding, column + rows, sizeof padding);
        assert_memory_equal(padding, (double[PADDING]){0}, sizeof padding);
    }
    return values;
}

/* Borrowed arrays go through one graph; copied ones call by call. */
static void solve_on_device(dice *random, const factored *system, const entry_list *a,
                            coppice_access access)
{
    matrix_input input = make_input(a, &system->style);
    double *b = draw_values(random, (size_t)a->rows * SIDES);
    coppice_vector *vector = vector_for(system, SIDES, NULL);
    producer caller = start_producer();
    if (access == COPPICE_BORROW) {
        EXPECT_OK(coppice_begin(system->context));
    }
    coppice_sparse values = late_values(&caller, &input, access);
    EXPECT_OK(coppice_matrix_set_values(system->matrix, &values));
    EXPECT_OK(coppice_cholesky_factor(system->cholesky, system->matrix));
    coppice_dense right = late_columns(&caller, a, b, access);
    EXPECT_OK(coppice_vector_set(vector, &right));
    EXPECT_OK(coppice_cholesky_solve(system->cholesky, vector, vector));
    coppice_dense left = late_columns(&caller, a, NULL, access);
    EXPECT_OK(coppice_vector_get(vector, &left));
    if (access == COPPICE_BORROW) {
        EXPECT_OK(coppice_end(system->context));
    }
    EXPECT_CUDA(cudaStreamSynchronize(caller.stream));
    double *x = read_columns(&left);
    expect_backward_error(a, b, x, SIDES, REFINED_ERROR);
    stop_producer(&caller);
    coppice_vector_free(vector);
    free(b);
    free(x);
    free_input(&input);
}

static entry_list drawn_cube(dice *random, bool is_complex)
{
    entry_list a = generated_spd("poisson3d:12");
    draw_spd_values(random, &a);
    if (is_complex) {
        give_phases(random, &a, HERMITIAN_VALUES, FREE_PHASES);
    }
    return a;
}

static void values_and_vectors_stay_on_the_device(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (int draw = 0; draw < 8; draw++) {
        input_style style = draw_style(&random);
        style.storage = (coppice_storage)(draw % 4);
        entry_list a = drawn_cube(&random, draw >= 4);
        factored system = analysed_in(shared_context(), &a, &style, NULL);
        for (coppice_access access = COPPICE_COPY; access <= COPPICE_BORROW; access++) {
            describe_case("kind %d, access %d; %s", a.kind, access, style_text(&style));
            free_entries(&a);
            a = drawn_cube(&random, draw >= 4);
            solve_on_device(&random, &system, &a, access);
        }
        free_factored(&system);
        free_entries(&a);
    }
}

static void nan_on_the_device_is_refused(void **state)
{
    (void)state;
    factored system = factored_plainly(&SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3}), NULL);
    matrix_input input = make_input(&SYMMETRIC(2, {0, 0, 4}, {1, 0, NAN}, {1, 1, 3}), &plain_style);
    producer caller = start_producer();
    coppice_sparse values = late_values(&caller, &input, COPPICE_COPY);
    coppice_status status = coppice_matrix_set_values(system.matrix, &values);
    if (status == COPPICE_OK) {
        status = coppice_cholesky_factor(system.cholesky, system.matrix);
    }
    EXPECT_STATUS(status, COPPICE_NOT_FINITE);
    stop_producer(&caller);
    free_input(&input);
    free_factored(&system);
    expect_context_works();
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(matrix_from_device_arrays),
    cmocka_unit_test(values_and_vectors_stay_on_the_device),
    cmocka_unit_test(nan_on_the_device_is_refused),
};

const test_group device_arrays_group = {"device_arrays", tests, COUNT_OF(tests), need_gpu};
