/* The content of a block of indices while it is being written. */
#ifndef ALGORITHMS_CHOLESKY_INDEX_LIST_H
#define ALGORITHMS_CHOLESKY_INDEX_LIST_H

#include "runtime/block.h"

/* Start it as {0}. Offsets stay valid as it grows, and pointers do not. */
typedef struct index_list {
    int32_t *items;
    int64_t count;
    int64_t capacity;
} index_list;

/* Append `count` zeros at an even offset, which suits items of 8 bytes. */
coppice_status index_list_append(index_list *list, int64_t count, int32_t *offset);

/* Free the list; and if `status` is good, keep its content as a block. */
coppice_status index_list_finish(index_list *list, coppice_status status, store *home, int owner,
                                 block **indices);

#endif
