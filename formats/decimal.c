/* strtod is exact but would take most of a reader's time, so it gets only the rare numbers that
 * one multiplication or division cannot settle. */
#include "formats/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_DOUBLE_POWER = 22, /* 5^22 < 2^53 */
    EXACT_LONG_POWER = 27,   /* 5^27 < 2^64 */
    DECIDING_DIGITS = 768,   /* no point halfway between doubles has more significant digits */
    HUGE_EXPONENT = 1000000000
};

static const long double powers_of_ten[EXACT_LONG_POWER + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static const char *scan_digits(const char *text, decimal *number)
{
    uint64_t mantissa = number->mantissa;
    const char *c = text;
    for (; is_digit(*c); c++) {
        if (mantissa >= UINT64_MAX / 10) {
            number->too_many_digits = true;
        }
        mantissa = 10 * mantissa + (uint64_t)(*c - '0');
    }
    number->mantissa = mantissa;
    number->digits += c - text;
    return c;
}

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

static const char *scan_exponent(const char *text, decimal *number)
{
    bool has_letter = *text == 'e' || *text == 'E' || *text == 'd' || *text == 'D';
    const char *sign = has_letter ? text + 1 : text;
    const char *digits = is_sign(*sign) ? sign + 1 : sign;
    const char *end = digits;
    int64_t exponent = 0;
    for (; is_digit(*end); end++) {
        exponent = exponent < HUGE_EXPONENT ? 10 * exponent + (*end - '0') : exponent;
    }
    /* Fortran drops the letter to make room for a third digit. */
    number->has_exponent = has_letter ? end > digits : number->has_point && end - digits == 3;
    if (!number->has_exponent) {
        return text;
    }
    number->exponent += *sign == '-' ? -exponent : exponent;
    return end;
}

const char *scan_decimal(const char *text, decimal *number)
{
    *number = (decimal){.negative = *text == '-', .text = is_sign(*text) ? text + 1 : text};
    const char *end = scan_digits(number->text, number);
    if (*end == '.') {
        const char *fraction = end + 1;
        end = scan_digits(fraction, number);
        number->has_point = true;
        number->exponent = fraction - end;
    }
    return number->digits > 0 ? scan_exponent(end, number) : NULL;
}

/* The text handed to strtod has no decimal point, which is all that a locale could change. */
static double magnitude_by_strtod(const decimal *number)
{
    char text[DECIDING_DIGITS + 32] = "0";
    size_t length = 1;
    int64_t exponent = number->exponent;
    bool dropped_nonzero = false;
    const char *c = number->text;
    for (int64_t i = 0; i < number->digits; i++, c++) {
        c += *c == '.';
        if (length > DECIDING_DIGITS) {
            dropped_nonzero |= *c != '0';
            exponent++;
        } else if (length > 1 || *c != '0') {
            text[length++] = *c;
        }
    }
    if (dropped_nonzero) {
        text[length++] = '1';
        exponent--;
    }
    snprintf(text + length, sizeof text - length, "e%" PRId64, exponent);
    return strtod(text, NULL);
}

/* Both operands are exact, so the long result is correctly rounded. Rounding it again can only go
 * wrong if it lies halfway between two doubles. */
static bool magnitude_by_long_double(const decimal *number, double *magnitude)
{
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) ||
        llabs(number->exponent) > EXACT_LONG_POWER) {
        return false;
    }
    long double mantissa = (long double)number->mantissa;
    long double power = powers_of_ten[llabs(number->exponent)];
    long double wide = number->exponent < 0 ? mantissa / power : mantissa * power;
    *magnitude = (double)wide;
    long double opposite = wide + (wide - *magnitude);
    return opposite == wide || (double)opposite != opposite;
}

double decimal_value(const decimal *number)
{
    double magnitude = 0;
    if (!number->too_many_digits && number->mantissa <= UINT64_C(1) << DBL_MANT_DIG &&
        llabs(number->exponent) <= EXACT_DOUBLE_POWER) {
        double mantissa = (double)number->mantissa;
        double power = (double)powers_of_ten[llabs(number->exponent)];
        magnitude = number->exponent < 0 ? mantissa / power : mantissa * power;
    } else if (number->too_many_digits || !magnitude_by_long_double(number, &magnitude)) {
        magnitude = magnitude_by_strtod(number);
    }
    return number->negative ? -magnitude : magnitude;
}
