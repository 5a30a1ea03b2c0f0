#include "tests/indefinite/comparison.h"

#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/unsymmetric/models.h"

#include <stdlib.h>

/* More than a GPU takes at a time, and no multiple of that. */
enum { SIDES = 19 };

entry_list symmetric_sample(const sample *chosen, coppice_solver_options *options)
{
    options->method = chosen->is_definite ? COPPICE_METHOD_CHOLESKY : COPPICE_METHOD_LDLT;
    options->is_quasi_definite = chosen->is == PERTURBED;
    dice random = {(uint64_t)chosen->size};
    if (chosen->is >= PERTURBED) {
        return chosen->is == SINGULAR ? curl_curl(chosen->size)
                                      : saddle_point(&random, chosen->size, 1, 0);
    }
    bool is_dense = chosen->is == IN_ORDER_DENSE || chosen->is == PIVOTED_DENSE;
    entry_list a = draw_spd(&random, is_dense ? DENSE : GRID, chosen->size);
    for (entry *e = a.entries; e < a.entries + a.count && !chosen->is_definite; e++) {
        if (chosen->is < PIVOTED_DENSE) {
            e->value *= e->row % 3 == 0 && e->column % 3 == 0 ? -1 : 1;
        } else {
            e->value = draw_between(&random, -1, 1) * (e->row == e->column ? 0.01 : 1);
        }
    }
    return a;
}

entry_list unsymmetric_sample(const sample *chosen, coppice_solver_options *options)
{
    options->method = COPPICE_METHOD_LU;
    if (chosen->is >= PERTURBED) {
        return chosen->is == SINGULAR ? drifting_grids(chosen->size, 3, 0.125, 0)
                                      : singular_leaves(chosen->size);
    }
    dice random = {(uint64_t)chosen->size};
    bool is_dense = chosen->is == IN_ORDER_DENSE || chosen->is == PIVOTED_DENSE;
    entry_list lower = draw_spd(&random, is_dense ? DENSE : GRID, chosen->size);
    entry_list a = general_form(&lower);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        if (chosen->is < PIVOTED_DENSE) {
            e->value *= e->row == e->column ? 1 : draw_between(&random, 0.5, 1);
            e->value *= e->row % 3 == 0 ? -1 : 1;
        } else {
            e->value = draw_between(&random, -1, 1);
        }
    }
    free_entries(&lower);
    return a;
}

/* Pivots within windows let the factor's elements grow. */
static double backward_bound(const sample *chosen)
{
    bool is_refined = chosen->values == NOT_COMPLEX || chosen->is == SINGULAR;
    return chosen->is < PIVOTED_DENSE ? UNREFINED_ERROR : is_refined ? REFINED_ERROR : 1e-10;
}

static void solve_one_way(const factored *system, const entry_list *given, solve_request how,
                          double tolerance, double *x)
{
    entry_list a = oriented(given, how);
    double *b = load_in_range(&a, 1 + SIDES);
    how.sides = 1;
    EXPECT_OK(try_solve(system, how, b, x));
    how.sides = SIDES;
    EXPECT_OK(try_solve(system, how, b + a.rows, x + a.rows));
    expect_backward_error(&a, b, x, 1 + SIDES, tolerance);
    EXPECT(info_of(system).refinements <= 3, "%d refinements", info_of(system).refinements);
    how.sides = 1;
    how.in_graph = true;
    EXPECT_OK(try_solve(system, how, b, b));
    free(b);
    free_entries(&a);
}

