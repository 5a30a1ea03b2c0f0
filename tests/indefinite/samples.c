/* Matrices that between them take every path of the kernels. They are compared between policies,
 * and between cores and a GPU. The list grows from one small front to tiles and corrections, so the
 * first test that fails points to the kernel at fault. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/indefinite/solved.h"

#include <stdlib.h>

typedef enum kind {
    IN_ORDER_DENSE, /* of either sign, and every pivot passes */
    IN_ORDER_MESH,
    PIVOTED_DENSE, /* weak diagonals */
    PIVOTED_MESH,
    PERTURBED,
    SINGULAR
} kind;

/* More than a GPU takes at a time, and no multiple of that. */
enum { SIDES = 19 };

typedef struct answer {
    int n;
    coppice_inertia inertia;
    double *x; /* of one right-hand side, then of SIDES together */
} answer;

typedef struct sample {
    kind is;
    int size;
    int tile_size;
    int64_t subtree_bytes;
    answer reference;
} sample;

static entry_list matrix_of(const sample *chosen)
{
    dice random = {(uint64_t)chosen->size};
    if (chosen->is >= PERTURBED) {
        return chosen->is == SINGULAR ? curl_curl(chosen->size)
                                      : saddle_point(&random, chosen->size, 1, 0);
    }
    bool is_dense = chosen->is == IN_ORDER_DENSE || chosen->is == PIVOTED_DENSE;
    entry_list a = draw_spd(&random, is_dense ? DENSE : GRID, chosen->size);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        if (chosen->is < PIVOTED_DENSE) {
            e->value *= e->row % 3 == 0 && e->column % 3 == 0 ? -1 : 1;
        } else {
            e->value = draw_between(&random, -1, 1) * (e->row == e->column ? 0.01 : 1);
        }
    }
    return a;
}

/* Refinement and a new factor could hide a kernel's fault, so there must be little of either. */
static answer compute_answer(coppice_context *context, const sample *chosen)
{
    entry_list a = matrix_of(chosen);
    bool is_in_order = chosen->is < PIVOTED_DENSE;
    coppice_solver_options options = {sizeof options,
                                      chosen->is == PERTURBED ? COPPICE_ORDERING_NATURAL
                                                              : COPPICE_ORDERING_AUTO,
                                      .max_refinements = is_in_order ? COPPICE_NONE : 0,
                                      .tile_size = chosen->tile_size,
                                      .subtree_bytes = chosen->subtree_bytes,
                                      .method = COPPICE_METHOD_LDLT,
                                      .is_quasi_definite = chosen->is == PERTURBED,
                                      .projects = chosen->is == SINGULAR};
    factored system = solver_in(context, &a, &plain_style, &options);
    answer found = {a.rows, .x = job_allocate((size_t)a.rows * (1 + SIDES), sizeof(double))};
    double *b = load_in_range(&a, 1 + SIDES);
    EXPECT_OK(try_solve(&system, (solve_request){1, .factors_first = true}, b, found.x));
    EXPECT_OK(try_solve(&system, (solve_request){.sides = SIDES}, b + a.rows, found.x + a.rows));
    expect_backward_error(&a, b, found.x, 1 + SIDES, is_in_order ? UNREFINED_ERROR : REFINED_ERROR);
    coppice_solver_info info = info_of(&system);
    EXPECT(info.refinements <= 3 && info.analyses == 1, "%d refinements and %lld analyses",
           info.refinements, (long long)info.analyses);
    EXPECT((info.perturbed_pivots > 0) == (chosen->is >= PERTURBED), "%lld perturbed pivots",
           (long long)info.perturbed_pivots);
    EXPECT(chosen->tile_size == 0 || info.tiled_fronts > 0, "no front is tiled");
    EXPECT_OK(try_solve(&system, (solve_request){1, .in_graph = true}, b, b));
    found.inertia = inertia_of(&system);
    free(b);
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
    if (found.inertia.zero == 0) {
        EXPECT_NEAR(found.inertia.log_determinant, expected->inertia.log_determinant,
                    found.n * tolerance);
    }
    for (int e = 0; e < found.n * (1 + SIDES); e++) {
        EXPECT_NEAR(found.x[e], expected->x[e], tolerance);
    }
    free(found.x);
}

static void compare_with_cores(void **state)
{
    int64_t earlier_tasks = job_total_info(shared_context()).cuda_tasks;
    expect_reference_answer(shared_context(), *state, 1e-9);
    EXPECT(job_total_info(shared_context()).cuda_tasks > earlier_tasks, "nothing ran on the GPU");
}

#define SAMPLE(is, size, tile_size, subtree_bytes)                                                 \
    {                                                                                              \
        .name = #is "_" #size "_tile_" #tile_size, .test_func = compare_with_cores,                \
        .initial_state = &(sample)                                                                 \
        {                                                                                          \
            is, size, tile_size, subtree_bytes,                                                    \
            {                                                                                      \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

/* A GPU holds fronts of up to 32, 64 and 128 rows whole, each by a kernel of its own. */
static const struct CMUnitTest samples[] = {
    SAMPLE(IN_ORDER_DENSE, 20, 0, 0),       SAMPLE(PIVOTED_DENSE, 20, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 50, 0, 0),       SAMPLE(PIVOTED_DENSE, 50, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 100, 0, 0),      SAMPLE(PIVOTED_DENSE, 100, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 210, 0, 0),      SAMPLE(PIVOTED_DENSE, 210, 0, 0),
    SAMPLE(IN_ORDER_MESH, 1700, 0, 0),      SAMPLE(PIVOTED_MESH, 1700, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 330, 150, 4096), SAMPLE(PIVOTED_DENSE, 330, 150, 4096),
    SAMPLE(IN_ORDER_MESH, 500, 37, 32768),  SAMPLE(PIVOTED_MESH, 500, 37, 32768),
    SAMPLE(PERTURBED, 100, 0, 0),           SAMPLE(SINGULAR, 3, 0, 0),
    SAMPLE(SINGULAR, 5, 37, 32768),
};

static void compute_references(coppice_context *context)
{
    for (size_t k = 0; k < COUNT_OF(samples); k++) {
        describe_case("%s", samples[k].name);
        sample *chosen = samples[k].initial_state;
        free(chosen->reference.x);
        chosen->reference = compute_answer(context, chosen);
    }
}

static const char *compute_on_cores(void)
{
    return prepare_on_cores(compute_references);
}

const test_group cpu_against_cuda_group = {"cpu_against_cuda", samples, COUNT_OF(samples),
                                           compute_on_cores};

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
        for (size_t k = 0; k < COUNT_OF(samples) && i > 0; k++) {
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
