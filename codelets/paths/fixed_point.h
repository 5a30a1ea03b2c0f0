/* Sums of weights without rounding, on a core. A number is a few 64-bit words in two's complement,
 * lowest first: as many as the weights of one graph need. */
#ifndef CODELETS_PATHS_FIXED_POINT_H
#define CODELETS_PATHS_FIXED_POINT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* For sums of 2^31 doubles of any size. */
enum { MOST_FIXED_WORDS = 34 };

/* The weights are multiples of 2^unit, and under 2^top in magnitude. */
typedef struct weight_span {
    int32_t unit;
    int32_t top;
} weight_span;

#define EMPTY_SPAN ((weight_span){1024, -1074})

typedef struct fixed_format {
    int32_t unit;
    int32_t words;
    bool fits_doubles; /* then no sum of the weights is ever rounded */
} fixed_format;

/* The magnitude of a finite weight is the result times 2^exponent. That is odd, unless it is 0. */
static inline uint64_t odd_part(double weight, int *exponent)
{
    uint64_t bits = 0;
    memcpy(&bits, &weight, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | (uint64_t)(biased > 0) << 52;
    int zeros = __builtin_ctzll(mantissa | 1ULL << 52);
    *exponent = biased - (biased > 0) - 1074 + zeros;
    return mantissa >> zeros;
}

void widen_span(weight_span *span, double weight);

/* For the paths of a graph with that many vertices, and their differences. One weight is not 0. */
fixed_format format_for(weight_span span, int32_t vertices);

/* sum = number + weight. */
static inline void add_weight(fixed_format format, uint64_t *sum, const uint64_t *number,
                              double weight)
{
    __extension__ typedef __int128 two_words;
    int exponent = 0;
    int64_t odd = (int64_t)odd_part(weight, &exponent);
    int shift = odd != 0 ? exponent - format.unit : 0;
    two_words term = (two_words)(weight < 0 ? -odd : odd) * (1ULL << shift % 64);
    two_words carry = 0;
    int k = 0;
    do {
        carry += (k == shift / 64 ? term : 0) + number[k];
        sum[k] = (uint64_t)carry;
        carry >>= 64;
    } while (++k < format.words);
}

static inline bool is_below(fixed_format format, const uint64_t *a, const uint64_t *b)
{
    bool by_lower_words = false;
    int k = 0;
    for (; k + 1 < format.words; k++) {
        by_lower_words = a[k] != b[k] ? a[k] < b[k] : by_lower_words;
    }
    return a[k] != b[k] ? (int64_t)a[k] < (int64_t)b[k] : by_lower_words;
}

/* The double nearest to a - b. NULL stands for a b of 0. */
double rounded_difference(fixed_format format, const uint64_t *a, const uint64_t *b);

#endif
