/* Finding the perturbed rows and the live ones among them, and solving with their correction. */
#include "algorithms/indefinite/perturbation.h"

#include "codelets/vectors/products.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <stdlib.h>

/* So few all count as live, which judges each null pivot exactly. */
enum { FEW_PERTURBED = 64 };

/* Random combinations of the columns of T, which tell the rows that vanish. */
enum { SAMPLES = 8 };

static int by_row(const void *first, const void *second)
{
    int64_t a = ((const chosen_row *)first)->row;
    int64_t b = ((const chosen_row *)second)->row;
    return (a > b) - (a < b);
}

static int64_t list_local_rows(const factorisation *factors, chosen_row *rows)
{
    const partition *parts = &factors->plan->pivot_parts;
    int64_t count = 0;
    for (int p = 0; p < parts->count; p++) {
        if (!owner_is_local(factors->home.context, parts->owners[p])) {
            continue;
        }
        const column_turn *turns = block_open(factors->signs.turns[p], COPPICE_READ);
        const double *scales = block_open(factors->signs.scales[p], COPPICE_READ);
        for (int32_t j = 0; j < part_size(parts, p); j++) {
            if (turns[j].added != 0) {
                rows[count++] = (chosen_row){factors->plan->permutation[parts->starts[p] + j],
                                             fabs(scales[j]), turns[j].added};
            }
        }
        block_close(factors->signs.scales[p]);
        block_close(factors->signs.turns[p]);
    }
    return count;
}

static coppice_status list_rows(const factorisation *factors, perturbation *made)
{
    store *home = &made->home;
    int32_t count = (int32_t)factors->summary.perturbed;
    TRY(require_memory(home->context, "the perturbed pivots",
                       (double)array_bytes(count, 5L * SLAB_WIDTH) + 8.0 * factors->plan->n));
    chosen_row *own = NEW(&home->memory, chosen_row, count);
    made->places = NEW(&home->memory, int32_t, count);
    coppice_status status = store_status(home);
    parcels all;
    TRY(exchange_with_all(home->context, status, own,
                          status == COPPICE_OK ? list_local_rows(factors, own) : 0, sizeof *own,
                          &home->memory, &all));
    qsort(all.elements, (size_t)count, sizeof *own, by_row);
    for (int32_t j = 0; j < count; j++) {
        made->places[j] = j;
    }
    made->all = (row_set){count, .rows = all.elements};
    TRY(describe_row_set(home, &factors->plan->vector_parts, &made->all));
    made->live = made->all;
    return COPPICE_OK;
}

/* Puts the live rows first. A row vanishes if it is far smaller in T than in V^T V. */
static coppice_status sort_out_null_pivots(perturbation *made, const nearby_solver *with)
{
    const row_set *all = &made->all;
    int64_t size = (int64_t)all->count * with->columns;
    for (int64_t e = 0; e < size; e++) {
        with->loads[e] = (double)(int64_t)random_word(1, (uint64_t)e) * 0x1p-63;
    }
    TRY(solve_for_loads(with));
    submit_inverse_iteration(with);
    pick_scaled(all, with->v, with->spare);
    int32_t live = 0;
    for (int32_t j = 0, others = all->count; j < all->count; j++) {
        double in_t = 0;
        double in_gram = 0;
        for (int64_t e = j; e < size; e += all->count) {
            in_t += fabs(with->loads[e] / all->rows[j].added - with->picked[e]);
            in_gram += fabs(with->spare[e]);
        }
        made->places[in_t <= ZERO_TOLERANCE * in_gram ? --others : live++] = j;
    }
    if (live == all->count) {
        return COPPICE_OK;
    }
    chosen_row *rows = NEW(&made->home.memory, chosen_row, live);
    TRY(agree(made->home.context, store_status(&made->home)));
    for (int32_t j = 0; j < live; j++) {
        rows[j] = all->rows[made->places[j]];
    }
    made->live = (row_set){live, .rows = rows};
    return live > 0 ? describe_row_set(&made->home, with->v.parts, &made->live) : COPPICE_OK;
}

coppice_status find_perturbation(factorisation *factors)
{
    coppice_context *context = factors->home.context;
    void *memory = NULL;
    TRY(allocate_object(context, factors, sizeof(perturbation), &memory));
    perturbation *made = factors->perturbation = memory;
    made->home.context = context;
    TRY(list_rows(factors, made));
    /* Inverse iteration wants x to grow along the null vectors, which takes their correction. */
    if (made->all.count <= (factors->allows_singular ? MOST_LIVE_PIVOTS : FEW_PERTURBED)) {
        return COPPICE_OK;
    }
    nearby_solver with;
    coppice_status status = start_nearby_solver(factors, SAMPLES, &with);
    status = status == COPPICE_OK ? sort_out_null_pivots(made, &with) : status;
    end_nearby_solver(&with);
    return status;
}

void free_perturbation(factorisation *factors)
{
    perturbation *made = factors->perturbation;
    if (made != NULL) {
        factors->perturbation = NULL;
        wait_for_tasks(made->home.context);
        coppice_vector_free(made->orthonormal);
        store_release(&made->home);
        free(made);
    }
}

coppice_status prepare_inverse(factorisation *factors, int32_t columns)
{
    TRY(prepare_workspace(factors, columns));
    TRY(agree(factors->home.context, prepare_product(factors->factored->matrix, columns)));
    if (factors->perturbation == NULL) {
        return COPPICE_OK;
    }
    store_try_again(&factors->perturbation->home);
    return prepare_row_set(&factors->perturbation->live, columns);
}

static void submit_woodbury(const factorisation *factors, const perturbation *with, slab x)
{
    coppice_context *context = factors->home.context;
    const row_set *live = &with->live;
    slab step = factors->workspaces[x.columns]->spare;
    submit_picking(live, x);
    if (with->inverse != NULL) {
        submit_combination(context, 0, (array){live->placed, live->count, x.columns}, 1,
                           (array){with->inverse, live->count, live->count}, live->picked);
    }
    submit_placing(live, step);
    submit_sweeps(factors, step, step);
    submit_slab_sum(context, x, GATHER_ADD, step);
}

void submit_inverse(const factorisation *factors, slab b, slab x)
{
    const perturbation *with = factors->perturbation;
    bool has_basis = with != NULL && with->duals.columns > 0;
    if (has_basis) {
        if (x.blocks != b.blocks) {
            submit_slab_sum(factors->home.context, x, GATHER_REPLACE, b);
        }
        submit_removal(&factors->coefficients, x, with->duals, with->null_vectors);
    }
    submit_sweeps(factors, has_basis ? x : b, x);
    if (with != NULL && with->corrected > 0) {
        submit_woodbury(factors, with, x);
    }
    if (has_basis) {
        submit_removal(&factors->coefficients, x, with->null_vectors, with->duals);
    }
}
