#include "algorithms/traversal/search.h"

#include "algorithms/traversal/remainder.h"
#include "codelets/integers.h"
#include "codelets/traversal/boundary.h"
#include "codelets/traversal/spread.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* A reach sweeps if its front has this share of the arcs, and again while it has that of the
 * vertices. */
enum { SWEEP_ARC_SHARE = 32, REPEATED_SWEEP_SHARE = 16 };

search_state state_at(const traversal *walk, const search *way, int holder_index)
{
    return (search_state){way->rule,
                          walk->holders[holder_index].own,
                          way->tally[holder_index],
                          way->pending[holder_index],
                          way->closed != NULL ? way->closed[holder_index] : NULL,
                          way->value[holder_index],
                          way->extra != NULL ? way->extra[holder_index] : NULL};
}

static int32_t *census_at(const traversal *walk, const search *way, int holder_index, int part)
{
    return &way->census[(int64_t)holder_index * walk->graph->part_count + part];
}

/* Rounded up, since a part with a count of 0 gets no task. */
static int64_t share_of_part(const traversal *walk, int part, int64_t count)
{
    return divide_up(count * walk->graph->parts[part].shape.vertices, walk->graph->vertices);
}

void assume_pending(const traversal *walk, search *way, int64_t count)
{
    for (int p = 0; p < walk->graph->part_count; p++) {
        for (int h = 0; h < walk->holder_count; h++) {
            *census_at(walk, way, h, p) =
                h == walk->holder_of[p] ? (int32_t)share_of_part(walk, p, count) : 0;
        }
    }
}

static int64_t pending_in_part(const traversal *walk, const search *way, int part)
{
    int64_t count = 0;
    for (int h = 0; h < walk->holder_count; h++) {
        count += *census_at(walk, way, h, part);
    }
    return count;
}

static int64_t pending_in(const traversal *walk, const search *way)
{
    int64_t count = 0;
    for (int p = 0; p < walk->graph->part_count; p++) {
        count += pending_in_part(walk, way, p);
    }
    return count;
}

/* The vertices of `part` that another holder has pending, if this rank is either end. */
static int32_t letter_size(const traversal *walk, const search *way, int sender, int part)
{
    int receiver = walk->holder_of[part];
    bool concerns_us = owner_is_local(walk->context, walk->holders[sender].owner) ||
                       owner_is_local(walk->context, walk->holders[receiver].owner);
    return sender != receiver && concerns_us ? *census_at(walk, way, sender, part) : 0;
}

static coppice_status submit_letters(traversal *walk, const search *way)
{
    int parts = walk->graph->part_count;
    int pairs = walk->holder_count * parts;
    coppice_block **letters = NEW(&walk->mail.memory, coppice_block *, pairs);
    for (int i = 0; i < pairs && letters != NULL; i++) {
        int32_t size = letter_size(walk, way, i / parts, i % parts);
        if (size > 0) {
            letters[i] =
                block_create(&walk->mail, walk->holders[i / parts].owner, letter_bytes(size));
        }
    }
    TRY(agree(walk->context, letters == NULL ? COPPICE_OUT_OF_MEMORY : store_status(&walk->mail)));
    for (int i = 0; i < pairs; i++) {
        if (letters[i] != NULL) {
            search_state sender = state_at(walk, way, i / parts);
            submit_pack(walk->context, letters[i], &sender, walk->graph->parts[i % parts].shape,
                        way->census[i]);
        }
    }
    for (int i = 0; i < pairs; i++) {
        if (letters[i] != NULL) {
            search_state receiver = state_at(walk, way, walk->holder_of[i % parts]);
            submit_unpack(walk->context, &receiver, letters[i], way->census[i]);
        }
    }
    return COPPICE_OK;
}

void submit_looks(traversal *walk, const search *way, sweep_plan plan, replicas output)
{
    for (int p = 0; p < walk->graph->part_count; p++) {
        const graph_part *part = &walk->graph->parts[p];
        search_state state = state_at(walk, way, walk->holder_of[p]);
        bool peels = plan.kind == SWEEP_PEEL || plan.kind == SWEEP_COUNT;
        sweep_blocks blocks = {state.tally, output[walk->holder_of[p]], state.closed,
                               plan.kind != SWEEP_REACH ? state.value : NULL,
                               peels ? state.extra : NULL};
        submit_sweep(walk->context, plan, blocks, way->is_backward ? part->out : part->in,
                     part->shape, share_of_part(walk, p, walk->open));
    }
}

