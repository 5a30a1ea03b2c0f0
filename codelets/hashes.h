/* Hashes and random words that are the same on a core and on a GPU. They keep no state, so a result
 * does not depend on which task asks, or when. */
#ifndef CODELETS_HASHES_H
#define CODELETS_HASHES_H

#include "runtime/tasks/codelet.h"

/* Word `counter` of the SplitMix64 sequence that starts at `key`. */
ON_HOST_AND_DEVICE static inline uint64_t random_word(uint64_t key, uint64_t counter)
{
    uint64_t word = key + (counter + 1) * UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

/* One to one, and every bit depends on every other. */
ON_HOST_AND_DEVICE static inline uint64_t scrambled(uint64_t bits)
{
    for (int round = 0; round < 2; round++) {
        bits = (bits ^ bits >> 32U) * 0x9e3779b97f4a7c15U;
    }
    return bits ^ bits >> 29U;
}

/* Sums of these compare patterns, however those are spread. */
ON_HOST_AND_DEVICE static inline uint64_t hash_of_place(int64_t row, int64_t column)
{
    return scrambled((uint64_t)(row + 1) << 32U | (uint64_t)column);
}

/* Of either sign, and of magnitude 0.5 to 1. */
ON_HOST_AND_DEVICE static inline double random_factor(uint64_t seed, uint64_t index)
{
    uint64_t word = random_word(seed, index);
    return (0.5 + (double)(word >> 12U) * 0x1p-53) * (word % 2 == 0 ? 1 : -1);
}

#endif
