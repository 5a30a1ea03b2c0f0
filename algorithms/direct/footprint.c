/* What a factorisation needs, and whether it fits: no task can fail for want of memory. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "runtime/machine/blas.h"
#include "runtime/machine/host_memory.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* The most subtrees that one GPU has in progress. One alone leaves it idle near the root. */
enum { GPU_LANES = 2 };

typedef struct owner_use {
    int64_t lasting;
    int64_t updates;
    int64_t peak_updates;
    int64_t scratch;
    int64_t tiles;
    int64_t excess; /* over a GPU's budget */
    int subtrees;
    coppice_block *lanes[GPU_LANES];
} owner_use;

/* Each lane holds a scratch block, which must stay small beside the factor. */
static int lane_count(const owner_use *its)
{
    return its->scratch * GPU_LANES <= its->lasting / 4 ? GPU_LANES : 1;
}

static void count_updates(const front *of, int sign, owner_use *use)
{
    for (int i = of->pivot_segments; i < of->segments; i++) {
        for (int j = of->pivot_segments; j <= i; j++) {
            const front_tile *entry = tile_entry(of, i, j);
            owner_use *its = &use[entry->owner];
            its->updates += sign * coppice_block_bytes(entry->data);
            its->peak_updates = larger(its->peak_updates, its->updates);
        }
    }
}

static void count_front(planner *p, const front *of, owner_use *use)
{
    coppice_cholesky *plan = p->plan;
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < factor_rows(of); i++) {
            const front_tile *entry = tile_entry(of, i, j);
            /* An entry of the matrix has a value and two indices here, and twice as much in it. */
            use[entry->owner].lasting +=
                coppice_block_bytes(entry->data) + 48 * (int64_t)entry->entries.count;
            plan->info.factor_bytes += coppice_block_bytes(entry->data);
        }
    }
    for (int64_t t = 0; t < packed_size(of->segments); t++) {
        use[of->tiles[t].owner].tiles++;
    }
    count_updates(of, 1, use);
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        count_updates(child, -1, use);
    }
    if (of->packed != NULL && of->has_local_tiles) {
        owner_use *its = &use[of->owners[0]];
        its->lasting += coppice_block_bytes(of->packed->indices);
        its->scratch = larger(its->scratch, array_bytes(of->packed->scratch_size, 1));
        its->subtrees++;
    }
}

/* On a GPU the subtrees take turns with a few blocks, which also keeps them from running far ahead
 * of the fronts that use up their updates. */
static void share_scratch(coppice_cholesky *plan, owner_use *use)
{
    for (front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->packed != NULL && of->has_local_tiles) {
            owner_use *its = &use[of->owners[0]];
            bool on_gpu = owner_at(plan->home.context, of->owners[0])->gpu >= 0;
            coppice_block **lane = &its->lanes[on_gpu ? its->subtrees-- % lane_count(its) : 0];
            *lane = *lane != NULL ? *lane : block_create(&plan->home, of->owners[0], its->scratch);
            of->scratch = (coppice_operand){*lane, on_gpu ? COPPICE_WRITE : COPPICE_SCRATCH};
        }
    }
}

/* The earliest parts of the factor leave a GPU that is too small, rather than the updates that
 * eviction by age would take. */
static void choose_retirees(const front *of, owner_use *use)
{
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < factor_rows(of); i++) {
            front_tile *entry = tile_entry(of, i, j);
            entry->retires = use[entry->owner].excess > 0;
            use[entry->owner].excess -= coppice_block_bytes(entry->data);
        }
    }
}

coppice_status plan_memory(planner *p)
{
    coppice_cholesky *plan = p->plan;
    owner_use *use = NEW(&p->memory, owner_use, coppice_owner_count(p->context));
    plan->spilled_bytes = NEW(&plan->home.memory, int64_t, coppice_owner_count(p->context));
    if (use == NULL || plan->spilled_bytes == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    plan->info.factor_bytes = 0;
    plan->info.peak_bytes = 0;
    for (int f = 0; f < plan->front_count; f++) {
        count_front(p, &plan->fronts[f], use);
    }
    for (int o = 0; o < coppice_owner_count(p->context); o++) {
        const owner_info *owner = owner_at(p->context, o);
        if (owner_is_local(p->context, o)) {
            int64_t copies =
                smaller(use[o].subtrees, owner->gpu >= 0 ? lane_count(&use[o]) : owner->workers);
            /* Tasks run ahead of the postorder. */
            int64_t peak = use[o].lasting + 2 * use[o].peak_updates + copies * use[o].scratch;
            use[o].excess = owner->gpu >= 0 ? peak - owner->memory : 0;
            int64_t records = bookkeeping_bytes(use[o].tiles, 8 * use[o].tiles);
            plan->info.peak_bytes =
                larger(plan->info.peak_bytes, peak + (owner->gpu < 0 ? records : 0));
            /* What a GPU has evicted once keeps its place on the host. */
            plan->spilled_bytes[o] = use[o].excess > 0 ? use[o].lasting + use[o].peak_updates : 0;
            plan->host_bytes += records + (owner->gpu < 0 ? peak : plan->spilled_bytes[o]);
        }
    }
    share_scratch(plan, use);
    for (int f = 0; f < plan->front_count; f++) {
        choose_retirees(&plan->fronts[f], use);
    }
    return store_status(&plan->home);
}

static int own_host(const coppice_context *context)
{
    return owner_at(context, first_local_owner(context))->host;
}

int64_t memory_of_all_hosts(coppice_context *context)
{
    int64_t bytes = own_host(context) == coppice_context_rank(context) ? host_memory_total() : 0;
    for (int o = 0; o < coppice_owner_count(context); o++) {
        bytes += owner_is_local(context, o) ? owner_at(context, o)->memory : 0;
    }
    return (int64_t)sum_of_all(context, (uint64_t)bytes);
}

coppice_status claim_memory(coppice_cholesky *plan)
{
    coppice_context *context = plan->home.context;
    if (plan->front_count == 0 && plan->info.n > 0) {
        return FAIL(
            COPPICE_OUT_OF_MEMORY,
            "the factor needs %lld bytes, and %lld are available on all hosts and GPUs together",
            (long long)plan->info.factor_bytes, (long long)memory_of_all_hosts(context));
    }
    if (plan->has_memory || plan->info.n == 0) {
        return COPPICE_OK;
    }
    TRY(agree(context, reserve_blas_buffers(cpu_worker_count())));
    TRY(require_memory(context, "the factorisation", (double)plan->host_bytes));
    for (int o = 0; o < coppice_owner_count(context); o++) {
        if (plan->spilled_bytes[o] > 0) {
            prepare_to_spill(context, o, plan->spilled_bytes[o]);
        }
    }
    plan->has_memory = true;
    return COPPICE_OK;
}
