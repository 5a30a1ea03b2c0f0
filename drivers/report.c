#include "drivers/report.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>

static void put(report *out, json_t *object, const char *key, json_t *value)
{
    out->incomplete |= json_object_set_new(object, key, value) != 0;
}

void report_append(report *out, json_t *array, json_t *value)
{
    out->incomplete |= json_array_append_new(array, value) != 0;
}

void report_open(report *out, bool speaks)
{
    *out = (report){.results = json_object(),
                    .seconds = json_object(),
                    .warnings = json_array(),
                    .lines = json_array(),
                    .speaks = speaks,
                    .on_terminal = speaks && isatty(STDERR_FILENO)};
}

void report_close(report *out)
{
    json_decref(out->results);
    json_decref(out->seconds);
    json_decref(out->warnings);
    json_decref(out->lines);
}

/* The length of the character at `text`, or 0 if it is not UTF-8. */
static size_t character_length(const char *text)
{
    int32_t character = 0;
    ssize_t length = utf8proc_iterate((const uint8_t *)text, (ssize_t)strnlen(text, 4), &character);
    return length > 0 ? (size_t)length : 0;
}

json_t *json_text(const char *text)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    char *valid = malloc(strlen(text) * strlen(replacement) + 1);
    if (valid == NULL) {
        return NULL;
    }
    char *end = valid;
    while (*text != '\0') {
        size_t length = character_length(text);
        end = length > 0 ? mempcpy(end, text, length) : stpcpy(end, replacement);
        text += length > 0 ? length : 1;
    }
    json_t *string = json_stringn(valid, (size_t)(end - valid));
    free(valid);
    return string;
}

