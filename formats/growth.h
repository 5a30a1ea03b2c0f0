/* Arrays that grow as a file is read. `array` is the address of the array's pointer, which is
 * for free(). After a failure the array is as it was. */
#ifndef FORMATS_GROWTH_H
#define FORMATS_GROWTH_H

#include "runtime/status.h"

#include <stdint.h>

/* New elements are undefined. */
coppice_status resize_array(void *array, int64_t count, size_t size);

#define RESIZE(array, count) resize_array(array, count, sizeof **(array))

/* Room for the element `index`. A large array is refused unless the host has the memory. */
coppice_status make_room(void *array, int64_t *capacity, int64_t index, size_t size);

#endif
