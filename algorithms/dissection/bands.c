#include "algorithms/dissection/bands.h"

#include "algorithms/distribution/fill.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/tasks/loop.h"

typedef struct band_batch {
    network_batch places;
    attempt *attempts[MOST_NETWORKS];
    int64_t network_words;
    int64_t work_words;
    int64_t cut_bytes;
    int32_t *networks;
    const uint8_t *cuts;
} band_batch;

int32_t least_band_for_a_gpu(const coppice_context *context)
{
    enum { ARCS_PER_CORE = 20000 };
    bool has_gpu = owner_at(context, first_local_owner(context))->gpu >= 0;
    return has_gpu ? ARCS_PER_CORE * loop_members(context) : INT32_MAX;
}

static band_batch gather_bands(attempt *attempts, int count, int64_t most_bytes)
{
    band_batch batch = {0};
    for (int k = 0; k < count && batch.places.count < MOST_NETWORKS; k++) {
        network_shape shape = attempts[k].around.shape;
        int64_t network_end = batch.network_words + network_words(shape);
        int64_t work_end = batch.work_words + preflow_words(shape);
        int64_t cuts_end = batch.cut_bytes + 2 * (int64_t)shape.count;
        /* A band that does not fit now may fit a later batch. */
        if (shape.count == 0 || 4 * (network_end + work_end) + cuts_end > most_bytes) {
            continue;
        }
        batch.attempts[batch.places.count] = &attempts[k];
        batch.places.networks[batch.places.count++] =
            (network_place){shape, (int32_t)batch.network_words, (int32_t)batch.work_words,
                            (int32_t)batch.cut_bytes};
        batch.network_words = network_end;
        batch.work_words = work_end;
        batch.cut_bytes = cuts_end;
    }
    return batch;
}

static coppice_status build_one(void *object, portion turn)
{
    const band_batch *batch = object;
    const attempt *own = batch->attempts[turn.first];
    build_network(own->graph, &own->state, &own->around,
                  batch->networks + batch->places.networks[turn.first].words);
    return COPPICE_OK;
}

static coppice_status move_one(void *object, portion turn)
{
    const band_batch *batch = object;
    attempt *own = batch->attempts[turn.first];
    move_band(own->graph, &own->state, batch->cuts + batch->places.networks[turn.first].cuts,
              &own->around);
    return COPPICE_OK;
}

static coppice_status cut_batch(store *blocks, band_batch *batch)
{
    static const host_loop building = HOST_LOOP("build band", build_one);
    static const host_loop moving = HOST_LOOP("move band", move_one);
    coppice_context *context = blocks->context;
    int owner = first_local_owner(context);
    /* Outside a block, because pinning so much memory would take as long as the cuts. */
    batch->networks = NEW_UNSET(&blocks->memory, int32_t, batch->network_words);
    TRY(store_status(blocks));
    TRY(run_loop(context, &building, batch, batch->places.count, 1));

    coppice_block *networks =
        start_filling(blocks, owner, batch->networks, 4 * batch->network_words);
    coppice_block *work = block_create(blocks, owner, 4 * batch->work_words);
    coppice_block *cuts = block_create(blocks, owner, batch->cut_bytes);
    TRY(store_status(blocks));
    submit_cuts(context, cuts, work, networks, batch->places);
    batch->cuts = block_open(cuts, COPPICE_READ);
    coppice_status status = fault_so_far(context);
    if (status == COPPICE_OK) {
        status = run_loop(context, &moving, batch, batch->places.count, 1);
    }
    block_close(cuts);
    return status;
}

coppice_status cut_bands_together(coppice_context *context, attempt *attempts, int count)
{
    int64_t limit = task_memory_limit(context);
    /* A band that has moved may have laid another, so they are gathered until none is left. */
    for (;;) {
        band_batch batch = gather_bands(attempts, count, smaller(limit, BLOCK_LIMIT));
        if (batch.places.count == 0) {
            return COPPICE_OK;
        }
        store blocks = {.context = context};
        coppice_status status = cut_batch(&blocks, &batch);
        store_recycle(&blocks);
        TRY(status);
    }
}
