#include "codelets/forest/exact_sum.h"

#include <math.h>

void add_sums(exact_sum *total, const exact_sum *more)
{
    for (int d = 0; d < SUM_DIGITS; d++) {
        if (more->digits[d] != 0) {
            __atomic_fetch_add(&total->digits[d], more->digits[d], __ATOMIC_RELAXED);
        }
    }
}

/* Afterwards only the top digit can be negative, or have more than 32 bits. */
static void carry(exact_sum *sum)
{
    for (int d = 0; d + 1 < SUM_DIGITS; d++) {
        sum->digits[d + 1] += sum->digits[d] >> 32;
        sum->digits[d] &= UINT32_MAX;
    }
}

static double rounded_magnitude(const exact_sum *sum)
{
    /* The 63 leading bits. The last also stands for all below it, which settles a tie. */
    int64_t leading = 0;
    int exponent = -1074;
    for (int bit = 32 * SUM_DIGITS - 1; bit >= 0; bit--) {
        int64_t next = sum->digits[bit / 32] >> bit % 32 & 1;
        if (leading >> 62 == 0) {
            leading = 2 * leading + next;
        } else {
            leading |= next;
            exponent++;
        }
    }
    return ldexp((double)leading, exponent);
}

double rounded_sum(exact_sum sum)
{
    carry(&sum);
    if (sum.digits[SUM_DIGITS - 1] >= 0) {
        return rounded_magnitude(&sum);
    }
    for (int d = 0; d < SUM_DIGITS; d++) {
        sum.digits[d] = -sum.digits[d];
    }
    carry(&sum);
    return -rounded_magnitude(&sum);
}