/* Refinement and a new factor could hide a kernel's fault, so there must be little of either. */
static answer compute_answer(coppice_context *context, const sample *chosen)
{
    coppice_solver_options options = {sizeof options, .tile_size = chosen->tile_size,
                                      .subtree_bytes = chosen->subtree_bytes};
    entry_list a = matrix_of(chosen, &options);
    double tolerance = backward_bound(chosen);
    options.ordering = chosen->is == PERTURBED ? COPPICE_ORDERING_NATURAL : COPPICE_ORDERING_AUTO;
    options.max_refinements = tolerance > REFINED_ERROR ? COPPICE_NONE : 0;
    options.projects = chosen->is == SINGULAR;
    factored system = solver_in(context, &a, &plain_style, &options);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    int each_way = a.rows * (1 + SIDES);
    int ways = value_width(&a) + !a.symmetric;
    answer found = {a.rows, .count = ways * each_way};
    found.x = job_allocate(found.count, sizeof *found.x);
    for (int way = ways - 1; way >= 0; way--) {
        solve_request how = {.is_transposed = way > 0, .is_adjoint = way > 1};
        solve_one_way(&system, &a, how, tolerance, found.x + (size_t)way * each_way);
    }
    coppice_solver_info info = info_of(&system);
    EXPECT_NEAR(info.method, options.method, 0);
    EXPECT_NEAR(info.analyses, 1, 0);
    EXPECT((info.perturbed_pivots > 0) == (chosen->is >= PERTURBED), "%lld perturbed pivots",
           (long long)info.perturbed_pivots);
    EXPECT(chosen->tile_size == 0 || info.tiled_fronts > 0, "no front is tiled");
    found.inertia = inertia_of(&system);
    free_factored(&system);
    free_entries(&a);
    return found;
}

/* A tolerance of 0 asks for the same bits. */
static void expect_reference_answer(coppice_context *context, const sample *chosen,
                                    double tolerance)
{
    answer found = compute_answer(context, chosen);
    const answer *expected = &chosen->reference;
    EXPECT_NEAR(found.inertia.negative, expected->inertia.negative, 0);
    EXPECT_NEAR(found.inertia.zero, expected->inertia.zero, 0);
    EXPECT_NEAR(found.inertia.determinant_sign, expected->inertia.determinant_sign, 0);
    if (found.inertia.zero == 0) {
        EXPECT_NEAR(found.inertia.log_determinant, expected->inertia.log_determinant,
                    found.n * tolerance);
        EXPECT_NEAR(angle_between(found.inertia.determinant_argument,
                                  expected->inertia.determinant_argument),
                    0, found.n * tolerance);
    }
    for (int e = 0; e < found.count; e++) {
        EXPECT_NEAR(found.x[e], expected->x[e], tolerance);
    }
    free(found.x);
}

void compare_with_cores(void **state)
{
    int64_t earlier_tasks = job_total_info(shared_context()).cuda_tasks;
    expect_reference_answer(shared_context(), *state,
                            backward_bound(*state) > UNREFINED_ERROR ? 1e-6 : 1e-9);
    EXPECT(job_total_info(shared_context()).cuda_tasks > earlier_tasks, "nothing ran on the GPU");
}

static void compute_reference(coppice_context *context, sample *chosen)
{
    free(chosen->reference.x);
    chosen->reference = compute_answer(context, chosen);
}

static void compute_references(coppice_context *context)
{
    for (size_t k = 0; k < sample_count; k++) {
        describe_case("%s", samples[k].name);
        compute_reference(context, samples[k].initial_state);
    }
}

const char *compute_on_cores(void)
{
    return prepare_on_cores(compute_references);
}

static void same_bits_under_every_policy(void **state)
{
    (void)state;
    static const char *const policies[] = {"eager", "lws", "prio", "dmda", "dmdas", "eager"};
    close_shared_context();
    unsetenv("STARPU_SCHED");
    /* Each is a draw, after the first. */
    for (size_t i = 0; i < COUNT_OF(policies) && i <= (size_t)test_run()->draws; i++) {
        coppice_context_options options = {
            .size = sizeof options, .scheduler = policies[i], .reproducible = 1};
        coppice_context *context = NULL;
        EXPECT_OK(job_create_context(&options, &context));
        for (size_t k = 0; k < sample_count; k++) {
            describe_case("%s under %s", samples[k].name, policies[i]);
            sample *chosen = samples[k].initial_state;
            if (chosen->tile_size > 256) {
                continue; /* it takes long, and its tasks are those of smaller tiles */
            }
            if (i == 0) {
                compute_reference(context, chosen);
            } else {
                expect_reference_answer(context, chosen, 0);
            }
        }
        coppice_rank_info total = job_total_info(context);
        coppice_context_free(context);
        assert_string_equal(total.scheduler, policies[i]);
        assert_true(!test_run()->needs_gpu || total.cuda_tasks > 0);
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(same_bits_under_every_policy)};

const test_group reproducible_group = {"reproducible", tests, COUNT_OF(tests), NULL};
