#include "tests/spmv/rows.h"

#include "tests/support/device.h"

#include <stdlib.h>
#include <string.h>

static int by_column(const void *a, const void *b)
{
    return ((const entry *)a)->column - ((const entry *)b)->column;
}

static void tidy_last_row(entry_list *a, int first)
{
    int end = a->count;
    if (end > first) {
        qsort(a->entries + first, (size_t)(end - first), sizeof(entry), by_column);
        a->count = first + 1;
    }
    for (int e = first + 1; e < end; e++) {
        if (a->entries[e].column != a->entries[a->count - 1].column) {
            a->entries[a->count++] = a->entries[e];
        }
    }
}

entry_list draw_rows(dice *random, texture kind, int rows, int columns)
{
    entry_list a = {.rows = rows, .columns = columns};
    int mean = 1 + draw_below(random, rows > 10000 ? 9 : rows > 500 ? 40 : 600);
    int spacing = 1 + draw_below(random, 700);
    int clusters = 1 + draw_below(random, 18);
    for (int i = 0; i < rows; i++) {
        int count = kind == DIAGONALS                   ? mean
                    : kind != HUBS                      ? draw_below(random, 2 * mean + 1)
                    : draw_one_in(random, rows / 4 + 1) ? draw_below(random, 9000)
                                                        : draw_one_in(random, 5) * mean % 7;
        int first = a.count;
        for (int k = 0; k < count; k++) {
            int64_t centre = (int64_t)i * columns / rows;
            int64_t column =
                kind == DIAGONALS ? centre + (k - mean / 2) / 3 * (int64_t)spacing + k % 3
                : kind == CLUSTERS
                    ? centre + 5000L * draw_below(random, clusters) + draw_below(random, 220)
                    : draw_below(random, columns);
            add_entry(&a, i, (int)((column % columns + columns) % columns),
                      draw_one_in(random, 50) ? 0 : draw_between(random, -1, 1));
        }
        tidy_last_row(&a, first);
    }
    return a;
}

handover draw_handover(dice *random)
{
    handover how = {.options = {.size = sizeof how.options}};
    how.bits = draw_one_in(random, 2) ? 32 : 64;
    how.base = draw_below(random, 2);
    how.on_device = draw_one_in(random, 2) && test_run()->needs_gpu;
    how.is_canonical = !draw_one_in(random, 4);
    how.options.kernel = (coppice_kernel)draw_below(random, 3);
    how.options.strip_height = draw_one_in(random, 3) ? 0 : 1 << draw_below(random, 6);
    return how;
}

coppice_matrix_info info_of(const coppice_matrix *matrix)
{
    coppice_matrix_info info = {.size = sizeof info};
    EXPECT_OK(coppice_matrix_get_info(matrix, &info));
    return info;
}

static coppice_matrix_info layout_of(int rows)
{
    coppice_matrix *empty = NULL;
    EXPECT_OK(coppice_matrix_create(
        shared_context(), &(coppice_sparse){sizeof(coppice_sparse), .rows = rows, .columns = 1},
        &empty));
    coppice_matrix_info info = info_of(empty);
    coppice_matrix_free(empty);
    return info;
}

given_rows share_of(const entry_list *a, const handover *how)
{
    coppice_matrix_info held = layout_of(a->rows);
    int first = 0;
    while (first < a->count && a->entries[first].row < held.first_row) {
        first++;
    }
    given_rows share = {.arrays = {job_allocate(held.rows + 1, 8), job_allocate(a->count, 8),
                                   job_allocate(a->count, 8)}};
    int count = 0;
    store_index(share.arrays[0], how->bits, 0, how->base);
    for (int64_t i = 0; i < held.rows; i++) {
        int start = count;
        while (first + count < a->count && a->entries[first + count].row == held.first_row + i) {
            count++;
        }
        for (int e = start; e < count; e++) {
            entry given = a->entries[first + (how->is_canonical ? e : start + count - 1 - e)];
            store_index(share.arrays[1], how->bits, e, (int64_t)given.column + how->base);
            ((double *)share.arrays[2])[e] = given.value;
        }
        store_index(share.arrays[0], how->bits, i + 1, count + how->base);
    }
    share.sparse = (coppice_sparse){sizeof share.sparse,
                                    COPPICE_CSR,
                                    .rows = a->rows,
                                    .columns = a->columns,
                                    .entries = count,
                                    .first = held.first_row,
                                    .count = held.rows,
                                    .row_index = share.arrays[0],
                                    .column_index = share.arrays[1],
                                    .values = share.arrays[2],
                                    .index_bits = how->bits,
                                    .index_base = how->base};
    return share;
}

void free_share(given_rows *share)
{
    for (int k = 0; k < 3; k++) {
        free(share->arrays[k]);
    }
}

static size_t bytes_of(const given_rows *share, int array)
{
    const coppice_sparse *a = &share->sparse;
    int64_t count = array > 0 ? a->entries : a->count > 0 ? a->count + 1 : 0;
    return (size_t)count * (array == 2 ? sizeof(double) : (size_t)a->index_bits / 8);
}

/* Creates the matrix, or else replaces its values. */
static void give(const entry_list *a, const handover *how, coppice_matrix **matrix)
{
    given_rows share = share_of(a, how);
    void *copies[3] = {0};
    if (how->on_device && share.sparse.entries > 0) {
        share.sparse.memory = COPPICE_DEVICE;
        share.sparse.row_index = copies[0] = device_copy_of(share.arrays[0], bytes_of(&share, 0));
        share.sparse.column_index = copies[1] =
            device_copy_of(share.arrays[1], bytes_of(&share, 1));
        share.sparse.values = copies[2] = device_copy_of(share.arrays[2], bytes_of(&share, 2));
    }
    EXPECT_OK(*matrix != NULL ? coppice_matrix_set_values(*matrix, &share.sparse)
                              : coppice_matrix_create_with(shared_context(), &share.sparse,
                                                           &how->options, matrix));
    for (int k = 0; k < 3; k++) {
        device_free(copies[k]);
    }
    free_share(&share);
}

coppice_matrix *hand_over(const entry_list *a, const handover *how)
{
    coppice_matrix *matrix = NULL;
    give(a, how, &matrix);
    return matrix;
}

void replace_with(coppice_matrix *matrix, const entry_list *a, const handover *how)
{
    give(a, how, &matrix);
}

void expect_rows(coppice_matrix *matrix, const entry_list *a, const handover *how)
{
    given_rows expected = share_of(a, &(handover){how->bits, how->base, .is_canonical = true});
    assert_int_equal(info_of(matrix).entries, expected.sparse.entries);
    char *found[3];
    void *room[3];
    for (int k = 0; k < 3; k++) {
        size_t bytes = bytes_of(&expected, k) + 1;
        found[k] = memset(job_allocate(bytes, 1), '?', bytes);
        room[k] = how->on_device ? device_copy_of(found[k], bytes) : found[k];
    }
    EXPECT_OK(coppice_matrix_get_csr(
        matrix, &(coppice_csr){sizeof(coppice_csr), room[0], room[1], room[2], how->bits, how->base,
                               .memory = how->on_device ? COPPICE_DEVICE : COPPICE_HOST}));
    for (int k = 0; k < 3; k++) {
        size_t bytes = bytes_of(&expected, k);
        if (how->on_device) {
            device_read(found[k], room[k], bytes + 1);
            device_free(room[k]);
        }
        EXPECT(memcmp(found[k], expected.arrays[k], bytes) == 0 && found[k][bytes] == '?',
               "array %d came back changed", k);
        free(found[k]);
    }
    free_share(&expected);
}
