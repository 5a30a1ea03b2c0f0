/* The division of made-up GPUs. A letter is a GPU's UUID, and a capital says that it is near. */
#include "runtime/machine/gpu_division.h"
#include "tests/runtime/groups.h"

#include <ctype.h>
#include <string.h>

enum { MOST_RANKS = 4, SHARE_ONE = -2 };

/* `seen` lists a rank's GPUs in its own numbering. */
static gpu_claim claim_of(const char *seen, int wanted)
{
    gpu_claim claim = {.wanted = wanted == SHARE_ONE ? UNSET : wanted,
                       .must_have_one = wanted == SHARE_ONE,
                       .visible = (int)strcspn(seen, "|")};
    for (int g = 0; g < claim.visible; g++) {
        claim.ids[g].bytes[sizeof(device_id) - 1] = (char)tolower(seen[g]);
        claim.is_near[g] = isupper(seen[g]);
    }
    return claim;
}

/* Bars part the ranks, in what they see and in what they should take. */
static void expect_division(const char *seen, int wanted, const char *expected)
{
    gpu_claim claims[MOST_RANKS];
    int ranks = 0;
    for (size_t at = 0; at <= strlen(seen); at += (size_t)claims[ranks++].visible + 1) {
        claims[ranks] = claim_of(seen + at, wanted);
    }
    divide_gpus(claims, ranks);
    char taken[MOST_RANKS * (MAX_VISIBLE_GPUS + 1)] = "";
    char *end = taken;
    for (int r = 0; r < ranks; r++) {
        for (int g = 0; g < claims[r].visible; g++) {
            if (claims[r].is_taken[g]) {
                *end++ = claims[r].ids[g].bytes[sizeof(device_id) - 1];
            }
        }
        *end++ = r + 1 < ranks ? '|' : '\0';
    }
    EXPECT(strcmp(taken, expected) == 0, "ranks that see %s take %s, not %s", seen, taken,
           expected);
}

static void lone_rank_takes_all_it_can_use(void **state)
{
    (void)state;
    expect_division("", UNSET, "");
    expect_division("aB", UNSET, "ab");
    gpu_claim claim = claim_of("abcdefghijklmnopqrstuvwxyz", UNSET);
    divide_gpus(&claim, 1);
    for (int g = 0; g < claim.visible; g++) {
        assert_int_equal(claim.is_taken[g], g < MAX_GPUS);
    }
}

static void each_gpu_goes_to_one_near_rank(void **state)
{
    (void)state;
    expect_division("Ab|Ab|aB|aB", UNSET, "a||b|");
    expect_division("aB|aB|Ab|Ab", UNSET, "b||a|");
    /* An even share comes before nearness. */
    expect_division("AB|ab", UNSET, "a|b");
}

static void ranks_on_two_sockets_keep_to_their_own_gpus(void **state)
{
    (void)state;
    expect_division("ABcd|abCD", UNSET, "ab|cd");
}

static void identity_is_the_uuid_and_not_the_number(void **state)
{
    (void)state;
    expect_division("a|b|c|d", UNSET, "a|b|c|d");
    expect_division("a|a|b|b", UNSET, "a||b|");
    expect_division("ab|ba", UNSET, "a|b");
}

static void rank_that_sees_one_gpu_is_left_that_one(void **state)
{
    (void)state;
    expect_division("ab|a", UNSET, "b|a");
}

static void stated_count_is_met_by_sharing(void **state)
{
    (void)state;
    expect_division("a|a|a", 1, "a|a|a");
    expect_division("Ab|Ab|aB|aB", 1, "a|a|b|b");
    expect_division("ab|ab", 2, "ab|ab");
    expect_division("ab|", 5, "ab|");
    expect_division("abcd|abcd", 1, "a|b");
    expect_division("ab|ab", 0, "|");
    expect_division("ab|ab|ab|ab", SHARE_ONE, "a|b|a|b");
}

static void stated_count_takes_the_near_gpus(void **state)
{
    (void)state;
    expect_division("abCD", 1, "c");
}

static void takers_are_counted_by_uuid(void **state)
{
    (void)state;
    gpu_claim claims[] = {claim_of("a", 1), claim_of("ba", 2), claim_of("c", 1)};
    divide_gpus(claims, COUNT_OF(claims));
    assert_int_equal(gpu_takers(claims, COUNT_OF(claims), claims[0].ids[0]), 2);
    assert_int_equal(gpu_takers(claims, COUNT_OF(claims), claims[1].ids[0]), 1);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(lone_rank_takes_all_it_can_use),
    cmocka_unit_test(each_gpu_goes_to_one_near_rank),
    cmocka_unit_test(ranks_on_two_sockets_keep_to_their_own_gpus),
    cmocka_unit_test(identity_is_the_uuid_and_not_the_number),
    cmocka_unit_test(rank_that_sees_one_gpu_is_left_that_one),
    cmocka_unit_test(stated_count_is_met_by_sharing),
    cmocka_unit_test(stated_count_takes_the_near_gpus),
    cmocka_unit_test(takers_are_counted_by_uuid),
};

const test_group gpu_division_group = {"gpu_division", tests, COUNT_OF(tests), NULL};
