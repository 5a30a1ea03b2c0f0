/* The ways for a core to sum a piece, of which products use only the fastest. */
#include "tests/spmv/groups.h"

#include "algorithms/matrix/matrix.h"
#include "codelets/sparse/product.h"

#include <stdlib.h>

static void compare_summers(dice *random, const cmrs *rows)
{
    const cmrs_shape *shape = &rows->shape;
    double *x = draw_values(random, (size_t)shape->columns.own_count);
    double *halo = draw_values(random, (size_t)shape->columns.halo_count);
    multiplier with = {*shape, pattern_in(shape, block_open(rows->pattern, COPPICE_READ)),
                       block_open(rows->values, COPPICE_READ), x, .halo = halo};
    for (int32_t p = 0; p < piece_count(shape); p++) {
        double portable[TALLEST_STRIP] = {0};
        strip_piece of = with.pattern.pieces[p];
        sum_piece(&with, of, portable);
        double vectorised[TALLEST_STRIP] = {0};
        if (of.entries > 0) {
            fastest_summer()(&with, of, vectorised);
        }
        for (int r = 0; r < TALLEST_STRIP; r++) {
            EXPECT_NEAR(portable[r], vectorised[r], 1e-12);
        }
    }
    block_close(rows->values);
    block_close(rows->pattern);
    free(halo);
    free(x);
}

static void portable_sums_agree_with_vectorised(void **state)
{
    (void)state;
    for (int seed = 0; seed < 3 * TEXTURES; seed++) {
        dice random = {(uint64_t)seed};
        describe_case("seed %d", seed);
        entry_list a = draw_rows(&random, (texture)(seed % TEXTURES), 900, 70000);
        handover how = draw_handover(&random);
        coppice_matrix *matrix = hand_over(&a, &how);
        for (int b = 0; b < matrix->band_count; b++) {
            compare_summers(&random, &matrix->bands[b].rows);
        }
        coppice_matrix_free(matrix);
        free_entries(&a);
    }
}

static const char *has_vector_unit(void)
{
    return fastest_summer() == sum_piece ? "this processor has only the portable sums" : NULL;
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(portable_sums_agree_with_vectorised)};

const test_group summers_group = {"summers", tests, COUNT_OF(tests), has_vector_unit};
