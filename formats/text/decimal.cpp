/* The library is linked as C, so this file uses nothing of C++ that is not in a header. */
#include "formats/text/decimal.h"

#include <algorithm>
#include <fast_float/fast_float.h>

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

/* Apart, so that other numbers do not pay for the copy's room. `rest` follows a number. */
__attribute__((noinline)) static const char *
scan_fortran_exponent(const char *text, const char *rest, const char *end, double *value)
{
    bool has_letter = !is_sign(*rest);
    const char *sign = rest + has_letter;
    const char *digits = sign + (sign < end && is_sign(*sign));
    const char *last = std::find_if_not(digits, end, [](char c) { return is_digit(c); });
    auto has = [=](char c) { return memchr(text, c, rest - text) != nullptr; };
    /* Fortran drops the letter to make room for a third digit. */
    if ((has_letter ? last == digits : last - digits != 3 || !has('.')) || has('e') || has('E')) {
        return rest;
    }
    char copy[1001];
    if (last - text >= (ptrdiff_t)sizeof copy) {
        return nullptr;
    }
    char *letter = std::copy(text, rest, copy);
    *letter = 'e';
    fast_float::from_chars(copy, std::copy(sign, last, letter + 1), *value);
    return last;
}

const char *scan_number(const char *text, const char *end, double *value)
{
    const char *digits = text + (text < end && is_sign(*text));
    if (digits == end || !(is_digit(*digits) || *digits == '.')) {
        return nullptr;
    }
    text += *text == '+';
    /* Newer versions also report a value out of range, but all give its infinity or zero. */
    auto found = fast_float::from_chars(text, end, *value);
    if (found.ec == std::errc::invalid_argument) {
        return nullptr;
    }
    const char *rest = found.ptr;
    bool goes_on = rest < end && (*rest == 'D' || *rest == 'd' || is_sign(*rest));
    return goes_on ? scan_fortran_exponent(text, rest, end, value) : rest;
}
