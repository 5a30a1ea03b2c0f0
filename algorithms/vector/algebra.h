/* Arithmetic on slabs that have the same parts. The calls are collective, and only submit unless
 * they say otherwise. */
#ifndef ALGORITHMS_VECTOR_ALGEBRA_H
#define ALGORITHMS_VECTOR_ALGEBRA_H

#include "algorithms/distribution/results.h"
#include "algorithms/vector/vector.h"
#include "codelets/array/gather.h"
#include "codelets/vectors/map.h"

/* With blocks for the local parts only. The store's status tells of a failure. */
slab describe_slab(store *home, const partition *parts, int32_t columns);

void submit_slab_sum(coppice_context *context, slab to, gather_mode mode, slab from);

/* Copies or adds one column to another. GATHER_REPLACE clears the rest of the slab. */
void submit_column(coppice_context *context, slab to, int32_t to_column, gather_mode mode,
                   slab from, int32_t from_column);

/* `weights` has a block for each local part, or is NULL. */
void submit_slab_map(coppice_context *context, slab to, element_map map, slab from,
                     coppice_block *const *weights);

/* An element of v becomes zero if it is within the rounding of the same one of `terms`. */
void submit_flush_by(coppice_context *context, slab v, slab terms);

static inline void submit_conjugate(coppice_context *context, slab to, slab from)
{
    submit_slab_map(context, to, MAP_CONJUGATE, from, NULL);
}

/* Room for one matrix of *coefficients*, which every rank has. It has a row for each column of one
 * slab, and a column for each of another. */
static inline part_results describe_coefficients(store *home, const partition *parts)
{
    return describe_results(home, parts, array_bytes(SLAB_WIDTH, SLAB_WIDTH));
}

/* The coefficients become X^T Y. */
void submit_slab_products(const part_results *coefficients, slab x, slab y);

/* These two wait. */
void read_coefficients(const part_results *coefficients, double *values, int count);
void write_coefficients(const part_results *coefficients, const double *values, int count);

/* Y becomes beta Y + alpha X C, where beta is 0 or 1. */
void submit_slab_combination(const part_results *c, double beta, slab y, double alpha, slab x);

/* Y loses its part `along` one basis, as another that is dual to it measures that part. */
void submit_removal(const part_results *coefficients, slab y, slab along, slab dual);

/* Waits. The root of the sum of the squares. */
double slab_norm(const part_results *coefficients, slab x);

#endif
