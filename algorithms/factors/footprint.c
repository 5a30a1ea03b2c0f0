/* What a factorisation needs, and whether it fits. That is settled before any task is submitted,
 * because a task has no way to fail for want of memory. */
#include "algorithms/factors/factors.h"

#include "runtime/machine/blas.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/calling_thread.h"

/* The most subtrees that one GPU has in progress. One alone leaves it idle near the root. */
enum { GPU_LANES = 2 };

typedef struct owner_use {
    int64_t lasting;
    int64_t updates;
    int64_t peak_updates;
    int64_t scratch; /* of any subtree */
    int64_t lane_scratch[GPU_LANES];
    int64_t tiles;
    int64_t shared_budget; /* 0 for a lone owner */
    int64_t excess;        /* over a GPU's budget */
    int subtrees;
    int turn; /* of the next subtree that gets its scratch */
    coppice_block *lanes[GPU_LANES];
} owner_use;

static bool uses_lanes(const owner_info *owner)
{
    return owner->gpu >= 0 && !is_helped(owner);
}

static int64_t scratch_of_all_lanes(const owner_use *its)
{
    int64_t bytes = 0;
    for (int lane = 0; lane < GPU_LANES; lane++) {
        bytes += its->lane_scratch[lane];
    }
    return bytes;
}

/* Each lane holds a scratch block, which must stay small beside the factor. One of several GPUs
 * has a small part of that, and may go by its budget. */
static bool has_several_lanes(const owner_info *owner, const owner_use *its)
{
    return uses_lanes(owner) &&
           scratch_of_all_lanes(its) <= larger(its->lasting / 4, its->shared_budget / 8);
}

static int64_t scratch_in_use(const owner_info *owner, const owner_use *its)
{
    int64_t copies = uses_lanes(owner) ? 1 : smaller(its->subtrees, owner->workers);
    return has_several_lanes(owner, its) ? scratch_of_all_lanes(its) : copies * its->scratch;
}

static void count_updates(const factorisation *factors, const front *of, int sign, owner_use *use)
{
    for (int i = of->pivot_segments; i < of->segments; i++) {
        for (int j = of->pivot_segments; j <= i; j++) {
            const coppice_block *data = tile_at(factors, of, i, j).data;
            owner_use *its = &use[coppice_block_owner(data)];
            its->updates += sign * coppice_block_bytes(data);
            its->peak_updates = larger(its->peak_updates, its->updates);
        }
    }
}

static void count_front(factorisation *factors, const front *of, owner_use *use)
{
    /* An entry has two indices here, a value if it is routed, and up to 32 bytes in the matrix. */
    int64_t entry_bytes = factors->plan->to_groups != NULL ? 48 : 40;
    entry_bytes *= (int64_t)factors->plan->width * factors->plan->width;
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < factor_rows(of); i++) {
            const front_tile *entry = tile_entry(of, i, j);
            int64_t bytes = coppice_block_bytes(tile_at(factors, of, i, j).data);
            use[entry->owner].lasting += bytes + entry_bytes * entry->entries.count;
            factors->bytes.factor += bytes;
        }
    }
    for (int64_t t = 0; t < packed_size(of->segments); t++) {
        use[of->tiles[t].owner].tiles++;
    }
    count_updates(factors, of, 1, use);
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        count_updates(factors, child, -1, use);
    }
    if (of->packed != NULL && of->has_local_tiles) {
        owner_use *its = &use[of->owners[0]];
        its->lasting += coppice_block_bytes(of->packed->indices);
        int64_t *lane = &its->lane_scratch[its->subtrees++ % GPU_LANES];
        *lane = larger(*lane, of->packed->scratch_size * bytes_of_element(layout_of(factors)));
        its->scratch = larger(its->scratch, *lane);
    }
}

/* On a GPU the subtrees take turns with a few blocks, which also keeps them from running far ahead
 * of the fronts that use up their updates. */
static void share_scratch(factorisation *factors, owner_use *use)
{
    for (const front *of = factors->plan->fronts;
         of < factors->plan->fronts + factors->plan->front_count; of++) {
        if (of->packed != NULL && of->has_local_tiles) {
            owner_use *its = &use[of->owners[0]];
            const owner_info *owner = owner_at(factors->home.context, of->owners[0]);
            bool takes_turns = has_several_lanes(owner, its);
            int lane = takes_turns ? its->turn++ % GPU_LANES : 0;
            if (its->lanes[lane] == NULL) {
                its->lanes[lane] =
                    block_create(&factors->home, of->owners[0],
                                 takes_turns ? its->lane_scratch[lane] : its->scratch);
            }
            stored(factors, of)->scratch = (coppice_operand){
                its->lanes[lane], uses_lanes(owner) ? COPPICE_WRITE : COPPICE_SCRATCH};
        }
    }
}

