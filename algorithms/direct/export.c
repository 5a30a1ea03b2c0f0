/* Copying L out as triplets. The zeros that amalgamation stored stay exactly zero, and are left
 * out. */
#include "algorithms/direct/ladder.h"

#include "algorithms/caller/deliver.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <coppice/cholesky.h>

#include <string.h>

/* Counts while its arrays are NULL. */
typedef struct triplets {
    int base;
    int width;
    int64_t count;
    int32_t *rows;
    int32_t *columns;
    double *values;
} triplets;

static void add_entry(triplets *to, int32_t row, int32_t column, const double *values, int64_t at)
{
    const double *value = values + at * to->width;
    bool counts = value[0] != 0 || value[to->width - 1] != 0;
    if (counts && to->values != NULL) {
        to->rows[to->count] = row + to->base;
        to->columns[to->count] = column + to->base;
        memcpy(to->values + to->count * to->width, value, (size_t)to->width * sizeof *value);
    }
    to->count += counts;
}

static int32_t row_of_front(const front *of, int32_t row)
{
    return row < of->pivots ? of->first_column + row : of->rows[row - of->pivots];
}

static void export_subtree(const front *of, coppice_block *panels, triplets *to)
{
    const subtree *tree = of->packed;
    const double *factor = block_open(panels, COPPICE_READ);
    const void *indices = block_open(tree->indices, COPPICE_READ);
    for (const supernode *node = indices; node < (const supernode *)indices + tree->node_count;
         node++) {
        const int32_t *rows = (const int32_t *)indices + node->rows;
        int32_t order = node->pivots + node->updates;
        for (int32_t j = 0; j < node->pivots; j++) {
            for (int32_t i = j; i < order; i++) {
                int32_t row = i < node->pivots ? node->first_column + i : rows[i - node->pivots];
                add_entry(to, row_of_front(of, row), of->first_column + node->first_column + j,
                          factor, node->panel + j * order + i);
            }
        }
    }
    block_close(tree->indices);
    block_close(panels);
}

static void export_tile(const front *of, int row, int column, tile part, triplets *to)
{
    const double *values = block_open(part.data, COPPICE_READ);
    for (int32_t j = 0; j < part.columns; j++) {
        for (int32_t i = row == column ? j : 0; i < part.rows; i++) {
            add_entry(to, row_of_front(of, of->starts[row] + i),
                      of->first_column + of->starts[column] + j, values,
                      j * tile_stride(part.rows) + i);
        }
    }
    block_close(part.data);
}

static void export_all(const factorisation *factors, triplets *to)
{
    const front_plan *plan = factors->plan;
    to->count = 0;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->packed != NULL && of->has_local_tiles) {
            export_subtree(of, tile_at(factors, of, 0, 0).data, to);
        }
        for (int j = 0; j < of->pivot_segments && of->packed == NULL; j++) {
            for (int i = j; i < of->segments; i++) {
                if (owner_is_local(plan->home.context, tile_entry(of, i, j)->owner)) {
                    export_tile(of, i, j, tile_at(factors, of, i, j), to);
                }
            }
        }
    }
}

/* An entry's row is an ancestor of its column, so it stays under the diagonal. */
static coppice_status renumber_as_asked(const front_plan *plan, const triplets *entries)
{
    arena memory = {0};
    int32_t *place_of_row = NEW_UNSET(&memory, int32_t, plan->n);
    if (place_of_row == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t k = 0; k < plan->n; k++) {
        place_of_row[plan->asked_order[k]] = k + entries->base;
    }
    for (int64_t e = 0; e < entries->count; e++) {
        entries->rows[e] = place_of_row[plan->permutation[entries->rows[e] - entries->base]];
        entries->columns[e] = place_of_row[plan->permutation[entries->columns[e] - entries->base]];
    }
    arena_release(&memory);
    return COPPICE_OK;
}

static coppice_status export_factor(const factorisation *factors, coppice_sparse **factor)
{
    const front_plan *plan = factors->plan;
    if (factor == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the place for the factor is NULL");
    }
    triplets to = {plan->asked.ordering.base, .width = plan->width};
    export_all(factors, &to);
    TRY(allocate_triplets(plan->n, to.count, to.width, to.base, factor));
    to.rows = (int32_t *)(*factor)->row_index;
    to.columns = (int32_t *)(*factor)->column_index;
    to.values = (double *)(*factor)->values;
    export_all(factors, &to);
    return plan->asked_order != NULL ? renumber_as_asked(plan, &to) : COPPICE_OK;
}

coppice_status coppice_cholesky_export(coppice_solver *solver, coppice_sparse **factor)
{
    if (factor != NULL) {
        *factor = NULL;
    }
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    coppice_context *context = solver->factors.home.context;
    coppice_status status = require_cholesky(solver);
    /* The triplets, and the host's copy of what lies on a GPU. */
    double bytes = 3.0 * (double)solver->factors.bytes.factor / coppice_context_ranks(context);
    status = status == COPPICE_OK ? require_memory(context, "the export", bytes) : status;
    status =
        status == COPPICE_OK ? agree(context, export_factor(&solver->factors, factor)) : status;
    if (status != COPPICE_OK && factor != NULL) {
        coppice_sparse_free(*factor);
        *factor = NULL;
    }
    return finish_call(context, status);
}

coppice_status coppice_solver_get_permutation(const coppice_solver *solver, int64_t *permutation)
{
    if (solver == NULL || (permutation == NULL && solver->plan->n > 0)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the factorisation or the permutation is NULL");
    }
    const front_plan *plan = solver->plan;
    const int32_t *order = plan->asked_order != NULL ? plan->asked_order : plan->permutation;
    for (int64_t k = 0; k < solver->plan->n; k++) {
        permutation[k] = order[k] + plan->asked.ordering.base;
    }
    return COPPICE_OK;
}
