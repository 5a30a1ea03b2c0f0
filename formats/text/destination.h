/* Where an output goes: to a temporary file that replaces its target, or straight to a stream.
 * The temporary file lies in the target's folder, as a rename cannot cross file systems. While
 * it has a name, that is listed for coppice_discard_outputs, which a signal handler may call. */
#ifndef FORMATS_TEXT_DESTINATION_H
#define FORMATS_TEXT_DESTINATION_H

#include "runtime/status.h"

#include <limits.h>

typedef struct destination {
    const char *name; /* for messages */
    int descriptor;
    char target[PATH_MAX];    /* empty for a stream */
    char temporary[PATH_MAX]; /* empty while the file has no name */
    struct listed_name *listing;
} destination;

coppice_status destination_open(destination *place, const char *path);

/* Close it. If `status` is a success the file takes its name; if not it is removed, and the
 * failure is passed on. */
coppice_status destination_finish(destination *place, coppice_status status);

/* COPPICE_WRITE_FAILED, with the message for an errno. */
coppice_status destination_failure(const destination *place, int error);

#endif
