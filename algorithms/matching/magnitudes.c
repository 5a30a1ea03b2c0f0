/* These tasks have no CUDA form: the matching, which takes their results, is found on the host. */
#include "algorithms/matching/magnitudes.h"

#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

typedef struct value_reader {
    const partition *parts;
    int64_t first_entry;   /* of this rank */
    const double **values; /* by part; NULL for one that is not open */
    int32_t *levels;       /* by local entry */
} value_reader;

static coppice_status take_logarithms(void *object, portion part)
{
    const value_reader *r = object;
    const int64_t *starts = r->parts->starts;
    int64_t end = r->first_entry + part.end;
    for (int64_t e = r->first_entry + part.first; e < end;) {
        int p = part_holding(r->parts, e, 0);
        for (int64_t stop = smaller(end, starts[p + 1]); e < stop; e++) {
            r->levels[e - r->first_entry] = level_of(r->values[p][e - starts[p]]);
        }
    }
    return COPPICE_OK;
}

static coppice_status read_levels(const fixed_pattern *fixed, coppice_block *const *values,
                                  arena *memory, int32_t **levels)
{
    static const host_loop taking = HOST_LOOP("take logarithms", take_logarithms);
    coppice_context *context = fixed->home.context;
    const partition *parts = &fixed->entry_parts;
    int64_t count = fixed->offsets[fixed->local_rows];
    if (values == NULL) {
        *levels = NEW(memory, int32_t, count);
        return memory->failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    }
    value_reader r = {parts, parts->starts[first_local_part(context, parts)],
                      NEW(memory, const double *, parts->count), NEW_UNSET(memory, int32_t, count)};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int p = 0; p < parts->count; p++) {
        if (owner_is_local(context, parts->owners[p]) && part_size(parts, p) > 0) {
            r.values[p] = block_open(values[p], COPPICE_READ);
        }
    }
    coppice_status status =
        run_loop(context, &taking, &r, count, loop_grain(context, count, 4 * count));
    for (int p = 0; p < parts->count; p++) {
        if (r.values[p] != NULL) {
            block_close(values[p]);
        }
    }
    *levels = r.levels;
    return status;
}

typedef struct mirror {
    const whole_pattern *pattern;
    const int32_t *stored; /* levels; the result's own array if the patterns are one */
    magnitudes result;
} mirror;

static int32_t stored_level(const mirror *m, int32_t row, int32_t column)
{
    int64_t e = find_item(m->pattern->stored, row, column);
    return e != NO_SOURCE ? m->stored[e] : NO_LEVEL;
}

static coppice_status mirror_levels(void *object, portion part)
{
    const mirror *m = object;
    lists rows = m->result.rows;
    bool has_mirrors = m->pattern->is_unsymmetric;
    bool looks_up = has_mirrors || m->pattern->mirrors_may_differ;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        m->result.diagonal[i] = stored_level(m, i, i);
        for (int64_t e = rows.starts[i]; looks_up && e < rows.starts[i + 1]; e++) {
            int32_t j = rows.items[e];
            if (has_mirrors || j > i) {
                m->result.mirrored[e] = stored_level(m, j, i);
            }
            if ((has_mirrors || j <= i) && m->result.levels != m->stored) {
                m->result.levels[e] = stored_level(m, i, j);
            }
        }
    }
    return COPPICE_OK;
}

coppice_status gather_magnitudes(const fixed_pattern *fixed, coppice_block *const *values,
                                 const whole_pattern *pattern, arena *memory, magnitudes *result)
{
    static const host_loop mirroring = HOST_LOOP("mirror levels", mirror_levels);
    lists rows = pattern->symmetric;
    int32_t *own = NULL;
    parcels all;
    coppice_status status = read_levels(fixed, values, memory, &own);
    TRY(exchange_with_all(rows.context, status, own, fixed->offsets[fixed->local_rows], sizeof *own,
                          memory, &all));
    *result = (magnitudes){rows,
                           rows.items == pattern->stored.items
                               ? all.elements
                               : NEW_UNSET(memory, int32_t, rows.starts[rows.count]),
                           .diagonal = NEW_UNSET(memory, int32_t, rows.count)};
    result->mirrored = pattern->is_unsymmetric ? NEW_UNSET(memory, int32_t, rows.starts[rows.count])
                                               : result->levels;
    mirror m = {pattern, all.elements, *result};
    return agree(rows.context, memory->failed ? COPPICE_OUT_OF_MEMORY
                                              : run_loop(rows.context, &mirroring, &m, rows.count,
                                                         grain_of_rows(rows)));
}
