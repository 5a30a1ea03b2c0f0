/* Seeded draws that are the same on every rank and platform. */
#ifndef TESTS_SUPPORT_DRAW_H
#define TESTS_SUPPORT_DRAW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any value is a seed. */
typedef struct dice {
    uint64_t state;
} dice;

uint64_t draw_bits(dice *random);
int draw_below(dice *random, int limit);
bool draw_one_in(dice *random, int odds);
double draw_between(dice *random, double low, double high);

/* Both to free(). The values lie between -1 and 1. */
int *draw_permutation(dice *random, int n);
double *draw_values(dice *random, size_t count);

#endif
