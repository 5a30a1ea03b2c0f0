#include "algorithms/traversal/remainder.h"

#include "algorithms/traversal/selection.h"
#include "codelets/array/slice.h"
#include "codelets/integers.h"
#include "codelets/traversal/spread.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>

/* In microseconds. A visit is to a vertex or an arc. */
static const double CORE_VISIT = 0.018;
static const double GPU_VISIT = 0.00005;
static const double GPU_STEP = 2.0;
static const double ROUND = 120;
static const double EXCHANGE = 200;
static const double STREAMED_WORD = 0.0005;

/* Colours pass along an arc several times where one core would visit it once. */
enum { RECOLOURING = 4 };

/* The share of the serial time that a search may lose before it has earned anything. */
static const double ADVANCE = 0.02;

/* Beyond this many visits, and beyond one rank's share, a remainder strains the root's memory. It
 * is then gathered only to escape a far greater loss of time. */
enum { SMALL_REMAINDER = 1 << 22, RELUCTANCE = 16 };

static double visits_for(const traversal *walk, int64_t vertices)
{
    return (double)vertices * (1 + (double)walk->graph->arcs / walk->graph->vertices);
}

void note_settled(traversal *walk, int64_t vertices)
{
    walk->open -= vertices;
    walk->spent_us = fmax(0, walk->spent_us - visits_for(walk, vertices) * CORE_VISIT);
}

void account_for_round(traversal *walk, int count, int launches)
{
    double work = 0;
    for (const search *way = walk->ways; way < walk->ways + count; way++) {
        work += (double)way->gained.work + (way->has_swept ? (double)walk->open : 0);
    }
    const owner_info *root = owner_at(walk->context, walk->holders[0].owner);
    double chain = root->gpu >= 0 ? launches * GPU_QUOTA * GPU_STEP
                                  : fmin(work / count, CORE_QUOTA) * CORE_VISIT;
    double bulk =
        work / walk->holder_count * (root->gpu >= 0 ? GPU_VISIT : CORE_VISIT / root->workers);
    walk->spent_us += ROUND + (walk->holder_count > 1 ? EXCHANGE : 0) + fmax(chain, bulk);
    /* A chain that a single core follows earns nothing. */
    double shared = fmax(0, work / count - (root->gpu >= 0 ? 0 : CORE_QUOTA));
    walk->earned_us += shared * CORE_VISIT / (walk->ways->rule == RULE_COLOUR ? RECOLOURING : 1);
    for (const search *way = walk->ways; way < walk->ways + count; way++) {
        if (way->rule == RULE_TRIM || way->rule == RULE_LEVEL) {
            walk->open -= (int64_t)way->gained.found;
        }
    }
}

static bool has_lost_too_much(const traversal *walk)
{
    double visits = visits_for(walk, walk->open);
    double whole = visits_for(walk, walk->graph->vertices);
    double serial = visits * CORE_VISIT + whole * STREAMED_WORD;
    /* Cores win at colouring only if it ends soon. */
    bool colours_on_cores =
        walk->ways->rule == RULE_COLOUR && owner_at(walk->context, walk->holders->owner)->gpu < 0;
    double allowed = 2 * ROUND + ADVANCE * serial +
                     fmin(walk->earned_us, colours_on_cores ? serial / 3 : serial);
    bool is_large =
        walk->holder_count > 1 && visits > fmax(SMALL_REMAINDER, whole / walk->holder_count);
    return walk->spent_us > (is_large ? RELUCTANCE * allowed : allowed);
}

static bool has_room(const traversal *walk, int64_t list_bytes, bool is_new)
{
    bool is_root = owner_is_local(walk->context, walk->holders[0].owner);
    bool is_on_gpu = owner_at(walk->context, walk->holders[0].owner)->gpu >= 0;
    double bytes = (is_on_gpu ? 20.0 * walk->graph->vertices : 0) +
                   (is_on_gpu || is_new ? 2.0 * (double)list_bytes : 0);
    return (!is_new || list_bytes <= smaller(BLOCK_LIMIT, task_memory_limit(walk->context))) &&
           require_memory(walk->context, "a serial search", is_root ? bytes : 0) == COPPICE_OK;
}

/* A part's offsets count from its own first arc, so they are shifted once they are in place. Only
 * the last part brings the closing offset. */
static void submit_joining(traversal *walk, const arc_selection *chosen, coppice_block *lists)
{
    int32_t arcs = 0;
    for (int p = 0; p < walk->graph->part_count; p++) {
        const part_selection *part = &chosen->parts[p];
        index_range offsets = vertices_of(walk->graph->parts[p].shape);
        offsets.end += p == walk->graph->part_count - 1;
        submit_paste(walk->context, lists, 4 * (neighbours_start(walk->graph->vertices) + arcs),
                     part->arcs.heads, 4 * (int64_t)part->count);
        submit_paste(walk->context, lists, 4 * (int64_t)offsets.first, part->arcs.offsets,
                     4 * (int64_t)(offsets.end - offsets.first));
        coppice_operand operands[COPPICE_MAX_OPERANDS] = {
            {walk->ways[FORWARD].tally[0], COPPICE_CONCURRENT}, {lists, COPPICE_CONCURRENT}};
        submit_step_task(walk->context, (step_arguments){STEP_SHIFT, offsets, .number = arcs},
                         operands);
        arcs += part->count;
    }
}

static coppice_status gather_open_arcs(traversal *walk, arc_selection *chosen)
{
    const coppice_graph *graph = walk->graph;
    TRY(open_selection(graph, SELECT_OPEN, false, chosen));
    for (int p = 0; p < graph->part_count; p++) {
        chosen->parts[p].table = walk->settled[walk->holder_of[p]];
    }
    TRY(count_selection(chosen));
    int64_t words = neighbours_start(graph->vertices) + chosen->count;
    if (has_room(walk, 4 * words, true)) {
        coppice_block *lists = new_root_words(walk, &walk->home, words);
        TRY(agree_on_blocks(walk, &walk->home));
        TRY(submit_selection(chosen, false));
        submit_joining(walk, chosen, lists);
        walk->remainder = (remainder_lists){lists, graph->vertices};
    }
    return COPPICE_OK;
}

coppice_status consider_gathering(traversal *walk)
{
    if (walk->serial == SERIAL_NEVER || (walk->serial == SERIAL_AUTO && !has_lost_too_much(walk))) {
        return COPPICE_OK;
    }
    walk->serial = SERIAL_NEVER; /* if it does not fit now */
    const coppice_graph *graph = walk->graph;
    /* One part's lists serve as they are, since the serial tasks pass over settled vertices. */
    if (graph->part_count == 1) {
        if (has_room(walk, coppice_block_bytes(graph->parts->out), false)) {
            walk->remainder = (remainder_lists){graph->parts->out, graph->vertices};
        }
        return COPPICE_OK;
    }
    share(walk, walk->settled, BITS);
    arc_selection chosen;
    coppice_status status = gather_open_arcs(walk, &chosen);
    store_recycle(&chosen.home);
    return status;
}
