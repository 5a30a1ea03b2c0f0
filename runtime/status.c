#include "runtime/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

/* No struct of the API comes near this; a larger size was never set. */
enum { LARGEST_STRUCT = 4096 };

static _Thread_local char last_message[MESSAGE_CAPACITY];

void set_message(const char *format, ...)
{
    /* Through a copy, since an argument may be last_message itself. */
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_message, message, strlen(message) + 1);
}

const char *coppice_last_message(void)
{
    return last_message;
}

void keep_failure(kept_failure *failure, coppice_status status)
{
    failure->status = status;
    if (status != COPPICE_OK) {
        snprintf(failure->message, sizeof failure->message, "%s", coppice_last_message());
    }
}

coppice_status recall_failure(const kept_failure *failure)
{
    return failure->status == COPPICE_OK ? COPPICE_OK
                                         : FAIL(failure->status, "%s", failure->message);
}

const char *coppice_version(void)
{
    return VERSION_TEXT(COPPICE_VERSION_MAJOR, COPPICE_VERSION_MINOR, COPPICE_VERSION_PATCH);
}

const char *coppice_status_name(coppice_status status)
{
    switch (status) {
    case COPPICE_OK:
        return "ok";
    case COPPICE_NOT_POSITIVE_DEFINITE:
        return "not_positive_definite";
    case COPPICE_CHECK_FAILED:
        return "check_failed";
    case COPPICE_NO_CONVERGENCE:
        return "no_convergence";
    case COPPICE_NEGATIVE_CYCLE:
        return "negative_cycle";
    case COPPICE_TASK_FAILED:
        return "task_failed";
    case COPPICE_SINGULAR:
        return "singular";
    case COPPICE_CYCLE:
        return "cycle";
    case COPPICE_INVALID_ARGUMENT:
        return "invalid_argument";
    case COPPICE_READ_FAILED:
        return "read_failed";
    case COPPICE_MALFORMED_INPUT:
        return "malformed_input";
    case COPPICE_UNSUPPORTED:
        return "unsupported";
    case COPPICE_NOT_SQUARE:
        return "not_square";
    case COPPICE_NOT_SYMMETRIC:
        return "not_symmetric";
    case COPPICE_NOT_FINITE:
        return "not_finite";
    case COPPICE_PATTERN_CHANGED:
        return "pattern_changed";
    case COPPICE_NOT_FACTORED:
        return "not_factored";
    case COPPICE_OUT_OF_MEMORY:
        return "out_of_memory";
    case COPPICE_LIMIT_EXCEEDED:
        return "limit_exceeded";
    case COPPICE_WRITE_FAILED:
        return "write_failed";
    case COPPICE_RUNTIME_FAULT:
        return "runtime_fault";
    }
    return "unknown";
}

static coppice_status stated_size(const void *theirs, const char *name, size_t *size)
{
    memcpy(size, theirs, sizeof *size);
    if (*size <= sizeof *size || *size > LARGEST_STRUCT) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "set the size field of %s to its sizeof", name);
    }
    return COPPICE_OK;
}

coppice_status read_sized(void *ours, size_t size, const void *theirs, const char *name)
{
    memset(ours, 0, size);
    if (theirs != NULL) {
        size_t stated = 0;
        TRY(stated_size(theirs, name, &stated));
        memcpy(ours, theirs, stated < size ? stated : size);
    }
    memcpy(ours, &size, sizeof size);
    return COPPICE_OK;
}

coppice_status write_sized(void *theirs, const void *ours, size_t size, const char *name)
{
    if (theirs == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the %s to fill is NULL", name);
    }
    size_t stated = 0;
    TRY(stated_size(theirs, name, &stated));
    memset(theirs, 0, stated);
    memcpy(theirs, ours, stated < size ? stated : size);
    memcpy(theirs, &stated, sizeof stated);
    return COPPICE_OK;
}
