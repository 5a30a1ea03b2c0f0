/* A race in assembly shows as a false "not positive definite", or as a factor that varies. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

static void fifty_factorisations_agree(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:30");
    double log_determinant = poisson3d_log_determinant(30);
    factored systems[] = {
        analysed_plainly(&a, OPTIONS(.max_refinements = COPPICE_NONE)),
        analysed_plainly(&a, OPTIONS(.max_refinements = COPPICE_NONE, .tile_size = 200,
                                     .subtree_bytes = 2 << 20))};
    for (int run = 0; run < 50; run++) {
        describe_case("run %d", run);
        const factored *system = &systems[run % 2];
        EXPECT_OK(coppice_cholesky_factor(system->cholesky, system->matrix));
        EXPECT_NEAR(pivots_of(system).log_determinant, log_determinant, 1e-12 * log_determinant);
        if (run % 5 == 0) {
            expect_solves(system, &a, 1, UNREFINED_ERROR);
        }
    }
    free_factored(&systems[0]);
    free_factored(&systems[1]);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(fifty_factorisations_agree)};

const test_group race_group = {"race", tests, COUNT_OF(tests), NULL};
