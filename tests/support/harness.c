#include "tests/support/harness.h"

#include "tests/support/device.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

static test_settings settings = {.first_seed = 1, .draws = 24};
static coppice_context *context;
static int warnings;
static char current_case[640];

const test_settings *test_run(void)
{
    return &settings;
}

void describe_case(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
    if (settings.verbose && job_rank() == 0) {
        fprintf(stderr, "%s\n", current_case);
    }
}

void fail_test_at(const char *file, int line, const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *label = current_case[0] != '\0' ? "\n    case: " : "";
    if (!job_is_launched()) {
        fprintf(stderr, "%s%s%s\n", cause, label, current_case);
        _fail(file, line);
    }
    job_abort("%s:%d: %s%s%s", file, line, cause, label, current_case);
}

void expect_status_at(const char *file, int line, const char *call, coppice_status status,
                      coppice_status expected)
{
    if (status != expected) {
        fail_test_at(file, line, "%s gave %s, not %s: %s", call, coppice_status_name(status),
                     coppice_status_name(expected),
                     status != COPPICE_OK ? coppice_last_message() : "no failure");
    }
    if (status != COPPICE_OK && *coppice_last_message() == '\0') {
        fail_test_at(file, line, "%s failed without a message", call);
    }
}

void expect_refused_at(const char *file, int line, const char *call, coppice_status status)
{
    bool blames_caller = status / 100 == COPPICE_INVALID_ARGUMENT / 100;
    expect_status_at(file, line, call, status, blames_caller ? status : COPPICE_INVALID_ARGUMENT);
    expect_status_at(file, line, call, status, (coppice_status)job_max(status));
}

void expect_near_at(const char *file, int line, const char *name, double actual, double expected,
                    double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_test_at(file, line, "%s is %.17g, not %.17g within %.1e", name, actual, expected,
                     tolerance);
    }
}

bool message_names(int64_t number)
{
    for (const char *text = coppice_last_message(); *text != '\0';) {
        size_t digits = strspn(text, "0123456789");
        if (digits > 0 && strtoll(text, NULL, 10) == number) {
            return true;
        }
        text += digits > 0 ? digits : 1;
    }
    return false;
}

static void count_warning(const char *message, void *count)
{
    ++*(int *)count;
    if (settings.verbose) {
        fprintf(stderr, "warning: %s\n", message);
    }
}

int logged_warnings(void)
{
    return warnings;
}

/* A variable that the library ignored would turn a whole row of the test matrix into one test. */
static void expect_layout_of_environment(void)
{
    coppice_rank_info total = job_total_info(context);
    const char *policy = getenv("STARPU_SCHED");
    EXPECT(policy == NULL || strcmp(policy, total.scheduler) == 0, "the policy is %s, not %s",
           total.scheduler, policy);
    const char *presented = getenv("COPPICE_PRESENTED_GPUS");
    EXPECT(presented == NULL || strtol(presented, NULL, 10) == total.gpus,
           "the context has %d GPUs, not %s", total.gpus, presented);
    EXPECT(getenv("COPPICE_SHARE_GPU") == NULL || total.gpus >= job_ranks(),
           "only %d of %d ranks took the GPU", total.gpus, job_ranks());
    EXPECT(!settings.needs_gpu || total.gpus > 0, "the context took no GPU");
}

coppice_context *shared_context(void)
{
    if (context == NULL) {
        coppice_context_options options = {
            .size = sizeof options, .log = count_warning, .log_data = &warnings};
        EXPECT_OK(job_create_context(&options, &context));
        expect_layout_of_environment();
    }
    return context;
}

void close_shared_context(void)
{
    if (context != NULL) {
        int64_t cuda_tasks = job_total_info(context).cuda_tasks;
        coppice_context_free(context);
        context = NULL;
        if (settings.needs_gpu && cuda_tasks == 0) {
            job_abort("no task ran on a GPU");
        }
    }
}

const char *prepare_on_cores(void (*compute)(coppice_context *cores))
{
    if (!settings.needs_gpu) {
        return "it needs --gpu";
    }
    close_shared_context();
    coppice_context_options options = {.size = sizeof options, .gpus = COPPICE_NONE};
    coppice_context *cores = NULL;
    EXPECT_OK(job_create_context(&options, &cores));
    compute(cores);
    EXPECT(job_total_info(cores).cuda_tasks == 0, "a context without GPUs ran CUDA tasks");
    coppice_context_free(cores);
    return NULL;
}

