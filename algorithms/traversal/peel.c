#include "algorithms/traversal/peel.h"

#include "algorithms/traversal/remainder.h"
#include "codelets/integers.h"
#include "runtime/status.h"

/* A level is wide if it has this share of the open vertices. */
enum { SWEEP_SHARE = 64, LONGEST_BATCH = 16 };

/* `spare` takes the result, and then the bitmaps change places. */
static void submit_level(traversal *walk, int count, replicas *spare, sweep_plan *plan)
{
    for (int w = 0; w < count; w++) {
        submit_looks(walk, &walk->ways[w], *plan, *spare);
    }
    replicas before = walk->settled;
    walk->ways[FORWARD].closed = walk->ways[BACKWARD].closed = walk->settled = *spare;
    *spare = before;
    share(walk, walk->settled, BITS);
    plan->is_first = false;
    plan->level++;
}

/* Sweep while the levels are wide. `is_done` stays false if some remain. While they keep their
 * width, the host looks less and less often. */
static coppice_status peel_by_sweeps(traversal *walk, int count, replicas spare, sweep_plan *plan,
                                     bool *is_done)
{
    for (int64_t batch = 1, width = 0;;) {
        for (int64_t level = 0; level < batch; level++) {
            submit_level(walk, count, &spare, plan);
        }
        TRY(await_round(walk, count));
        int64_t found = 0;
        for (int w = 0; w < count; w++) {
            found += (int64_t)walk->ways[w].gained.found;
        }
        note_settled(walk, found);
        bool keeps_width = 3 * (found / batch) > 2 * width && width > 0;
        width = found / batch;
        *is_done = found == 0 || walk->open == 0;
        if (*is_done || width < SMALLEST_SWEPT_FRONT || width * SWEEP_SHARE < walk->open) {
            return COPPICE_OK;
        }
        batch =
            keeps_width ? smaller(smaller(2 * batch, LONGEST_BATCH), walk->open / width + 1) : 1;
    }
}

static coppice_status peel_by_counts(traversal *walk, int count, sweep_plan plan)
{
    plan.kind = SWEEP_COUNT;
    for (int w = 0; w < count; w++) {
        search *way = &walk->ways[w];
        /* The sweep sets only the counts of open, own vertices; take_offer needs 0 in all
         * others. */
        submit_fill_step(walk, w, EVERYWHERE, way->value, WORDS, 0);
        submit_fill_step(walk, w, EVERYWHERE, way->pending, BITS, 0);
        submit_looks(walk, way, plan, way->pending);
    }
    TRY(await_round(walk, count));
    for (search *way = walk->ways; way < walk->ways + count; way++) {
        assume_pending(walk, way, (int64_t)way->gained.pending);
    }
    TRY(run_searches(walk, count));
    share(walk, walk->settled, BITS);
    return COPPICE_OK;
}

coppice_status peel(traversal *walk, replicas levels, int32_t *level_count)
{
    int count = levels != NULL ? 1 : DIRECTIONS;
    /* A level must not see the next one being closed. Trimming only gains from it. */
    replicas spare = levels != NULL ? new_replicas(walk, BITS) : walk->settled;
    TRY(agree_on_blocks(walk, &walk->home));
    for (search *way = walk->ways; way < walk->ways + count; way++) {
        way->rule = levels != NULL ? RULE_LEVEL : RULE_TRIM;
        way->closed = walk->settled;
        way->extra = levels;
    }
    if (levels != NULL && walk->holder_count > 1) {
        submit_fill_step(walk, FORWARD, EVERYWHERE, levels, WORDS, 0);
    }
    sweep_plan plan = {SWEEP_PEEL, .is_first = true, .skips_loops = levels == NULL};
    bool is_done = false;
    TRY(peel_by_sweeps(walk, count, spare, &plan, &is_done));
    TRY(is_done ? COPPICE_OK : peel_by_counts(walk, count, plan));
    if (level_count != NULL) {
        *level_count = (int32_t)walk->ways[FORWARD].total.best;
    }
    return COPPICE_OK;
}
