/* Traces in the Trace Event format: a process for each rank, a thread for each worker. */
#include "formats/text/output.h"
#include "runtime/tasks/trace.h"

#include <coppice/io.h>

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

typedef struct event_list {
    trace_event *events;
    int64_t count;
} event_list;

static int by_worker_then_time(const void *left, const void *right)
{
    const trace_event *a = left;
    const trace_event *b = right;
    if (a->rank != b->rank) {
        return a->rank - b->rank;
    }
    if (a->worker_id != b->worker_id) {
        return a->worker_id - b->worker_id;
    }
    return (a->start > b->start) - (a->start < b->start);
}

static int put_bytes(const char *bytes, size_t length, void *file)
{
    output_bytes(file, bytes, length);
    return 0;
}

/* Takes over `record`. Records are written one by one: a tree of them all would be huge. */
static coppice_status put_record(output *file, json_t *record, const char *after)
{
    int failed =
        json_dump_callback(record, put_bytes, file, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(record);
    output_text(file, after);
    return failed ? FAIL(COPPICE_OUT_OF_MEMORY, "out of host memory while writing the trace")
                  : COPPICE_OK;
}

/* Perfetto takes thread 0, and the one with its process's number, for one and the same. */
static int thread_number(const trace_event *event)
{
    return 1000 * (event->rank + 1) + event->worker_id;
}

static coppice_status put_name(output *file, const char *kind, const trace_event *event,
                               json_t *name)
{
    return put_record(file,
                      json_pack("{ss ss si si s{so}}", "ph", "M", "name", kind, "pid", event->rank,
                                "tid", thread_number(event), "args", "name", name),
                      ",\n");
}

static double finite_or_zero(double number)
{
    return isfinite(number) ? number : 0;
}

/* Each as [block, bytes, "r", "w", "rw", or "" for scratch]. */
static json_t *operand_records(const traced_task *task)
{
    static const char *const modes[] = {"", "r", "w", "rw"};
    json_t *list = json_array();
    for (const traced_operand *used = task->operands; used < task->operands + task->operand_count;
         used++) {
        json_array_append_new(list,
                              json_pack("[IIs]", (json_int_t)used->block, (json_int_t)used->bytes,
                                        modes[used->reads + 2 * used->writes]));
    }
    return list;
}

static json_t *task_record(const trace_event *event)
{
    const traced_task *task = &event->task;
    /* Perfetto rounds to nanoseconds, and drops a task that then overlaps the one before. */
    double duration = fmax(event->duration - 0.002, 0);
    return json_pack("{ss ss si si sf sf s{sf sf sI si si so}}", "ph", "X", "name", event->name,
                     "pid", event->rank, "tid", thread_number(event), "ts",
                     finite_or_zero(event->start), "dur", finite_or_zero(duration), "args", "flops",
                     finite_or_zero(event->flops), "bytes", finite_or_zero(event->bytes), "number",
                     (json_int_t)task->number, "owner", task->owner, "priority", task->priority,
                     "operands", operand_records(task));
}

static coppice_status put_events(output *file, const void *content)
{
    const event_list *list = content;
    output_text(file, "{\"traceEvents\":[\n");
    for (int64_t k = 0; k < list->count && !output_failed(file); k++) {
        const trace_event *event = &list->events[k];
        bool new_rank = k == 0 || event[-1].rank != event->rank;
        if (new_rank) {
            TRY(put_name(file, "process_name", event, json_sprintf("rank %d", event->rank)));
        }
        if (new_rank || event[-1].worker_id != event->worker_id) {
            TRY(put_name(file, "thread_name", event, json_string(event->worker)));
        }
        TRY(put_record(file, task_record(event), k + 1 < list->count ? ",\n" : "\n"));
    }
    output_text(file, "]}\n");
    return COPPICE_OK;
}

coppice_status coppice_write_trace(coppice_context *context, const char *path)
{
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    event_list list = {0};
    TRY(trace_collect(context, &list.events, &list.count));
    coppice_status status = COPPICE_OK;
    if (coppice_context_rank(context) == 0) {
        if (list.count > 0) {
            qsort(list.events, (size_t)list.count, sizeof *list.events, by_worker_then_time);
        }
        status = write_output(path, put_events, &list);
    }
    free(list.events);
    return coppice_agree(context, status);
}
