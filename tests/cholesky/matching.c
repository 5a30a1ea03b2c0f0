/* The matching, the scaling and the pairs of an indefinite matrix. A program of its own, because it
 * calls inside the library. */
#include "algorithms/fronts/planner.h"
#include "runtime/call.h"
#include "tests/faults/countdown.h"
#include "tests/support/input.h"

#include <stdlib.h>

/* A matrix with the steps of its analysis up to the pairs. */
typedef struct paired {
    coppice_matrix *matrix;
    fixed_pattern fixed;
    arena memory;
    whole_pattern pattern;
    row_pairs pairs;
    double *scales;
} paired;

static paired pair_up(const entry_list *a, dice *random)
{
    input_style style = draw_style(random);
    style.repeats = false; /* their halves could round away */
    paired p = {.matrix = create_matrix(shared_context(), a, &style)};
    magnitudes sizes;
    p.scales = NEW(&p.memory, double, a->rows);
    EXPECT_OK(require_host_pattern(p.matrix));
    EXPECT_OK(fix_pattern(p.matrix, &p.fixed));
    EXPECT_OK(gather_pattern(&p.fixed, &p.memory, &p.pattern));
    EXPECT_OK(
        gather_magnitudes(&p.fixed, p.matrix->values->entries, &p.pattern, &p.memory, &sizes));
    EXPECT_OK(find_matching(sizes, &p.memory, &p.pairs.matched, p.scales));
    EXPECT_OK(finish_call(shared_context(), find_pairs(&p.pairs, &p.memory)));
    return p;
}

static void free_paired(paired *p)
{
    arena_release(&p->memory);
    release_pattern(&p->fixed);
    coppice_matrix_free(p->matrix);
}

static int column_of(const paired *p, int row)
{
    return p->pairs.matched.column_of != NULL ? p->pairs.matched.column_of[row] : row;
}

static double draw_magnitude(dice *random, double decades)
{
    return (draw_one_in(random, 2) ? 1 : -1) * pow(10, draw_between(random, -decades, decades));
}

static void scramble(entry_list *a, dice *random, double decades)
{
    double *scales = job_allocate((size_t)a->rows, sizeof *scales);
    for (int i = 0; i < a->rows; i++) {
        scales[i] = draw_magnitude(random, decades);
    }
    for (entry *e = a->entries; e < a->entries + a->count; e++) {
        e->value *= scales[e->row] * scales[e->column];
    }
    free(scales);
}

/* With stored zeros, and one in `odds` of the other places filled. */
static entry_list draw_sparse(dice *random, int n, int odds, double decades)
{
    entry_list a = empty_symmetric(n);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            if (draw_one_in(random, i == j ? 3 : odds)) {
                add_entry(&a, i, j, draw_one_in(random, 8) ? 0 : draw_magnitude(random, decades));
            }
        }
    }
    return a;
}

/* Triangles with nothing on the diagonal. */
static entry_list draw_mesh(dice *random, int side)
{
    entry_list a = empty_symmetric(side * side);
    for (int i = 0; i < a.rows; i++) {
        const int steps[] = {i % side > 0, side, i % side > 0 ? side + 1 : 0};
        for (size_t k = 0; k < COUNT_OF(steps); k++) {
            if (steps[k] > 0 && i >= steps[k]) {
                add_entry(&a, i, i - steps[k], draw_magnitude(random, 0.5));
            }
        }
    }
    return a;
}

static entry_list generated(const char *spec)
{
    coppice_sparse *triplets = NULL;
    EXPECT_OK(coppice_generate_matrix(spec, 0, 1, &triplets));
    entry_list a = entries_of(triplets);
    coppice_sparse_free(triplets);
    return a;
}

/* To free(). */
static double *dense_form(const entry_list *a, const double *scales)
{
    double *dense = job_allocate((size_t)a->rows * a->rows, sizeof *dense);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        dense[e->row * a->rows + e->column] = dense[e->column * a->rows + e->row] =
            scales != NULL ? e->value * scales[e->row] * scales[e->column] : e->value;
    }
    return dense;
}

