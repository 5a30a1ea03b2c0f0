#include "algorithms/iterative/iteration.h"

#include "codelets/array/fill.h"
#include "codelets/cg/scales.h"
#include "codelets/verdict/sizes.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

/* A block of `count` doubles for each local part, and if `are_sent` for the others too. */
static coppice_block **new_results(iteration *it, int32_t count, bool are_sent)
{
    const partition *parts = &it->a->row_parts;
    coppice_block **results = NEW(&it->home.memory, coppice_block *, parts->count);
    for (int p = 0; p < parts->count && results != NULL; p++) {
        if (are_sent || owner_is_local(it->home.context, parts->owners[p])) {
            results[p] = block_create(&it->home, parts->owners[p], array_bytes(count, 1));
        }
    }
    return results;
}

static shared_sums new_sums(iteration *it)
{
    const partition *parts = &it->a->row_parts;
    shared_sums sums = {.parts = new_results(it, CG_SUMS_ROWS, true)};
    /* One part on one rank has nothing to add or to send. */
    bool is_own_total = parts->count == 1 && coppice_context_ranks(it->home.context) == 1;
    sums.total = is_own_total && sums.parts != NULL
                     ? sums.parts[0]
                     : block_create(&it->home, parts->owners[0], sizeof(cg_sums));
    return sums;
}

coppice_status describe_iteration(iteration *it)
{
    const partition *parts = &it->a->row_parts;
    slab *columns[] = {&it->b, &it->x, &it->r, &it->z, &it->p, &it->q};
    for (size_t c = 0; c < sizeof columns / sizeof(slab *); c++) {
        *columns[c] = describe_slab(&it->home, parts, 1);
    }
    it->norms = new_results(it, SIZE_KINDS, false);
    it->sizes = new_results(it, CG_SIZES, false);
    it->curvature = new_sums(it);
    it->states[0] = new_sums(it);
    it->states[1] = new_sums(it);
    TRY(store_status(&it->home));
    return prepare_product(it->a, 1);
}

static bool is_local(const iteration *it, int part)
{
    return it->x.blocks[part] != NULL;
}

cg_part part_at(const iteration *it, int p)
{
    return (cg_part){part_size(it->x.parts, p),
                     p == 0,
                     it->x.blocks[p],
                     it->r.blocks[p],
                     is_jacobi(it) ? NULL : it->z.blocks[p],
                     it->p.blocks[p],
                     it->q.blocks[p],
                     it->divisors[p]};
}

/* In the order of the parts, so that the bits do not depend on the schedule. */
void submit_total(const iteration *it, const shared_sums *sums)
{
    coppice_context *context = it->home.context;
    int count = it->x.parts->count;
    for (int first = 0; first < count && sums->total != sums->parts[0]; first += LINKS_PER_TASK) {
        gather_link links[LINKS_PER_TASK];
        int taken = 0;
        for (; taken < LINKS_PER_TASK && first + taken < count; taken++) {
            links[taken] = (gather_link){sums->parts[first + taken], CG_SUMS, .count = CG_SUMS};
        }
        submit_gather(context, (array){sums->total, CG_SUMS, 1},
                      first == 0 ? GATHER_REPLACE : GATHER_ADD, NULL, links, taken,
                      (coppice_order){.in_sequence = true});
    }
    for (int p = 0; p < count; p++) {
        block_drop_copies(sums->parts[p]);
    }
    /* Each host reads the total and decides alike, even one whose rank has no part. */
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        block_transfer(sums->total, rank, 0);
    }
}

void submit_zeros(const iteration *it, const shared_sums *sums)
{
    for (int p = 0; p < it->x.parts->count; p++) {
        submit_fill(it->home.context, (array){sums->parts[p], CG_SUMS_ROWS, 1}, 0);
    }
    submit_total(it, sums);
}

void submit_dot(const iteration *it, const shared_sums *sums, slab a, slab b)
{
    for (int p = 0; p < a.parts->count; p++) {
        if (is_local(it, p)) {
            submit_cg_dot(it->home.context, sums->parts[p], part_size(a.parts, p), a.blocks[p],
                          b.blocks[p], it->goal.weights);
        }
    }
    submit_total(it, sums);
}

cg_sums read_total(const shared_sums *sums)
{
    cg_sums total;
    read_block(sums->total, &total, sizeof total);
    return total;
}

double dot_product(iteration *it, slab a, slab b)
{
    submit_zeros(it, &it->curvature);
    submit_dot(it, &it->curvature, a, b);
    return read_total(&it->curvature).product;
}

cg_step submit_updates(const iteration *it, slab residual)
{
    cg_step step = {it->states[0].total, it->curvature.total, it->goal};
    for (int p = 0; p < residual.parts->count; p++) {
        if (is_local(it, p)) {
            cg_part part = part_at(it, p);
            part.r = residual.blocks[p];
            submit_cg_update(it->home.context, it->states[1].parts[p], &part, step);
        }
    }
    return step;
}

/* From sums of zero the update takes no step, and only sums. */
cg_sums sums_of(iteration *it, slab residual)
{
    submit_zeros(it, &it->states[0]);
    submit_updates(it, residual);
    submit_total(it, &it->states[1]);
    return read_total(&it->states[1]);
}

void submit_clearing(iteration *it)
{
    submit_slab_fill(it->home.context, it->q, 0);
    submit_zeros(it, &it->curvature);
}
