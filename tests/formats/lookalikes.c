/* Names that a person may have meant as one. */
#include "formats/text/lookalikes.h"
#include "tests/formats/support.h"

#include <stdio.h>
#include <string.h>

static const char *listed_name(const void *names, int64_t k)
{
    return ((const char *const *)names)[k];
}

static void test_the_first_pair_is_found(void **state)
{
    (void)state;
    static const struct {
        const char *names[5];
        int64_t pair[2];
    } cases[] = {{{"Mill", "Farm", "mill"}, {0, 2}},
                 {{"aa", "zz", "ZZ", "AA"}, {1, 2}},
                 {{"Mill", "Mill", "MILL"}, {0, 2}},
                 {{"web\u00a0kit", "web kit"}, {0, 1}},
                 {{"Zo\u00eb", "Zoe", "Zoe\u0308"}, {0, 2}},
                 {{"\u00c9vry", "\u00e9vry"}, {0, 1}},
                 {{"ab", "a\u200bb"}, {0, 1}},
                 {{"Zo\u00eb", "Zo\u00e9", "Zoe"}, {-1, -1}},
                 {{"A", "a", "\u0394", "\u03b4"}, {-1, -1}},
                 {{"K\xf6ln", "", "M\xfcnchen", "\u200b"}, {-1, -1}},
                 {{NULL}, {-1, -1}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        int64_t count = 0;
        while (cases[i].names[count] != NULL) {
            count++;
        }
        int64_t pair[2];
        assert_ok(find_lookalikes(listed_name, cases[i].names, count, pair));
        assert_int_equal(pair[0], cases[i].pair[0]);
        assert_int_equal(pair[1], cases[i].pair[1]);
    }
    assert_string_equal(lookalike_hint("Mill", "mill"), "");
    assert_non_null(strstr(lookalike_hint("web\u00a0kit", "web kit"), "no-break space"));
}

enum { MANY = 200000 };

static const char *numbered_name(const void *names, int64_t k)
{
    (void)names;
    static char texts[2][32];
    snprintf(texts[k % 2], sizeof *texts, k < MANY - 1 ? "bus %d" : "Bus %d",
             k < MANY - 1 ? (int)k : 8);
    return texts[k % 2];
}

/* Either would overrun the test's time limit if its work were quadratic. */
static void test_many_names_and_many_accents(void **state)
{
    (void)state;
    int64_t pair[2];
    assert_ok(find_lookalikes(numbered_name, NULL, MANY, pair));
    assert_int_equal(pair[0], 8);
    assert_int_equal(pair[1], MANY - 1);

    static char accents[8 * MANY + 1];
    for (char *end = accents; end < accents + sizeof accents - 1;) {
        end = stpcpy(end, "\u0301\u0323");
    }
    assert_ok(find_lookalikes(listed_name, (const char *[]){accents, "ab", "Ab"}, 3, pair));
    assert_int_equal(pair[1], 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_first_pair_is_found),
        cmocka_unit_test(test_many_names_and_many_accents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
