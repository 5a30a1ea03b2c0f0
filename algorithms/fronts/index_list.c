#include "algorithms/fronts/index_list.h"

#include "codelets/integers.h"
#include "runtime/status.h"

#include <string.h>

coppice_status check_index_count(int64_t count)
{
    return count > BLOCK_LIMIT / 4
               ? FAIL(COPPICE_LIMIT_EXCEEDED, "the index maps of one front are over 2 GiB")
               : COPPICE_OK;
}

coppice_status index_list_append(index_list *list, int64_t count, int32_t *offset)
{
    int64_t start = list->count + list->count % 2;
    TRY(check_index_count(start + count));
    int64_t held = list->count - list->left_out;
    int64_t end = start + count - list->left_out;
    if (end > list->capacity || list->items == NULL) {
        int64_t capacity = smaller(2 * end, BLOCK_LIMIT / 4 - list->left_out);
        int32_t *items = reallocate(list->items, capacity, sizeof *items);
        if (items == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        list->items = items;
        list->capacity = capacity;
    }
    memset(list->items + held, 0, (size_t)(end - held) * sizeof *list->items);
    list->count = start + count;
    *offset = (int32_t)start;
    return COPPICE_OK;
}
