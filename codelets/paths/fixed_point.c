#include "codelets/paths/fixed_point.h"

#include "codelets/integers.h"

#include <float.h>
#include <math.h>

void widen_span(weight_span *span, double weight)
{
    int exponent = 0;
    uint64_t odd = odd_part(weight, &exponent);
    if (odd != 0) {
        span->unit = (int32_t)smaller(span->unit, exponent);
        span->top = (int32_t)larger(span->top, exponent + bits_for(odd));
    }
}

fixed_format format_for(weight_span span, int32_t vertices)
{
    int bits = span.top - span.unit + bits_for((uint64_t)vertices) + 1;
    return (fixed_format){span.unit, bits / 64 + 1, bits <= DBL_MANT_DIG};
}

/* Of a - b, which is not negative. */
static double rounded_magnitude(fixed_format format, const uint64_t *a, const uint64_t *b)
{
    uint64_t words[MOST_FIXED_WORDS];
    int top = 0;
    bool borrows = false;
    for (int k = 0; k < format.words; k++) {
        words[k] = a[k] - b[k] - borrows;
        borrows = a[k] < b[k] || (a[k] == b[k] && borrows);
        top = words[k] != 0 ? k : top;
    }
    if (top == 0) {
        return ldexp((double)(a[0] - b[0]), format.unit);
    }
    /* The 64 leading bits. The last also stands for all below it, which settles a tie. */
    int zeros = __builtin_clzll(words[top]);
    uint64_t leading = words[top] << zeros | (zeros > 0 ? words[top - 1] >> (64 - zeros) : 0);
    words[top - 1] <<= zeros;
    for (int k = 0; k < top; k++) {
        leading |= words[k] != 0;
    }
    return ldexp((double)leading, format.unit + 64 * top - zeros);
}

double rounded_difference(fixed_format format, const uint64_t *a, const uint64_t *b)
{
    static const uint64_t zero[MOST_FIXED_WORDS];
    b = b != NULL ? b : zero;
    return is_below(format, a, b) ? -rounded_magnitude(format, b, a)
                                  : rounded_magnitude(format, a, b);
}
