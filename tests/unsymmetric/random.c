/* The trials of tests/indefinite/trial.h, on matrices that are not symmetric. The "inertia" in
 * their reports counts singular values. */
#include "tests/indefinite/trial.h"
#include "tests/unsymmetric/families.h"
#include "tests/unsymmetric/groups.h"

#include <stdio.h>

static void draw_trial(trial *t)
{
    dice *random = &t->random;
    const unsymmetric_family *kind = &unsymmetric_families[t->seed % UNSYMMETRIC_FAMILIES];
    draft dense = start_draft(random, draw_order(t), false);
    kind->fill(&dense);
    entry_list a = finish_draft(&dense);
    snprintf(t->family, sizeof t->family, "%s", kind->name);
    draw_input(t, draw_one_in(random, 2) ? transpose_of(&a) : copy_entries(&a));
    draw_lu_or_auto(t);
    draw_plan(t);
    draw_solve(t);
    t->how.is_transposed = draw_one_in(random, 3);
    free_entries(&a);
}

static void drawn_matrices(void **state)
{
    (void)state;
    run_trials(draw_trial);
}

static void draw_wild_trial(trial *t)
{
    t->is_wild = true;
    draw_trial(t);
}

static void wildly_scaled_matrices(void **state)
{
    (void)state;
    run_trials(draw_wild_trial);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_matrices)};
static const struct CMUnitTest wild_tests[] = {cmocka_unit_test(wildly_scaled_matrices)};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
const test_group wild_group = {"wild", wild_tests, COUNT_OF(wild_tests), NULL};
