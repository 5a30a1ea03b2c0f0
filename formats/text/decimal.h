/* Decimal text to correctly rounded doubles, whatever the host's locale. Scanning and converting
 * are apart, so that a reader can ask how a number is written, or move its point, before it
 * takes the value. */
#ifndef FORMATS_TEXT_DECIMAL_H
#define FORMATS_TEXT_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* The value is the digits, read as a whole number, times ten to the `exponent`. */
typedef struct decimal {
    const char *text; /* the digits, with the point among them if there is one */
    int64_t digits;
    uint64_t mantissa;      /* as many of the first digits as fit */
    int64_t dropped_digits; /* the rest */
    int64_t exponent;
    bool negative, has_point, has_exponent;
} decimal;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Scan a number such as -1.5, 12., .5e3 or Fortran's 1.5D-02 and 1.5-120. Returns its end, or NULL
 * if `text` does not start with one. */
const char *scan_decimal(const char *text, decimal *number);

/* The nearest double; infinite if the number is too large. */
double decimal_value(const decimal *number);

#endif
