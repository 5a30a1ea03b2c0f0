/* The content of a block of indices while it is being written. */
#ifndef ALGORITHMS_FRONTS_INDEX_LIST_H
#define ALGORITHMS_FRONTS_INDEX_LIST_H

#include "runtime/data/block.h"

/* Start it as {0}, and free its items. Offsets stay valid as it grows, and pointers do not. */
typedef struct index_list {
    int32_t *items;
    int64_t count;
    int64_t capacity;
    int64_t left_out; /* an even number at the start, which count but are written elsewhere */
} index_list;

/* Append `count` zeros at an even offset, which suits items of 8 bytes. */
coppice_status index_list_append(index_list *list, int64_t count, int32_t *offset);

/* Refuse more than a block holds. */
coppice_status check_index_count(int64_t count);

#endif
