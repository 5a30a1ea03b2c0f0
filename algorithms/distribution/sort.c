#include "algorithms/distribution/sort.h"

#include <string.h>

enum { LONGEST_BY_INSERTION = 16 };

static void insert_keys(uint64_t *keys, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        int64_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
}

void sort_keys_with(uint64_t *keys, int64_t count, uint64_t *spare)
{
    if (count <= LONGEST_BY_INSERTION) {
        insert_keys(keys, count);
        return;
    }
    int64_t half = count / 2;
    sort_keys_with(keys, half, spare);
    sort_keys_with(keys + half, count - half, spare);
    if (keys[half - 1] <= keys[half]) {
        return;
    }
    /* Only the first half is set aside. Writing never overtakes the second, whose rest is in
     * place. */
    memcpy(spare, keys, (size_t)half * sizeof *keys);
    int64_t a = 0;
    int64_t b = half;
    while (a < half && b < count) {
        uint64_t left = spare[a];
        uint64_t right = keys[b];
        keys[a + b - half] = right < left ? right : left;
        a += left <= right;
        b += right < left;
    }
    memcpy(keys + a + b - half, spare + a, (size_t)(half - a) * sizeof *keys);
}

void sort_keys(uint64_t *keys, int64_t count)
{
    sort_keys_with(keys, count, keys + count);
}
