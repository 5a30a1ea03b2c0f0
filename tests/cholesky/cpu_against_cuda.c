/* The CPU and CUDA implementations of the codelets, on the same matrices. The list grows from one
 * small front to deep trees, so the first test that fails points to the kernel at fault. */
#include "tests/cholesky/groups.h"
#include "tests/cholesky/outcome.h"

typedef struct sample {
    const char *spec; /* NULL for a dense matrix */
    int dense_order;
    entry_list a;
    outcome on_cores;
} sample;

enum { DENSE_20, DENSE_90, DENSE_700, PLANE_12, CUBE_10, PLANE_200, CUBE_24, SOLID_12, SAMPLES };

static sample samples[SAMPLES] = {
    [DENSE_20] = {.dense_order = 20},     [DENSE_90] = {.dense_order = 90},
    [DENSE_700] = {.dense_order = 700},   [PLANE_12] = {.spec = "poisson2d:12"},
    [CUBE_10] = {.spec = "poisson3d:10"}, [PLANE_200] = {.spec = "poisson2d:200"},
    [CUBE_24] = {.spec = "poisson3d:24"}, [SOLID_12] = {.spec = "solid3d:12"}};

/* A second context would join the first one's StarPU, so all work on cores comes first. */
static const char *compute_on_cores(void)
{
    if (!test_run()->needs_gpu) {
        return "it needs --gpu";
    }
    close_shared_context();
    coppice_context_options options = {.size = sizeof options, .gpus = COPPICE_NONE};
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(&options, &context));
    dice random = {1};
    for (sample *next = samples; next < samples + SAMPLES; next++) {
        next->a =
            next->spec ? generated_spd(next->spec) : draw_spd(&random, DENSE, next->dense_order);
        draw_spd_values(&random, &next->a);
        next->on_cores = compute_outcome(context, &next->a, OPTIONS(.tile_size = 0), NULL);
    }
    EXPECT(job_total_info(context).cuda_tasks == 0, "a context without GPUs ran CUDA tasks");
    coppice_context_free(context);
    return NULL;
}

typedef struct comparison {
    int sample;
    int tile_size;
    int64_t subtree_bytes;
} comparison;

static void compare(void **state)
{
    const comparison *chosen = *state;
    const sample *input = &samples[chosen->sample];
    coppice_context *context = shared_context();
    int64_t earlier_tasks = job_total_info(context).cuda_tasks;
    outcome on_gpu = compute_outcome(
        context, &input->a,
        OPTIONS(.tile_size = chosen->tile_size, .subtree_bytes = chosen->subtree_bytes),
        &input->on_cores);
    expect_same_outcome(&on_gpu, &input->on_cores, TO_ROUNDING);
    coppice_rank_info total = job_total_info(context);
    EXPECT(total.cuda_tasks > earlier_tasks, "nothing ran on the GPU");
    if (chosen->sample >= PLANE_200 && chosen->tile_size > 0) {
        EXPECT(on_gpu.info.owners >= total.gpus, "%d owners for %d GPUs", on_gpu.info.owners,
               total.gpus);
    }
    free_outcome(&on_gpu);
}

static int64_t tasks_of_a_solve(const coppice_cholesky_options *options)
{
    const entry_list *a = &samples[CUBE_24].a;
    factored system = factored_plainly(a, options);
    expect_solves(&system, a, 1, REFINED_ERROR);
    int64_t before = job_total_info(shared_context()).cuda_tasks;
    expect_solves(&system, a, 1, REFINED_ERROR);
    int64_t tasks = job_total_info(shared_context()).cuda_tasks - before;
    free_factored(&system);
    return tasks;
}

/* Tasks that meet in a sequence count as one, so the counts can differ by a few. */
static void a_lone_gpu_sweeps_all_fronts_in_one_task(void **state)
{
    (void)state;
    if (coppice_owner_count(shared_context()) > 1) {
        skip();
    }
    int64_t of_one_subtree = tasks_of_a_solve(NULL);
    int64_t of_many_fronts = tasks_of_a_solve(OPTIONS(.tile_size = 256, .subtree_bytes = 4194304));
    EXPECT(of_many_fronts <= of_one_subtree + 4, "%lld tasks, and %lld for one subtree",
           (long long)of_many_fronts, (long long)of_one_subtree);
}

#define COMPARE(sample, tile_size, subtree_bytes)                                                  \
    {                                                                                              \
        .name = #sample "_tile_" #tile_size "_subtree_" #subtree_bytes, .test_func = compare,      \
        .initial_state = &(comparison)                                                             \
        {                                                                                          \
            sample, tile_size, subtree_bytes                                                       \
        }                                                                                          \
    }

static const struct CMUnitTest tests[] = {
    COMPARE(DENSE_20, 0, 0),          COMPARE(DENSE_90, 0, 0),
    COMPARE(DENSE_700, 0, 0),         COMPARE(PLANE_12, 0, 0),
    COMPARE(CUBE_10, 0, 0),           COMPARE(PLANE_200, 0, 0),
    COMPARE(CUBE_24, 0, 0),           COMPARE(SOLID_12, 0, 0),
    COMPARE(DENSE_90, 24, 4096),      COMPARE(DENSE_700, 300, 4096),
    COMPARE(PLANE_12, 8, 4096),       COMPARE(CUBE_10, 24, 32768),
    COMPARE(PLANE_200, 100, 1048576), COMPARE(CUBE_24, 200, 1048576),
    COMPARE(SOLID_12, 256, 4194304),  COMPARE(DENSE_700, 192, 4096),
    COMPARE(CUBE_24, 128, 1048576),   cmocka_unit_test(a_lone_gpu_sweeps_all_fronts_in_one_task),
};

const test_group cpu_against_cuda_group = {"cpu_against_cuda", tests, COUNT_OF(tests),
                                           compute_on_cores};
