/* factor/ has the tasks that make L, and in solve/ those that solve with it, for whole subtrees and
 * for tiles. They serve L L^T; and L S L^T or L U, if they are given the blocks of
 * pivoting/turns.h. They add in a fixed order and use no floating-point atomics, so a worker of one
 * kind always gives the same bits.
 *
 * This is the multifrontal factorisation of a whole subtree. */
#ifndef CODELETS_FACTOR_FACTOR_SUBTREE_H
#define CODELETS_FACTOR_FACTOR_SUBTREE_H

#include "codelets/fronts/assemble_tile.h"
#include "codelets/pivoting/turns.h"

typedef struct subtree_blocks {
    coppice_block *factor;
    coppice_block *values; /* of the matrix */
    coppice_block *update; /* gets the root's update matrix */
    coppice_operand scratch;
    pivot_blocks pivots;
} subtree_blocks;

/* A pivot that is not positive, or too low for the rule, fails at its column. */
void submit_factor_subtree(coppice_context *context, const subtree *tree, subtree_blocks blocks,
                           int priority);

typedef struct factor_subtree_arguments {
    subtree tree;
    pivot_rule rule;
    int planes;
} factor_subtree_arguments;

enum {
    SUBTREE_FACTOR,
    SUBTREE_INDICES,
    SUBTREE_VALUES,
    SUBTREE_UPDATE,
    SUBTREE_SCRATCH,
    SUBTREE_TURNS,
    SUBTREE_SCALES
};

CODELETS_BY_ARITHMETIC(factor_subtree_codelet);
coppice_task_function factor_subtree_cuda;

#endif
