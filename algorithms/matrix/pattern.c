#include "algorithms/matrix/pattern.h"

#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"
#include "runtime/tasks/loop.h"

#include <string.h>

coppice_status fix_pattern(const coppice_matrix *matrix, fixed_pattern *pattern)
{
    const partition *own = &matrix->entry_parts;
    *pattern = (fixed_pattern){{.context = matrix->home.context},
                               matrix->shape,
                               matrix->fingerprint,
                               {.count = own->count},
                               matrix->first_row,
                               matrix->local_rows,
                               matrix->host_pattern,
                               matrix->offsets,
                               matrix->columns};
    pattern->memory->references++;
    partition *parts = &pattern->entry_parts;
    parts->starts = NEW(&pattern->home.memory, int64_t, parts->count + 1);
    parts->owners = NEW(&pattern->home.memory, int, parts->count);
    TRY(store_status(&pattern->home));
    memcpy(parts->starts, own->starts, (size_t)(parts->count + 1) * sizeof *parts->starts);
    memcpy(parts->owners, own->owners, (size_t)parts->count * sizeof *parts->owners);
    return COPPICE_OK;
}

void release_pattern(fixed_pattern *pattern)
{
    release_shared_arena(pattern->memory);
    store_release(&pattern->home);
}

coppice_status open_local_values(const fixed_pattern *pattern, coppice_block *const *blocks,
                                 arena *memory, open_values *values)
{
    const coppice_context *context = pattern->home.context;
    const partition *parts = &pattern->entry_parts;
    *values = (open_values){parts, parts->starts[first_local_part(context, parts)], blocks,
                            NEW(memory, const double *, parts->count)};
    for (int p = 0; p < parts->count && values->by_part != NULL; p++) {
        if (owner_is_local(context, parts->owners[p]) && part_size(parts, p) > 0) {
            values->by_part[p] = block_open(blocks[p], COPPICE_READ);
        }
    }
    return memory->failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

void close_local_values(const open_values *values)
{
    for (int p = 0; p < values->parts->count && values->by_part != NULL; p++) {
        if (values->by_part[p] != NULL) {
            block_close(values->blocks[p]);
        }
    }
}

/* Its tasks have no CUDA form: the route is planned on the host. */
typedef struct matching {
    const fixed_pattern *pattern;
    const coppice_matrix *matrix;
    int64_t *sources; /* by local entry of the pattern */
} matching;

static coppice_status match_rows(void *object, portion part)
{
    const matching *with = object;
    const fixed_pattern *pattern = with->pattern;
    const coppice_matrix *matrix = with->matrix;
    for (int64_t i = part.first; i < part.end; i++) {
        int64_t own = matrix->offsets[i];
        int64_t end = matrix->offsets[i + 1];
        for (int64_t e = pattern->offsets[i]; e < pattern->offsets[i + 1]; e++) {
            bool is_given = own < end && matrix->columns[own] == pattern->columns[e];
            with->sources[e] = is_given ? first_local_entry(matrix) + own++ : NO_SOURCE;
        }
        /* Both lists ascend, so the walk stops at the first entry that the pattern lacks. */
        if (own < end) {
            return FAIL(COPPICE_PATTERN_CHANGED,
                        "entry (%lld, %lld) is not in the pattern that was analysed: analyse the "
                        "matrix again, or store zeros at the analysis where entries will appear",
                        caller_index(matrix, matrix->first_row + i),
                        caller_index(matrix, matrix->columns[own]));
        }
    }
    return COPPICE_OK;
}

static coppice_status route_part(const fixed_pattern *pattern, coppice_matrix *matrix,
                                 pattern_fit *fit, arena *temporary)
{
    static const host_loop matching_rows = HOST_LOOP("match patterns", match_rows);
    coppice_context *context = matrix->home.context;
    const partition *parts = &pattern->entry_parts;
    int64_t entries = pattern->offsets[matrix->local_rows];
    TRY(require_memory(context, "fitting the matrix to the pattern", 32.0 * (double)entries));
    TRY(agree(context, require_host_pattern(matrix)));
    route_target *targets = NEW(temporary, route_target, parts->count);
    matching with = {pattern, matrix, NEW_UNSET(temporary, int64_t, entries)};
    TRY(agree(context, temporary->failed
                           ? COPPICE_OUT_OF_MEMORY
                           : run_loop(context, &matching_rows, &with, matrix->local_rows,
                                      loop_grain(context, matrix->local_rows, entries))));
    int first = first_local_part(context, parts);
    int count = 0;
    for (int p = first; p < parts->count && owner_is_local(context, parts->owners[p]); p++) {
        targets[count++] =
            (route_target){parts->owners[p], part_size(parts, p),
                           .sources = with.sources + (parts->starts[p] - parts->starts[first])};
    }
    return route_create(&fit->home, COPPICE_OK, &matrix->entry_parts, targets, count,
                        &fit->filling);
}

coppice_status fit_to_pattern(const fixed_pattern *pattern, coppice_matrix *matrix,
                              pattern_fit *fit)
{
    if (matrix->fingerprint == pattern->fingerprint ||
        (fit->filling != NULL && matrix->fingerprint == fit->fingerprint)) {
        return COPPICE_OK;
    }
    /* Earlier tasks may still use the route that is replaced. */
    TRY(settle(matrix->home.context));
    store_release(&fit->home);
    fit->filling = NULL;
    fit->fingerprint = matrix->fingerprint;
    arena temporary = {0};
    coppice_status status = route_part(pattern, matrix, fit, &temporary);
    arena_release(&temporary);
    return status;
}

coppice_block *const *submit_fitted_values(const fixed_pattern *pattern, const pattern_fit *fit,
                                           const matrix_values *values, coppice_block **filled)
{
    if (values->matrix->fingerprint == pattern->fingerprint) {
        return values->entries;
    }
    submit_route(fit->filling, values->entries,
                 filled + first_local_part(pattern->home.context, &pattern->entry_parts), 1,
                 (coppice_order){.priority = INT32_MAX / 2});
    return filled;
}
