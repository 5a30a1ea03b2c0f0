/* A dense matrix in which drawn terms can be summed. Values have few bits, so a matrix that is
 * meant to be singular is exactly so. */
#ifndef TESTS_INDEFINITE_DRAFT_H
#define TESTS_INDEFINITE_DRAFT_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

typedef struct draft {
    dice *random;
    int n;
    bool is_symmetric; /* an entry and its mirror image are then one */
    double *values;
} draft;

draft start_draft(dice *random, int n, bool is_symmetric);

/* Its nonzeros, perhaps shuffled and with the whole diagonal. Frees the draft. */
entry_list finish_draft(const draft *a);

double *at(const draft *a, int i, int j);

double draw_sign(dice *random);
double draw_weight(dice *random); /* from 0.5 to 1.5 */
double draw_signed(dice *random);
double draw_integer(dice *random);

/* From 1 to half of the order, and as often few as many. */
int draw_deficit(dice *random, int n);

/* Of a saddle point: the rows that are no constraints. */
int draw_unknowns(dice *random, int n);

/* These fill the rows from `first` to before `end`. Unless the draft is symmetric, an entry and its
 * mirror image are drawn apart, and in some matrices one of them may be missing. */

void add_values(const draft *a, int first, int end, double (*draw)(dice *));

/* Each row sums to zero. */
void add_laplacian(const draft *a, int first, int end, double factor);

void add_to_diagonal(const draft *a, int first, int end, double factor);

/* On the unknowns before `first`, of which each row has one that it leads. */
void add_constraints(const draft *a, int first, int end);

#endif
