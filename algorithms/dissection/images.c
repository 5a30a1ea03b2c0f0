#include "algorithms/dissection/images.h"

#include "algorithms/distribution/fill.h"
#include "codelets/array/copy.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/tasks/loop.h"

static coppice_block *create_words(store *blocks, int owner, int64_t count)
{
    return block_create(blocks, owner, count * (int64_t)sizeof(int32_t));
}

/* Whether that is worth the tasks, and its largest task fits. */
static bool open_room(store *blocks, int owner, part_images *part)
{
    enum { LEAST_ARCS = 1 << 16 };
    coppice_context *context = blocks->context;
    level_shape shape = {part->piece->graph.count, part->piece->graph.arcs, true};
    bool has_gpu = owner_at(context, owner)->gpu >= 0;
    int64_t work_bytes =
        coarsening_work_bytes(shape, has_gpu ? 1 : owner_at(context, owner)->workers, has_gpu);
    int64_t level_bytes = 4 * level_words((level_shape){shape.count, shape.room, false});
    if (shape.room < LEAST_ARCS || shape.count <= shared_level_size(part->piece) ||
        (!has_gpu && loop_members(context) == 1) || work_bytes > BLOCK_LIMIT ||
        level_bytes > BLOCK_LIMIT ||
        (has_gpu && work_bytes + 2 * level_bytes > task_memory_limit(context))) {
        return false;
    }
    part->levels[0] = (level_block){
        start_filling(blocks, owner, part->piece->graph.weights, 4 * level_words(shape)), shape};
    part->room = (coarsening_room){block_create_filled(blocks, owner, &part->seen, sizeof(tally)),
                                   create_words(blocks, owner, shape.count),
                                   create_words(blocks, owner, (int64_t)shape.count + 1),
                                   block_create(blocks, owner, work_bytes)};
    return true;
}

static coppice_status find_clusters(store *blocks, part_images *part)
{
    TRY(store_status(blocks));
    int depth = part->shared.depth;
    level_block fine = part->levels[depth];
    part->clusters[depth] = create_words(blocks, coppice_block_owner(fine.words), fine.shape.count);
    TRY(store_status(blocks));
    submit_clustering(blocks->context, part->clusters[depth], fine,
                      seed_of_level(seed_of(part->piece), depth), part->room);
    return COPPICE_OK;
}

/* Wait for the part's tasks. Returns the clusters found, and notes the arcs of the newest level. */
static int32_t take_counts(part_images *part)
{
    tally now;
    read_block(part->room.counts, &now, sizeof now);
    tally before = part->seen;
    part->seen = now;
    /* The tally is never reset, so only its differences mean anything. */
    part->shared.levels[part->shared.depth].arcs += (int32_t)(now.work - before.work);
    return (int32_t)(now.found - before.found);
}

static coppice_status add_level(store *blocks, part_images *part)
{
    int depth = part->shared.depth;
    level_block fine = part->levels[depth];
    int32_t clusters = take_counts(part);
    level_shape shape = {clusters, part->shared.levels[depth].arcs, false};
    /* After a fault the tasks are skipped, and find no clusters. */
    part->is_growing = is_worth_a_level(fine.shape.count, clusters);
    if (!part->is_growing) {
        return COPPICE_OK;
    }
    level_block coarse = {create_words(blocks, coppice_block_owner(fine.words), level_words(shape)),
                          shape};
    TRY(store_status(blocks));
    submit_contraction(blocks->context, coarse, fine, part->clusters[depth], part->room);
    part->levels[++part->shared.depth] = coarse;
    part->is_growing = clusters > shared_level_size(part->piece);
    return part->is_growing ? find_clusters(blocks, part) : COPPICE_OK;
}