static void submit_spreads(traversal *walk, const search *way, int launches)
{
    for (int p = 0; p < walk->graph->part_count; p++) {
        const graph_part *part = &walk->graph->parts[p];
        int64_t pending = pending_in_part(walk, way, p);
        if (pending > 0) {
            search_state state = state_at(walk, way, walk->holder_of[p]);
            submit_spread(walk->context, &state, way->is_backward ? part->in : part->out,
                          part->shape, walk->graph->vertices, pending, launches);
        }
    }
    /* With one part the tally says enough. */
    for (int h = 0; h < walk->holder_count && walk->graph->part_count > 1; h++) {
        search_state state = state_at(walk, way, h);
        submit_census(walk->context, &state, walk->bounds, walk->graph->part_count);
    }
}

/* The front's arcs are foretold from the degrees just seen, since hubs neighbour hubs. */
static bool is_worth_sweeping(const traversal *walk, const search *way, int64_t pending)
{
    const coppice_graph *graph = walk->graph;
    if (way->rule != RULE_REACH || pending < SMALLEST_SWEPT_FRONT) {
        return false;
    }
    if (way->has_swept) {
        return pending * REPEATED_SWEEP_SHARE > graph->vertices;
    }
    int64_t degree = larger(divide_up(graph->arcs, graph->vertices),
                            (int64_t)way->gained.work / larger((int64_t)way->gained.found, 1));
    return (double)pending * (double)degree * SWEEP_ARC_SHARE > (double)graph->arcs;
}

/* A GPU does more between two looks from the host as a search goes on. A reach starts slowly, so as
 * not to miss the moment for a sweep, and so does a search that other parts may be waiting for. */
static int launches_in(const traversal *walk, const search *way, int64_t round)
{
    int64_t doublings = way->rule == RULE_REACH ? larger(round - 2, 0) : round + 1;
    int most = walk->holder_count > 1 ? MOST_LAUNCHES / 4 : MOST_LAUNCHES;
    return (int)smaller(1 << smaller(doublings, MOST_LAUNCHES), most);
}

static void submit_round(traversal *walk, search *way, int launches)
{
    int64_t pending = pending_in(walk, way);
    way->has_swept = is_worth_sweeping(walk, way, pending);
    if (way->has_swept) {
        share(walk, way->closed, BITS);
        submit_looks(walk, way, (sweep_plan){.kind = SWEEP_REACH}, way->pending);
    } else if (pending > 0) {
        submit_spreads(walk, way, launches);
        way->has_spread = true;
    }
}

static bool has_work(const traversal *walk, int count)
{
    return walk->open > 0 && walk->remainder.lists == NULL &&
           pending_in(walk, &walk->ways[0]) + pending_in(walk, &walk->ways[count - 1]) > 0;
}

static coppice_status run_round(traversal *walk, int count)
{
    search *ways = walk->ways;
    for (int w = 0; w < count && walk->holder_count > 1; w++) {
        TRY(submit_letters(walk, &ways[w]));
    }
    TRY(ways->rule != RULE_JOIN ? consider_gathering(walk) : COPPICE_OK);
    if (walk->remainder.lists != NULL) {
        return COPPICE_OK;
    }
    int launches = launches_in(walk, ways, ways->rounds++);
    for (int w = 0; w < count; w++) {
        submit_round(walk, &ways[w], launches);
    }
    TRY(await_round(walk, count));
    account_for_round(walk, count, launches);
    for (int w = 0; w < count; w++) {
        if (ways[w].has_swept) {
            assume_pending(walk, &ways[w], (int64_t)ways[w].gained.pending);
        }
    }
    return COPPICE_OK;
}

coppice_status start_searches(traversal *walk, int count, int64_t rounds, bool *is_wide)
{
    *is_wide = false;
    while (has_work(walk, count) && !*is_wide && walk->ways->rounds < rounds) {
        TRY(run_round(walk, count));
        *is_wide = walk->ways[0].has_swept || walk->ways[count - 1].has_swept;
    }
    return COPPICE_OK;
}

coppice_status run_searches(traversal *walk, int count)
{
    while (has_work(walk, count)) {
        TRY(run_round(walk, count));
    }
    walk->ways->rounds = 0;
    return COPPICE_OK;
}
