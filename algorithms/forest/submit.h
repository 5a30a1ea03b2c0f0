/* Submitting the steps of codelets/forest/tasks.h. Each step runs at one owner and gets that
 * owner's ledger as its first operand. All ranks submit all steps. */
#ifndef ALGORITHMS_FOREST_SUBMIT_H
#define ALGORITHMS_FOREST_SUBMIT_H

#include "algorithms/forest/forest.h"

/* The blocks after the ledger. */
#define BLOCKS(...) ((const coppice_operand[COPPICE_MAX_OPERANDS - 1]){__VA_ARGS__})

/* A step at the owner of the first of `blocks`. */
void submit_at_owner(const coppice_forest *forest, forest_step step, const coppice_operand *blocks);

/* A step on a part, and on up to four `blocks` more. */
void submit_on_part(const coppice_forest *forest, const graph_part *part, forest_step step,
                    const coppice_operand *blocks);

/* See codelets/forest/rules.h. */
typedef struct ranking {
    int32_t words;
    coppice_block *bits;
    coppice_block *ranks;
    coppice_block *scratch;
} ranking;

ranking new_ranking(store *from, int owner, int64_t bits);

/* Mark the indices of `range` that are their own parent. */
void submit_root_marks(const coppice_forest *forest, coppice_block *bits, coppice_block *parents,
                       index_range range);

/* Fill in the ranks of the bits. The ledger's tally finds their number. */
void submit_ranking(const coppice_forest *forest, ranking marks);

/* The most edges that a block of them holds, on any owner. */
int32_t edge_block_limit(const coppice_context *context);

#endif
