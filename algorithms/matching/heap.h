/* A binary heap of items, which come out by rising key and then by rising number. */
#ifndef ALGORITHMS_MATCHING_HEAP_H
#define ALGORITHMS_MATCHING_HEAP_H

#include <stdint.h>

/* Neither is negative. */
typedef struct keyed_item {
    int32_t key;
    int32_t item;
} keyed_item;

/* Its user provides room for all that is pushed. */
typedef struct item_heap {
    uint64_t *words;
    int64_t count;
} item_heap;

static inline void push_item(item_heap *heap, int32_t key, int32_t item)
{
    uint64_t word = (uint64_t)key << 32U | (uint32_t)item;
    int64_t at = heap->count++;
    for (; at > 0 && word < heap->words[(at - 1) / 2]; at = (at - 1) / 2) {
        heap->words[at] = heap->words[(at - 1) / 2];
    }
    heap->words[at] = word;
}

static inline keyed_item pop_item(item_heap *heap)
{
    uint64_t *words = heap->words;
    uint64_t least = words[0];
    int64_t count = --heap->count;
    uint64_t last = words[count];
    int64_t at = 0;
    /* The last word still lies at `count`, so a lone child has a sibling to be compared with. */
    for (int64_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += words[child + 1] < words[child];
        if (words[child] >= last) {
            break;
        }
        words[at] = words[child];
    }
    words[at] = last;
    return (keyed_item){(int32_t)(least >> 32U), (int32_t)(uint32_t)least};
}

#endif
