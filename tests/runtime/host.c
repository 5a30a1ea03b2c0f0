#include "tests/runtime/host.h"

#include "tests/support/harness.h"

#include <starpu.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_MS = 10000 };

static atomic_bool is_running;
static atomic_bool is_released;
static atomic_bool gave_up;

void start_host_starpu(void)
{
    setenv("STARPU_WORKERS_NOBIND", "1", 1);
    setenv("STARPU_SILENT", "1", 1);
    struct starpu_conf conf;
    starpu_conf_init(&conf);
    conf.precedence_over_environment_variables = 1;
    conf.sched_policy_name = HOST_POLICY;
    conf.ncpus = HOST_WORKERS;
    conf.ncuda = 0;
    conf.catch_signals = 0;
    /* In turn, because the ranks share one calibration file. */
    for (int rank = 0; rank < job_ranks(); rank++) {
        if (rank == job_rank()) {
            assert_int_equal(starpu_init(&conf), 0);
        }
        job_barrier();
    }
}

static void wait_for_release(void *buffers[], void *argument)
{
    (void)buffers;
    (void)argument;
    is_running = true;
    for (int waited = 0; !is_released && waited < PATIENCE_MS; waited++) {
        usleep(1000);
    }
    gave_up = !is_released;
}

void hold_host_task(void)
{
    static struct starpu_codelet holding = {.cpu_funcs = {wait_for_release}};
    is_running = false;
    is_released = false;
    struct starpu_task *held = starpu_task_create();
    held->cl = &holding;
    assert_int_equal(starpu_task_submit(held), 0);
    for (int waited = 0; !is_running; waited++) {
        EXPECT(waited < PATIENCE_MS, "the host's StarPU runs no task");
        usleep(1000);
    }
}

bool release_host_task(void)
{
    is_released = true;
    assert_int_equal(starpu_task_wait_for_all(), 0);
    return !gave_up;
}
