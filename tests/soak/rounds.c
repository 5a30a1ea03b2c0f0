/* --draws rounds of new values, a factorisation and a solve in one context take no more memory. */
#include "tests/indefinite/models.h"
#include "tests/indefinite/solved.h"
#include "tests/support/device.h"
#include "tests/support/phases.h"
#include "tests/unsymmetric/models.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { STRETCHES = 10 };

static int64_t heap_bytes(void)
{
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif
    return (int64_t)heap.uordblks + (int64_t)heap.hblkhd;
}

typedef struct usage {
    int64_t heap;
    int64_t mapped;
    int64_t device;
} usage;

static usage usage_now(void)
{
    return (usage){heap_bytes(), (int64_t)mapped_bytes(),
                   test_run()->needs_gpu ? -(int64_t)device_free_bytes() : 0};
}

/* Pools and caches grow now and then. A leak grows in every stretch. */
static void expect_no_growth(void (*take_round)(factored *, dice *, int), factored system)
{
    dice random = {(uint64_t)test_run()->first_seed};
    int rounds = (test_run()->draws + STRETCHES - 1) / STRETCHES;
    usage before = usage_now();
    usage growing = {0};
    for (int stretch = 1; stretch <= STRETCHES; stretch++) {
        for (int round = 0; round < rounds; round++) {
            take_round(&system, &random, round);
        }
        usage now = usage_now();
        printf("after %d rounds: a heap of %lld bytes, and %lld mapped\n", stretch * rounds,
               (long long)now.heap, (long long)now.mapped);
        growing.heap += now.heap - before.heap >= 16 * (int64_t)rounds;
        growing.mapped += now.mapped > before.mapped;
        growing.device += now.device > before.device;
        before = now;
    }
    EXPECT(growing.heap < STRETCHES, "the heap grew throughout");
    EXPECT(growing.mapped < STRETCHES, "the address space grew throughout");
    EXPECT(growing.device < STRETCHES, "the GPU's memory filled throughout");
    free_factored(&system);
}

static void definite_round(factored *system, dice *random, int round)
{
    entry_list a = generated_spd("poisson3d:5");
    draw_spd_values(random, &a);
    EXPECT_OK(refactor(system, &a));
    expect_solves(system, &a, 1 + round % 2, REFINED_ERROR);
    free_entries(&a);
}

static void definite_rounds_do_not_grow(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:5");
    expect_no_growth(definite_round, factored_plainly(&a, OPTIONS(SMALL_PIECES)));
    free_entries(&a);
}

enum { GRID_SIDE = 5, GRIDS = 3 };

/* In turn singular, and so indefinite that it must pivot. */
static void indefinite_round(factored *system, dice *random, int round)
{
    entry_list a = floating_grids(random, GRID_SIDE, GRIDS);
    for (int i = 0; i < a.rows && round % 2 == 1; i++) {
        a.entries[i].value = i == 0 ? 1 : i % 2 * draw_between(random, -1, 1);
    }
    EXPECT_OK(refactor(system, &a));
    expect_solves_in_range(system, &a, 1 + round % 3);
    int nullity = (int)inertia_of(system).zero;
    assert_true(round % 2 == 1 || nullity == GRIDS);
    free(nullity > 0 ? null_space_of(system, &a, nullity) : NULL);
    free_entries(&a);
}

static void indefinite_rounds_do_not_grow(void **state)
{
    (void)state;
    entry_list a = floating_grids(NULL, GRID_SIDE, GRIDS);
    expect_no_growth(indefinite_round,
                     solver_of(&a, OPTIONS(.tile_size = 24, .subtree_bytes = 4096, .projects = 1)));
    free_entries(&a);
}

/* In turn singular, and regular with weak diagonals. */
static void unsymmetric_round(factored *system, dice *random, int round)
{
    entry_list a = drifting_grids(GRID_SIDE, GRIDS, (1 + draw_below(random, 8)) / 16.0, 0);
    for (int i = 0; i < a.rows && round % 2 == 1; i++) {
        a.entries[i].value = draw_between(random, -1, 1);
    }
    EXPECT_OK(refactor(system, &a));
    expect_solves_both_ways(system, &a, 1 + round % 3);
    assert_int_equal(inertia_of(system).zero, round % 2 == 1 ? 0 : GRIDS);
    free(round % 2 == 0 ? null_space_of(system, &a, GRIDS) : NULL);
    free_entries(&a);
}

static void unsymmetric_rounds_do_not_grow(void **state)
{
    (void)state;
    entry_list a = drifting_grids(GRID_SIDE, GRIDS, 0.5, 0);
    expect_no_growth(unsymmetric_round,
                     solver_of(&a, OPTIONS(.tile_size = 24, .subtree_bytes = 4096, .projects = 1)));
    free_entries(&a);
}

/* In turn Hermitian and complex symmetric; and singular, or regular. */
static void complex_round(factored *system, dice *random, int round)
{
    bool is_singular = round % 4 < 2;
    entry_list a = floating_grids(NULL, GRID_SIDE, 1);
    give_phases(random, &a, round % 2 == 0 ? HERMITIAN_VALUES : SYMMETRIC_VALUES,
                is_singular ? CONGRUENT : FREE_PHASES);
    EXPECT_OK(refactor(system, &a));
    expect_solves_both_ways(system, &a, 1 + round % 3);
    assert_int_equal(inertia_of(system).zero, is_singular);
    free(is_singular ? null_space_of(system, &a, 1) : NULL);
    free_entries(&a);
}

static void complex_rounds_do_not_grow(void **state)
{
    (void)state;
    entry_list a = floating_grids(NULL, GRID_SIDE, 1);
    give_phases(&(dice){1}, &a, HERMITIAN_VALUES, FREE_PHASES);
    input_style style = plain_style;
    style.storage = COPPICE_GENERAL;
    expect_no_growth(complex_round, solver_in(shared_context(), &a, &style, NULL));
    free_entries(&a);
}

static const char *need_counted_heap(void)
{
    return heap_bytes() > 0 ? NULL : "this allocator keeps no count";
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(definite_rounds_do_not_grow),
                                              cmocka_unit_test(indefinite_rounds_do_not_grow),
                                              cmocka_unit_test(unsymmetric_rounds_do_not_grow),
                                              cmocka_unit_test(complex_rounds_do_not_grow)};
    static const test_group group = {"rounds", tests, COUNT_OF(tests), need_counted_heap};
    return run_groups(argc, argv, (const test_group *const[]){&group}, 1);
}
