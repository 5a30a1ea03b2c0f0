/* The steps of the analysis that tasks share. A program of its own, because it calls inside the
 * library. */
#include "algorithms/direct/solver.h"
#include "algorithms/factors/sweeps.h"
#include "algorithms/symbolic/nodes.h"
#include "runtime/call.h"
#include "tests/cholesky/groups.h"
#include "tests/cholesky/outcome.h"
#include "tests/cholesky/reference.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 240 };

/* An ordering and its factor, with all indices by place in the order. */
typedef struct eliminated {
    int n;
    int32_t order[MOST_COLUMNS];
    int32_t position[MOST_COLUMNS];
    int32_t parent[MOST_COLUMNS];
    int32_t counts[MOST_COLUMNS];
    int32_t later_neighbours[MOST_COLUMNS];
    bool below[MOST_COLUMNS][MOST_COLUMNS]; /* by column, then by row */
} eliminated;

/* By the definition: a column's rows become a clique. */
static void eliminate_plainly(lists graph, eliminated *plain)
{
    for (int k = 0; k < plain->n; k++) {
        plain->position[plain->order[k]] = k;
    }
    for (int k = 0; k < plain->n; k++) {
        for (int64_t e = graph.starts[plain->order[k]]; e < graph.starts[plain->order[k] + 1];
             e++) {
            int i = plain->position[graph.items[e]];
            plain->below[k][i] |= i > k;
            plain->later_neighbours[k] += i > k;
        }
        plain->parent[k] = NO_NODE;
        plain->counts[k] = 1;
        for (int i = plain->n - 1; i > k; i--) {
            for (int lower = i + 1; lower < plain->n && plain->below[k][i]; lower++) {
                plain->below[i][lower] |= plain->below[k][lower];
            }
            plain->parent[k] = plain->below[k][i] ? i : plain->parent[k];
            plain->counts[k] += plain->below[k][i];
        }
    }
}

/* Returns the number of the column after the children's subtrees. */
static int expect_children(const eliminated *plain, const elimination *found, int k, int first)
{
    int next = first;
    for (int vertex = 0; vertex < plain->n; vertex++) {
        int child = plain->position[vertex];
        if (plain->parent[child] == k) {
            int j = expect_children(plain, found, child, next);
            int parent = found->tree.parent[j];
            assert_int_equal(found->vertex[j], vertex);
            assert_int_equal(found->tree.first[j], next);
            assert_int_equal(parent == NO_NODE ? NO_NODE : plain->position[found->vertex[parent]],
                             k);
            assert_int_equal(found->counts[j], plain->counts[child]);
            assert_int_equal(found->later_neighbours[vertex], plain->later_neighbours[child]);
            next = j + 1;
        }
    }
    return next;
}

static lists graph_of(const entry_list *a, arena *memory)
{
    entry_list both = general_form(a);
    lists graph = {a->rows, NEW(memory, int64_t, a->rows + 1), NEW(memory, int32_t, both.count),
                   .context = shared_context()};
    assert_false(memory->failed);
    for (int v = 0; v < graph.count; v++) {
        graph.starts[v + 1] = graph.starts[v];
        for (const entry *at = both.entries; at < both.entries + both.count; at++) {
            if (at->row == v && at->column != v) {
                graph.items[graph.starts[v + 1]++] = at->column;
            }
        }
    }
    free_entries(&both);
    return graph;
}

/* Natural, reversed, by rising powers of two as in a dissection, or random. */
static void draw_order(dice *random, int kind, eliminated *plain)
{
    int n = plain->n;
    int *shuffled = draw_permutation(random, n);
    for (int k = 0; k < n; k++) {
        plain->order[k] = kind == 0 ? k : kind == 1 ? n - 1 - k : shuffled[k];
    }
    for (int step = 1, k = 0; kind == 2 && step <= n; step *= 2) {
        for (int v = step; v <= n; v += 2 * step) {
            plain->order[k++] = v - 1;
        }
    }
    free(shuffled);
}

static void expect_plain(const eliminated *plain, const elimination *found)
{
    assert_int_equal(expect_children(plain, found, NO_NODE, 0), plain->n);
    int64_t entries = 0;
    int64_t flops = 0;
    for (int k = 0; k < plain->n; k++) {
        entries += plain->counts[k];
        flops += (int64_t)plain->counts[k] * plain->counts[k];
    }
    assert_int_equal(found->entries, entries);
    assert_int_equal((int64_t)found->flops, flops);
}

