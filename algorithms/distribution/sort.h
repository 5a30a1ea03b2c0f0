/* Sorting many short lists on one core, where qsort's calls would take most of the time. */
#ifndef ALGORITHMS_DISTRIBUTION_SORT_H
#define ALGORITHMS_DISTRIBUTION_SORT_H

#include <stdint.h>

/* Into rising order. `keys` has room for twice `count`, and the second half is scratch. */
void sort_keys(uint64_t *keys, int64_t count);

/* The same, with the scratch elsewhere. That has room for half the keys. */
void sort_keys_with(uint64_t *keys, int64_t count, uint64_t *spare);

#endif
