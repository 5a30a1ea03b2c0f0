/* Drawn chains, and the library's answers for them. */
#ifndef TESTS_CHAIN_CHAINS_H
#define TESTS_CHAIN_CHAINS_H

#include "tests/support/draw.h"
#include "tests/support/harness.h"

extern const test_group cpu_against_cuda_group, interface_group, random_group, texts_group;

/* On most chains of 400 to 2,000 matrices, these call for each of the table's arithmetics. */
enum { ARITHMETICS = 4 };
extern const int64_t largest_dimensions[ARITHMETICS];

/* To free(). Uniform, of a few values, sorted, saw-toothed or of all magnitudes. */
int64_t *draw_chain(dice *random, int matrices, int64_t largest);

/* Collective. To coppice_chain_free(). */
coppice_chain *ordered(coppice_context *context, int matrices, const int64_t *dimensions,
                       coppice_chain_method method);

typedef struct answer {
    coppice_chain_cost cost;
    coppice_chain_step *steps; /* to free() */
} answer;

/* Collective. */
answer answer_for(coppice_chain *chain, int first, int count);

#endif
