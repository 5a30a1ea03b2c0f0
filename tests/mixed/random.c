/* The trials of tests/indefinite/trial.h, to the same bounds as with a double factor. */
#include "tests/indefinite/families.h"
#include "tests/indefinite/trial.h"
#include "tests/mixed/groups.h"
#include "tests/unsymmetric/families.h"

#include <stdio.h>

static void draw_definite(trial *t)
{
    shape kind = (shape)draw_below(&t->random, SHAPES);
    snprintf(t->family, sizeof t->family, "%s", shape_name(kind));
    draw_input(t, draw_spd(&t->random, kind, draw_order(t)));
    t->options.method = (coppice_method)draw_below(&t->random, COPPICE_METHOD_LDLT + 1);
}

static void draw_indefinite(trial *t)
{
    family kind = (family)draw_below(&t->random, FAMILIES);
    snprintf(t->family, sizeof t->family, "%s", family_name(kind));
    draw_input(t, draw_member(&t->random, kind, draw_order(t)));
    t->options.method = (coppice_method)draw_below(&t->random, COPPICE_METHOD_LDLT + 1);
}

static void draw_unsymmetric(trial *t)
{
    const unsymmetric_family *kind =
        &unsymmetric_families[draw_below(&t->random, UNSYMMETRIC_FAMILIES)];
    draft dense = start_draft(&t->random, draw_order(t), false);
    kind->fill(&dense);
    snprintf(t->family, sizeof t->family, "%s", kind->name);
    draw_input(t, finish_draft(&dense));
    draw_lu_or_auto(t);
    t->how.is_transposed = draw_one_in(&t->random, 3);
}

static void draw_trial(trial *t)
{
    (t->seed % 5 == 0 ? draw_definite : t->seed % 5 < 3 ? draw_indefinite : draw_unsymmetric)(t);
    draw_plan(t);
    draw_solve(t);
    t->options.precision = COPPICE_PRECISION_MIXED;
    /* These would leave most solves to a double factor. */
    if (!draw_one_in(&t->random, 4)) {
        t->options.projects = t->how.in_graph = t->asks_inertia_first = false;
    }
}

static void drawn_matrices(void **state)
{
    (void)state;
    run_trials(draw_trial);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_matrices)};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
