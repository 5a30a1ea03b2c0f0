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
    CONSTRAINED, /* a grid with constraint rows of every form */
    LONG_EDGES,  /* a grid with short rows of scattered ties */
    STRIP,       /* a narrow band that has lost some edges */
    PATTERN_KINDS
} pattern_kind;

/* Of about `rows` rows, with ones for values. */
entry_list draw_pattern(dice *random, pattern_kind kind, int rows);

typedef enum tie_form { SCATTERED_TIES, ONE_PATCH, TWO_PATCHES, ALONG_A_LINE, TIE_FORMS } tie_form;

typedef struct constraints {
    int count;
    int ties;
    tie_form form; /* or TIE_FORMS, for each in turn */
} constraints;

/* A grid, and after it the constraints' rows. With a height of 1 it is a path. */
entry_list draw_constrained_grid(dice *random, int width, int height, constraints added);

entry_list draw_tree_with_loops(dice *random, int rows, int loops);

/* For that many expected factorisations, and for one. */
double flops_for(const entry_list *a, coppice_ordering ordering, int64_t factorisations);
double flops_under(const entry_list *a, coppice_ordering ordering);

#endif
