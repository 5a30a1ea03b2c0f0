#include "tests/indefinite/comparison.h"

#include "tests/indefinite/groups.h"

#include <stdlib.h>

/* More than a GPU takes at a time, and no multiple of that. */
enum { SIDES = 19 };

static void solve_one_way(const factored *system, const entry_list *given, bool is_transposed,
                          double tolerance, double *x)
{
    entry_list a = is_transposed ? transpose_of(given) : copy_entries(given);
    double *b = load_in_range(&a, 1 + SIDES);
    EXPECT_OK(try_solve(system, (solve_request){1, .is_transposed = is_transposed}, b, x));
    EXPECT_OK(try_solve(system, (solve_request){SIDES, .is_transposed = is_transposed}, b + a.rows,
                        x + a.rows));
    expect_backward_error(&a, b, x, 1 + SIDES, tolerance);
    EXPECT(info_of(system).refinements <= 3, "%d refinements", info_of(system).refinements);
    EXPECT_OK(try_solve(
        system, (solve_request){1, .in_graph = true, .is_transposed = is_transposed}, b, b));
    free(b);
    free_entries(&a);
}

/* Refinement and a new factor could hide a kernel's fault, so there must be little of either. */
static answer compute_answer(coppice_context *context, const sample *chosen)
{
    coppice_solver_options options = {sizeof options, .tile_size = chosen->tile_size,
                                      .subtree_bytes = chosen->subtree_bytes};
    entry_list a = matrix_of(chosen, &options);
    bool is_in_order = chosen->is < PIVOTED_DENSE;
    options.ordering = chosen->is == PERTURBED ? COPPICE_ORDERING_NATURAL : COPPICE_ORDERING_AUTO;
    options.max_refinements = is_in_order ? COPPICE_NONE : 0;
    options.projects = chosen->is == SINGULAR;
    factored system = solver_in(context, &a, &plain_style, &options);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    int each_way = a.rows * (1 + SIDES);
    answer found = {a.rows, .count = a.symmetric ? each_way : 2 * each_way};
    found.x = job_allocate(found.count, sizeof *found.x);
    double tolerance = is_in_order ? UNREFINED_ERROR : REFINED_ERROR;
    if (!a.symmetric) {
        solve_one_way(&system, &a, true, tolerance, found.x + each_way);
    }
    solve_one_way(&system, &a, false, tolerance, found.x);
    coppice_solver_info info = info_of(&system);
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
    }
    for (int e = 0; e < found.count; e++) {
        EXPECT_NEAR(found.x[e], expected->x[e], tolerance);
    }
    free(found.x);
}

void compare_with_cores(void **state)
{
    int64_t earlier_tasks = job_total_info(shared_context()).cuda_tasks;
    expect_reference_answer(shared_context(), *state, 1e-9);
    EXPECT(job_total_info(shared_context()).cuda_tasks > earlier_tasks, "nothing ran on the GPU");
}

static void compute_references(coppice_context *context)
{
    for (size_t k = 0; k < sample_count; k++) {
        describe_case("%s", samples[k].name);
        sample *chosen = samples[k].initial_state;
        free(chosen->reference.x);
        chosen->reference = compute_answer(context, chosen);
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
        if (i == 0) {
            compute_references(context);
        }
        for (size_t k = 0; k < sample_count && i > 0; k++) {
            describe_case("%s under %s", samples[k].name, policies[i]);
            expect_reference_answer(context, samples[k].initial_state, 0);
        }
        coppice_rank_info total = job_total_info(context);
        coppice_context_free(context);
        assert_string_equal(total.scheduler, policies[i]);
        assert_true(!test_run()->needs_gpu || total.cuda_tasks > 0);
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(same_bits_under_every_policy)};

const test_group reproducible_group = {"reproducible", tests, COUNT_OF(tests), NULL};
