/* The library leaves the process as it found it. */
#include "tests/runtime/environment.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Calls `check`, unless it is NULL, after each part of a context's life. */
static void visit(void (*check)(void))
{
    coppice_context *context = new_context();
    for (int part = 0; part < 3; part++) {
        if (part == 1) {
            expect_tiled_solve(context);
        } else if (part == 2) {
            coppice_context_free(context);
        }
        if (check != NULL) {
            describe_case("after %s", (const char *[]){"creation", "a solve", "freeing"}[part]);
            check();
        }
    }
}

static const int watched_signals[] = {SIGINT, SIGTERM, SIGABRT, SIGSEGV, SIGTRAP, SIGPIPE};

static void hosts_handler(int number, siginfo_t *info, void *unused)
{
    (void)info;
    (void)unused;
    _exit(128 + number);
}

static void expect_hosts_handlers(void)
{
    for (size_t s = 0; s < COUNT_OF(watched_signals); s++) {
        struct sigaction found;
        sigaction(watched_signals[s], NULL, &found);
        EXPECT(found.sa_sigaction == hosts_handler && (found.sa_flags & SA_SIGINFO) != 0,
               "the handler of %s has changed", strsignal(watched_signals[s]));
    }
}

static void signal_handlers_stay(void **state)
{
    (void)state;
    struct sigaction own = {.sa_sigaction = hosts_handler, .sa_flags = SA_SIGINFO};
    struct sigaction old[COUNT_OF(watched_signals)];
    for (size_t s = 0; s < COUNT_OF(old); s++) {
        sigaction(watched_signals[s], &own, &old[s]);
    }
    visit(expect_hosts_handlers);
    for (size_t s = 0; s < COUNT_OF(old); s++) {
        sigaction(watched_signals[s], &old[s], NULL);
    }
}

static cpu_set_t hosts_cpus;

static void expect_hosts_cpus(void)
{
    cpu_set_t found;
    assert_int_equal(sched_getaffinity(0, sizeof found, &found), 0);
    EXPECT(CPU_EQUAL(&found, &hosts_cpus), "the thread's cores have changed");
}

/* Taken before any test, so that a change by an earlier one shows too. */
static const char *note_hosts_cpus(void)
{
    return sched_getaffinity(0, sizeof hosts_cpus, &hosts_cpus) == 0 ? NULL : "too many CPUs";
}