/* The earliest parts of the factor leave a GPU that is too small, rather than the updates that
 * eviction by age would take. */
static void choose_retirees(const factorisation *factors, const front *of, owner_use *use)
{
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < factor_rows(of); i++) {
            stored_tile *entry = stored_at(factors, of, i, j);
            owner_use *its = &use[coppice_block_owner(entry->data)];
            entry->retires = its->excess > 0;
            its->excess -= coppice_block_bytes(entry->data);
        }
    }
}

coppice_status plan_memory(factorisation *factors)
{
    coppice_context *context = factors->home.context;
    owner_use *use = NEW(&factors->home.memory, owner_use, coppice_owner_count(context));
    factors->bytes.spilled = NEW(&factors->home.memory, int64_t, coppice_owner_count(context));
    TRY(store_status(&factors->home));
    for (int f = 0; f < factors->plan->front_count; f++) {
        count_front(factors, &factors->plan->fronts[f], use);
    }
    for (int o = 0; o < coppice_owner_count(context); o++) {
        const owner_info *owner = owner_at(context, o);
        if (owner_is_local(context, o)) {
            use[o].shared_budget = factors->plan->busy_owners > 1 ? owner->memory : 0;
            /* Tasks run ahead of the postorder. */
            int64_t peak =
                use[o].lasting + 2 * use[o].peak_updates + scratch_in_use(owner, &use[o]);
            peak += factors->is_float && owner->gpu >= 0
                        ? owner->workers * scratch_for_tiles(factors)
                        : 0;
            use[o].excess = owner->gpu >= 0 ? peak - owner->memory : 0;
            int64_t records = bookkeeping_bytes(use[o].tiles, 8 * use[o].tiles);
            factors->bytes.peak =
                larger(factors->bytes.peak, peak + (owner->gpu < 0 ? records : 0));
            /* What a GPU has evicted once keeps its place on the host. */
            factors->bytes.spilled[o] =
                use[o].excess > 0 ? use[o].lasting + use[o].peak_updates : 0;
            /* Any block may come to the cores that help, and each of those needs its scratch. */
            int64_t helpers = is_helped(owner) ? (int64_t)owner->cores_beside * use[o].scratch : 0;
            factors->bytes.host +=
                records + (uses_lanes(owner) ? factors->bytes.spilled[o] : peak + helpers);
        }
    }
    share_scratch(factors, use);
    for (int f = 0; f < factors->plan->front_count; f++) {
        choose_retirees(factors, &factors->plan->fronts[f], use);
    }
    return store_status(&factors->home);
}

coppice_status claim_memory(factorisation *factors)
{
    coppice_context *context = factors->home.context;
    if (factors->plan->front_count == 0 && factors->plan->n > 0) {
        return FAIL(
            COPPICE_OUT_OF_MEMORY,
            "the factor needs %lld bytes, and %lld are available on all hosts and GPUs together",
            (long long)factors->bytes.factor, (long long)memory_of_all_hosts(context));
    }
    if (factors->bytes.is_claimed || factors->plan->n == 0) {
        return COPPICE_OK;
    }
    TRY(agree(context, reserve_blas_buffers(cpu_worker_count())));
    TRY(require_memory(context, "the factorisation", (double)factors->bytes.host));
    for (int o = 0; o < coppice_owner_count(context); o++) {
        if (factors->bytes.spilled[o] > 0) {
            prepare_to_spill(context, o, factors->bytes.spilled[o]);
        }
    }
    factors->bytes.is_claimed = true;
    return COPPICE_OK;
}

/* Of a lone subtree on a GPU; several fronts are left to the workers there in any case. */
static const subtree *first_subtree(const front_plan *plan)
{
    static const subtree none = {0};
    return plan->front_count > 0 && plan->fronts[0].packed != NULL ? plan->fronts[0].packed : &none;
}

void expect_factoring(const factorisation *factors)
{
    const front_plan *plan = factors->plan;
    expect_work(factors->home.context,
                elimination_cost(work_in(layout_of(factors)) * plan->flops, factors->bytes.factor,
                                 first_subtree(plan)->batch_count),
                plan->front_count);
}

void expect_sweeps(const factorisation *factors, int32_t columns)
{
    const front_plan *plan = factors->plan;
    const branch *whole = whole_branch(plan);
    double bytes = (double)factors->bytes.factor;
    expect_work(factors->home.context,
                (coppice_cost){bytes / 2 * plan->width * columns,
                               bytes + 64.0 * plan->n * plan->width * columns,
                               whole != NULL ? whole->depth / 2.0 : 0},
                plan->front_count);
}
