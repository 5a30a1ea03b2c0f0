/* Failing with a message, and passing failures up. The function that finds a failure sets the
 * message, and its callers pass on only the status. Each thread has a message of its own. */
#ifndef RUNTIME_STATUS_H
#define RUNTIME_STATUS_H

#include <coppice/status.h>

#include <stddef.h>

enum { MESSAGE_CAPACITY = 1024 };

/* Set this thread's message. It may quote coppice_last_message(). */
void set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Set the message and yield `status`. A macro, so that analysers see which status comes back. */
#define FAIL(status, ...) (set_message(__VA_ARGS__), (status))

/* Return from the calling function on a failure. It frees nothing. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        coppice_status tried_ = (call);                                                            \
        if (tried_ != COPPICE_OK) {                                                                \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

/* A status with this thread's message, to report later, or on another thread or rank. */
typedef struct kept_failure {
    coppice_status status;
    char message[MESSAGE_CAPACITY];
} kept_failure;

void keep_failure(kept_failure *failure, coppice_status status);

/* Gives the status, and sets this thread's message. */
coppice_status recall_failure(const kept_failure *failure);

/* Copy a caller's struct that starts with its size into ours, of `size` bytes. Fields that the
 * caller's lacks become zero; so do all of them if `theirs` is NULL. */
coppice_status read_sized(void *ours, size_t size, const void *theirs, const char *name);

/* The reverse: fill as many fields as the caller's struct has. */
coppice_status write_sized(void *theirs, const void *ours, size_t size, const char *name);

#endif