static void thread_keeps_its_cores(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", NULL);
    visit(expect_hosts_cpus);

    cpu_set_t all = hosts_cpus;
    CPU_ZERO(&hosts_cpus);
    CPU_SET(sched_getcpu(), &hosts_cpus);
    assert_int_equal(sched_setaffinity(0, sizeof hosts_cpus, &hosts_cpus), 0);
    visit(expect_hosts_cpus);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

static char **hosts_variables;

static size_t count_of_variables(char **variables)
{
    size_t count = 0;
    while (variables[count] != NULL) {
        count++;
    }
    return count;
}

static void expect_hosts_variables(void)
{
    for (char **present = environ; *present != NULL; present++) {
        char **known = hosts_variables;
        while (*known != NULL && strcmp(*known, *present) != 0) {
            known++;
        }
        EXPECT(*known != NULL, "%s is new", *present);
    }
    assert_int_equal(count_of_variables(environ), count_of_variables(hosts_variables));
}

static void variables_stay(void **state)
{
    (void)state;
    /* The library changes each of these while StarPU starts. */
    set_variable("STARPU_SCHED", "EAGER");
    set_variable("STARPU_LIMIT_CUDA_MEM", "500");
    set_variable("STARPU_WORKERS_GETBIND", "1");
    size_t count = count_of_variables(environ);
    hosts_variables = job_allocate(count + 1, sizeof *hosts_variables);
    for (size_t v = 0; v < count; v++) {
        hosts_variables[v] = strdup(environ[v]);
    }
    visit(expect_hosts_variables);
    for (size_t v = 0; v < count; v++) {
        free(hosts_variables[v]);
    }
    free(hosts_variables);
}

/* NOLINTBEGIN(cert-msc30-c,cert-msc32-c,cert-msc50-cpp,cert-msc51-cpp): the host's choice */
static void sequence_of_rand_goes_on(void **state)
{
    (void)state;
    srand(7);
    int first = rand();
    int second = rand();
    srand(7);
    assert_int_equal(rand(), first);
    visit(NULL);
    assert_int_equal(rand(), second);
}
/* NOLINTEND(cert-msc30-c,cert-msc32-c,cert-msc50-cpp,cert-msc51-cpp) */

static void expect_silent_visit(void)
{
    int printed = memfd_create("printed", 0);
    int streams[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    EXPECT(printed >= 0 && streams[0] >= 0 && streams[1] >= 0, "cannot capture the output");
    fflush(NULL);
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);
    visit(NULL);
    fflush(NULL);
    dup2(streams[0], STDOUT_FILENO);
    dup2(streams[1], STDERR_FILENO);
    char text[400] = "";
    EXPECT(pread(printed, text, sizeof text - 1, 0) == 0, "the library printed: %s", text);
    close(printed);
    close(streams[0]);
    close(streams[1]);
}

static void nothing_is_printed(void **state)
{
    (void)state;
    set_variable("STARPU_SILENT", NULL);
    expect_silent_visit();
    /* The policies with models have more to say. */
    set_variable("STARPU_SCHED", "dmdas");
    expect_silent_visit();
}

static double processor_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

/* The bound is low because a spinning worker yields, and gets little of a busy machine. The BLAS's
 * threads spin for a moment when they start, so the quietest of several pauses counts. */
static void expect_idle(void)
{
    enum { PAUSE_US = 200000, PAUSES = 15 };
    const double most = 0.01;
    double share = 1;
    for (int pause = 0; pause < PAUSES && share > most; pause++) {
        double before = processor_seconds();
        usleep(PAUSE_US);
        share = (processor_seconds() - before) * 1e6 / PAUSE_US;
    }
    EXPECT(share <= most, "the process keeps %.2f cores busy", share);
}

static void workers_rest_between_calls(void **state)
{
    (void)state;
    /* Workers that outnumber the cores would sleep in any case. */
    set_variable("STARPU_NCPU", "1");
    visit(expect_idle);
}

static void sleep_in_task(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self, (void)data;
    usleep(*(const useconds_t *)arguments);
}

static void idle_workers_sleep_within_a_call(void **state)
{
    (void)state;
    static const coppice_codelet sleeper = {"sleep", .cpu = sleep_in_task};
    const useconds_t microseconds = 400000;
    set_variable("STARPU_NCPU", NULL);
    coppice_context *context = new_context();
    expect_idle();
    coppice_block *token = NULL;
    EXPECT_OK(coppice_block_create(context, 0, 8, &token));
    double before = processor_seconds();
    EXPECT_OK(coppice_begin(context));
    EXPECT_OK(coppice_submit(
        context,
        &(coppice_task){&sleeper, {{token, COPPICE_WRITE}}, COPPICE_ARGUMENTS(microseconds)}));
    EXPECT_OK(coppice_end(context));
    double share = (processor_seconds() - before) * 1e6 / microseconds;
    /* Ranks that wait for another poll MPI. */
    EXPECT(job_ranks() > 1 || share < 0.1 * job_total_info(context).cpu_workers,
           "idle workers keep %.2f cores busy", share);
    coppice_block_free(token);
    coppice_context_free(context);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(signal_handlers_stay),
    TEST_WITH_VARIABLES(thread_keeps_its_cores),
    TEST_WITH_VARIABLES(variables_stay),
    cmocka_unit_test(sequence_of_rand_goes_on),
    TEST_WITH_VARIABLES(nothing_is_printed),
    TEST_WITH_VARIABLES(workers_rest_between_calls),
    TEST_WITH_VARIABLES(idle_workers_sleep_within_a_call),
};

const test_group guest_group = {"guest", tests, COUNT_OF(tests), note_hosts_cpus};
