/* The trials of tests/indefinite/trial.h, on matrices that are not symmetric. The "inertia" in
 * their reports counts singular values. */
#include "tests/indefinite/trial.h"
#include "tests/unsymmetric/families.h"
#include "tests/unsymmetric/groups.h"

/* `auto` refuses such a matrix. */
static bool is_one_sided(const entry_list *a)
{
    bool has_side[2] = {false, false};
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        has_side[e->row < e->column] |= e->row != e->column && e->value != 0;
    }
    return has_side[0] != has_side[1];
}

static void draw_trial(trial *t)
{
    dice *random = &t->random;
    const family *kind = &families[t->seed % FAMILIES];
    draft dense = start_draft(random, draw_order(t), false);
    kind->fill(&dense);
    entry_list a = finish_draft(&dense);
    t->family = kind->name;
    draw_input(t, draw_one_in(random, 2) ? transpose_of(&a) : copy_entries(&a));
    t->options.method =
        draw_one_in(random, 2) || is_one_sided(&a) ? COPPICE_METHOD_LU : COPPICE_METHOD_AUTO;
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

static const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_matrices)};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
