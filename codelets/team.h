/* Submitting one task for each core that shares a range, and the counters that they add to. Such
 * tasks are a *team*: they take their outputs as COPPICE_CONCURRENT, and run side by side. None may
 * wait for another, since StarPU may also run them one after the other. On a GPU a team is one
 * task. */
#ifndef CODELETS_TEAM_H
#define CODELETS_TEAM_H

#include "codelets/atomics.h"
#include "codelets/ranges.h"
#include "runtime/tasks/task.h"

/* Of a bitmap. The vertices start on a word. */
SHARED_RULE index_range words_of(index_range vertices)
{
    index_range range = {vertices.first / 32, bitmap_words(vertices.end)};
    return range;
}

/* Counters that are never reset, so that no task or transfer is spent on it: the host takes
 * differences. */
typedef struct tally {
    unsigned long long found;   /* vertices */
    unsigned long long work;    /* vertices and arcs visited */
    unsigned long long pending; /* vertices left for the next task; 0 only if there is none */
    unsigned long long best;    /* a maximum */
} tally;

SHARED_RULE void note_best(tally *counts, unsigned long long candidate)
{
    counts->best = candidate > counts->best ? candidate : counts->best;
}

/* From a core. */
void add_to_tally(tally *total, tally counts);

/* Submit `work` once for each member that `units` of it keep busy, after earlier teams on its
 * blocks. `member` lies in its arguments. */
void submit_team(coppice_context *context, coppice_task work, team_member *member, int64_t units,
                 int64_t least_units);

#endif
