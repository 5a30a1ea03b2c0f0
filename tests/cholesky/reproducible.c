/* With the option `reproducible`, one layout gives the same bits on every run and policy. */
#include "tests/cholesky/groups.h"
#include "tests/cholesky/outcome.h"

#include <stdlib.h>

static const char *free_the_choice_of_policy(void)
{
    close_shared_context();
    unsetenv("STARPU_SCHED");
    return NULL;
}

static void same_bits_under_every_policy(void **state)
{
    (void)state;
    static const char *const policies[] = {"eager", "lws", "prio", "dmda", "dmdas"};
    const coppice_cholesky_options *plan = OPTIONS(.tile_size = 64, .subtree_bytes = 262144);
    entry_list a = generated_spd("poisson3d:12");
    draw_spd_values(&(dice){1}, &a);
    outcome first = {0};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        describe_case("%s against %s", policies[i], policies[0]);
        coppice_context_options options = {
            .size = sizeof options, .scheduler = policies[i], .reproducible = 1};
        coppice_context *context = NULL;
        EXPECT_OK(job_create_context(&options, &context));
        if (i == 0) {
            first = compute_outcome(context, &a, plan, NULL);
        }
        outcome again = compute_outcome(context, &a, plan, NULL);
        expect_same_outcome(&again, &first, TO_THE_BIT);
        free_outcome(&again);
        coppice_rank_info total = job_total_info(context);
        coppice_context_free(context);
        assert_string_equal(total.scheduler, policies[i]);
        assert_true(!test_run()->needs_gpu || total.cuda_tasks > 0);
    }
    free_outcome(&first);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(same_bits_under_every_policy)};

const test_group reproducible_group = {"reproducible", tests, COUNT_OF(tests),
                                       free_the_choice_of_policy};
