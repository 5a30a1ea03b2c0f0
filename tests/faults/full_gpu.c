/* A card that another process has filled. Run with --gpu, and with nothing else on the card. */
#include "tests/cholesky/factored.h"
#include "tests/support/device.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };

/* The other process. Each request is the MiB to leave free, or -1 for all. */
static int hold_on_request(int channel)
{
    enum { MOST_PIECES = 64 };
    void *pieces[MOST_PIECES];
    int count = 0;
    for (int64_t left; read(channel, &left, sizeof left) == sizeof left;) {
        while (count > 0) {
            device_free(pieces[--count]);
        }
        /* By halves, as not all that is free can be had in one piece. */
        while (left >= 0 && count < MOST_PIECES) {
            int64_t excess = (int64_t)(device_free_bytes() / MEBIBYTE) - left;
            if (excess < 4) {
                break;
            }
            pieces[count++] = device_allocate((size_t)excess / 2 * MEBIBYTE);
        }
        if (write(channel, &left, sizeof left) != sizeof left) {
            break;
        }
    }
    return EXIT_SUCCESS;
}

static pid_t holder;
static int to_holder = -1;

static const char *start_holder(void)
{
    if (!test_run()->needs_gpu) {
        return "it needs --gpu";
    }
    (void)device_free_bytes(); /* this process takes its own place on the card first */
    int ends[2];
    posix_spawn_file_actions_t actions;
    char *arguments[] = {(char[]){"full_gpu"}, (char[]){"--hold"}, NULL};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) != 0 ||
        posix_spawn(&holder, "/proc/self/exe", &actions, NULL, arguments, environ) != 0) {
        job_abort("cannot start a second process");
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    to_holder = ends[0];
    return NULL;
}

static void leave_free(int64_t mebibytes)
{
    describe_case("with %lld MiB left free", (long long)mebibytes);
    EXPECT(write(to_holder, &mebibytes, sizeof mebibytes) == sizeof mebibytes &&
               read(to_holder, &mebibytes, sizeof mebibytes) == sizeof mebibytes,
           "the other process has ended");
}

static void release_card(void)
{
    leave_free(-1);
}

static void expect_solved(const char *spec)
{
    entry_list a = generated_spd(spec);
    factored system = factored_plainly(&a, NULL);
    expect_solves(&system, &a, 1, REFINED_ERROR);
    free_factored(&system);
    free_entries(&a);
}

static void full_card_is_refused(void **state)
{
    (void)state;
    leave_free(128);
    coppice_context *context = NULL;
    EXPECT_STATUS(job_create_context(NULL, &context), COPPICE_OUT_OF_MEMORY);
    assert_non_null(strstr(coppice_last_message(), "STARPU_NCUDA=0"));
    release_card();
}

/* The context that it starts serves the later tests, which then leave less than its budget. */
static void budget_follows_what_is_free(void **state)
{
    (void)state;
    leave_free(1024);
    assert_in_range(job_total_info(shared_context()).gpu_memory, 1, 768 * MEBIBYTE);
    expect_solved("poisson3d:12");
    expect_solved("poisson3d:48");
    release_card();
}

/* Its factor takes over 200 MiB. */
static void card_that_fills_later_evicts(void **state)
{
    (void)state;
    leave_free(288);
    expect_solved("poisson3d:48");
    release_card();
}

/* The kernels are loaded by now. The vector cannot fit, whatever is evicted. */
static void card_without_room_borrows(void **state)
{
    (void)state;
    enum { ROWS = 12 * MEBIBYTE };
    int warnings = logged_warnings();
    leave_free(64);
    coppice_vector *vector = NULL;
    EXPECT_OK(coppice_vector_create(shared_context(), ROWS, 1, &vector));
    EXPECT_OK(coppice_vector_fill(vector, 3));
    double *values = vector_values(vector);
    for (int row = 0; row < ROWS; row++) {
        EXPECT_NEAR(values[row], 3, 0);
    }
    free(values);
    assert_true(logged_warnings() > warnings);
    expect_solved("poisson3d:12");
    coppice_vector_free(vector);
    release_card();

    warnings = logged_warnings();
    expect_solved("poisson3d:24");
    assert_int_equal(logged_warnings(), warnings);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--hold") == 0) {
        return hold_on_request(STDIN_FILENO);
    }
    static const struct CMUnitTest tests[] = {cmocka_unit_test(full_card_is_refused),
                                              cmocka_unit_test(budget_follows_what_is_free),
                                              cmocka_unit_test(card_that_fills_later_evicts),
                                              cmocka_unit_test(card_without_room_borrows)};
    static const test_group group = {"full_gpu", tests, COUNT_OF(tests), start_holder};
    int outcome = run_groups(argc, argv, (const test_group *const[]){&group}, 1);
    if (to_holder >= 0) {
        close(to_holder);
        waitpid(holder, NULL, 0);
    }
    return outcome;
}