static void open_levels(part_images *part)
{
    hierarchy *shared = &part->shared;
    for (; part->opened < shared->depth; part->opened++) {
        int depth = part->opened + 1;
        int32_t arcs = shared->levels[depth].arcs;
        shared->clusters[depth - 1] = block_open(part->clusters[depth - 1], COPPICE_READ);
        shared->levels[depth] = level_in(block_open(part->levels[depth].words, COPPICE_READ),
                                         part->levels[depth].shape);
        shared->levels[depth].arcs = arcs;
    }
}

static int32_t *start_fetching(store *blocks, coppice_block *words, int64_t first, int64_t count)
{
    int32_t *copy = NEW_UNSET(&blocks->memory, int32_t, count);
    if (copy != NULL) {
        submit_bytes_out(blocks->context, words, 4 * first, copy, COPPICE_HOST, 4 * count);
    }
    return copy;
}

/* Most of a level's room is unused, and opening its block would pin memory for all of it. */
static coppice_status fetch_levels(store *blocks, part_images *part)
{
    hierarchy *shared = &part->shared;
    for (int depth = 1; depth <= shared->depth; depth++) {
        level_block from = part->levels[depth];
        level *graph = &shared->levels[depth];
        int64_t count = graph->count = from.shape.count;
        /* The weights, firsts and ends come first: the last end tells how many arcs to fetch. */
        graph->weights = start_fetching(blocks, from.words, 0, 3 * count);
        block_wait(from.words);
        TRY(store_status(blocks));
        TRY(fault_so_far(blocks->context));
        graph->firsts = graph->weights + count;
        graph->ends = graph->firsts + count;
        int32_t used = graph->ends[count - 1];
        graph->heads = start_fetching(blocks, from.words, 3 * count, used);
        graph->strengths = start_fetching(blocks, from.words, 3 * count + from.shape.room, used);
        shared->clusters[depth - 1] =
            start_fetching(blocks, part->clusters[depth - 1], 0, graph[-1].count);
        block_wait(from.words);
        block_wait(part->clusters[depth - 1]);
    }
    return store_status(blocks);
}

static coppice_status bring_to_host(store *blocks, part_images *part)
{
    (void)take_counts(part);
    if (owner_at(blocks->context, coppice_block_owner(part->room.counts))->gpu >= 0) {
        return fetch_levels(blocks, part);
    }
    open_levels(part);
    return COPPICE_OK;
}

static coppice_status coarsen_alone(void *object, portion turn)
{
    part_images *part = (part_images *)object + turn.first;
    /* A part with a room is coarsened by tasks. */
    if (part->piece == NULL || part->room.counts != NULL) {
        return COPPICE_OK;
    }
    return coarsen(&part->shared, shared_level_size(part->piece), seed_of(part->piece),
                   &part->memory);
}

coppice_status make_images(store *blocks, part_images *parts, int count)
{
    static const host_loop alone = HOST_LOOP("coarsen", coarsen_alone);
    int growing = 0;
    for (part_images *part = parts; part < parts + count; part++) {
        if (part->piece != NULL) {
            part->shared.levels[0] = part->piece->graph;
            part->is_growing =
                open_room(blocks, local_owner_in_turn(blocks->context, growing), part);
            growing += part->is_growing;
            TRY(part->is_growing ? find_clusters(blocks, part) : COPPICE_OK);
        }
    }
    TRY(run_loop(blocks->context, &alone, parts, count, 1));
    /* While the host waits for one part, the others' tasks run. */
    for (int k = 0; growing > 0; k = (k + 1) % count) {
        if (parts[k].is_growing) {
            TRY(add_level(blocks, &parts[k]));
            growing -= !parts[k].is_growing;
        }
    }
    for (part_images *part = parts; part < parts + count; part++) {
        TRY(part->room.counts != NULL ? bring_to_host(blocks, part) : COPPICE_OK);
    }
    return fault_so_far(blocks->context);
}

void close_images(part_images *part)
{
    for (int depth = 0; depth < part->opened; depth++) {
        block_close(part->clusters[depth]);
        block_close(part->levels[depth + 1].words);
    }
    arena_release(&part->memory);
}
