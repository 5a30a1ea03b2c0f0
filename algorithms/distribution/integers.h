/* Small helpers for index arithmetic. */
#ifndef ALGORITHMS_DISTRIBUTION_INTEGERS_H
#define ALGORITHMS_DISTRIBUTION_INTEGERS_H

#include <stdint.h>

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t count, int64_t size)
{
    return (count + size - 1) / size;
}

/* Element i of a caller's array of 32- or 64-bit integers. */
static inline int64_t integer_at(const void *integers, int bits, int64_t i)
{
    return bits == 64 ? ((const int64_t *)integers)[i] : ((const int32_t *)integers)[i];
}

/* For qsort, of numbers that are not negative. */
static inline int compare_indices(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* The first element of a sorted list that is at least `value`. */
static inline int64_t first_at_least(const int32_t *sorted, int64_t count, int64_t value)
{
    int64_t low = 0;
    while (low < count) {
        int64_t middle = low + (count - low) / 2;
        if (sorted[middle] < value) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* A counting sort in three steps. Count group g in starts[g + 1]; call this; then place each
 * element at starts[g + 1]++. Afterwards group g is [starts[g], starts[g + 1]). Returns the total.
 */
static inline int64_t counts_to_cursors(int64_t *starts, int64_t groups)
{
    int64_t total = 0;
    for (int64_t g = 1; g <= groups; g++) {
        int64_t count = starts[g];
        starts[g] = total;
        total += count;
    }
    return total;
}

#endif
