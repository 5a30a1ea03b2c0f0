/* A context leaves room for the other processes of its host. */
#include "tests/runtime/environment.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <sched.h>
#include <starpu.h>

static cpu_set_t all_cpus;

/* As under mpirun --bind-to none. */
static const char *unbind(void)
{
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        CPU_SET(cpu, &all_cpus);
    }
    return sched_setaffinity(0, sizeof all_cpus, &all_cpus) == 0 &&
                   sched_getaffinity(0, sizeof all_cpus, &all_cpus) == 0 && CPU_COUNT(&all_cpus) > 1
               ? NULL
               : "it needs two cores";
}

static void note_cpus(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self, (void)arguments;
    (void)sched_getaffinity(0, sizeof(cpu_set_t), data[0]);
}

/* Returns how many workers the context has. */
static int expect_free_to_move(void)
{
    static const coppice_codelet noter = {"note", .cpu = note_cpus};
    coppice_context *context = NULL;
    EXPECT_OK(coppice_context_create(NULL, &context));
    coppice_block *block = NULL;
    cpu_set_t cpus;
    EXPECT_OK(coppice_block_create(context, 0, sizeof cpus, &block));
    EXPECT_OK(
        coppice_submit(context, &(coppice_task){&noter, {{block, COPPICE_WRITE}}, .order = {0}}));
    EXPECT_OK(coppice_block_get(block, &cpus, sizeof cpus));
    EXPECT(CPU_EQUAL(&cpus, &all_cpus), "the worker is pinned to %d CPUs", CPU_COUNT(&cpus));
    int workers = (int)starpu_cpu_worker_get_count();
    coppice_block_free(block);
    coppice_context_free(context);
    return workers;
}

static void lone_worker_is_not_pinned(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", "1");
    (void)expect_free_to_move();
}

/* As under PETSc's -pc_type bjacobi. */
static void ranks_with_a_context_each_divide_the_cores(void **state)
{
    (void)state;
    if (job_ranks() == 1) {
        set_variable("MPI_LOCALNRANKS", "2");
    }
    set_variable("STARPU_NCPU", NULL);
    assert_in_range(expect_free_to_move(), 1, CPU_COUNT(&all_cpus) / 2);
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_VARIABLES(lone_worker_is_not_pinned),
    TEST_WITH_VARIABLES(ranks_with_a_context_each_divide_the_cores),
};

const test_group neighbours_group = {"neighbours", tests, COUNT_OF(tests), unbind};
