#include "algorithms/loadflow/batches.h"

#include "codelets/integers.h"
#include "codelets/loadflow/staging.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Buses times scenarios that are worth a task, and the bytes that a batch may stage. */
enum { LEAST_ON_CORES = 1 << 15, LEAST_ON_GPU = 1 << 23 };
enum { STAGED_ON_CORES = 8 << 20, STAGED_ON_GPU = 128 << 20, SCRATCH_ON_GPU = 1 << 30 };
enum { BATCHES_PER_CORE = 8, SLOTS_ON_GPU = 3 };

typedef struct owner_plan {
    double share;
    int64_t given;   /* scenarios so far */
    int64_t batches; /* so far */
    int64_t batch_size;
    int64_t staged_bytes[2]; /* of a scenario: its inputs and its results */
    int64_t scratch_bytes;
    int64_t slot_count;
    flow_blocks *slots;
} owner_plan;

static bool is_staged(const flow_call *call, int owner, int which)
{
    const flow_plan *plan = &call->plan;
    const owner_info *where = owner_at(call->temporary.context, owner);
    if (plan->method == ON_ONE_CORE || (plan->on_host && where->rank == 0 && where->gpu < 0)) {
        return false;
    }
    return owner != plan->only_owner || which == SUMMARIES;
}

static owner_plan plan_owner(const flow_call *call, int owner)
{
    const flow_plan *plan = &call->plan;
    const coppice_context *context = call->temporary.context;
    const owner_info *where = owner_at(context, owner);
    bool on_gpu = where->gpu >= 0 && plan->method != ON_ONE_CORE;
    owner_plan own = {.share = plan->only_owner >= 0 ? owner == plan->only_owner
                                                     : where->share_of_flops};
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        own.staged_bytes[a >= FIRST_RESULT] +=
            is_staged(call, owner, a) ? plan->all.arrays[a].row_bytes : 0;
    }
    int64_t limit = task_memory_limit(context) / 4;
    int64_t count = (int64_t)(own.share * (double)plan->count) + 1;
    int64_t staged = own.staged_bytes[0] + own.staged_bytes[1];
    int64_t parts = on_gpu ? (plan->only_owner >= 0 ? 1 : SLOTS_ON_GPU)
                           : (int64_t)BATCHES_PER_CORE * where->workers;
    int64_t least = on_gpu ? LEAST_ON_GPU : LEAST_ON_CORES;
    int64_t slots = on_gpu ? SLOTS_ON_GPU : 2 * where->workers;
    int64_t most_staged = on_gpu ? STAGED_ON_GPU : STAGED_ON_CORES;
    /* A core is offered a batch only while the GPU has as long a time of others to do. */
    if (on_gpu && is_helped(where) && plan->only_owner < 0) {
        slots = llround(ceil(2 * owner_flops(where) / where->core.flops));
        parts = BATCHES_PER_CORE * slots / 2;
        least = LEAST_ON_GPU / slots;
        most_staged = smaller(STAGED_ON_CORES, limit * SLOTS_ON_GPU / slots);
    }
    least = divide_up(least, plan->all.shape.supplied);
    own.batch_size = plan->method == ON_ONE_CORE
                         ? count
                         : smaller(larger(divide_up(count, parts), least), count);
    own.batch_size = smaller(own.batch_size, smaller(most_staged, limit) / larger(staged, 1));
    own.batch_size = larger(1, smaller(own.batch_size, plan->count));
    own.scratch_bytes =
        flow_scratch_bytes(plan->all.shape, own.batch_size, on_gpu, smaller(SCRATCH_ON_GPU, limit));
    own.slot_count = smaller(slots, divide_up(smaller(count, plan->count), own.batch_size));
    return own;
}

/* Of a host's memory: a GPU's batches pass through it too. */
static double host_bytes(const flow_call *call, int owner, const owner_plan *own)
{
    const coppice_context *context = call->temporary.context;
    double slot = (double)own->batch_size * (double)(own->staged_bytes[0] + own->staged_bytes[1]) +
                  (call->plan.all.has_extremes ? (double)extremes_bytes(call->plan.all.shape) : 0);
    const owner_info *where = owner_at(context, owner);
    double scratch =
        where->gpu < 0 && owner_is_local(context, owner)
            ? (double)own->scratch_bytes * (double)smaller(where->workers, own->slot_count)
            : 0;
    bool is_concerned = owner_is_local(context, owner) || owner_is_local(context, 0);
    return own->share > 0 && is_concerned ? slot * (double)own->slot_count + scratch : 0;
}

