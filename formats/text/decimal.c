/* strtod is exact but would take most of a reader's time, so it gets only the rare numbers that
 * a product in double or long double cannot settle. */
#include "formats/text/decimal.h"

#include <float.h>
#include <stdlib.h>

enum {
    EXACT_DOUBLE_POWER = 22, /* 5^22 < 2^53 */
    POWER_STEP = 28,
    POWER_STEPS = 12,
    DECIDING_DIGITS = 768, /* no point halfway between doubles has more significant digits */
    HUGE_EXPONENT = 1000000000
};

static const long double powers_of_ten[POWER_STEP] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static const long double stepped_powers_of_ten[POWER_STEPS] = {
    1e0L, 1e28L, 1e56L, 1e84L, 1e112L, 1e140L, 1e168L, 1e196L, 1e224L, 1e252L, 1e280L, 1e308L};

static const char *scan_digits(const char *text, decimal *number)
{
    uint64_t mantissa = number->mantissa;
    const char *c = text;
    for (; is_digit(*c); c++) {
        if (mantissa < UINT64_MAX / 10) {
            mantissa = 10 * mantissa + (uint64_t)(*c - '0');
        } else {
            number->dropped_digits++;
        }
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

/* Four digits reach beyond zero and infinity, whatever digits come before. */
static void spell_exponent(int64_t exponent, char *text)
{
    int64_t size = llabs(exponent) < 9999 ? llabs(exponent) : 9999;
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    for (int64_t unit = 1000; unit > 0; unit /= 10) {
        *text++ = (char)('0' + size / unit % 10);
    }
    *text = '\0';
}

/* The text handed to strtod has no decimal point, which is all that a locale could change. */
static double magnitude_by_strtod(const decimal *number)
{
    char text[DECIDING_DIGITS + 16];
    text[0] = '0';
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
    spell_exponent(exponent, text + length);
    return strtod(text, NULL);
}

/* Four roundings to 64 bits and the dropped digits make a relative error under 2^-60. The result
 * stands if everything within twice that rounds to the same double. */
static bool magnitude_by_long_double(const decimal *number, double *magnitude)
{
    int64_t exponent = number->exponent + number->dropped_digits;
    int64_t steps = llabs(exponent) / POWER_STEP;
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) || steps >= POWER_STEPS) {
        return false;
    }
    long double mantissa = (long double)number->mantissa;
    long double power = stepped_powers_of_ten[steps] * powers_of_ten[llabs(exponent) % POWER_STEP];
    long double wide = exponent < 0 ? mantissa / power : mantissa * power;
    long double margin = wide * 0x1p-59L;
    *magnitude = (double)(wide - margin);
    return *magnitude == (double)(wide + margin);
}

double decimal_value(const decimal *number)
{
    double magnitude = 0;
    if (number->mantissa <= UINT64_C(1) << DBL_MANT_DIG &&
        llabs(number->exponent) <= EXACT_DOUBLE_POWER) {
        /* Both operands are exact, so there is one rounding. */
        double mantissa = (double)number->mantissa;
        double power = (double)powers_of_ten[llabs(number->exponent)];
        magnitude = number->exponent < 0 ? mantissa / power : mantissa * power;
    } else if (!magnitude_by_long_double(number, &magnitude)) {
        magnitude = magnitude_by_strtod(number);
    }
    return number->negative ? -magnitude : magnitude;
}
