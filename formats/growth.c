#include "formats/growth.h"

#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"
#include <string.h>

coppice_status resize_array(void *array, int64_t count, size_t size)
{
    void *elements = NULL;
    memcpy(&elements, array, sizeof elements);
    elements = reallocate(elements, count, size);
    if (elements == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    memcpy(array, &elements, sizeof elements);
    return COPPICE_OK;
}

coppice_status make_room(void *array, int64_t *capacity, int64_t index, size_t size)
{
    if (index < *capacity) {
        return COPPICE_OK;
    }
    int64_t wanted = index + index / 2 + 16;
    double bytes = (double)wanted * (double)size;
    TRY(bytes > 1e7 ? require_host_memory("reading the file", bytes) : COPPICE_OK);
    TRY(resize_array(array, wanted, size));
    *capacity = wanted;
    return COPPICE_OK;
}
