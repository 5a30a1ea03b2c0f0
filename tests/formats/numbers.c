/* scan_number against strtod, which is correctly rounded, in the C locale. */
#include "formats/text/decimal.h"
#include "tests/formats/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How many characters are taken, or -1. A sanitizer sees any reading past the copy's end. */
static int scan(const char *text, size_t length, double *value)
{
    char *copy = malloc(length + (length == 0));
    assert_non_null(copy);
    memcpy(copy, text, length);
    const char *end = scan_number(copy, copy + length, value);
    int taken = end != NULL ? (int)(end - copy) : -1;
    free(copy);
    return taken;
}

static void assert_read(const char *text, double expected)
{
    double value = NAN;
    assert_int_equal(scan(text, strlen(text), &value), strlen(text));
    if (value != expected || signbit(value) != signbit(expected)) {
        fail_msg("%s gives %a, not %a", text, value, expected);
    }
}

/* Also with the exponent as Fortran writes it. */
static void assert_as_strtod(const char *text)
{
    double expected = strtod(text, NULL);
    assert_read(text, expected);
    const char *letter = strchr(text, 'e');
    if (letter == NULL) {
        return;
    }
    char fortran[1000];
    int digits = (int)(letter - text);
    snprintf(fortran, sizeof fortran, "%.*s%c%s", digits, text, "Dd"[digits % 2], letter + 1);
    assert_read(fortran, expected);
    if (strchr(text, '.') != NULL) {
        snprintf(fortran, sizeof fortran, "%.*s%+04ld", digits, text, strtol(letter + 1, NULL, 10));
        assert_read(fortran, expected);
    }
}

static void test_extreme_numbers(void **state)
{
    (void)state;
    static const char *const numbers[] = {"-0",
                                          "0e999999999999999999999",
                                          "1e-400",
                                          "1e400",
                                          "-1e400",
                                          "-1e-400",
                                          "2.4703282292062328e-324",
                                          "1.7976931348623158e308",
                                          "1.7976931348623159e308",
                                          "+12.",
                                          "-.5e3",
                                          "4.9e-324",
                                          "2.4703282292062327e-324",
                                          "2.2250738585072011e-308",
                                          "1.7976931348623157e308",
                                          "9007199254740993",
                                          "1e23",
                                          "18446744073709551615",
                                          "18446744073709551616",
                                          "0.000000000000000000000000000000000000001"};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        assert_as_strtod(numbers[i]);
    }
    char just_above_halfway[1100];
    snprintf(just_above_halfway, sizeof just_above_halfway, "9007199254740993.%01000d", 1);
    assert_as_strtod(just_above_halfway);
}

static void test_random_numbers_are_correctly_rounded(void **state)
{
    (void)state;
    uint64_t seed = 1;
    char text[900];
    for (int round = 0; round < 100000; round++) {
        snprintf(text, sizeof text, "%.*e", round % 25, random_double(&seed));
        assert_as_strtod(text);
        snprintf(text, sizeof text, "%" PRIu64 "e%d", next_random(&seed) >> round % 20,
                 round % 61 - 30);
        assert_as_strtod(text);
        /* Next to the point halfway between two doubles, where rounding twice goes wrong. */
        double value = ldexp((double)(next_random(&seed) >> 11), round % 2000 - 1100);
        snprintf(text, sizeof text, "%.*Le", 17 + round % 7,
                 ((long double)value + nextafter(value, INFINITY)) / 2);
        assert_as_strtod(text);
        if (round % 20 == 0) {
            /* On it, to the last digit, and then a hair above it. */
            value = ldexp((double)(next_random(&seed) >> 11), round / 20 % 2090 - 1120);
            snprintf(text, sizeof text, "%.800Le",
                     ((long double)value + nextafter(value, INFINITY)) / 2);
            assert_as_strtod(text);
            strchr(text, 'e')[-1] = '1';
            assert_as_strtod(text);
        }
    }
}

static void test_where_a_number_ends(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int taken;
    } cases[] = {{"", -1},      {"+", -1},        {"-.", -1},     {".e1", -1},    {"+-1", -1},
                 {"-+1", -1},   {" 1", -1},       {"nan", -1},    {"-inf", -1},   {"+Infinity", -1},
                 {"0x10", 1},   {"1,5", 1},       {"1.5.2", 3},   {"1.5e", 3},    {"1.5e+", 3},
                 {"1.5D", 3},   {"1.5D-", 3},     {"1.5-", 3},    {"1.5-12", 3},  {"1.5-1200", 3},
                 {"15-120", 2}, {"1.5e2-120", 5}, {"1.5E2D3", 5}, {"1.5D2D3", 5}, {"1.5-120x", 7}};
    double value = 0;
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (scan(cases[i].text, strlen(cases[i].text), &value) != cases[i].taken) {
            fail_msg("\"%s\" should give %d characters", cases[i].text, cases[i].taken);
        }
    }
    static const char text[] = "1.25D+12";
    static const int taken[] = {1, 2, 3, 4, 4, 4, 7, 8};
    static const double values[] = {1, 1, 1.2, 1.25, 1.25, 1.25, 12.5, 1.25e12};
    for (size_t i = 0; i < COUNT(taken); i++) {
        assert_ptr_equal(scan_number(text, text + i + 1, &value), text + taken[i]);
        assert_true(value == values[i]);
    }
}

static void test_longest_number_of_fortran(void **state)
{
    (void)state;
    char text[1002];
    snprintf(text, sizeof text, "%0998dD2", 3);
    assert_read(text, 300);
    snprintf(text, sizeof text, "%0999dD2", 3);
    assert_int_equal(scan(text, strlen(text), &(double){0}), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_extreme_numbers),
        cmocka_unit_test(test_random_numbers_are_correctly_rounded),
        cmocka_unit_test(test_where_a_number_ends),
        cmocka_unit_test(test_longest_number_of_fortran),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