static void tree_and_counts_match_plain_elimination(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        dice random = {(uint64_t)seed};
        shape kind = (shape)(draw % SHAPES);
        eliminated *plain = job_allocate(1, sizeof *plain);
        plain->n = 1 + draw_below(&random, kind == DENSE ? 40 : MOST_COLUMNS);
        entry_list a = draw_spd(&random, kind, plain->n);
        arena memory = {0};
        lists graph = graph_of(&a, &memory);
        draw_order(&random, draw / SHAPES % 4, plain);
        eliminate_plainly(graph, plain);
        elimination found;
        for (int turn = 0; turn < 4; turn++) {
            int grain = 1 + draw_below(&random, 1 << draw_below(&random, 9));
            describe_case("seed %d: %s of %d, turn %d in portions of %d", seed, shape_name(kind),
                          plain->n, turn, grain);
            graph.context = turn % 3 == 0 ? shared_context() : NULL;
            /* A postorder has the same tree. */
            EXPECT_OK(eliminate_in_portions(graph, turn < 2 ? plain->order : found.vertex, grain,
                                            &memory, &found));
            expect_plain(plain, &found);
        }
        arena_release(&memory);
        free_entries(&a);
        free(plain);
    }
    EXPECT_OK(finish_call(shared_context(), COPPICE_OK));
}

/* A vertex becomes up to three rows with one pattern. Some lack their diagonal entry, or all the
 * node's own entries, so that they look alike but are no node. */
static lists draw_rows_of(dice *random, lists graph, arena *memory)
{
    int vertex_of[MOST_COLUMNS];
    int lacks[MOST_COLUMNS];
    int n = 0;
    for (int v = 0; v < graph.count; v++) {
        lacks[v] = draw_below(random, 12);
        for (int k = draw_below(random, 3); k >= 0; k--) {
            vertex_of[n++] = v;
        }
    }
    lists rows = {n, NEW(memory, int64_t, n + 1), NEW(memory, int32_t, (int64_t)n * n),
                  .context = graph.context};
    for (int i = 0; i < n; i++) {
        int v = vertex_of[i];
        rows.starts[i + 1] = rows.starts[i];
        for (int j = 0; j < n; j++) {
            bool is_entry = vertex_of[j] == v && lacks[v] > (i == j);
            for (int64_t e = graph.starts[v]; e < graph.starts[v + 1]; e++) {
                is_entry |= graph.items[e] == vertex_of[j];
            }
            if (is_entry) {
                rows.items[rows.starts[i + 1]++] = j;
            }
        }
    }
    return rows;
}

static void nodes_give_the_tree_and_counts_of_their_rows(void **state)
{
    (void)state;
    int merged = 0;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        describe_case("seed %d", seed);
        dice random = {(uint64_t)seed};
        entry_list a =
            draw_spd(&random, (shape)(draw % SHAPES), 1 + draw_below(&random, MOST_COLUMNS / 3));
        arena memory = {0};
        lists rows = draw_rows_of(&random, graph_of(&a, &memory), &memory);
        node_graph nodes;
        EXPECT_OK(graph_of_nodes(rows, &memory, &nodes));
        eliminated *plain = job_allocate(1, sizeof *plain);
        plain->n = nodes.graph.count;
        draw_order(&random, draw / SHAPES % 4, plain);
        elimination found;
        EXPECT_OK(eliminate_in_portions(nodes.graph, plain->order, 1 + draw_below(&random, 40),
                                        &memory, &found));
        if (nodes.first_rows != NULL) {
            merged++;
            int32_t *order = NULL;
            EXPECT_OK(expand_to_rows(&nodes, &memory, &order, &found));
            plain->n = rows.count;
            memcpy(plain->order, order, rows.count * sizeof *order);
        }
        eliminate_plainly(rows, plain);
        expect_plain(plain, &found);
        arena_release(&memory);
        free_entries(&a);
        free(plain);
    }
    assert_true(2 * merged > test_run()->draws);
    EXPECT_OK(finish_call(shared_context(), COPPICE_OK));
}

/* The engine's postorder would exchange rows of these. */
static void factor_is_in_the_order_that_was_asked(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (int draw = 0; draw <= 2 * SHAPES; draw++) {
        describe_case("draw %d", draw);
        entry_list a = draw > 0 ? draw_spd(&random, (shape)(draw / 2 % SHAPES), 150)
                                : SYMMETRIC(4, {0, 0, 4}, {1, 1, 5}, {2, 0, 1}, {2, 2, 6},
                                            {3, 1, 1}, {3, 2, 1}, {3, 3, 7});
        bool is_natural = draw % 2 == 0;
        input_style style = draw_style(&random);
        int *asked = draw_permutation(&random, a.rows);
        for (int k = 0; k < a.rows; k++) {
            asked[k] = (is_natural ? k : asked[k]) + style.index_base;
        }
        coppice_ordering ordering = is_natural ? COPPICE_ORDERING_NATURAL : COPPICE_ORDERING_GIVEN;
        factored system =
            factored_in(shared_context(), &a, &style,
                        OPTIONS(.ordering = ordering, .permutation = asked, SMALL_PIECES));
        int *reported = permutation_of(&system);
        for (int k = 0; k < a.rows; k++) {
            assert_int_equal(reported[k] + style.index_base, asked[k]);
        }
        expect_factor_of(&system, &a);
        free(reported);
        free(asked);
        free_factored(&system);
        free_entries(&a);
    }
}

/* Large enough for every step to have several portions, with little fill. */
static entry_list draw_large(dice *random, int which)
{
    entry_list a = which == 0   ? generated_spd("poisson2d:130")
                   : which == 1 ? draw_spd(random, FOREST, 30000)
                   : which == 2 ? draw_spd(random, BANDED, 12000)
                                : draw_spd(random, ARROW, 20000);
    draw_spd_values(random, &a);
    return a;
}

