/* StarPU starts whatever state the home folder and the process's limits are in. */
#include "tests/runtime/environment.h"
#include "tests/runtime/folder.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void set_home(const char *home)
{
    describe_case("HOME is %s", home != NULL ? home : "not set");
    set_variable("STARPU_PERF_MODEL_DIR", NULL);
    set_variable("STARPU_HOME", NULL);
    set_variable("XDG_CACHE_HOME", NULL);
    set_variable("HOME", home);
}

static void expect_run(void)
{
    coppice_context *context = new_context();
    expect_steps_run(context);
    coppice_context_free(context);
}

static void no_folder_need_be_usable(void **state)
{
    (void)state;
    const char *folder = test_folder();
    char long_home[PATH_MAX];
    snprintf(long_home, sizeof long_home, "%s/%0150d/%0150d", folder, 1, 2);
    write_file_in(long_home, "file", "");
    /* Even root cannot make a folder in /dev/null. */
    const char *const homes[] = {long_home, "/dev/null", NULL};
    for (size_t h = 0; h < COUNT_OF(homes); h++) {
        set_home(homes[h]);
        set_variable("TMPDIR", homes[h]);
        set_variable("STARPU_PERF_MODEL_DIR", homes[h]);
        expect_run();
    }
}

static void damaged_calibration_is_passed_over(void **state)
{
    (void)state;
    set_home(test_folder());
    set_variable("STARPU_HOSTNAME", "host");
    write_file_in(test_folder(), ".starpu/sampling/bus/host.config", "");
    write_file_in(test_folder(), ".starpu/sampling/bus/host.affinity", "garbage");
    expect_run();
}

static void nothing_is_written_under_any_policy(void **state)
{
    (void)state;
    set_home(test_folder());
    set_variable("TMPDIR", test_folder());
    struct rlimit old;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &old), 0);
    for (int p = 0; coppice_policy(p, NULL) != NULL; p++) {
        set_variable("STARPU_SCHED", coppice_policy(p, NULL));
        /* As under a full quota. A write would raise SIGXFSZ. */
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, old.rlim_max}), 0);
        coppice_context *context = NULL;
        coppice_status status = job_create_context(NULL, &context);
        coppice_context_free(context);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &old), 0);
        EXPECT_OK(status);
    }
    EXPECT(rmdir(test_folder()) == 0, "files were left in the home or the temporary folder");
}

static void no_room_for_threads_is_a_status(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", "30");
    coppice_context *context = NULL;
    limit_address_space((size_t)48 << 20);
    coppice_status status = job_create_context(NULL, &context);
    lift_address_limit();
    EXPECT_STATUS(status, COPPICE_OUT_OF_MEMORY);
    assert_non_null(strstr(coppice_last_message(), "STARPU_NCPU"));
    set_variable("STARPU_NCPU", "2");
    expect_run();
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_FOLDER(no_folder_need_be_usable),
    TEST_WITH_FOLDER(damaged_calibration_is_passed_over),
    TEST_WITH_FOLDER(nothing_is_written_under_any_policy),
    TEST_WITH_VARIABLES(no_room_for_threads_is_a_status),
};

const test_group first_run_group = {"first_run", tests, COUNT_OF(tests), NULL};
