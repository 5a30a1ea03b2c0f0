/* Find the few columns that hold much of a band's entries, as those of a power-law graph do. Made
 * the band's halo, their elements of x fit a thread block's shared memory. */
#ifndef CODELETS_SPARSE_POPULAR_H
#define CODELETS_SPARSE_POPULAR_H

#include "codelets/sparse/csr.h"

/* One entry in so many is counted. */
enum { SAMPLE_SPACING = 16, COUNT_CLASSES = 256 };

/* Element c of `counts` (uint32) becomes the sample's entries in own column c; the band has no
 * other columns. `choice` gets a popular_choice. */
void submit_count_columns(coppice_context *context, coppice_block *counts, coppice_block *choice,
                          const cmrs_shape *shape, const csr *given);

static inline int64_t counts_bytes(const cmrs_shape *shape)
{
    return 4 * ((int64_t)shape->columns.own_count + 2L * COUNT_CLASSES);
}

typedef struct popular_choice {
    uint32_t least_count; /* at most MOST_CACHED_COLUMNS reach it */
    uint32_t covered;     /* of the sample, by those */
} popular_choice;

/* Behind the columns' counts, for each count, come the columns that have it and their entries. The
 * last class has all higher counts too. */
ON_HOST_AND_DEVICE static inline uint32_t class_of(uint32_t count)
{
    return 2 * (count < COUNT_CLASSES ? count : COUNT_CLASSES - 1);
}

ON_HOST_AND_DEVICE static inline popular_choice choose_popular(const uint32_t *classes)
{
    popular_choice choice = {UINT32_MAX, 0};
    uint32_t columns = 0;
    /* Lower counts say nothing about the rest of the entries. */
    for (uint32_t count = COUNT_CLASSES - 1; count >= 4; count--) {
        columns += classes[class_of(count)];
        if (columns <= MOST_CACHED_COLUMNS) {
            choice.least_count = count;
            choice.covered += classes[class_of(count) + 1];
        }
    }
    return choice;
}

/* Whole runs of eight, which cost no more to read than one, and favour no place in a row. */
ON_HOST_AND_DEVICE static inline int32_t sampled_entry(int32_t i)
{
    return i / 8 * 8 * SAMPLE_SPACING + i % 8;
}

ON_HOST_AND_DEVICE static inline int32_t sample_size(const cmrs_shape *shape)
{
    return shape->entries / (8 * SAMPLE_SPACING) * 8;
}

coppice_task_function count_columns_cuda;

#endif
