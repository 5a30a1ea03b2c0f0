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

/* A perturbed pivot, in each plane. */
typedef struct chosen_pivot {
    chosen_row in[2];
} chosen_pivot;

static int by_row(const void *first, const void *second)
{
    int64_t a = ((const chosen_pivot *)first)->in[0].row;
    int64_t b = ((const chosen_pivot *)second)->in[0].row;
    return (a > b) - (a < b);
}

/* The one whose row was j in part p before the turns; one `half` of it, if it is complex. */
static chosen_pivot pivot_of_row(const factorisation *factors, int p, int32_t j, int half,
                                 const column_turn *turns, const double *scales)
{
    const front_plan *plan = factors->plan;
    int64_t width = plan->width;
    int64_t first = plan->pivot_parts.starts[p];
    double added = half == 1 && factors->is_conjugated ? -turns[j].added : turns[j].added;
    chosen_pivot found = {
        {{width * plan->row_permutation[first + j] + half, fabs(scales[width * j]), added}}};
    if (plan->asked.is_unsymmetric) {
        int32_t across = part_size(&plan->pivot_parts, p);
        int32_t pivot = j + turns[j].offsets[BACKWARD][0];
        int32_t column = pivot + turns[across + pivot].offsets[FORWARD][0];
        found.in[1] = (chosen_row){width * plan->permutation[first + column] + half,
                                   scales[width * (across + column)], added};
    }
    return found;
}

static int64_t list_local_pivots(const factorisation *factors, chosen_pivot *pivots)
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
            for (int half = 0; half < factors->plan->width && turns[j].added != 0; half++) {
                pivots[count++] = pivot_of_row(factors, p, j, half, turns, scales);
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
    int planes = planes_of(factors->plan);
    TRY(require_memory(
        home->context, "the perturbed pivots",
        planes * ((double)array_bytes(count, 5L * SLAB_WIDTH) + 8.0 * vector_rows(factors->plan))));
    chosen_pivot *own = NEW(&home->memory, chosen_pivot, count);
    chosen_row *rows = NEW(&home->memory, chosen_row, (int64_t)planes * count);
    made->places = NEW(&home->memory, int32_t, count);
    coppice_status status = store_status(home);
    parcels all;
    TRY(exchange_with_all(home->context, status, own,
                          status == COPPICE_OK ? list_local_pivots(factors, own) : 0, sizeof *own,
                          &home->memory, &all));
    qsort(all.elements, (size_t)count, sizeof *own, by_row);
    for (int plane = 0; plane < planes; plane++, rows += count) {
        for (int32_t j = 0; j < count; j++) {
            rows[j] = ((const chosen_pivot *)all.elements)[j].in[plane];
            made->places[j] = j;
        }
        perturbed_side *side = &made->sides[plane];
        side->all = (row_set){count, .rows = rows};
        TRY(describe_row_set(home, &factors->plan->vector_parts, &side->all));
        side->live = side->all;
    }
    return COPPICE_OK;
}

/* For LDL^T. Puts the live rows first. A row vanishes if it is far smaller in T than in V^T V. */
static coppice_status sort_out_null_pivots(perturbation *made, const nearby_solver *with)
{
    const row_set *all = &made->sides->all;
    row_set *kept = &made->sides->live;
    int64_t size = (int64_t)all->count * with->columns;
    for (int64_t e = 0; e < size; e++) {
        with->loads[e] = (double)(int64_t)random_word(1, (uint64_t)e) * 0x1p-63;
    }
    TRY(solve_for_loads(with));
    submit_inverse_iteration(with);
    pick_scaled(all, with->v, with->spare);
    int32_t live = 0;
    int width = with->factors->plan->width;
    for (int32_t j = 0, others = all->count; j < all->count; j += width) {
        double in_t = 0;
        double in_gram = 0;
        for (int64_t first = j; first < size; first += all->count) {
            for (int64_t e = first; e < first + width; e++) {
                in_t += fabs(with->loads[e] / all->rows[e % all->count].added - with->picked[e]);
                in_gram += fabs(with->spare[e]);
            }
        }
        int32_t place = in_t <= ZERO_TOLERANCE *in_gram ? others -= width : (live += width) - width;
        for (int half = 0; half < width; half++) {
            made->places[place + half] = j + half;
        }
    }
    if (live == all->count) {
        return COPPICE_OK;
    }
    chosen_row *rows = NEW(&made->home.memory, chosen_row, live);
    TRY(agree(made->home.context, store_status(&made->home)));
    for (int32_t j = 0; j < live; j++) {
        rows[j] = all->rows[made->places[j]];
    }
    *kept = (row_set){live, .rows = rows};
    return live > 0 ? describe_row_set(&made->home, with->v.parts, kept) : COPPICE_OK;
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
    if (is_lu(factors) ||
        made->sides->all.count <= (factors->allows_singular ? MOST_LIVE_PIVOTS : FEW_PERTURBED)) {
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
        coppice_vector_free(made->sides[0].orthonormal);
        coppice_vector_free(made->sides[1].orthonormal);
        store_release(&made->home);
        free(made);
    }
}

coppice_status prepare_inverse(factorisation *factors, int32_t columns)
{
    TRY(prepare_workspace(factors, columns));
    TRY(agree(factors->home.context, prepare_product(factors->factored->matrix, columns)));
    if (factors->transpose.matrix != NULL) {
        TRY(agree(factors->home.context, prepare_product(factors->transpose.matrix, columns)));
    }
    if (factors->perturbation == NULL) {
        return COPPICE_OK;
    }
    store_try_again(&factors->perturbation->home);
    TRY(prepare_row_set(&factors->perturbation->sides[0].live, columns));
    return prepare_row_set(&factors->perturbation->sides[1].live, columns);
}

static void submit_woodbury(const factorisation *factors, slab x)
{
    coppice_context *context = factors->home.context;
    const perturbed_side *loads = load_side(factors);
    const row_set *picking = &solution_side(factors)->live;
    int32_t count = picking->count;
    slab step = factors->workspaces[x.columns]->spare;
    submit_picking(picking, x);
    if (loads->inverse != NULL) {
        submit_combination(context, 0, (array){loads->live.placed, count, x.columns}, 1,
                           (array){loads->inverse, count, count}, picking->picked);
    }
    submit_placing(&loads->live, step);
    submit_sweeps(factors, step, step);
    submit_slab_sum(context, x, GATHER_ADD, step);
}

void submit_inverse(const factorisation *factors, slab b, slab x)
{
    bool has_bases = has_null_bases(factors);
    if (has_bases) {
        if (x.blocks != b.blocks) {
            submit_slab_sum(factors->home.context, x, GATHER_REPLACE, b);
        }
        submit_removal(&factors->coefficients, x, load_side(factors)->duals,
                       load_side(factors)->null_vectors);
    }
    submit_sweeps(factors, has_bases ? x : b, x);
    if (factors->perturbation != NULL && factors->perturbation->corrected > 0) {
        submit_woodbury(factors, x);
    }
    if (has_bases) {
        submit_removal(&factors->coefficients, x, solution_side(factors)->null_vectors,
                       solution_side(factors)->duals);
    }
}
