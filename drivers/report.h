/* The outcome of a run, gathered for a person and as JSON, and printed at the end. Adding to it
 * cannot fail: if memory runs out, the report is marked `incomplete`. */
#ifndef DRIVERS_REPORT_H
#define DRIVERS_REPORT_H

#include <coppice.h>

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct report {
    json_t *results, *seconds, *warnings;
    json_t *lines;      /* for a person */
    char message[2048]; /* of the first failure */
    bool speaks;        /* only rank 0 does */
    bool on_terminal;   /* standard error is one, so progress is shown */
    bool progress_shown;
    bool incomplete; /* memory ran out for some part of it */
    double phase_start;
    double time_left_shown_at;
} report;

void report_open(report *out, bool speaks);
void report_close(report *out);

/* A string for any bytes: those that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *text);

/* JSON has no infinity and no NaN, so those become null. */
json_t *json_finite(double value);

/* Results. The report takes over `value`. A number that is not finite becomes null. */
void report_json(report *out, const char *key, json_t *value);
void report_integer(report *out, const char *key, int64_t value);
void report_number(report *out, const char *key, double value);
void report_text(report *out, const char *key, const char *text);

/* Takes `value`, which may be NULL for want of memory, into one of the JSON arrays of a report. */
void report_append(report *out, json_t *array, json_t *value);

void report_line(report *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A coppice_log_function whose data is the report. A repeated warning is given once. */
void report_warning(const char *message, void *data);

/* Start a phase, and say so on a terminal. */
void report_progress(report *out, const char *activity);

/* On a terminal, show how far a phase has come once it has lasted a second. */
void report_time_left(report *out, const char *activity, double fraction_done, double seconds_left);

/* End the phase. Of several times under one key the least is kept. */
void report_time(report *out, const char *key);
double reported_time(const report *out, const char *key);

/* For a phase that comes in pieces: end one, and add up the times. */
double report_elapsed(report *out);
void report_add_time(report *out, const char *key, double seconds);

/* Name the phase whose time is `compute` too. */
void report_main_phase(report *out, const char *key);

/* Give the message of a failure, unless an earlier one has. */
void report_message(report *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define COMMAND_ERROR(out, status, ...) (report_message(out, __VA_ARGS__), (status))
#define USAGE_ERROR(out, ...) COMMAND_ERROR(out, COPPICE_INVALID_ARGUMENT, __VA_ARGS__)
#define MEMORY_ERROR(out) COMMAND_ERROR(out, COPPICE_OUT_OF_MEMORY, "out of host memory")

#define TRY(call)                                                                                  \
    do {                                                                                           \
        coppice_status tried_ = (call);                                                            \
        if (tried_ != COPPICE_OK) {                                                                \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

/* Keep the library's message for a failure, before clean-up can replace it. Returns `status`. */
coppice_status report_status(report *out, coppice_status status);

/* The `run` object, from what each rank has; `info` is NULL if there was no context. */
void report_run(report *out, const coppice_rank_info *info, int ranks);

/* The report as one JSON object with a line end, to free(); NULL without memory. */
char *report_as_json(report *out, coppice_status status);

/* Print the JSON or the lines to `stream`, and a failure to standard error. */
void report_print(report *out, coppice_status status, bool as_json, FILE *stream);

/* The start of a text from a file, without the control characters that would break a summary. */
void print_start_of(FILE *line, const char *text, size_t longest);

/* The same for a name. */
void print_plainly(FILE *line, const char *text);

/* A size for a person, such as "1.5 GiB". */
typedef struct size_text {
    char text[24];
} size_text;

size_text readable_size(int64_t bytes);

static inline const char *plural(int64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

#endif