static void large_matrices_solve_in_any_style(void **state)
{
    (void)state;
    for (int which = 0; which < 4; which++) {
        dice random = {(uint64_t)(test_run()->first_seed + which)};
        entry_list a = draw_large(&random, which);
        input_style style = draw_style(&random);
        style.repeats = which % 2 == 0;
        style.storage = which < 2 ? COPPICE_GENERAL : style.storage;
        describe_case("matrix %d, %s", which, style_text(&style));
        factored system = factored_in(
            shared_context(), &a, &style,
            OPTIONS(.ordering = which == 2 ? COPPICE_ORDERING_NATURAL : COPPICE_ORDERING_AMD,
                    .max_refinements = COPPICE_NONE));
        expect_solves(&system, &a, 1, UNREFINED_ERROR);
        free_factored(&system);
        free_entries(&a);
    }
}

/* By the sweeps alone: refinement would make up for a wrong factor. */
static void expect_sweeps_solve(factorisation *factors, const entry_list *a, double *b)
{
    coppice_vector *x = create_vector(shared_context(), a->rows, 1, b);
    EXPECT_OK(prepare_workspace(factors, 1));
    submit_sweeps(factors, slab_of(x, 0), slab_of(x, 0));
    double *found = vector_values(x);
    expect_backward_error(a, b, found, 1, UNREFINED_ERROR);
    free(found);
    coppice_vector_free(x);
}

static void one_plan_serves_two_factorisations(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (int draw = 0; draw < SHAPES; draw++) {
        describe_case("%s", shape_name((shape)draw));
        entry_list a = draw_spd(&random, (shape)draw, 200);
        entry_list other = copy_entries(&a);
        draw_spd_values(&random, &other);
        double b[200];
        for (int i = 0; i < a.rows; i++) {
            b[i] = draw_below(&random, 19) - 9;
        }
        factored system = factored_plainly(&a, OPTIONS(SMALL_PIECES));
        factorisation second = {.home.context = system.context, .plan = system.cholesky->plan};
        EXPECT_OK(replace_values(system.matrix, &other, &system.style));
        EXPECT_OK(describe_factors(&second, system.matrix));
        EXPECT_OK(take_values(&second, system.matrix, false));
        EXPECT_OK(finish_call(system.context, submit_factorisation(&second, NULL)));
        expect_sweeps_solve(&system.cholesky->factors, &a, b);
        expect_sweeps_solve(&second, &other, b);
        start_freeing(system.context);
        release_factors(&second);
        finish_freeing(system.context);
        expect_solves(&system, &a, 1, REFINED_ERROR);
        free_factored(&system);
        free_entries(&other);
        free_entries(&a);
    }
}

static outcome outcome_on(int workers, const char *policy, const entry_list *a)
{
    coppice_context_options options = {
        .size = sizeof options, .scheduler = policy, .cpu_workers = workers};
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(&options, &context));
    outcome computed = compute_outcome(context, a, OPTIONS(.ordering = COPPICE_ORDERING_AMD), NULL);
    assert_int_equal(job_total_info(context).cpu_workers, workers * job_ranks());
    coppice_context_free(context);
    return computed;
}

/* The cut depends on the number of workers, and with it the order of the sums. */
static void outcome_does_not_depend_on_the_team(void **state)
{
    (void)state;
    close_shared_context();
    unsetenv("STARPU_NCPU");
    unsetenv("STARPU_SCHED");
    entry_list a = draw_large(&(dice){1}, 0);
    outcome alone = outcome_on(1, "eager", &a);
    outcome shared = outcome_on(3, "lws", &a);
    outcome again = outcome_on(3, "dmdas", &a);
    assert_int_equal(shared.info.supernodes, alone.info.supernodes);
    assert_int_equal(shared.info.factor_entries, alone.info.factor_entries);
    assert_memory_equal(shared.permutation, alone.permutation, a.rows * sizeof(int));
    expect_same_outcome(&again, &shared, TO_THE_BIT);
    free_outcome(&alone);
    free_outcome(&shared);
    free_outcome(&again);
    free_entries(&a);
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest trees[] = {
        cmocka_unit_test(tree_and_counts_match_plain_elimination),
        cmocka_unit_test(nodes_give_the_tree_and_counts_of_their_rows)};
    static const struct CMUnitTest large[] = {
        cmocka_unit_test(factor_is_in_the_order_that_was_asked),
        cmocka_unit_test(one_plan_serves_two_factorisations),
        cmocka_unit_test(large_matrices_solve_in_any_style)};
    static const struct CMUnitTest teams[] = {
        cmocka_unit_test(outcome_does_not_depend_on_the_team)};
    static const test_group all[] = {{"trees", trees, COUNT_OF(trees), NULL},
                                     {"large", large, COUNT_OF(large), NULL},
                                     {"teams", teams, COUNT_OF(teams), NULL}};
    static const test_group *const groups[] = {&all[0], &all[1], &all[2], &dealing_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
