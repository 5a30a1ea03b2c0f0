#include "algorithms/components/contraction.h"

#include "algorithms/components/condense.h"
#include "algorithms/components/strong.h"
#include "algorithms/components/weak.h"
#include "codelets/traversal/tarjan.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

/* It must spare this share of the vertices to be worth a new graph. */
enum { WORTHWHILE_SHARE = 4 };

/* With fewer cores than this, one Tarjan alone is as fast as a team's and the contraction. */
enum { SMALLEST_TEAM = 4 };

static bool has_joined_enough(const traversal *walk)
{
    return (int64_t)walk->ways[FORWARD].gained.found * WORTHWHILE_SHARE >= walk->graph->vertices;
}

static bool runs_on_teams(const traversal *walk)
{
    bool has_cores = true;
    for (int h = 0; h < walk->holder_count; h++) {
        const owner_info *where = owner_at(walk->context, walk->holders[h].owner);
        has_cores =
            has_cores && where->gpu < 0 && where->workers * walk->holder_count >= SMALLEST_TEAM;
    }
    return has_cores;
}

static void submit_tarjan_teams(traversal *walk, replicas parents, replicas lowest, replicas spare)
{
    submit_step_for(
        walk, FORWARD,
        (holder_step){STEP_START_SETS, EVERYWHERE, .operands = {{parents, COPPICE_CONCURRENT}}});
    submit_fill_step(walk, FORWARD, AT_HOME, lowest, WORDS, 0);
    for (int p = 0; p < walk->graph->part_count; p++) {
        const graph_part *part = &walk->graph->parts[p];
        int h = walk->holder_of[p];
        tarjan_blocks blocks = {
            walk->ways[FORWARD].tally[h], part->out, parents[h], lowest[h], spare[h],
            walk->ways[BACKWARD].value[h]};
        submit_tarjan(walk->context, blocks, vertices_of(part->shape), true);
    }
}

/* Sets `labels` at the root, if enough is joined. */
static coppice_status join_cheap_cycles(traversal *walk, coppice_components *joined)
{
    replicas parents = walk->ways[FORWARD].value;
    replicas labels = new_result(walk, &joined->home);
    replicas lowest = new_replicas(walk, WORDS);
    TRY(agree_on_blocks(walk, &joined->home));
    submit_step_for(
        walk, FORWARD,
        (holder_step){STEP_START_SETS, EVERYWHERE, .operands = {{parents, COPPICE_CONCURRENT}}});
    submit_step_on_lists(walk, STEP_JOIN_MUTUAL, parents);
    TRY(await_round(walk, 1));
    if (!has_joined_enough(walk) && runs_on_teams(walk)) {
        submit_tarjan_teams(walk, parents, lowest, labels);
        TRY(await_round(walk, 1));
    }
    if (has_joined_enough(walk)) {
        submit_roots(walk, parents, labels);
        joined->labels = labels[0];
    }
    return COPPICE_OK;
}

/* A vertex has become one of the contracted graph, which has a label in `inner`. The vertex's
 * leader is a member of that label. */
static coppice_status expand(traversal *walk, coppice_components *joined, coppice_components *inner,
                             replicas leaders)
{
    replicas members = walk->ways[FORWARD].value;
    submit_step_for(walk, FORWARD,
                    (holder_step){STEP_SCATTER, AT_ROOT,
                                  .operands = {{members, COPPICE_CONCURRENT},
                                               {&joined->numbers, COPPICE_READ},
                                               {&joined->labels, COPPICE_READ}}});
    replicas firsts = walk->ways[BACKWARD].value;
    submit_look_up(walk, firsts, &joined->numbers, &inner->labels);
    submit_look_up(walk, leaders, firsts, members);
    return settle(walk->context);
}

/* A graph is contracted only once. */
static coppice_status search_as_it_is(traversal *walk, replicas leaders,
                                      coppice_components_info *known)
{
    bool should_contract = false;
    TRY(start_strong_search(walk, &should_contract));
    return finish_strong_search(walk, leaders, known);
}

static coppice_status search_contracted(traversal *walk, coppice_components *joined,
                                        replicas leaders)
{
    coppice_graph *contracted = NULL;
    coppice_components inner = {0};
    TRY(number_components(joined));
    TRY(condense(joined, true, &contracted));
    coppice_status status = label_components(contracted, search_as_it_is, &inner);
    status = status == COPPICE_OK ? expand(walk, joined, &inner, leaders) : status;
    store_recycle(&inner.home);
    coppice_graph_free(contracted);
    return status;
}

coppice_status try_contraction(traversal *walk, replicas leaders, bool *is_done)
{
    coppice_components joined = {{.context = walk->context}, .graph = walk->graph};
    traversal aside; /* the caller may go on with its search */
    coppice_status status = open_traversal(walk->graph, &aside);
    status = status == COPPICE_OK ? join_cheap_cycles(&aside, &joined) : status;
    close_traversal(&aside);
    *is_done = joined.labels != NULL;
    status = status == COPPICE_OK && *is_done ? search_contracted(walk, &joined, leaders) : status;
    store_recycle(&joined.home);
    return status;
}
