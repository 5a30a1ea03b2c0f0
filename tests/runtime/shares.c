/* From measured speeds to shares, on machines that are only described. */
#include "runtime/speed/shares.h"
#include "tests/runtime/groups.h"

static const speed CORE = {50e3, 25e3, 10e3};
static const speed DATA_CENTRE_GPU = {30e6, 30e6, 3e6};
static const speed WORKSTATION_GPU = {1.2e6, 40e6, 0.9e6};

/* Each has a rank of its own, on one host. */
static const int FIRST_OWNERS[] = {0, 1, 2, 3};

static owner_info gpu_of(speed rates, double factor, int cores)
{
    return (owner_info){
        .workers = 4,
        .speed = {factor * rates.flops, factor * rates.integers, factor * rates.bytes},
        .core = CORE,
        .cores_beside = cores};
}

static owner_info cores_of(int count)
{
    return (owner_info){.gpu = -1, .workers = count, .core = CORE};
}

static void like_gpus_get_like_shares_despite_noise(void **state)
{
    (void)state;
    owner_info owners[] = {gpu_of(DATA_CENTRE_GPU, 0.01, 4), gpu_of(DATA_CENTRE_GPU, 1, 4),
                           gpu_of(DATA_CENTRE_GPU, 0.9, 4), gpu_of(DATA_CENTRE_GPU, 3, 4)};
    owners[3].model = 1;
    assign_shares(owners, 4, FIRST_OWNERS, false);
    assert_true(owners[0].share == owners[1].share && owners[0].share == owners[2].share);
    EXPECT_NEAR(owners[0].share_of_flops, 1.0 / 6, 1e-12);
    EXPECT_NEAR(owners[3].share_of_flops, 0.5, 1e-12);
    assert_false(is_helped(&owners[0]));
}

static void each_kind_of_work_has_its_own_shares(void **state)
{
    (void)state;
    owner_info owners[] = {gpu_of(WORKSTATION_GPU, 1, 8), cores_of(16)};
    assign_shares(owners, 2, FIRST_OWNERS, false);
    assert_true(is_helped(&owners[0]) && !is_helped_with_integers(&owners[0]));
    EXPECT_NEAR(owners[1].share_of_flops, 16 / (16 + 8 + 24.0), 1e-12);
    assert_true(owners[1].share == 0 && owners[1].share_of_integers == 0);

    owners[0] = gpu_of(DATA_CENTRE_GPU, 1, 8);
    assign_shares(owners, 2, FIRST_OWNERS, false);
    assert_true(owners[0].share_of_flops == 1 && owners[1].share_of_flops == 0);
    assign_shares(owners, 2, FIRST_OWNERS, true);
    assert_true(owners[1].share == 0.5 && owners[1].share_of_flops == 0.5);
}

static void disturbed_core_counts_as_the_best_of_its_host(void **state)
{
    (void)state;
    owner_info owners[] = {cores_of(2), cores_of(2), cores_of(4), cores_of(4)};
    owners[0].core.flops /= 5;
    owners[3].host = 3;
    owners[3].core.flops /= 2;
    assign_shares(owners, 4, FIRST_OWNERS, false);
    EXPECT_NEAR(owners[0].share_of_flops, 0.2, 1e-12);
    EXPECT_NEAR(owners[2].share_of_flops, 0.4, 1e-12);
    EXPECT_NEAR(owners[3].share_of_flops, 0.2, 1e-12);
}

static void small_work_goes_to_the_fastest_gpus(void **state)
{
    (void)state;
    /* This rank has half of the context's speed. */
    const owner_info owners[] = {{.share = 0.1}, {.share = 0.3}, {.share = 0.1}};
    const struct {
        gpu_need gpus;
        double shares[3];
    } cases[] = {{{0, 0}, {0, 0.5, 0}},
                 {{3.9, 1.9}, {0, 0.5, 0}},
                 {{4, 0}, {0.125, 0.375, 0}},
                 {{0, 2.1}, {0.125, 0.375, 0}},
                 {{99, 0}, {0.1, 0.3, 0.1}}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        for (int o = 0; o < 3; o++) {
            EXPECT_NEAR(share_of_fastest(owners, 3, &owners[o], cases[c].gpus), cases[c].shares[o],
                        1e-12);
        }
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(like_gpus_get_like_shares_despite_noise),
    cmocka_unit_test(each_kind_of_work_has_its_own_shares),
    cmocka_unit_test(disturbed_core_counts_as_the_best_of_its_host),
    cmocka_unit_test(small_work_goes_to_the_fastest_gpus),
};

const test_group shares_group = {"shares", tests, COUNT_OF(tests), NULL};
