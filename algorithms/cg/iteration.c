#include "algorithms/cg/iteration.h"

#include "algorithms/indefinite/perturbation.h"
#include "codelets/array/fill.h"
#include "codelets/cg/scales.h"
#include "codelets/verdict/sizes.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

/* A block of `count` doubles for each local part, and if `are_sent` for the others too. */
static coppice_block **new_results(cg_iteration *cg, int32_t count, bool are_sent)
{
    const partition *parts = &cg->a->row_parts;
    coppice_block **results = NEW(&cg->home.memory, coppice_block *, parts->count);
    for (int p = 0; p < parts->count && results != NULL; p++) {
        if (are_sent || owner_is_local(cg->home.context, parts->owners[p])) {
            results[p] = block_create(&cg->home, parts->owners[p], array_bytes(count, 1));
        }
    }
    return results;
}

static shared_sums new_sums(cg_iteration *cg)
{
    const partition *parts = &cg->a->row_parts;
    shared_sums sums = {.parts = new_results(cg, CG_SUMS_ROWS, true)};
    /* One part on one rank has nothing to add or to send. */
    bool is_own_total = parts->count == 1 && coppice_context_ranks(cg->home.context) == 1;
    sums.total = is_own_total && sums.parts != NULL
                     ? sums.parts[0]
                     : block_create(&cg->home, parts->owners[0], sizeof(cg_sums));
    return sums;
}

coppice_status describe_iteration(cg_iteration *cg)
{
    const partition *parts = &cg->a->row_parts;
    slab *columns[] = {&cg->b, &cg->x, &cg->r, &cg->z, &cg->p, &cg->q};
    for (size_t c = 0; c < sizeof columns / sizeof(slab *); c++) {
        *columns[c] = (slab){parts, blocks_of_parts(&cg->home, parts, 1), .columns = 1};
    }
    cg->norms = new_results(cg, SIZE_KINDS, false);
    cg->sizes = new_results(cg, CG_SIZES, false);
    cg->curvature = new_sums(cg);
    cg->states[0] = new_sums(cg);
    cg->states[1] = new_sums(cg);
    TRY(store_status(&cg->home));
    return prepare_product(cg->a, 1);
}

static bool is_local(const cg_iteration *cg, int part)
{
    return cg->x.blocks[part] != NULL;
}

static cg_part part_at(const cg_iteration *cg, int p)
{
    return (cg_part){part_size(cg->x.parts, p),
                     p == 0,
                     cg->x.blocks[p],
                     cg->r.blocks[p],
                     cg->preconditioner != NULL ? cg->z.blocks[p] : NULL,
                     cg->p.blocks[p],
                     cg->q.blocks[p],
                     cg->a->diagonal[p]};
}

/* In the order of the parts, so that the bits do not depend on the schedule. */
static void submit_total(const cg_iteration *cg, const shared_sums *sums)
{
    coppice_context *context = cg->home.context;
    int count = cg->x.parts->count;
    for (int first = 0; first < count && sums->total != sums->parts[0]; first += LINKS_PER_TASK) {
        gather_link links[LINKS_PER_TASK];
        int taken = 0;
        for (; taken < LINKS_PER_TASK && first + taken < count; taken++) {
            links[taken] = (gather_link){sums->parts[first + taken], CG_SUMS, .count = CG_SUMS};
        }
        submit_gather(context, (array){sums->total, CG_SUMS, 1},
                      first == 0 ? GATHER_REPLACE : GATHER_ADD, NULL, links, taken,
                      (coppice_order){0});
    }
    for (int p = 0; p < count; p++) {
        block_drop_copies(sums->parts[p]);
    }
    /* Each host reads the total and decides alike, even one whose rank has no part. */
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        block_transfer(sums->total, rank, 0);
    }
}

static void submit_zeros(const cg_iteration *cg, const shared_sums *sums)
{
    for (int p = 0; p < cg->x.parts->count; p++) {
        submit_fill(cg->home.context, (array){sums->parts[p], CG_SUMS_ROWS, 1}, 0);
    }
    submit_total(cg, sums);
}

static void submit_dot(const cg_iteration *cg, const shared_sums *sums, slab a, slab b)
{
    for (int p = 0; p < a.parts->count; p++) {
        if (is_local(cg, p)) {
            submit_cg_dot(cg->home.context, sums->parts[p], part_size(a.parts, p), a.blocks[p],
                          b.blocks[p], cg->goal.weights);
        }
    }
    submit_total(cg, sums);
}

static cg_sums read_total(const shared_sums *sums)
{
    cg_sums total;
    read_block(sums->total, &total, sizeof total);
    return total;
}

double dot_product(cg_iteration *cg, slab a, slab b)
{
    submit_zeros(cg, &cg->curvature);
    submit_dot(cg, &cg->curvature, a, b);
    return read_total(&cg->curvature).product;
}

/* From the state in states[0] to the parts of states[1]. */
static cg_step submit_updates(const cg_iteration *cg, slab residual)
{
    cg_step step = {cg->states[0].total, cg->curvature.total, cg->goal};
    for (int p = 0; p < residual.parts->count; p++) {
        if (is_local(cg, p)) {
            cg_part part = part_at(cg, p);
            part.r = residual.blocks[p];
            submit_cg_update(cg->home.context, cg->states[1].parts[p], &part, step);
        }
    }
    return step;
}

/* From sums of zero the update takes no step, and only sums. */
cg_sums sums_of(cg_iteration *cg, slab residual)
{
    submit_zeros(cg, &cg->states[0]);
    submit_updates(cg, residual);
    submit_total(cg, &cg->states[1]);
    return read_total(&cg->states[1]);
}

void submit_clearing(cg_iteration *cg)
{
    submit_slab_fill(cg->home.context, cg->q, 0);
    submit_zeros(cg, &cg->curvature);
}

cg_sums read_state(const cg_iteration *cg)
{
    return read_total(&cg->states[0]);
}

/* All of a step but the product. */
static void submit_advance(cg_iteration *cg)
{
    shared_sums before = cg->states[0];
    shared_sums after = cg->states[1];
    cg_step step = submit_updates(cg, cg->r);
    if (cg->preconditioner != NULL) {
        submit_inverse(cg->preconditioner, cg->r, cg->z);
        submit_dot(cg, &after, cg->r, cg->z);
    } else {
        submit_total(cg, &after);
    }
    for (int p = 0; p < cg->x.parts->count; p++) {
        if (is_local(cg, p)) {
            cg_part part = part_at(cg, p);
            submit_cg_direction(cg->home.context, &part, step, after.total);
        }
    }
    cg->states[0] = after;
    cg->states[1] = before;
}

/* From sums of zero the update takes no step, and the direction has no memory. */
void submit_start(cg_iteration *cg)
{
    submit_slab_fill(cg->home.context, cg->p, 0);
    submit_slab_fill(cg->home.context, cg->q, 0);
    submit_zeros(cg, &cg->states[0]);
    submit_advance(cg);
}

void submit_step(cg_iteration *cg)
{
    submit_matrix_product(1, cg->a->values, cg->p, 0, cg->q, cg->q);
    submit_dot(cg, &cg->curvature, cg->p, cg->q);
    submit_advance(cg);
}
