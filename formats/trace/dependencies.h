/* This room writes what a context has traced: json.c the times of its tasks, and dot.c their
 * graph.
 *
 * A trace does not record dependencies, so this header finds them again, from the tasks' blocks
 * and transfers. On one rank a task waits for an earlier one if either writes a block that both
 * use, unless they are one team. Between ranks, sends and receives match in their order. */
#ifndef FORMATS_TRACE_DEPENDENCIES_H
#define FORMATS_TRACE_DEPENDENCIES_H

#include "runtime/memory.h"
#include "runtime/tasks/trace.h"

/* Past this nobody could read the picture, and the work here is cubic. */
enum { MOST_DRAWN = 5000 };

typedef struct traced_run {
    trace_event *tasks;
    int64_t task_count;
    traced_transfer *transfers;
    int64_t transfer_count;
} traced_run;

/* A square of bits. */
typedef struct relation {
    uint64_t *bits;
    int64_t row_words;
} relation;

static inline bool is_related(relation pairs, int64_t from, int64_t to)
{
    return (pairs.bits[from * pairs.row_words + to / 64] >> (to % 64) & 1) != 0;
}

/* Relate each task to those that wait for it, unless they do so through another task. */
coppice_status find_dependencies(const traced_run *run, arena *memory, relation *direct);

#endif
