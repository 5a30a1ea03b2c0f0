/* Decimal text to correctly rounded doubles, whatever the host's locale. */
#ifndef FORMATS_TEXT_DECIMAL_H
#define FORMATS_TEXT_DECIMAL_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Read the number that starts [text, end), such as +1.5, 12., .5e3 or Fortran's 1.5D-02 and
 * 1.5-120, but not nan or inf. Returns its end, or NULL if there is none. One that is too large
 * is infinite. One with Fortran's exponent has at most 1,000 characters. */
const char *scan_number(const char *text, const char *end, double *value);

#ifdef __cplusplus
}
#endif

#endif