static void create_slots(flow_call *call, int owner, owner_plan *own)
{
    store *from = &call->temporary;
    own->slots = NEW(&from->memory, flow_blocks, own->slot_count);
    coppice_block *scratch = block_create(from, owner, own->scratch_bytes);
    for (int64_t s = 0; s < own->slot_count && own->slots != NULL; s++) {
        /* Staged results need `inputs` even if that is empty: it brings the returning task to rank
         * 0. */
        own->slots[s] = (flow_blocks){
            .results = block_create(from, owner, larger(8, own->batch_size * own->staged_bytes[1])),
            .network = call->flow->network,
            .scratch = scratch,
            .inputs = own->staged_bytes[1] > 0
                          ? block_create(from, 0, larger(8, own->batch_size * own->staged_bytes[0]))
                          : NULL,
            .columns = call->columns,
            .extremes = new_extremes(call, owner)};
    }
}

static void submit_batch(flow_call *call, int owner, owner_plan *own, int64_t first, int64_t count)
{
    coppice_context *context = call->temporary.context;
    flow_blocks slot = own->slots[own->batches % own->slot_count];
    flow_batch batch = batch_from(&call->plan, first, count, coppice_context_rank(context) == 0);
    int64_t used[2] = {0, 0};
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        if (is_staged(call, owner, a)) {
            batch.arrays[a].staged_at = used[a >= FIRST_RESULT];
            used[a >= FIRST_RESULT] += count * batch.arrays[a].row_bytes;
        }
    }
    batch.scratch_bytes = own->scratch_bytes;
    batch.has_inputs = used[0] > 0;
    /* The first batch through a slot clears its extremes, and later ones add to them. */
    batch.starts_extremes = batch.has_extremes && own->batches < own->slot_count;
    if (batch.starts_extremes) {
        keep_extremes(call, slot.extremes);
    }
    if (batch.has_inputs) {
        submit_staging(context, slot.inputs, NULL, &batch);
    }
    submit_scenarios(context, slot, &batch, call->plan.method == ON_ONE_CORE);
    if (used[1] > 0) {
        submit_staging(context, slot.inputs, slot.results, &batch);
    }
    own->batches++;
    own->given += count;
}

/* The owner that is furthest behind its share. */
static int next_owner(const owner_plan *owners, int count)
{
    int best = -1;
    for (int p = 0; p < count; p++) {
        if (owners[p].share > 0 &&
            (best < 0 || (double)owners[p].given / owners[p].share <
                             (double)owners[best].given / owners[best].share)) {
            best = p;
        }
    }
    return best;
}

coppice_status solve_in_batches(flow_call *call)
{
    coppice_context *context = call->temporary.context;
    int owner_count = coppice_owner_count(context);
    owner_plan *owners = NEW(&call->temporary.memory, owner_plan, owner_count);
    double bytes = 0;
    int64_t slots = 0;
    for (int p = 0; p < owner_count && owners != NULL; p++) {
        owners[p] = plan_owner(call, p);
        bytes += host_bytes(call, p, &owners[p]);
        if (owners[p].share > 0) {
            create_slots(call, p, &owners[p]);
            slots += owners[p].slot_count;
        }
    }
    call->extremes = NEW(&call->temporary.memory, coppice_block *, slots);
    TRY(agree(context, owners == NULL ? COPPICE_OUT_OF_MEMORY : store_status(&call->temporary)));
    TRY(call->plan.method == ON_ONE_CORE && bytes < STAGED_ON_CORES
            ? COPPICE_OK
            : require_memory(context, "the scenarios", bytes));
    for (int64_t first = 0; first < call->plan.count;) {
        int owner = next_owner(owners, owner_count);
        int64_t count = smaller(owners[owner].batch_size, call->plan.count - first);
        submit_batch(call, owner, &owners[owner], first, count);
        first += count;
    }
    return COPPICE_OK;
}
