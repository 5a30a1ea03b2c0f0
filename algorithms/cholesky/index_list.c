#include "algorithms/cholesky/index_list.h"

#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

coppice_status index_list_append(index_list *list, int64_t count, int32_t *offset)
{
    int64_t start = list->count + list->count % 2;
    int64_t end = start + count;
    if (end > BLOCK_LIMIT / 4) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "the index maps of one front are over 2 GiB");
    }
    if (end > list->capacity || list->items == NULL) {
        int32_t *items = reallocate(list->items, end + end / 2, sizeof *items);
        if (items == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        list->items = items;
        list->capacity = end + end / 2;
    }
    memset(list->items + list->count, 0, (size_t)(end - list->count) * sizeof *list->items);
    list->count = end;
    *offset = (int32_t)start;
    return COPPICE_OK;
}

coppice_status index_list_finish(index_list *list, coppice_status status, store *home, int owner,
                                 block **indices)
{
    if (status == COPPICE_OK) {
        *indices = block_create_filled(home, owner, list->items, 4 * list->count);
        status = store_status(home);
    }
    free(list->items);
    *list = (index_list){0};
    return status;
}
