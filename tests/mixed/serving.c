/* A float factor serves well-behaved systems. A faulty one would be replaced without a word, so
 * these tests expect that it stays, and needs few steps. */
#include "tests/mixed/groups.h"

#include <stdio.h>

typedef struct sample {
    const char *spec;
    coppice_method method; /* that `auto` takes */
} sample;

static void expect_served(sample of, const coppice_solver_options *options, int most_steps)
{
    static const int side_counts[] = {1, 2, 19};
    entry_list a = generated_spd(of.spec);
    factored system = solver_of(&a, options);
    for (size_t s = 0; s < COUNT_OF(side_counts); s++) {
        describe_case("%s, tiles of %d, %d sides", of.spec, options->tile_size, side_counts[s]);
        EXPECT_PRECISION(&system, MIXED);
        expect_solves_both_ways(&system, &a, side_counts[s]);
        EXPECT_PRECISION(&system, MIXED);
        EXPECT_NEAR(info_of(&system).method, of.method, 0);
        assert_in_range(info_of(&system).refinements, 1, most_steps);
    }
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value *= 3e11;
    }
    describe_case("%s, in other units", of.spec);
    EXPECT_OK(refactor(&system, &a));
    expect_solves_in_range(&system, &a, 1);
    EXPECT_PRECISION(&system, MIXED);
    free_factored(&system);
    free_entries(&a);
}

static void each_method_keeps_its_float_factor(void **state)
{
    (void)state;
    static const sample samples[] = {{"poisson3d:9", COPPICE_METHOD_CHOLESKY},
                                     {"shifted3d:9", COPPICE_METHOD_LDLT},
                                     {"stokes3d:6", COPPICE_METHOD_LDLT},
                                     {"convection3d:9", COPPICE_METHOD_LU}};
    for (size_t s = 0; s < COUNT_OF(samples); s++) {
        expect_served(samples[s], MIXED(), 4);
        expect_served(samples[s], MIXED(.tile_size = 56, .subtree_bytes = 65536), 4);
    }
}

static void the_factor_takes_half_the_memory(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:10");
    factored mixed = solver_in(shared_context(), &a, &plain_style, MIXED());
    factored usual = solver_in(shared_context(), &a, &plain_style, NULL);
    EXPECT_PRECISION(&usual, DOUBLE);
    /* A block is of whole doubles. */
    EXPECT_NEAR(2 * info_of(&mixed).factor_bytes, info_of(&usual).factor_bytes,
                8 * info_of(&mixed).subtrees);
    free_factored(&mixed);
    free_factored(&usual);
    free_entries(&a);
}

/* A GPU splits the products of tiles that are 256 deep or more. */
static void deep_products_are_accurate(void **state)
{
    (void)state;
    const coppice_solver_options *deep = MIXED(.tile_size = 1100, .subtree_bytes = 4 << 20);
    expect_served((sample){"poisson3d:37", COPPICE_METHOD_CHOLESKY}, deep, 4);
    expect_served((sample){"stokes3d:21", COPPICE_METHOD_LDLT}, deep, 6);
    expect_served((sample){"convection3d:33", COPPICE_METHOD_LU}, deep, 4);
}

/* Run under STARPU_LIMIT_CUDA_MEM=100. As the mesh grows, first both factors fit, then only the
 * float one, and then neither. */
static void auto_takes_float_where_only_that_fits(void **state)
{
    (void)state;
    int changes = 0;
    coppice_precision last = COPPICE_PRECISION_DOUBLE;
    for (int side = 16; side <= 44; side += 2) {
        char spec[32];
        snprintf(spec, sizeof spec, "poisson3d:%d", side);
        describe_case("%s", spec);
        entry_list a = generated_spd(spec);
        factored system = solver_of(&a, NULL);
        expect_solves_in_range(&system, &a, 1);
        coppice_solver_info info = info_of(&system);
        bool fits = info.peak_bytes <= job_total_info(system.context).gpu_memory;
        EXPECT(fits || info.precision == COPPICE_PRECISION_DOUBLE, "the float factor spills");
        changes += info.precision != last;
        last = info.precision;
        free_factored(&system);
        free_entries(&a);
    }
    EXPECT_NEAR(changes, 2, 0);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(each_method_keeps_its_float_factor),
                                          cmocka_unit_test(the_factor_takes_half_the_memory)};
static const struct CMUnitTest large_tests[] = {cmocka_unit_test(deep_products_are_accurate)};
static const struct CMUnitTest budget_tests[] = {
    cmocka_unit_test(auto_takes_float_where_only_that_fits)};

const test_group serving_group = {"serving", tests, COUNT_OF(tests), NULL};
const test_group large_group = {"large", large_tests, COUNT_OF(large_tests), NULL};
const test_group budget_group = {"budget", budget_tests, COUNT_OF(budget_tests),
                                 why_no_small_budget};
