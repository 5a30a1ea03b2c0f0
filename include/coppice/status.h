/* Statuses, their messages, and the library's version. */
#ifndef COPPICE_STATUS_H
#define COPPICE_STATUS_H

#ifdef __cplusplus
#define COPPICE_API extern "C" __attribute__((visibility("default")))
#else
#define COPPICE_API extern __attribute__((visibility("default")))
#endif

#define COPPICE_VERSION_MAJOR 0
#define COPPICE_VERSION_MINOR 1
#define COPPICE_VERSION_PATCH 0

/* The hundreds digit is the kind of failure, and the exit code of the command. */
typedef enum coppice_status {
    COPPICE_OK = 0,

    /* The input is well formed and has no answer. */
    COPPICE_NOT_POSITIVE_DEFINITE = 100,
    COPPICE_CHECK_FAILED = 101,
    COPPICE_NO_CONVERGENCE = 102,
    COPPICE_CYCLE = 103,
    COPPICE_NEGATIVE_CYCLE = 104,
    COPPICE_TASK_FAILED = 105, /* one of the program's own */
    COPPICE_SINGULAR = 106,    /* no x with any right digit exists, or was found */

    /* Wrong usage, or input that cannot be read or is not supported. */
    COPPICE_INVALID_ARGUMENT = 200,
    COPPICE_READ_FAILED = 201,
    COPPICE_MALFORMED_INPUT = 202,
    COPPICE_UNSUPPORTED = 203,
    COPPICE_NOT_SQUARE = 204,
    COPPICE_NOT_SYMMETRIC = 205,
    COPPICE_NOT_FINITE = 206,
    COPPICE_PATTERN_CHANGED = 207,
    COPPICE_NOT_FACTORED = 208,

    /* The machine or the runtime could not do it. */
    COPPICE_OUT_OF_MEMORY = 300,
    COPPICE_LIMIT_EXCEEDED = 301,
    COPPICE_WRITE_FAILED = 302,
    COPPICE_RUNTIME_FAULT = 303
} coppice_status;

/* The status in lower case without its prefix, such as "not_positive_definite". */
COPPICE_API const char *coppice_status_name(coppice_status status);

/* The cause of this thread's latest failure. Valid until the thread's next call. */
COPPICE_API const char *coppice_last_message(void);

/* The version of the library that is running, as "major.minor.patch". */
COPPICE_API const char *coppice_version(void);

#endif
