#include "bench/trace.h"

#include "tests/support/job.h"

#include <jansson.h>
#include <math.h>

static json_t *load_trace(const char *path)
{
    json_error_t error;
    json_t *trace = json_load_file(path, 0, &error);
    if (!json_is_array(json_object_get(trace, "traceEvents"))) {
        job_abort("%s is not a trace", path);
    }
    return trace;
}

/* False for the events that only name ranks and workers. */
static bool is_task(json_t *event, int *rank, double *start)
{
    double duration = 0;
    return json_unpack(event, "{s:i, s:F, s:F}", "pid", rank, "ts", start, "dur", &duration) == 0 &&
           *rank >= 0 && *rank < job_ranks();
}

double *trace_latest_starts(const char *path)
{
    double *latest_starts = job_allocate(job_ranks(), sizeof *latest_starts);
    json_t *trace = load_trace(path);
    json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        int rank = 0;
        double start = 0;
        if (is_task(json_array_get(events, i), &rank, &start)) {
            latest_starts[rank] = fmax(latest_starts[rank], start);
        }
    }
    json_decref(trace);
    return latest_starts;
}

void trace_keep_later_tasks(const char *path, const double *latest_starts)
{
    json_t *trace = load_trace(path);
    json_t *events = json_object_get(trace, "traceEvents");
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(events); i++) {
        int rank = 0;
        double start = 0;
        json_t *event = json_array_get(events, i);
        if (!is_task(event, &rank, &start) || start > latest_starts[rank]) {
            json_array_append(kept, event);
        }
    }
    if (json_object_set_new(trace, "traceEvents", kept) != 0 ||
        json_dump_file(trace, path, JSON_COMPACT | JSON_REAL_PRECISION(12)) != 0) {
        job_abort("cannot write %s", path);
    }
    json_decref(trace);
}
