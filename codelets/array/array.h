/* array/ has the codelets that every family may use: filling, copying, gathering and summing
 * blocks.
 *
 * An *array* is a block seen as dense doubles, stored by columns without gaps. The block does not
 * know that shape, so one block can serve as several arrays. */
#ifndef CODELETS_ARRAY_ARRAY_H
#define CODELETS_ARRAY_ARRAY_H

#include "runtime/tasks/task.h"

typedef struct array {
    coppice_block *data;
    int32_t rows;
    int32_t columns;
} array;

static inline int64_t array_bytes(int64_t rows, int64_t columns)
{
    return rows * columns * (int64_t)sizeof(double);
}

#endif
