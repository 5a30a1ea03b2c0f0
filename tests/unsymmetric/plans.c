/* The matching behind an unsymmetric plan, against a plain search for augmenting paths. */
#include "algorithms/fronts/plan.h"
#include "runtime/call.h"
#include "tests/support/harness.h"
#include "tests/support/input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct planned {
    coppice_matrix *matrix;
    fixed_pattern pattern;
    front_plan plan;
} planned;

static coppice_status plan_for(const entry_list *a, bool has_values, bool keeps_diagonal,
                               planned *p)
{
    *p = (planned){create_matrix(shared_context(), a, &plain_style),
                   .plan = {.home.context = shared_context(),
                            .asked = {.element_bytes = 16, .is_unsymmetric = true}}};
    p->plan.asked.matching = keeps_diagonal ? KEEPS_DIAGONAL : FAVOURS_DIAGONAL;
    EXPECT_OK(require_host_pattern(p->matrix));
    EXPECT_OK(fix_pattern(p->matrix, &p->pattern));
    return finish_call(shared_context(), make_plan(&p->plan, &p->pattern,
                                                   has_values ? p->matrix->values->entries : NULL));
}

static void free_planned(planned *p)
{
    release_plan(&p->plan);
    release_pattern(&p->pattern);
    coppice_matrix_free(p->matrix);
}

enum { MOST_ROWS = 40 };

/* NaN where there is no entry. */
typedef struct small_matrix {
    int n;
    double at[MOST_ROWS][MOST_ROWS];
} small_matrix;

static entry_list draw_small(dice *random, small_matrix *a)
{
    int n = a->n = 1 + draw_below(random, MOST_ROWS);
    int *hidden = draw_permutation(random, n);
    int kind = draw_below(random, 3);
    int odds = 1 + n / (1 + draw_below(random, 5));
    entry_list list = {.rows = n, .columns = n};
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            bool is_planted = kind < 2 && j == (kind == 0 ? i : hidden[i]);
            a->at[i][j] = NAN;
            if (is_planted || draw_one_in(random, odds)) {
                a->at[i][j] = draw_one_in(random, 12) ? 0 : exp2(draw_between(random, -8, 8));
                add_entry(&list, i, j, a->at[i][j]);
            }
        }
    }
    free(hidden);
    return list;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool finds_column(const small_matrix *a, double least, int i, int *row_of, bool *is_seen)
{
    for (int j = 0; j < a->n; j++) {
        if (a->at[i][j] >= least && !is_seen[j]) {
            is_seen[j] = true;
            if (row_of[j] < 0 || finds_column(a, least, row_of[j], row_of, is_seen)) {
                row_of[j] = i;
                return true;
            }
        }
    }
    return false;
}

/* Among the entries that are at least that large. */
static bool has_transversal(const small_matrix *a, double least)
{
    int row_of[MOST_ROWS];
    memset(row_of, 0xff, sizeof row_of);
    bool has_one = true;
    for (int i = 0; i < a->n && has_one; i++) {
        has_one = finds_column(a, least, i, row_of, (bool[MOST_ROWS]){false});
    }
    return has_one;
}

/* Such scales prove that no other order has a much larger product. */
static void expect_scaled(const small_matrix *a, const front_plan *plan)
{
    for (int k = 0; k < a->n; k++) {
        int i = plan->row_permutation[k];
        for (int j = 0; j < a->n; j++) {
            double scaled = plan->scales[i] * a->at[i][j] * plan->scales[a->n + j];
            EXPECT(j == plan->permutation[k] ? scaled > 0.1 && scaled < 1.02 : !(scaled > 1.02),
                   "entry (%d, %d) is scaled to %g", i, j, scaled);
        }
    }
}

static void expect_order(const small_matrix *a, const front_plan *plan, bool keeps_rows)
{
    bool is_odd = false;
    bool has_diagonal = true;
    bool has_moved = false;
    for (int k = 0; k < a->n; k++) {
        EXPECT(!isnan(a->at[plan->row_permutation[k]][plan->permutation[k]]), "a hole at %d", k);
        has_diagonal = has_diagonal && !isnan(a->at[k][k]);
        has_moved = has_moved || plan->row_permutation[k] != plan->permutation[k];
        for (int l = 0; l < k; l++) {
            EXPECT(plan->row_permutation[l] != plan->row_permutation[k], "a row comes twice");
            is_odd ^= (plan->row_permutation[l] > plan->row_permutation[k]) !=
                      (plan->permutation[l] > plan->permutation[k]);
        }
    }
    EXPECT(plan->is_odd == is_odd, "the parity is wrong");
    EXPECT(!(keeps_rows && has_diagonal && has_moved), "a row has moved");
}

static void drawn_patterns(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + 4 * test_run()->draws;
         seed++) {
        describe_case("seed %d", seed);
        dice random = {(uint64_t)seed};
        small_matrix a;
        entry_list list = draw_small(&random, &a);
        bool has_values = !draw_one_in(&random, 5);
        bool keeps_diagonal = draw_one_in(&random, 5);
        bool is_regular = has_transversal(&a, 0);
        planned p;
        EXPECT_STATUS(plan_for(&list, has_values, keeps_diagonal, &p),
                      is_regular ? COPPICE_OK : COPPICE_SINGULAR);
        if (is_regular) {
            expect_order(&a, &p.plan, keeps_diagonal || !has_values);
        }
        if (has_values && !keeps_diagonal && has_transversal(&a, 1e-300)) {
            expect_scaled(&a, &p.plan);
        }
        free_planned(&p);
        free_entries(&list);
    }
}

/* The one order that fills the diagonal takes the small entry of every row, and the sum of those
 * losses is more than the search for the largest product can count. */
static void a_path_through_all_rows(void **state)
{
    (void)state;
    enum { N = 10000 };
    entry_list a = {.rows = N, .columns = N};
    for (int i = 0; i + 1 < N; i++) {
        add_entry(&a, i, i, 1e150);
        add_entry(&a, i, i + 1, 1e-150);
    }
    add_entry(&a, N - 1, 0, 1);
    planned p;
    EXPECT_OK(plan_for(&a, true, false, &p));
    for (int k = 0; k < N; k++) {
        EXPECT_NEAR(p.plan.permutation[k], (p.plan.row_permutation[k] + 1) % N, 0);
        double product = p.plan.scales[k] * p.plan.scales[N + k];
        EXPECT(isfinite(product) && product > 0, "the scales of %d give %g", k, product);
    }
    free_planned(&p);
    free_entries(&a);
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_patterns),
                                              cmocka_unit_test(a_path_through_all_rows)};
    static const test_group all = {"plans", tests, COUNT_OF(tests), NULL};
    static const test_group *const groups[] = {&all};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
