/* The trials of tests/indefinite/trial.h, on symmetric matrices. */
#include "tests/indefinite/families.h"
#include "tests/indefinite/groups.h"
#include "tests/indefinite/trial.h"

#include <stdio.h>

static void draw_trial(trial *t)
{
    dice *random = &t->random;
    family kind = (family)(t->seed % FAMILIES);
    snprintf(t->family, sizeof t->family, "%s", family_name(kind));
    draw_input(t, draw_member(random, kind, draw_order(t)));
    t->options.method = draw_one_in(random, 2) ? COPPICE_METHOD_AUTO : COPPICE_METHOD_LDLT;
    if (draw_one_in(random, t->truth.negative > 0 ? 25 : 3)) {
        t->options.method = COPPICE_METHOD_CHOLESKY;
    }
    draw_plan(t);
    t->options.is_quasi_definite = draw_one_in(random, kind == QUASI_DEFINITE ? 2 : 40);
    draw_solve(t);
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
