/* Fill a batch from the caller's arrays, and check each arc. */
#ifndef CODELETS_GRAPH_LOAD_H
#define CODELETS_GRAPH_LOAD_H

#include "codelets/array/copy.h"
#include "codelets/graph/batch.h"

#include <coppice/arrays.h>

#include <float.h>

/* Consecutive entries of a coppice_sparse. The pointers are at the first entry, or at the offset
 * of the first line. */
typedef struct caller_arcs {
    const void *rows;
    const void *columns;
    const double *values;
    coppice_format format;
    coppice_storage storage;
    coppice_memory memory;
    int bits;
    int base;
    int32_t vertices;
    int32_t count;
    int32_t first_line; /* CSR, CSC: the rows (columns) that hold the entries */
    int32_t lines;
    int64_t first_offset; /* of the first entry, as the offsets count */
    int64_t position;     /* of the first entry among those of all ranks; a bad one fails there */
} caller_arcs;

/* For up to that many entries and that many lines. */
static inline int64_t load_scratch_bytes(int64_t capacity, int bits)
{
    return 2 * (capacity + 1) * bits / 8;
}

void submit_load(coppice_context *context, const arc_batch *batch, coppice_block *scratch,
                 caller_arcs from);

typedef enum arc_fault {
    ARC_IS_SOUND,
    ARC_OUTSIDE,
    ARC_IN_WRONG_TRIANGLE,
    ARC_NOT_FINITE
} arc_fault;

/* The row and the column are in the caller's base. */
ON_HOST_AND_DEVICE static inline arc_fault fault_of(const caller_arcs *a, int64_t row,
                                                    int64_t column, double weight)
{
    if (row < a->base || row - a->base >= a->vertices || column < a->base ||
        column - a->base >= a->vertices) {
        return ARC_OUTSIDE;
    }
    if ((a->storage == COPPICE_LOWER && row < column) ||
        (a->storage == COPPICE_UPPER && row > column)) {
        return ARC_IN_WRONG_TRIANGLE;
    }
    /* NaN fails both tests. */
    return weight >= -DBL_MAX && weight <= DBL_MAX ? ARC_IS_SOUND : ARC_NOT_FINITE;
}

/* Entry i, which in CSR and CSC lies in `line`. Returns whether it is sound. One that is not
 * becomes a loop at vertex 0, so the batch has no index out of range. */
ON_HOST_AND_DEVICE static inline bool load_arc(const caller_arcs *a, int32_t i, int32_t line,
                                               arc_ends *arcs)
{
    int64_t named = (int64_t)a->first_line + line + a->base;
    int64_t row = a->format == COPPICE_CSR ? named : integer_at(a->rows, a->bits, i);
    int64_t column = a->format == COPPICE_CSC ? named : integer_at(a->columns, a->bits, i);
    bool is_sound = fault_of(a, row, column, a->values != NULL ? a->values[i] : 1) == ARC_IS_SOUND;
    arcs[i].from = is_sound ? (int32_t)(row - a->base) : 0;
    arcs[i].to = is_sound ? (int32_t)(column - a->base) : 0;
    return is_sound;
}

enum { CALLER_ARRAYS = 3 };

/* The copies that bring the caller's arrays to the task's blocks, and `a` as it is after them. */
caller_arcs bring_near(const caller_arcs *a, void *const *data, byte_copy *copies);

coppice_task_function load_cuda;

#endif
