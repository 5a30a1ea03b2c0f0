/* Arrays on the current GPU, as a calling program holds them. A failure ends the job. */
#ifndef TESTS_SUPPORT_DEVICE_H
#define TESTS_SUPPORT_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

/* False in a build without CUDA. The other calls need a GPU. */
bool device_is_present(void);

const char *device_name(void);
size_t device_free_bytes(void);

void *device_allocate(size_t bytes);

/* Both return when the copy is complete. */
void *device_copy_of(const void *host, size_t bytes);
void device_read(void *host, const void *device, size_t bytes);

/* NULL is allowed, even without a GPU. */
void device_free(void *device);

/* Wait for the work of all streams. */
void device_wait(void);

#endif
