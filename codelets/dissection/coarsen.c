#include "codelets/dissection/coarsen.h"

#include "codelets/array/radix.h"
#include "codelets/array/scan.h"
#include "codelets/dissection/contract.h"
#include "codelets/rule.h"

enum {
    PIECE = 1 << 9,
    /* Each member of a contraction reads all the vertices, so more would gain nothing. */
    MOST_CONTRACTING = 32,
    LEAST_ARCS = 1 << 13,
    LEAST_VERTICES = 1 << 14,
    /* A step along an arc takes a core about as long as streaming this. */
    BYTES_PER_ARC = 64
};

#define TEAM_RULE(rule, title)                                                                     \
    RULE_ON_CORES(rule, coarsening_view, view_coarsening, PIECE)                                   \
    static const coppice_codelet rule##_codelet = {                                                \
        .name = (title), rule##_cpu, IF_CUDA(rule##_cuda)};

TEAM_RULE(pick_for, "pick neighbours")
TEAM_RULE(mark_leader, "mark leaders")
TEAM_RULE(join_leader, "join clusters")

static void contract_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const coarsening_step *step = arguments;
    level coarse = level_in(data[0], step->coarse);
    level fine = level_in(data[3], step->fine);
    int32_t arcs = contract_clusters(&fine, data[4], &coarse, step->member, data[1]);
    add_to_tally(data[2], (tally){.work = (unsigned)arcs});
}

static const coppice_codelet contract_codelet = {
    .name = "contract", contract_cpu, IF_CUDA(contract_cuda)};

int64_t coarsening_work_bytes(level_shape finest, int members, bool may_use_gpu)
{
    members = members < MOST_CONTRACTING ? members : MOST_CONTRACTING;
    int64_t on_cores = 4 * contraction_words(finest.count, finest.count, members);
    int64_t on_gpu = 4 * padded_words(sort_workspace_bytes(finest.count) / 4) +
                     8 * padded_words(finest.count) + 16 * padded_words(finest.room) +
                     scan_scratch_bytes(finest.room > finest.count ? finest.room : finest.count);
    return may_use_gpu && on_gpu > on_cores ? on_gpu : on_cores;
}

void submit_clustering(coppice_context *context, coppice_block *clusters, level_block fine,
                       uint32_t seed, coarsening_room room)
{
    coarsening_step step = {fine.shape, .seed = seed, .range = {0, fine.shape.count}};
    coppice_cost by_arcs = {.bytes = BYTES_PER_ARC * (double)fine.shape.room};
    coppice_cost by_vertices = {.bytes = BYTES_PER_ARC * (double)fine.shape.count};
    submit_team(context,
                (coppice_task){&pick_for_codelet,
                               {{room.picks, COPPICE_CONCURRENT}, {fine.words, COPPICE_READ}},
                               COPPICE_ARGUMENTS(step),
                               .cost = by_arcs},
                &step.member, fine.shape.room, 4 * (int64_t)LEAST_ARCS);
    submit_team(context,
                (coppice_task){&mark_leader_codelet,
                               {{room.leaders, COPPICE_CONCURRENT}, {room.picks, COPPICE_READ}},
                               COPPICE_ARGUMENTS(step),
                               .cost = by_vertices},
                &step.member, fine.shape.count, 4 * (int64_t)LEAST_VERTICES);
    submit_scan(context, room.counts, room.leaders, fine.shape.count, room.work);
    submit_team(context,
                (coppice_task){&join_leader_codelet,
                               {{clusters, COPPICE_CONCURRENT},
                                {room.picks, COPPICE_READ},
                                {room.leaders, COPPICE_READ}},
                               COPPICE_ARGUMENTS(step),
                               .cost = by_vertices},
                &step.member, fine.shape.count, LEAST_VERTICES);
}

void submit_contraction(coppice_context *context, level_block coarse, level_block fine,
                        coppice_block *clusters, coarsening_room room)
{
    coarsening_step step = {fine.shape, .coarse = coarse.shape};
    int32_t arcs = coarse.shape.room;
    int32_t least = arcs / MOST_CONTRACTING < LEAST_ARCS ? LEAST_ARCS : arcs / MOST_CONTRACTING + 1;
    submit_team(context,
                (coppice_task){&contract_codelet,
                               {{coarse.words, COPPICE_CONCURRENT},
                                {room.work, COPPICE_CONCURRENT},
                                {room.counts, COPPICE_CONCURRENT},
                                {fine.words, COPPICE_READ},
                                {clusters, COPPICE_READ}},
                               COPPICE_ARGUMENTS(step),
                               {.bytes = 2.0 * BYTES_PER_ARC * arcs, .steps = 12}},
                &step.member, arcs, least);
}