/* Every row with an entry must have one of `least` or more, unless the scales, which end at 2^511
 * either way, had too little range. */
static void expect_scaled(const entry_list *a, const double *scales, double least)
{
    double *largest = job_allocate((size_t)a->rows, sizeof *largest);
    double sum = 0;
    for (int i = 0; i < a->rows; i++) {
        least = fabs(log2(scales[i])) > 510.9 ? 0 : least;
    }
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        double size = exp(log(fabs(e->value)) + log(scales[e->row]) + log(scales[e->column]));
        EXPECT(size <= 1.03, "entry (%d, %d) is scaled to %g", e->row, e->column, size);
        largest[e->row] = fmax(largest[e->row], size);
        largest[e->column] = fmax(largest[e->column], size);
    }
    for (int i = 0; i < a->rows; i++) {
        EXPECT(scales[i] > 0 && isfinite(scales[i]), "row %d has the scale %g", i, scales[i]);
        EXPECT(largest[i] == 0 || largest[i] >= least, "row %d has at most %g", i, largest[i]);
        sum += log(scales[i]) * (i + 1);
    }
    EXPECT(job_max(sum) == -job_max(-sum), "the ranks have different scales");
    free(largest);
}

/* A matched row is worth more than any product. */
static const double ROW_WORTH = 1e4;

static double worth_of(double value)
{
    return value == 0 ? -INFINITY : ROW_WORTH + log2(fabs(value));
}

static double best_worth(const double *dense, int n, int row, unsigned taken)
{
    if (row == n) {
        return 0;
    }
    double best = best_worth(dense, n, row + 1, taken);
    for (int j = 0; j < n; j++) {
        if ((taken >> j & 1U) == 0 && dense[row * n + j] != 0) {
            best = fmax(best, worth_of(dense[row * n + j]) +
                                  best_worth(dense, n, row + 1, taken | 1U << j));
        }
    }
    return best;
}

static void matching_is_the_best_of_all(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (int draw = 0; draw < 8 * test_run()->draws; draw++) {
        describe_case("draw %d", draw);
        int n = 1 + draw_below(&random, 8);
        entry_list a = draw_sparse(&random, n, 1 + draw % 4, draw % 3 == 0 ? 0.3 : 12);
        paired p = pair_up(&a, &random);
        double *dense = dense_form(&a, NULL);
        double worth = 0;
        unsigned taken = 0;
        for (int i = 0; i < n; i++) {
            int j = column_of(&p, i);
            if (j != UNMATCHED) {
                EXPECT((taken >> j & 1U) == 0, "column %d is matched twice", j);
                taken |= 1U << j;
                worth += worth_of(dense[i * n + j]);
            }
        }
        /* Of a singular pattern, only the size of the matching is the best. */
        double best = best_worth(dense, n, 0, 0);
        bool is_perfect = best > (n - 0.5) * ROW_WORTH;
        EXPECT_NEAR(worth, best, is_perfect ? 0.02 * n : ROW_WORTH / 4);
        expect_scaled(&a, p.scales, 0.9);
        free(dense);
        free_paired(&p);
        free_entries(&a);
    }
}

static void scales_stay_in_range(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (int draw = 0; draw < test_run()->draws; draw++) {
        describe_case("draw %d", draw);
        entry_list a = draw_sparse(&random, 120, 20 + 10 * (draw % 8), draw % 2 == 0 ? 300 : 1);
        if (draw % 2 == 1) {
            scramble(&a, &random, 100);
        }
        paired p = pair_up(&a, &random);
        expect_scaled(&a, p.scales, 0.9);
        free_paired(&p);
        free_entries(&a);
    }
    describe_case("a chain whose prices grow without end");
    entry_list chain = empty_symmetric(20000);
    for (int i = 1; i < chain.rows; i++) {
        add_entry(&chain, i, i - 1, i % 2 == 1 ? 1e-300 : 1e300);
    }
    paired p = pair_up(&chain, &random);
    expect_scaled(&chain, p.scales, 0);
    free_paired(&p);
    free_entries(&chain);
}