static void parse_options(int argc, char **argv)
{
    static const struct option options[] = {
        {"gpu", no_argument, NULL, 'g'},        {"verbose", no_argument, NULL, 'v'},
        {"seed", required_argument, NULL, 's'}, {"draws", required_argument, NULL, 'd'},
        {"only", required_argument, NULL, 'o'}, {NULL, 0, NULL, 0}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'g') {
            settings.needs_gpu = true;
        } else if (option == 'v') {
            settings.verbose = true;
        } else if (option == 's') {
            settings.first_seed = (int)strtol(optarg, NULL, 10);
        } else if (option == 'd') {
            settings.draws = (int)strtol(optarg, NULL, 10);
        } else if (option == 'o') {
            cmocka_set_test_filter(optarg);
        } else {
            optind = argc;
            break;
        }
    }
    if (optind == argc || settings.draws < 1) {
        job_abort("usage: %s [--gpu] [--verbose] [--seed FIRST] [--draws N] [--only 'TEST*'] "
                  "GROUP...",
                  argv[0]);
    }
}

static const test_group *find_group(const char *name, const test_group *const *groups, size_t count)
{
    char known[256] = "";
    for (size_t i = 0; i < count; i++) {
        if (strcmp(groups[i]->name, name) == 0) {
            return groups[i];
        }
        snprintf(known + strlen(known), sizeof known - strlen(known), " %s", groups[i]->name);
    }
    job_abort("there is no group '%s'; the groups are:%s", name, known);
}

static int forget_case(void **state)
{
    (void)state;
    current_case[0] = '\0';
    return 0;
}

static int run_group(const test_group *group)
{
    const char *obstacle = NULL;
    if (settings.needs_gpu && job_max(device_is_present()) == 0) {
        obstacle = "there is no GPU";
    } else if (group->prepare != NULL) {
        obstacle = group->prepare();
    }
    if (obstacle != NULL) {
        printf("skipped %s: %s\n", group->name, obstacle);
        return EXIT_SKIPPED;
    }
    struct CMUnitTest *tests = job_allocate(group->count, sizeof *tests);
    for (size_t i = 0; i < group->count; i++) {
        tests[i] = group->tests[i];
        tests[i].setup_func = forget_case;
    }
    int failures = _cmocka_run_group_tests(group->name, tests, group->count, NULL, NULL);
    free(tests);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_groups(int argc, char **argv, const test_group *const *groups, size_t count)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    job_start();
    if (job_is_launched()) {
        setenv("CMOCKA_TEST_ABORT", "1", 1); /* cmocka's own assertions must end the job too */
    }
    if (job_rank() > 0 && freopen("/dev/null", "w", stdout) == NULL) {
        job_abort("cannot silence this rank");
    }
    parse_options(argc, argv);
    int outcome = EXIT_SUCCESS;
    for (int i = optind; i < argc; i++) {
        int of_group = run_group(find_group(argv[i], groups, count));
        outcome = of_group == EXIT_SUCCESS || outcome == EXIT_FAILURE ? outcome : of_group;
    }
    if (outcome == EXIT_FAILURE) {
        /* A failed test leaves its objects behind, so the context cannot be freed. */
        job_abort("some tests failed");
    }
    close_shared_context();
    job_end();
    return outcome;
}

const char *public_data_path(const char *folder, const char *file)
{
    static char path[PATH_MAX];
    const char *data = getenv("COPPICE_TEST_DATA");
    snprintf(path, sizeof path, "%s/%s/%s", data != NULL ? data : ".", folder, file);
    return path;
}

const char *file_holding(const char *text)
{
    static FILE *file;
    static char path[32];
    if (file != NULL) {
        fclose(file);
    }
    file = tmpfile();
    EXPECT(file != NULL && fputs(text, file) >= 0 && fflush(file) == 0, "no temporary file");
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    return path;
}

const char *why_no_public_data(const char *folder)
{
    bool absent = job_max(access(public_data_path(folder, "expected.tsv"), R_OK) != 0) > 0;
    return absent ? "$COPPICE_TEST_DATA does not name the folder of public test data" : NULL;
}

const char *why_no_small_budget(void)
{
    return settings.needs_gpu && getenv("STARPU_LIMIT_CUDA_MEM") != NULL
               ? NULL
               : "it needs --gpu and STARPU_LIMIT_CUDA_MEM=100";
}

size_t mapped_bytes(void)
{
    char pages[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file != NULL, "cannot open /proc/self/statm");
    bool is_read = fgets(pages, sizeof pages, file) != NULL;
    fclose(file);
    assert_true(is_read);
    return strtoull(pages, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void set_address_limit(rlim_t bytes)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
}

void limit_address_space(size_t room)
{
    set_address_limit(mapped_bytes() + room);
}

void lift_address_limit(void)
{
    set_address_limit(RLIM_INFINITY);
}
