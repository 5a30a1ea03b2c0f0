/* What only several ranks can get wrong. The other groups run on several ranks too. */
#include "tests/cholesky/groups.h"
#include "tests/cholesky/outcome.h"
#include "tests/cholesky/reference.h"

#include <stdlib.h>

static const char *need_several_ranks(void)
{
    return job_ranks() > 1 ? NULL : "it needs several ranks";
}

static void more_ranks_than_supernodes(void **state)
{
    (void)state;
    dice random = {1};
    for (int n = 1; n <= 40; n += 39) {
        describe_case("dense, n %d", n);
        entry_list a = draw_spd(&random, DENSE, n);
        factored system = factored_plainly(&a, OPTIONS(.max_refinements = COPPICE_NONE));
        assert_true(info_of(&system).supernodes < job_ranks());
        expect_factor_of(&system, &a);
        expect_solves(&system, &a, 3, UNREFINED_ERROR);
        free_factored(&system);
        free_entries(&a);
    }
}

static void expect_same_on_all_ranks(const factored *system)
{
    coppice_cholesky_info info = info_of(system);
    coppice_pivots pivots = pivots_of(system);
    double figures[] = {info.factor_entries, info.factor_bytes,      info.peak_bytes,
                        info.subtrees,       info.tiled_fronts,      info.imbalance,
                        info.backward_error, pivots.log_determinant, pivots.min_column};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        double largest = job_max(figures[i]);
        EXPECT(figures[i] == largest, "figure %zu is %.17g here and %.17g elsewhere", i, figures[i],
               largest);
    }
}

static void work_and_factor_are_shared(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:20");
    /* By default a problem this small is not worth a second GPU. */
    factored system = analysed_plainly(&a, OPTIONS(.subtree_bytes = 1 << 19, .tile_size = 64));
    coppice_rank_info *before = job_rank_info(system.context);
    EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
    coppice_rank_info *after = job_rank_info(system.context);
    int gpus = job_total_info(system.context).gpus;
    int64_t bytes_sent = 0;
    for (int rank = 0; rank < job_ranks(); rank++) {
        bytes_sent += after[rank].bytes_sent - before[rank].bytes_sent;
    }
    /* Beside a GPU, a rank without one may rightly get nothing. */
    if (gpus == 0 || gpus == job_ranks()) {
        int own = job_rank();
        assert_true(gpus > 0 ? after[own].cuda_tasks > before[own].cuda_tasks
                             : after[own].cpu_tasks > before[own].cpu_tasks);
        assert_true(bytes_sent > 0);
        coppice_sparse *share = NULL;
        EXPECT_OK(coppice_cholesky_export(system.cholesky, &share));
        assert_in_range(share->entries, 1, 1.8 * info_of(&system).factor_entries / job_ranks());
        coppice_sparse_free(share);
    }
    expect_solves(&system, &a, 1, REFINED_ERROR);
    expect_same_on_all_ranks(&system);
    free(before);
    free(after);
    free_factored(&system);
    free_entries(&a);
}

static void results_agree_with_one_rank(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:14");
    draw_spd_values(&(dice){2}, &a);
    outcome together = compute_outcome(shared_context(), &a,
                                       OPTIONS(.tile_size = 64, .subtree_bytes = 262144), NULL);
    close_shared_context();

    bool is_first = job_rank() == 0;
    job_split(is_first);
    if (is_first) {
        coppice_context *context = NULL;
        EXPECT_OK(coppice_context_create(NULL, &context));
        outcome alone = compute_outcome(context, &a, OPTIONS(.tile_size = 0), &together);
        expect_same_outcome(&together, &alone, TO_ROUNDING);
        free_outcome(&alone);
        coppice_context_free(context);
    }
    job_rejoin();
    job_barrier();
    free_outcome(&together);
    free_entries(&a);
}

/* The halves do different work, and only one fails: a stray message or status would show. */
static void two_contexts_run_side_by_side(void **state)
{
    (void)state;
    close_shared_context();
    int half = job_rank() % 2;
    job_split(half);
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(NULL, &context));
    assert_int_equal(coppice_context_rank(context), job_rank());
    assert_int_equal(coppice_context_ranks(context), job_ranks());

    dice random = {half};
    entry_list a = generated_spd(half == 0 ? "poisson3d:7" : "poisson2d:20");
    factored system = analysed_in(context, &a, &plain_style, OPTIONS(SMALL_PIECES));
    for (int turn = 0; turn < 2 + half; turn++) {
        draw_spd_values(&random, &a);
        if (half == 1 && turn == 1) {
            *value_at(&a, 7, 7) = -1;
            EXPECT_STATUS(refactor(&system, &a), COPPICE_NOT_POSITIVE_DEFINITE);
        } else {
            EXPECT_OK(refactor(&system, &a));
            expect_factor_of(&system, &a);
            expect_solves(&system, &a, 1, REFINED_ERROR);
        }
    }
    free_factored(&system);
    free_entries(&a);
    coppice_context_free(context);
    job_rejoin();
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(more_ranks_than_supernodes),
    cmocka_unit_test(work_and_factor_are_shared),
    cmocka_unit_test(results_agree_with_one_rank),
    cmocka_unit_test(two_contexts_run_side_by_side),
};

const test_group ranks_group = {"ranks", tests, COUNT_OF(tests), need_several_ranks};