static void large_scrambled_mesh_is_matched_whole(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = draw_mesh(&random, 160);
    scramble(&a, &random, 6);
    paired p = pair_up(&a, &random);
    for (int i = 0; i < a.rows; i++) {
        assert_int_not_equal(column_of(&p, i), UNMATCHED);
    }
    expect_scaled(&a, p.scales, 0.02);
    free_paired(&p);
    free_entries(&a);
}

/* Stokes flow without viscosity: two thirds of the velocities are left, all in one dead end. */
static void large_singular_pattern_keeps_its_rank(void **state)
{
    (void)state;
    enum { POINTS = 30 * 30 * 30 };
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = generated("stokes3d:30");
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value = e->row < 3 * POINTS ? 0 : draw_magnitude(&random, 0.5);
    }
    paired p = pair_up(&a, &random);
    assert_int_equal(p.pairs.ties, POINTS);
    expect_scaled(&a, p.scales, 0.02);
    free_paired(&p);
    free_entries(&a);
}

static void plan_for(const paired *p, plan_request asked, bool matches, front_plan *plan)
{
    asked.element_bytes = sizeof(double);
    *plan = (front_plan){.home.context = shared_context(), .asked = asked};
    coppice_block *const *values = matches ? p->matrix->values->entries : NULL;
    EXPECT_OK(finish_call(shared_context(), make_plan(plan, &p->fixed, values)));
}

static void free_plan(front_plan *plan)
{
    start_freeing(shared_context());
    release_plan(plan);
    finish_freeing(shared_context());
}

static bool starts_tie(const paired *p, int32_t row)
{
    return p->pairs.count > 0 && p->pairs.roles[row] == FIRST_TIED;
}

/* Of the pivots from `first` to before `end`, which are one supernode or one tile. */
static void expect_whole_ties(const paired *p, const int32_t *permutation, int first, int end)
{
    for (int k = first; k < end; k++) {
        if (starts_tie(p, permutation[k])) {
            EXPECT((k - first) % 2 == 0 && k + 1 < end &&
                       permutation[k + 1] == p->pairs.partners[permutation[k]],
                   "the tie at %d is broken, among the pivots %d to %d", k, first, end - 1);
        }
    }
}

/* A plan does not show the supernodes within its subtrees. */
static void expect_ties_in_supernodes(paired *p, ordering_request asked)
{
    int32_t n = p->pattern.symmetric.count;
    lists graph;
    ordered_graph found = {0};
    assembly_tree tree = {.context = shared_context()};
    column_home *homes = NEW(&p->memory, column_home, n);
    int32_t *permutation = NEW(&p->memory, int32_t, n);
    int32_t *position = NEW(&p->memory, int32_t, n);
    EXPECT_OK(graph_of_pattern(p->pattern.symmetric, &p->memory, &graph));
    EXPECT_OK(order_with_pairs(graph, asked, &p->pairs, &found));
    EXPECT_OK(find_supernodes(&found.columns, &p->memory, &tree, homes));
    EXPECT_OK(number_tree(&tree, &found.columns, homes, &p->memory, permutation, position));
    EXPECT_OK(finish_call(shared_context(),
                          align_ties(&p->pairs, &tree, &found.columns, permutation, position)));
    for (const tree_node *node = tree.nodes; node < tree.nodes + tree.count; node++) {
        expect_whole_ties(p, permutation, node->first_column, node->first_column + node->pivots);
    }
    for (int32_t i = 0; i < n; i++) {
        int later = 0;
        for (int64_t e = graph.starts[i]; e < graph.starts[i + 1]; e++) {
            later += position[graph.items[e]] > position[i];
        }
        assert_int_equal(found.columns.later_neighbours[i], later);
        assert_int_equal(permutation[position[i]], i);
    }
    arena_release(&found.memory);
}

/* Of the scaled matrix in the plan's order, with no pivoting but that the larger entry of a tie's
 * column goes first. */
