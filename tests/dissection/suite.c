/* Nested dissection through the public API: one order on every layout, and little fill. */
#include "tests/cholesky/factored.h"
#include "tests/dissection/groups.h"
#include "tests/dissection/patterns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* But for the two of 3,000, enough arcs that teams coarsen the first parts. */
static const int rows_of_kind[PATTERN_KINDS] = {
    [SHUFFLED_GRID] = 20000, [ROUGH_SOLID] = 9300, [EQUAL_ROWS] = 12000, [ISLANDS] = 24000,
    [BORDERED] = 3000,       [RANDOM_TREE] = 3000, [WITH_HUBS] = 18000,  [CONSTRAINED] = 20000,
    [LONG_EDGES] = 20000,    [STRIP] = 20000};

static entry_list sample(pattern_kind kind)
{
    describe_case("pattern %d, seed %d", kind, test_run()->first_seed);
    return draw_pattern(&(dice){(uint64_t)test_run()->first_seed}, kind, rows_of_kind[kind]);
}

/* The dissection's, and after it the automatic one. */
static int *orders_in(coppice_context *context, const entry_list *a)
{
    int *orders = job_allocate(2 * (size_t)a->rows, sizeof *orders);
    for (size_t k = 0; k < 2; k++) {
        coppice_ordering asked = k == 0 ? COPPICE_ORDERING_DISSECTION : COPPICE_ORDERING_AUTO;
        factored system = analysed_in(context, a, &plain_style, OPTIONS(.ordering = asked));
        EXPECT(k > 0 || info_of(&system).ordering == asked, "another ordering was used");
        int *order = permutation_of(&system);
        memcpy(orders + k * a->rows, order, a->rows * sizeof *order);
        free(order);
        free_factored(&system);
    }
    return orders;
}

static int *on_one_core[PATTERN_KINDS];

/* A second context would join the first one's StarPU, so this comes before all else. */
static const char *order_on_one_core(void)
{
    close_shared_context();
    job_split(job_rank());
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(&(coppice_context_options){.size = sizeof(coppice_context_options),
                                                            .cpu_workers = 1,
                                                            .gpus = COPPICE_NONE},
                                 &context));
    for (int kind = 0; kind < PATTERN_KINDS; kind++) {
        entry_list a = sample(kind);
        on_one_core[kind] = orders_in(context, &a);
        free_entries(&a);
    }
    coppice_context_free(context);
    job_rejoin();
    return NULL;
}

static void every_layout_gives_one_cores_order(void **state)
{
    (void)state;
    for (int kind = 0; kind < PATTERN_KINDS; kind++) {
        entry_list a = sample(kind);
        int *order = orders_in(shared_context(), &a);
        EXPECT(memcmp(order, on_one_core[kind], 2 * sizeof *order * a.rows) == 0,
               "the orders differ");
        free(order);
        free(on_one_core[kind]);
        free_entries(&a);
    }
}

static void it_needs_about_the_flops_of_metis(void **state)
{
    (void)state;
    for (int kind = 0; kind < PATTERN_KINDS; kind++) {
        entry_list a = sample(kind);
        double ratio =
            flops_under(&a, COPPICE_ORDERING_DISSECTION) / flops_under(&a, COPPICE_ORDERING_METIS);
        EXPECT(ratio < 1.3, "%.2f times the flops", ratio);
        free_entries(&a);
    }
}

static void the_automatic_order_is_the_better_of_two(void **state)
{
    (void)state;
    for (int kind = 0; kind < PATTERN_KINDS; kind++) {
        describe_case("pattern %d", kind);
        entry_list a = draw_pattern(&(dice){1}, kind, 2500);
        double best = fmin(flops_under(&a, COPPICE_ORDERING_DISSECTION),
                           flops_under(&a, COPPICE_ORDERING_AMD));
        /* The cheaper a factor, the more factorisations it takes to repay a second ordering. */
        double once = flops_under(&a, COPPICE_ORDERING_AUTO);
        EXPECT(once <= 1.05 * best || once < 200.0 * a.count, "%g flops, not %g", once, best);
        double automatic = flops_for(&a, COPPICE_ORDERING_AUTO, 5);
        EXPECT(automatic <= 1.05 * best || automatic < 50.0 * a.count, "%g flops, not %g",
               automatic, best);
        free_entries(&a);
    }
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest same[] = {cmocka_unit_test(every_layout_gives_one_cores_order)};
    static const struct CMUnitTest fill[] = {
        cmocka_unit_test(it_needs_about_the_flops_of_metis),
        cmocka_unit_test(the_automatic_order_is_the_better_of_two)};
    const test_group *const groups[] = {
        &(test_group){"same_order", same, COUNT_OF(same), order_on_one_core},
        &(test_group){"fill", fill, COUNT_OF(fill), NULL},
        &separators_group,
        &cliffs_group,
        &work_group,
        &metis_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
