/* A host with OpenMP, whose threads are bound, finds its team as it left it. */
#include "tests/cholesky/factored.h"

#include <sched.h>

/* Declared here, as clang-tidy has no omp.h of its own without LLVM's OpenMP. */
int omp_get_max_threads(void);
int omp_get_num_places(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
void omp_set_num_threads(int count);

enum { THREADS = 3 };

typedef struct team {
    int size;
    cpu_set_t cpus[THREADS];
} team;

static team look_at_team(void)
{
    team seen = {0};
#pragma omp parallel
    {
        (void)sched_getaffinity(0, sizeof *seen.cpus, &seen.cpus[omp_get_thread_num() % THREADS]);
#pragma omp single
        seen.size = omp_get_num_threads();
    }
    return seen;
}

static void expect_team(const team *before)
{
    team now = look_at_team();
    assert_int_equal(now.size, THREADS);
    for (int t = 0; t < THREADS; t++) {
        EXPECT(CPU_EQUAL(&now.cpus[t], &before->cpus[t]), "thread %d has other cores", t);
    }
}

static void team_stays_as_it_was(void **state)
{
    (void)state;
    omp_set_num_threads(THREADS);
    team before = look_at_team();
    entry_list a = generated_spd("poisson3d:12");
    factored system = factored_plainly(&a, OPTIONS(SMALL_PIECES));
    expect_team(&before);

    describe_case("a call from another thread of the team");
    coppice_status status = COPPICE_RUNTIME_FAULT;
#pragma omp parallel
    if (omp_get_thread_num() == THREADS - 1) {
        status = coppice_cholesky_factor(system.cholesky, system.matrix);
    }
    EXPECT_OK(status);
    expect_team(&before);

    describe_case("after the context");
    free_factored(&system);
    close_shared_context();
    expect_team(&before);
    free_entries(&a);
}

static void describe_worker(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self, (void)arguments;
    team *seen = data[0];
    seen->size = omp_get_max_threads();
    (void)sched_getaffinity(0, sizeof *seen->cpus, seen->cpus);
}

/* It comes first: until a parallel region, OMP_PROC_BIND can leave the process one core. A BLAS
 * that is built on OpenMP asks for its threads as this task does. */
static void tasks_have_all_places_and_start_no_teams(void **state)
{
    (void)state;
    cpu_set_t before;
    cpu_set_t after;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    static const coppice_codelet describer = {"describe", .cpu = describe_worker};
    coppice_block *block = NULL;
    team seen = {0};
    EXPECT_OK(coppice_block_create(shared_context(), 0, sizeof seen, &block));
    EXPECT_OK(coppice_submit(shared_context(),
                             &(coppice_task){&describer, {{block, COPPICE_WRITE}}, .order = {0}}));
    EXPECT_OK(coppice_block_get(block, &seen, sizeof seen));
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));
    assert_int_equal(seen.size, 1);
    assert_true(CPU_COUNT(seen.cpus) >= omp_get_num_places());
    coppice_block_free(block);
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_have_all_places_and_start_no_teams),
        cmocka_unit_test(team_stays_as_it_was)};
    static const test_group group = {"openmp", tests, COUNT_OF(tests), NULL};
    return run_groups(argc, argv, (const test_group *const[]){&group}, 1);
}
