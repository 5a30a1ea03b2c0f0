/* Every policy that the library offers can run its tasks. */
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <stdlib.h>
#include <string.h>

static void every_offered_policy_solves(void **state)
{
    (void)state;
    coppice_context_options options = {.size = sizeof options, .scheduler = "none"};
    coppice_context *context = NULL;
    EXPECT_REFUSED(job_create_context(&options, &context));
    const char *colon = strrchr(coppice_last_message(), ':');
    EXPECT(colon != NULL, "\"%s\" offers nothing", coppice_last_message());
    char *choices = strdup(colon + 1);
    int count = 0;
    char *rest = choices;
    for (const char *policy; (policy = strtok_r(rest, ", ", &rest)) != NULL; count++) {
        describe_case("%s", policy);
        options.scheduler = policy;
        EXPECT_OK(job_create_context(&options, &context));
        coppice_rank_info total = job_total_info(context);
        assert_string_equal(total.scheduler, policy);
        expect_tiled_solve(context);
        coppice_context_free(context);
    }
    free(choices);
    assert_true(count >= 5);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(every_offered_policy_solves),
};

const test_group policies_group = {"policies", tests, COUNT_OF(tests), NULL};
