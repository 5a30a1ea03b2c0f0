/* A sum of under 2^31 doubles without any rounding, so that their order does not matter. */
#ifndef CODELETS_FOREST_EXACT_SUM_H
#define CODELETS_FOREST_EXACT_SUM_H

#include "codelets/forest/edge.h"

/* Doubles span 2,098 bits, and the carries of the sum take 31 more. */
enum { SUM_DIGITS = 68 };

/* Digit d counts units of 2^(32 d - 1074). Carries wait in its upper half. Start it as zeros. */
typedef struct exact_sum {
    long long digits[SUM_DIGITS];
} exact_sum;

/* `term` is finite. */
SHARED_RULE void add_exactly(exact_sum *sum, double term)
{
    uint64_t bits = bits_of_weight(term);
    int exponent = (int)(bits >> 52 & 0x7ff);
    uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | (uint64_t)(exponent > 0) << 52;
    int position = exponent - (exponent > 0);
    long long sign = bits >> 63 ? -1 : 1;
    uint64_t upper = mantissa >> (32 - position % 32);
    long long *digits = &sum->digits[position / 32];
    digits[0] += sign * (uint32_t)(mantissa << position % 32);
    digits[1] += sign * (uint32_t)upper;
    digits[2] += sign * (uint32_t)(upper >> 32);
}

/* Atomically, from a core. */
void add_sums(exact_sum *total, const exact_sum *more);

/* The nearest double, or an infinity. */
double rounded_sum(exact_sum sum);

#endif
