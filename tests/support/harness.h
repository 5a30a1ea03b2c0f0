/* What the cmocka tests of the public API stand on. They run on any number of ranks, and every
 * rank takes the same steps. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "tests/support/job.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* NOLINTNEXTLINE(bugprone-sizeof-expression): arrays of pointers are meant too */
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct test_group {
    const char *name;
    const struct CMUnitTest *tests;
    size_t count;
    /* Optional. Runs before the tests; returns why they cannot run here, or NULL. */
    const char *(*prepare)(void);
} test_group;

typedef struct test_settings {
    bool needs_gpu;
    bool verbose;
    int first_seed;
    int draws; /* of each test that draws its input */
} test_settings;

/* Run the groups that the command line names. Returns the exit code: 77 if one cannot run here. */
int run_groups(int argc, char **argv, const test_group *const *groups, size_t count);

const test_settings *test_run(void);

/* The context that tests share, as starting one on a GPU takes a second. */
coppice_context *shared_context(void);

/* For a test that needs StarPU started otherwise. Under --gpu, it fails unless the GPU had work. */
void close_shared_context(void);

/* For the `prepare` of a group that compares a GPU with cores: run `compute` in a context without
 * GPUs. A second context would join the first one's StarPU, so all such work comes first. */
const char *prepare_on_cores(void (*compute)(coppice_context *cores));

/* A file of $COPPICE_TEST_DATA. Valid until the next call. */
const char *public_data_path(const char *folder, const char *file);

/* The path of a temporary file with that text. Valid until the next call. */
const char *file_holding(const char *text);

/* Collective. For a group's `prepare`. */
const char *why_no_public_data(const char *folder);

/* The same, for tests of eviction. */
const char *why_no_small_budget(void);

/* The address space that this process has taken. */
size_t mapped_bytes(void);

/* As ulimit -v: let it take only `room` bytes more, until the limit is lifted. */
void limit_address_space(size_t room);
void lift_address_limit(void);

/* Warnings that the shared context has logged on this rank. */
int logged_warnings(void);

/* Say what is being tried. It is printed on a failure, or at once under --verbose. */
void describe_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails the test; with several ranks it ends the job, which would else wait for this one. */
#define FAIL_TEST(...) fail_test_at(__FILE__, __LINE__, __VA_ARGS__)
#define EXPECT(condition, ...) ((condition) ? (void)0 : FAIL_TEST(__VA_ARGS__))

/* A failure must also come with a message. */
#define EXPECT_STATUS(call, expected) expect_status_at(__FILE__, __LINE__, #call, call, expected)
#define EXPECT_OK(call) EXPECT_STATUS(call, COPPICE_OK)

/* Collective. Any status that blames the caller or the input, the same on all ranks. */
#define EXPECT_REFUSED(call) expect_refused_at(__FILE__, __LINE__, #call, call)

#define EXPECT_NEAR(actual, expected, tolerance)                                                   \
    expect_near_at(__FILE__, __LINE__, #actual, actual, expected, tolerance)

/* The last message holds this number. */
#define EXPECT_NAMED(number)                                                                       \
    EXPECT(message_names(number), "\"%s\" does not name %lld", coppice_last_message(),             \
           (long long)(number))

_Noreturn void fail_test_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void expect_status_at(const char *file, int line, const char *call, coppice_status status,
                      coppice_status expected);
void expect_refused_at(const char *file, int line, const char *call, coppice_status status);
void expect_near_at(const char *file, int line, const char *name, double actual, double expected,
                    double tolerance);
bool message_names(int64_t number);

#endif
