/* METIS leaves the host program alone. */
#include "algorithms/symbolic/ordering.h"
#include "tests/dissection/graphs.h"
#include "tests/dissection/groups.h"
#include "tests/dissection/patterns.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const int signals_of_metis[] = {SIGTERM, SIGABRT};
static atomic_int handled;
static atomic_bool is_ordering;

static void count_signal(int number)
{
    (void)number;
    handled++;
}

/* To its own thread, where each arrives before `raise` returns. */
static void *keep_signalling(void *raised)
{
    for (int *count = raised; is_ordering; ++*count) {
        raise(signals_of_metis[*count % 2]);
        usleep(200);
    }
    return NULL;
}

static void the_hosts_handlers_run_meanwhile(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson2d:150");
    (void)shared_context();
    struct sigaction old[2];
    for (int s = 0; s < 2; s++) {
        sigaction(signals_of_metis[s], &(struct sigaction){.sa_handler = count_signal}, &old[s]);
    }
    int raised = 0;
    pthread_t other;
    is_ordering = true;
    assert_int_equal(pthread_create(&other, NULL, keep_signalling, &raised), 0);
    (void)flops_under(&a, COPPICE_ORDERING_METIS);
    is_ordering = false;
    pthread_join(other, NULL);
    for (int s = 0; s < 2; s++) {
        sigaction(signals_of_metis[s], &old[s], NULL);
    }
    assert_true(raised >= 2);
    assert_int_equal(handled, raised);
    free_entries(&a);
}

/* Returns the status; `printed` gets the bytes that went to the standard error. */
static coppice_status order_within(lists graph, int32_t *order, size_t room, off_t *printed)
{
    int captured = memfd_create("printed", 0);
    int stream = dup(STDERR_FILENO);
    assert_true(captured >= 0 && stream >= 0);
    dup2(captured, STDERR_FILENO);
    limit_address_space(room);
    coppice_status status = order_by_metis(graph, order);
    lift_address_limit();
    dup2(stream, STDERR_FILENO);
    *printed = lseek(captured, 0, SEEK_END);
    close(stream);
    close(captured);
    return status;
}

/* The levels of a random graph keep their arcs, which is when METIS needs the most. */
static void lack_of_memory_is_a_silent_status(void **state)
{
    (void)state;
    enum { ROWS = 20000, LINKS = 20, STEP = 4 << 20, MOST = 1 << 30 };
    dice random = {1};
    entry_list a = empty_symmetric(ROWS);
    for (int v = 0; v < ROWS; v++) {
        add_entry(&a, v, v, 1);
        for (int k = 0; k < LINKS && v >= LINKS; k++) {
            add_entry(&a, v, draw_below(&random, v / LINKS) * LINKS + k, 1);
        }
    }
    arena memory = {0};
    lists graph = graph_from(a, &memory);
    graph.context = NULL;
    int32_t *order = NEW(&memory, int32_t, ROWS);
    coppice_status status = COPPICE_OUT_OF_MEMORY;
    for (size_t room = STEP; status == COPPICE_OUT_OF_MEMORY && room < MOST; room += STEP) {
        describe_case("%zu MiB", room >> 20U);
        off_t printed = 0;
        status = order_within(graph, order, room, &printed);
        assert_int_equal(printed, 0);
    }
    EXPECT_OK(status);
    arena_release(&memory);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(lack_of_memory_is_a_silent_status),
                                          cmocka_unit_test(the_hosts_handlers_run_meanwhile)};

const test_group metis_group = {"metis", tests, COUNT_OF(tests), NULL};