json_t *json_finite(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

void report_json(report *out, const char *key, json_t *value)
{
    put(out, out->results, key, value);
}

void report_integer(report *out, const char *key, int64_t value)
{
    report_json(out, key, json_integer(value));
}

void report_number(report *out, const char *key, double value)
{
    report_json(out, key, json_finite(value));
}

void report_text(report *out, const char *key, const char *text)
{
    report_json(out, key, json_text(text));
}

void report_line(report *out, const char *format, ...)
{
    char *line = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    report_append(out, out->lines, length >= 0 ? json_string_nocheck(line) : NULL);
    if (length >= 0) {
        free(line);
    }
}

static void clear_progress(report *out)
{
    if (out->progress_shown) {
        fputs("\r\033[K", stderr);
        out->progress_shown = false;
    }
}

void report_warning(const char *message, void *data)
{
    report *out = data;
    json_t *warning = json_text(message);
    for (size_t i = 0; i < json_array_size(out->warnings); i++) {
        if (json_equal(json_array_get(out->warnings, i), warning)) {
            json_decref(warning);
            return;
        }
    }
    report_append(out, out->warnings, warning);
    if (out->speaks) {
        clear_progress(out);
        fprintf(stderr, "coppice: warning: %s\n", message);
    }
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void report_progress(report *out, const char *activity)
{
    if (out->on_terminal) {
        clear_progress(out);
        fprintf(stderr, "%s...", activity);
        out->progress_shown = true;
    }
    out->phase_start = seconds_now();
}

void report_time_left(report *out, const char *activity, double fraction_done, double seconds_left)
{
    double now = seconds_now();
    if (out->on_terminal && now > out->phase_start + 1 && now > out->time_left_shown_at + 0.25) {
        long long left = (long long)seconds_left + 1;
        clear_progress(out);
        fprintf(stderr, "%s... %d%%, %lld:%02lld:%02lld left", activity, (int)(100 * fraction_done),
                left / 3600, left / 60 % 60, left % 60);
        out->progress_shown = true;
        out->time_left_shown_at = now;
    }
}

double reported_time(const report *out, const char *key)
{
    return json_real_value(json_object_get(out->seconds, key));
}

double report_elapsed(report *out)
{
    double seconds = seconds_now() - out->phase_start;
    clear_progress(out);
    return seconds;
}

void report_add_time(report *out, const char *key, double seconds)
{
    put(out, out->seconds, key, json_real(reported_time(out, key) + seconds));
}

void report_time(report *out, const char *key)
{
    double seconds = report_elapsed(out);
    if (json_object_get(out->seconds, key) == NULL || seconds < reported_time(out, key)) {
        put(out, out->seconds, key, json_real(seconds));
    }
}

void report_main_phase(report *out, const char *key)
{
    put(out, out->seconds, "compute", json_real(reported_time(out, key)));
}

void report_message(report *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (out->message[0] == '\0') {
        vsnprintf(out->message, sizeof out->message, format, arguments);
    }
    va_end(arguments);
}

coppice_status report_status(report *out, coppice_status status)
{
    if (status != COPPICE_OK) {
        report_message(out, "%s", coppice_last_message());
    }
    return status;
}

void report_run(report *out, const coppice_rank_info *info, int ranks)
{
    coppice_rank_info sum = {0};
    json_t *tasks_by_rank = json_array();
    for (int rank = 0; rank < ranks; rank++) {
        coppice_rank_info own = info != NULL ? info[rank] : (coppice_rank_info){0};
        sum.cpu_workers += own.cpu_workers;
        sum.gpus += own.gpus;
        sum.cpu_tasks += own.cpu_tasks;
        sum.cuda_tasks += own.cuda_tasks;
        sum.bytes_sent += own.bytes_sent;
        report_append(out, tasks_by_rank, json_integer(own.cpu_tasks + own.cuda_tasks));
    }
    json_t *run = json_object();
    put(out, run, "ranks", json_integer(ranks));
    put(out, run, "scheduler", json_text(info != NULL ? info->scheduler : ""));
    put(out, run, "cpu_workers", json_integer(sum.cpu_workers));
    put(out, run, "gpus", json_integer(sum.gpus));
    put(out, run, "cpu_tasks", json_integer(sum.cpu_tasks));
    put(out, run, "cuda_tasks", json_integer(sum.cuda_tasks));
    put(out, run, "tasks_by_rank", tasks_by_rank);
    put(out, run, "bytes_sent", json_integer(sum.bytes_sent));
    report_json(out, "run", run);
}

char *report_as_json(report *out, coppice_status status)
{
    if (status != COPPICE_OK) {
        report_text(out, "error", coppice_status_name(status));
        report_text(out, "message", out->message);
    }
    /* Present, as zero, even if the main phase was never reached. */
    report_main_phase(out, "compute");
    report_json(out, "seconds", json_incref(out->seconds));
    report_json(out, "warnings", json_incref(out->warnings));
    char *object = out->incomplete ? NULL : json_dumps(out->results, JSON_INDENT(2));
    char *text = NULL;
    if (object != NULL && asprintf(&text, "%s\n", object) < 0) {
        text = NULL;
    }
    free(object);
    out->incomplete |= text == NULL;
    return text;
}

void report_print(report *out, coppice_status status, bool as_json, FILE *stream)
{
    if (!out->speaks) {
        return;
    }
    clear_progress(out);
    if (as_json) {
        char *text = report_as_json(out, status);
        fputs(text != NULL ? text : "", stream);
        free(text);
    }
    for (size_t i = 0; !as_json && i < json_array_size(out->lines); i++) {
        fprintf(stream, "%s\n", json_string_value(json_array_get(out->lines, i)));
    }
    if (status != COPPICE_OK) {
        fflush(stream);
        fprintf(stderr, "coppice: %s\n", out->message);
    }
}

void print_start_of(FILE *line, const char *text, size_t longest)
{
    size_t i = 0;
    for (; text[i] != '\0' && (i < longest || (text[i] & 0xC0) == 0x80); i++) {
        fputc(iscntrl((unsigned char)text[i]) ? ' ' : text[i], line);
    }
    fputs(text[i] != '\0' ? "..." : "", line);
}

void print_plainly(FILE *line, const char *text)
{
    enum { LONGEST_NAME = 60 };
    print_start_of(line, text, LONGEST_NAME);
}

size_text readable_size(int64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = (double)bytes;
    int unit = 0;
    for (; size >= 1024; unit++) {
        size /= 1024;
    }
    size_text shown;
    snprintf(shown.text, sizeof shown.text, "%.*f %s", unit > 0 ? 1 : 0, size, units[unit]);
    return shown;
}
