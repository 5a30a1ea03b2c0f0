/* Index arithmetic and searches in sorted lists, for cores and GPUs. */
#ifndef CODELETS_INTEGERS_H
#define CODELETS_INTEGERS_H

#include "runtime/tasks/codelet.h"

/* For what a core and a GPU both run. Inlined, so that a constant argument selects its branch at
 * compile time. */
#define SHARED_RULE ON_HOST_AND_DEVICE static inline __attribute__((always_inline))

#ifdef __CUDA_ARCH__
#define BY_DEVICE(on_gpu, on_core) (on_gpu)
#else
#define BY_DEVICE(on_gpu, on_core) (on_core)
#endif

SHARED_RULE int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

SHARED_RULE int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

SHARED_RULE int64_t divide_up(int64_t count, int64_t size)
{
    return (count + size - 1) / size;
}

/* The bits that it takes to write `value`: none for 0. */
static inline int bits_for(uint64_t value)
{
    return value == 0 ? 0 : 64 - __builtin_clzll(value);
}

/* A portable build has no instruction for it, and the compiler's own is a call. */
SHARED_RULE int count_bits(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U >> 24);
#endif
}

/* Element i of a caller's array of 32- or 64-bit integers. */
SHARED_RULE int64_t integer_at(const void *integers, int bits, int64_t i)
{
    return bits == 64 ? ((const int64_t *)integers)[i] : ((const int32_t *)integers)[i];
}

SHARED_RULE void put_integer(void *integers, int bits, int64_t i, int64_t value)
{
    if (bits == 64) {
        ((int64_t *)integers)[i] = value;
    } else {
        ((int32_t *)integers)[i] = (int32_t)value;
    }
}

/* The place of the first element of a sorted list that is at least `value`, or `count`. */
SHARED_RULE int32_t first_at_least(const int32_t *sorted, int32_t count, int32_t value)
{
    int32_t low = 0;
    while (low < count) {
        int32_t middle = (int32_t)(((uint32_t)low + (uint32_t)count) / 2);
        if (sorted[middle] < value) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* The last of `count` consecutive ranges that starts at `index` or before. */
SHARED_RULE int32_t range_holding(const void *starts, int bits, int32_t count, int64_t index)
{
    int32_t low = 0;
    for (int32_t high = count; high - low > 1;) {
        int32_t middle = low + (high - low) / 2;
        bool is_reached = integer_at(starts, bits, middle) <= index;
        low = is_reached ? middle : low;
        high = is_reached ? high : middle;
    }
    return low;
}

/* The place of `item` in the sorted list from items[starts[0]] to items[starts[1] - 1], or -1. */
static inline int64_t find_in_list(const int64_t *starts, const int32_t *items, int32_t item)
{
    int64_t at =
        starts[0] + first_at_least(items + starts[0], (int32_t)(starts[1] - starts[0]), item);
    return at < starts[1] && items[at] == item ? at : -1;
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
