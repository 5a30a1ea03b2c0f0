#include "algorithms/loadflow/levels.h"

#include "algorithms/distribution/fill.h"
#include "codelets/loadflow/levels.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

enum { LEAST_BUSES = 4096 };

typedef struct level_team {
    coppice_context *context;
    flow_blocks blocks;
    flow_batch batch;
    int32_t *cuts; /* between the runs of levels below the slacks; only wide levels run alone */
    bool *is_shared;
    int32_t runs;
} level_team;

/* Returns the members. */
static int32_t submit_level(const level_team *team, level_step step, bool is_shared)
{
    step.member.count =
        is_shared
            ? team_size(team->context, 0, step.positions.end - step.positions.first, LEAST_BUSES)
            : 1;
    for (step.member.index = 0; step.member.index < step.member.count; step.member.index++) {
        submit_level_step(team->context, team->blocks, &team->batch, step);
    }
    /* The next step needs this one, and would otherwise join its team. */
    block_fence(team->blocks.results);
    return step.member.count;
}

/* A parent lies before its children, so one task can take a run of narrow levels by position. */
static void cut_levels(level_team *team, const feeder *net)
{
    for (int32_t level = 1; level < net->shape.levels; level++) {
        bool is_shared = net->level_starts[level + 1] - net->level_starts[level] >= 2 * LEAST_BUSES;
        if (team->runs == 0 || is_shared || team->is_shared[team->runs - 1]) {
            team->is_shared[team->runs] = is_shared;
            team->cuts[team->runs++] = net->level_starts[level];
        }
    }
    team->cuts[team->runs] = net->shape.supplied;
}

/* Returns the widest change. */
static int64_t iterate(const level_team *team)
{
    for (int32_t r = team->runs - 1; r >= 0; r--) {
        submit_level(team, (level_step){BACKWARD, .positions = {team->cuts[r], team->cuts[r + 1]}},
                     team->is_shared[r]);
    }
    submit_level(team, (level_step){BACKWARD, .positions = {0, team->cuts[0]}}, true);
    submit_level(team, (level_step){.action = COMPENSATE}, false);
    for (int32_t r = 0; r < team->runs; r++) {
        submit_level(team, (level_step){FORWARD, .positions = {team->cuts[r], team->cuts[r + 1]}},
                     team->is_shared[r]);
    }
    level_notes *notes = block_open(team->blocks.results, COPPICE_READ_WRITE);
    int64_t change = notes->widest_change;
    notes->widest_change = 0;
    block_close(team->blocks.results);
    return change;
}

static void solve_scenario(const level_team *team)
{
    clear_block(team->blocks.results);
    level_step step = {START, .positions = {0, team->batch.shape.supplied}};
    submit_level(team, step, true);
    for (int64_t before = 0; !step.converged && step.iterations < team->batch.most_iterations;
         step.iterations++) {
        int64_t change = iterate(team);
        step.converged = has_converged(change, before, team->batch.tolerance);
        before = change;
    }
    step.action = REPORT;
    step.member.count = submit_level(team, step, true);
    step.action = SUMMARISE;
    submit_level_step(team->context, team->blocks, &team->batch, step);
}

coppice_status solve_by_levels(flow_call *call)
{
    store *from = &call->temporary;
    feeder_shape shape = call->flow->shape;
    bool is_root = coppice_context_rank(from->context) == 0;
    int64_t state_bytes = state_phasors(shape) * (int64_t)sizeof(phasor);
    int64_t notes_bytes = (int64_t)(sizeof(level_notes) + owner_at(from->context, 0)->workers *
                                                              sizeof(coppice_flow_summary));
    TRY(require_memory(from->context, "the scenario",
                       is_root ? (double)(state_bytes + extremes_bytes(shape)) : 0));
    level_team team = {from->context,
                       {block_create(from, 0, notes_bytes), call->flow->network,
                        block_create(from, 0, state_bytes), .columns = call->columns,
                        .extremes = new_extremes(call, 0)},
                       .cuts = NEW(&from->memory, int32_t, shape.levels + 1),
                       .is_shared = NEW(&from->memory, bool, shape.levels)};
    call->extremes = NEW(&from->memory, coppice_block *, 1);
    TRY(agree(from->context, store_status(from)));
    if (call->plan.all.has_extremes) {
        keep_extremes(call, team.blocks.extremes);
    }
    if (!is_root) {
        return COPPICE_OK;
    }
    if (call->plan.all.has_extremes) {
        clear_block(team.blocks.extremes);
    }
    feeder net = view_feeder(shape, block_open(call->flow->network, COPPICE_READ));
    cut_levels(&team, &net);
    block_close(call->flow->network);
    for (int64_t s = 0; s < call->plan.count; s++) {
        team.batch = batch_from(&call->plan, s, 1, true);
        solve_scenario(&team);
    }
    return COPPICE_OK;
}