static double smallest_pivot(const entry_list *a, const paired *p, const front_plan *plan)
{
    int n = a->rows;
    double *dense = dense_form(a, plan->scales);
    const int32_t *columns = plan->permutation;
    double least = INFINITY;
    for (int k = 0; k < n; k++) {
        double *row = dense + (ptrdiff_t)columns[k] * n;
        double *next = starts_tie(p, columns[k]) ? dense + (ptrdiff_t)columns[k + 1] * n : row;
        bool swaps = fabs(next[columns[k]]) > fabs(row[columns[k]]);
        for (int j = 0; j < n && swaps; j++) {
            double kept = row[j];
            row[j] = next[j];
            next[j] = kept;
        }
        least = fmin(least, fabs(row[columns[k]]));
        for (int i = k + 1; i < n && least > 0; i++) {
            double *other = dense + (ptrdiff_t)columns[i] * n;
            double multiple = other[columns[k]] / row[columns[k]];
            for (int j = 0; j < n && multiple != 0; j++) {
                other[j] -= multiple * row[j];
            }
        }
    }
    free(dense);
    return least;
}

static void expect_order_can_be_given_back(const paired *p, const front_plan *plan)
{
    plan_request asked = plan->asked;
    asked.ordering = (ordering_request){COPPICE_ORDERING_GIVEN, plan->asked_order, .bits = 32};
    front_plan again;
    plan_for(p, asked, true, &again);
    assert_memory_equal(again.permutation, plan->permutation, plan->n * sizeof(int32_t));
    assert_int_equal(again.entries, plan->entries);
    free_plan(&again);
}

/* Meshes of triangles, some with a diagonal here and there, have ties and odd cycles. */
static entry_list draw_indefinite(dice *random, int kind)
{
    entry_list a = kind == 0   ? generated("stokes3d:5")
                   : kind == 1 ? generated("kkt3d:5")
                               : draw_mesh(random, 14 + draw_below(random, 8));
    for (int i = 0; i < a.rows && kind == 3; i += 1 + draw_below(random, 4)) {
        add_entry(&a, i, i, draw_magnitude(random, 1));
    }
    scramble(&a, random, 6);
    return a;
}

static void every_order_has_its_pivots(void **state)
{
    (void)state;
    static const coppice_ordering methods[] = {COPPICE_ORDERING_AUTO,       COPPICE_ORDERING_AMD,
                                               COPPICE_ORDERING_DISSECTION, COPPICE_ORDERING_METIS,
                                               COPPICE_ORDERING_NATURAL,    COPPICE_ORDERING_GIVEN};
    dice random = {(uint64_t)test_run()->first_seed};
    for (int draw = 0; draw < test_run()->draws; draw++) {
        describe_case("draw %d", draw);
        entry_list a = draw_indefinite(&random, draw % 4);
        paired p = pair_up(&a, &random);
        EXPECT((p.pairs.ties > 0) == (draw % 4 >= 2), "there are %d ties", p.pairs.ties);
        int *given = draw_permutation(&random, a.rows);
        plan_request asked = {{methods[draw / 4 % COUNT_OF(methods)], given, .bits = 32},
                              .tile_size = 8 + draw_below(&random, 24),
                              .subtree_bytes = 4096};
        front_plan plan;
        plan_for(&p, asked, true, &plan);
        for (const front *of = plan.fronts; of < plan.fronts + plan.front_count; of++) {
            for (int s = 0; s < of->pivot_segments && of->packed == NULL; s++) {
                expect_whole_ties(&p, plan.permutation, of->first_column + of->starts[s],
                                  of->first_column + of->starts[s + 1]);
            }
        }
        expect_ties_in_supernodes(&p, asked.ordering);
        /* A mesh's random entries may nearly cancel, but never as a pattern makes them. */
        double least = smallest_pivot(&a, &p, &plan);
        EXPECT(least > (draw % 4 < 2 ? 1e-3 : 1e-9), "a pivot is %g", least);
        expect_order_can_be_given_back(&p, &plan);
        free_plan(&plan);
        free(given);
        free_paired(&p);
        free_entries(&a);
    }
}

