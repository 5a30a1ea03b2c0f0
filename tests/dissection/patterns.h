/* Patterns that each take another way through a dissection. */
#ifndef TESTS_DISSECTION_PATTERNS_H
#define TESTS_DISSECTION_PATTERNS_H

#include "tests/support/spd.h"

typedef enum pattern_kind {
    SHUFFLED_GRID,
    ROUGH_SOLID, /* a box stencil that has lost some edges */
    EQUAL_ROWS,
    ISLANDS,  /* a grid among small components and lone rows */
    BORDERED, /* a grid with a few dense rows */
    RANDOM_TREE,
    WITH_HUBS,
    PATTERN_KINDS
} pattern_kind;

/* Of about `rows` rows, with ones for values. */
entry_list draw_pattern(dice *random, pattern_kind kind, int rows);

#endif
