/* A complex matrix's rows and a complex vector's parts, as the caller sees them. */
#include "tests/cholesky/factored.h"
#include "tests/complex/groups.h"
#include "tests/support/device.h"
#include "tests/support/phases.h"

#include <coppice/task.h>

#include <stdlib.h>
#include <string.h>

/* In one array, so that they move together. */
static coppice_csr rows_within(void *room, const coppice_matrix_info *own, int index_base,
                               coppice_memory memory)
{
    int64_t *indices = (int64_t *)((double *)room + 2 * own->entries);
    return (coppice_csr){
        sizeof(coppice_csr), indices + own->entries, indices, room, 64, index_base, memory, NULL,
        COPPICE_COMPLEX};
}

static void expect_rows(const entry_list *a, const coppice_matrix_info *own, coppice_csr rows)
{
    const int64_t *offsets = rows.offsets;
    const int64_t *columns = rows.columns;
    entry_list whole = general_form(a);
    int64_t found = 0;
    for (const entry *e = whole.entries; e < whole.entries + whole.count; e++) {
        int64_t row = e->row / 2 - own->first_row;
        if (e->column % 2 == 0 && row >= 0 && row < own->rows) {
            int64_t k = offsets[row] - rows.index_base;
            int64_t last = offsets[row + 1] - rows.index_base - 1;
            while (k < last && columns[k] - rows.index_base < e->column / 2) {
                k++;
            }
            EXPECT_NEAR(columns[k] - rows.index_base, (int)(e->column / 2), 0);
            EXPECT_NEAR(rows.values[2 * k + e->row % 2], e->value, 0);
            found += e->row % 2;
        }
    }
    EXPECT_NEAR(own->entries, found, 0);
    EXPECT_NEAR(own->rows > 0 ? offsets[own->rows] - rows.index_base : 0, found, 0);
    free_entries(&whole);
}

/* Frees the matrix, and makes one from its rows: the form that tasks convert where it lies. */
static coppice_matrix *through_rows(coppice_matrix *matrix, const entry_list *a, int index_base,
                                    coppice_memory memory)
{
    coppice_matrix_info own = {.size = sizeof own};
    EXPECT_OK(coppice_matrix_get_info(matrix, &own));
    size_t bytes = (3 * own.entries + own.rows + 1) * sizeof(double);
    void *host = job_allocate(bytes, 1);
    void *device = memory == COPPICE_DEVICE ? device_copy_of(host, bytes) : NULL;
    coppice_csr rows = rows_within(device != NULL ? device : host, &own, index_base, memory);
    EXPECT_OK(coppice_matrix_get_csr(matrix, &rows));
    if (device != NULL) {
        device_read(host, device, bytes);
    }
    expect_rows(a, &own, rows_within(host, &own, index_base, COPPICE_HOST));
    coppice_matrix_free(matrix);
    coppice_sparse sorted = {
        sizeof sorted, COPPICE_CSR,     COPPICE_GENERAL, a->rows / 2,  a->columns / 2,
        own.entries,   own.first_row,   own.rows,        rows.offsets, rows.columns,
        rows.values,   rows.index_bits, index_base,      memory,       .scalar = COPPICE_COMPLEX};
    EXPECT_OK(coppice_matrix_create(shared_context(), own.rows > 0 ? &sorted : NULL, &matrix));
    device_free(device);
    free(host);
    return matrix;
}

static void rows_come_back_as_they_were_given(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        dice random = {seed};
        int n = draw == 0 ? 20001 : 1 + draw_below(&random, 4 << draw_below(&random, 9));
        entry_list a = draw_spd(&random, draw == 0 ? GRID : (shape)draw_below(&random, DENSE), n);
        give_phases(&random, &a, (complex_kind)(HERMITIAN_VALUES + seed % 3), FREE_PHASES);
        input_style style = draw_style(&random);
        describe_case("seed %d: n %d, kind %d; %s", seed, n, a.kind, style_text(&style));
        coppice_matrix *matrix = create_matrix(shared_context(), &a, &style);
        for (int turn = 0; turn < 3; turn++) {
            bool is_on_device = test_run()->needs_gpu && job_ranks() == 1 && turn == 1;
            matrix = through_rows(matrix, &a, (seed + turn) % 2,
                                  is_on_device ? COPPICE_DEVICE : COPPICE_HOST);
        }
        coppice_matrix_free(matrix);
        free_entries(&a);
    }
}

static void parts_hold_whole_values(void **state)
{
    (void)state;
    enum { ROWS = 150001, COLUMNS = 2 };
    double *values = draw_values(&(dice){1}, 2L * ROWS * COLUMNS);
    coppice_vector *vector = vector_of_width(shared_context(), 2, ROWS, COLUMNS, values);
    const coppice_part *parts = NULL;
    int count = 0;
    EXPECT_OK(coppice_vector_get_parts(vector, &parts, &count));
    int64_t covered = 0;
    for (const coppice_part *part = parts; part < parts + count; part++) {
        int64_t bytes = 2 * part->rows * (int64_t)sizeof(double);
        assert_true(part->first_row + part->rows <= ROWS);
        char *content = job_allocate(part->columns, bytes);
        EXPECT_OK(coppice_block_get(part->block, content, part->columns * bytes));
        for (int64_t j = 0; j < part->columns; j++) {
            const double *given = values + 2 * ((part->first_column + j) * ROWS + part->first_row);
            assert_true(memcmp(content + j * bytes, given, bytes) == 0);
        }
        covered += part->rows * part->columns;
        free(content);
    }
    assert_int_equal(covered, ROWS * COLUMNS);
    coppice_vector_free(vector);
    free(values);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(rows_come_back_as_they_were_given),
                                          cmocka_unit_test(parts_hold_whole_values)};

const test_group arrays_group = {"arrays", tests, COUNT_OF(tests), NULL};
