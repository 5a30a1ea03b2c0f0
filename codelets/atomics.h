/* Atomic words and bitmaps for the rules that a core and a GPU share. A team's members, or a grid's
 * threads, change one block at once through these. They are for integers only, whose results need
 * not depend on the order of arrival. */
#ifndef CODELETS_ATOMICS_H
#define CODELETS_ATOMICS_H

#include "codelets/integers.h"

SHARED_RULE int32_t load_word(const int32_t *word)
{
    return BY_DEVICE(*(const volatile int32_t *)word, __atomic_load_n(word, __ATOMIC_ACQUIRE));
}

SHARED_RULE void store_word(int32_t *word, int32_t value)
{
    BY_DEVICE((void)(*(volatile int32_t *)word = value),
              __atomic_store_n(word, value, __ATOMIC_RELAXED));
}

/* Returns the old value. */
SHARED_RULE int32_t add_to(int32_t *word, int32_t amount)
{
    return BY_DEVICE(atomicAdd(word, amount), __atomic_fetch_add(word, amount, __ATOMIC_ACQ_REL));
}

SHARED_RULE bool replace_if(int32_t *word, int32_t expected, int32_t value)
{
    return BY_DEVICE(atomicCAS(word, expected, value) == expected,
                     __sync_bool_compare_and_swap(word, expected, value));
}

/* Whether that changed it. `old` is a value that the word has had. */
SHARED_RULE bool lower_from(int32_t *word, int32_t old, int32_t value)
{
#ifdef __CUDA_ARCH__
    return old > value && atomicMin(word, value) > value;
#else
    while (old > value && !replace_if(word, old, value)) {
        old = load_word(word);
    }
    return old > value;
#endif
}

/* Whoever sees this thread's next atomic operation sees the raised word too. */
SHARED_RULE void raise_to(int32_t *word, int32_t value)
{
#ifdef __CUDA_ARCH__
    atomicMax(word, value);
    __threadfence();
#else
    for (int32_t old = load_word(word); old < value && !replace_if(word, old, value);) {
        old = load_word(word);
    }
#endif
}

/* A bitmap has a bit per vertex, in words of 32. */
SHARED_RULE int32_t bitmap_words(int32_t vertices)
{
    return (int32_t)(((int64_t)vertices + 31) / 32);
}

SHARED_RULE uint32_t bit_of(int32_t vertex)
{
    return 1U << ((uint32_t)vertex % 32);
}

/* The bits of a word that stand for vertices below `end`. */
SHARED_RULE uint32_t bits_below(int32_t end, int32_t word)
{
    return end / 32 > word ? ~0U : bit_of(end) - 1;
}

/* It may miss a bit that the running task has set. */
SHARED_RULE bool has_bit(const uint32_t *bitmap, int32_t vertex)
{
    const uint32_t *word = &bitmap[(uint32_t)vertex / 32];
    return (BY_DEVICE(*word, __atomic_load_n(word, __ATOMIC_RELAXED)) & bit_of(vertex)) != 0;
}

/* Whether it was clear. */
SHARED_RULE bool set_bit(uint32_t *bitmap, int32_t vertex)
{
    uint32_t *word = &bitmap[(uint32_t)vertex / 32];
    uint32_t bit = bit_of(vertex);
    return !(BY_DEVICE(atomicOr(word, bit), __atomic_fetch_or(word, bit, __ATOMIC_ACQ_REL)) & bit);
}

/* Clear a word, and return what it held. */
SHARED_RULE uint32_t take_bits(uint32_t *word)
{
    if (load_word((const int32_t *)word) == 0) {
        return 0;
    }
    return BY_DEVICE(atomicExch(word, 0), __atomic_exchange_n(word, 0, __ATOMIC_ACQ_REL));
}

/* Disjoint sets, each a tree whose root is its lowest vertex. Finding halves the path. */
SHARED_RULE int32_t find_root(int32_t *parent, int32_t vertex)
{
    for (int32_t above = load_word(&parent[vertex]); above != vertex;) {
        int32_t next = load_word(&parent[above]);
        if (next != above) {
            store_word(&parent[vertex], next);
        }
        vertex = above;
        above = next;
    }
    return vertex;
}

/* Whether they were apart. */
SHARED_RULE bool unite(int32_t *parent, int32_t a, int32_t b)
{
    do {
        a = find_root(parent, a);
        b = find_root(parent, b);
    } while (a != b && !replace_if(&parent[a > b ? a : b], a > b ? a : b, a > b ? b : a));
    return a != b;
}

#endif
