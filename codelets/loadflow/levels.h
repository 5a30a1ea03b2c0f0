/* One scenario of a wide network, shared by a team of cores. On a GPU a single task of
 * scenarios.h does the same with the whole grid. */
#ifndef CODELETS_LOADFLOW_LEVELS_H
#define CODELETS_LOADFLOW_LEVELS_H

#include "codelets/loadflow/scenarios.h"
#include "codelets/ranges.h"

typedef enum level_action { START, BACKWARD, COMPENSATE, FORWARD, REPORT, SUMMARISE } level_action;

/* A member takes its share of the positions; in a REPORT, its share of all buses and lines. */
typedef struct level_step {
    level_action action;
    index_range positions;
    team_member member;
    int32_t iterations;
    bool converged;
} level_step;

/* The state is in `scratch`, and the team's notes in `results`. All arrays are the caller's. */
void submit_level_step(coppice_context *context, flow_blocks blocks, const flow_batch *batch,
                       level_step step);

typedef struct level_notes {
    int64_t widest_change; /* in this iteration, as note_change keeps it */
    coppice_flow_summary tallies[];
} level_notes;

#endif
