/* vector/ keeps dense vectors where the tasks use them, and copies a caller's rows in and out.
 *
 * All vectors and matrices with the same number of rows have the same parts, so a task can pair
 * their blocks without moving any. The columns are cut into slabs, which algorithms take one at
 * a time. A complex value is two rows, here and in all that takes slabs. */
#ifndef ALGORITHMS_VECTOR_VECTOR_H
#define ALGORITHMS_VECTOR_VECTOR_H

#include "algorithms/distribution/partition.h"
#include "codelets/array/array.h"

#include <coppice/vector.h>

struct coppice_vector {
    store home;
    store staging;     /* for rows on their way to or from another rank's caller */
    int64_t staged_at; /* times_settled when it was last used */
    int64_t rows;
    int64_t columns;
    int width; /* rows of a value */
    partition parts;
    int32_t slab_width; /* columns; the last slab may have fewer */
    int slab_count;
    coppice_block **blocks; /* by slab, then by part */
    coppice_part *lent;     /* the same, once the program has asked for them */
};

/* Up to SLAB_WIDTH columns of a vector: a block per part. */
typedef struct slab {
    const partition *parts;
    coppice_block *const *blocks;
    int32_t columns;
    int64_t first_column;
} slab;

slab slab_of(const coppice_vector *vector, int number);

static inline array part_of_slab(slab columns, int part)
{
    return (array){columns.blocks[part], part_size(columns.parts, part), columns.columns};
}

/* expect_work, for a step that passes over the vector once. */
void expect_pass(const coppice_vector *vector);

/* Skips the parts that have no block here. */
void submit_slab_fill(coppice_context *context, slab columns, double value);

/* That `vector`, called `name` in messages, belongs to the context and has that shape. */
coppice_status check_vector(const coppice_vector *vector, const char *name,
                            const coppice_context *context, int64_t rows, int64_t columns,
                            int width);

/* Collective. coppice_vector_create, for `rows` of that width. */
coppice_status new_vector(coppice_context *context, int64_t rows, int64_t columns, int width,
                          coppice_vector **vector);

#endif