static void saddle_points_cost_what_their_patterns_do(void **state)
{
    (void)state;
    const char *specs[] = {"stokes3d:14", "kkt3d:14"};
    for (size_t k = 0; k < COUNT_OF(specs); k++) {
        entry_list a = generated(specs[k]);
        paired p = pair_up(&a, &(dice){k});
        front_plan plain;
        plan_for(&p, (plan_request){.tile_size = 0}, false, &plain);
        front_plan matched;
        plan_for(&p, (plan_request){.tile_size = 0}, true, &matched);
        assert_null(plain.scales);
        EXPECT_NEAR(matched.flops / plain.flops, 1, 0.05);
        free_plan(&plain);
        free_plan(&matched);
        free_paired(&p);
        free_entries(&a);
    }
}

static coppice_status plan_once(const paired *p)
{
    front_plan plan = {.home.context = shared_context(), .asked.element_bytes = sizeof(double)};
    coppice_status status =
        finish_call(shared_context(), make_plan(&plan, &p->fixed, p->matrix->values->entries));
    free_plan(&plan);
    return status;
}

static void plan_in_steps(const void *a)
{
    paired p = pair_up(a, &(dice){1});
    EXPECT(p.pairs.ties > 0 && p.pairs.count > p.pairs.ties, "a kind of pair is missing");
    STEP(plan_once(&p));
    free_paired(&p);
}

static void failed_allocations_give_a_status(void **state)
{
    (void)state;
    entry_list a = draw_sparse(&(dice){1}, 60, 30, 1);
    fail_each_allocation("a plan with pairs", plan_in_steps, &a);
    free_entries(&a);
}

static coppice_status inspect(const entry_list *a, diagonal_signs *signs)
{
    coppice_matrix *matrix = create_matrix(shared_context(), a, &plain_style);
    coppice_status status = finish_call(shared_context(), submit_inspection(matrix));
    if (status == COPPICE_OK) {
        *signs = signs_of_diagonal(matrix);
    }
    coppice_matrix_free(matrix);
    return status;
}

static void zero_diagonals_leave_room_for_rounding(void **state)
{
    (void)state;
    const struct {
        double lower, upper;
        coppice_status verdict;
    } cases[] = {{1, 1 + 0.9e-5, COPPICE_OK},
                 {1, 1 + 1.1e-5, COPPICE_NOT_SYMMETRIC},
                 {-0.9e-14, 0, COPPICE_OK},
                 {-1.1e-14, 0, COPPICE_NOT_SYMMETRIC}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        entry entries[] = {{0, 0, 2},
                           {1, 1, -3},
                           {2, 2, -1},
                           {3, 1, 1},
                           {1, 3, 1},
                           {3, 0, cases[k].lower},
                           {0, 3, cases[k].upper}};
        entry_list a = {4, 4, .count = COUNT_OF(entries), .entries = entries};
        diagonal_signs signs = {1, 2};
        EXPECT_STATUS(inspect(&a, &signs), cases[k].verdict);
        EXPECT(signs.positive == 1 && signs.negative == 2, "the signs are miscounted");
    }
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(matching_is_the_best_of_all),
        cmocka_unit_test(scales_stay_in_range),
        cmocka_unit_test(large_scrambled_mesh_is_matched_whole),
        cmocka_unit_test(large_singular_pattern_keeps_its_rank),
        cmocka_unit_test(every_order_has_its_pivots),
        cmocka_unit_test(saddle_points_cost_what_their_patterns_do),
        cmocka_unit_test(zero_diagonals_leave_room_for_rounding)};
    static const struct CMUnitTest faults[] = {cmocka_unit_test(failed_allocations_give_a_status)};
    static const test_group all[] = {{"matching", tests, COUNT_OF(tests), NULL},
                                     {"faults", faults, COUNT_OF(faults), NULL}};
    static const test_group *const groups[] = {&all[0], &all[1]};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
