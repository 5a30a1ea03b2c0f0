/* The tasks have no CUDA form: the route of the values is planned on the host. */
#include "algorithms/matrix/derived.h"

#include "algorithms/matrix/entries.h"
#include "runtime/tasks/loop.h"

typedef struct picker {
    const fixed_pattern *of;
    int64_t first_row;
    int64_t first_entry;
    entry *picked;
} picker;

static coppice_status list_mirror_images(void *object, portion part)
{
    const picker p = *(const picker *)object;
    for (int64_t i = part.first; i < part.end; i++) {
        for (int64_t e = p.of->offsets[i]; e < p.of->offsets[i + 1]; e++) {
            p.picked[e] = (entry){p.of->columns[e], (int32_t)(p.first_row + i), p.first_entry + e};
        }
    }
    return COPPICE_OK;
}

static coppice_status start_derived(const fixed_pattern *of, derived_matrix *made)
{
    coppice_context *context = of->home.context;
    TRY(require_memory(context, "building a matrix",
                       32.0 * (double)of->local_rows + 64.0 * (double)of->offsets[of->local_rows]));
    void *memory = NULL;
    TRY(allocate_object(context, made, sizeof(coppice_matrix), &memory));
    made->matrix = memory;
    *made->matrix = (coppice_matrix){.home.context = context, .references = 1, .shape = of->shape};
    made->matrix->shape.storage = COPPICE_GENERAL;
    return start_matrix(made->matrix);
}

coppice_status derive_transpose(const fixed_pattern *of, derived_matrix *made)
{
    static const host_loop listing = HOST_LOOP("transpose entries", list_mirror_images);
    coppice_context *context = of->home.context;
    const partition *parts = &of->entry_parts;
    int64_t count = of->offsets[of->local_rows];
    TRY(start_derived(of, made));
    arena unsorted = {0};
    picker p = {of, made->matrix->first_row, parts->starts[first_local_part(context, parts)],
                NEW_UNSET(&unsorted, entry, count)};
    coppice_status status = unsorted.failed ? COPPICE_OUT_OF_MEMORY
                                            : run_loop(context, &listing, &p, of->local_rows,
                                                       loop_grain(context, of->local_rows, count));
    return assemble_entries(made->matrix, status, (entry_stream){count, .listed = p.picked}, parts,
                            &unsorted);
}

coppice_status submit_derived_values(derived_matrix *made, coppice_block *const *entries)
{
    coppice_matrix *matrix = made->matrix;
    TRY(agree(matrix->home.context, reserve_spare_values(matrix)));
    unshare_values(matrix, false);
    matrix->version++;
    submit_route(matrix->assembly, entries, matrix->values->entries + matrix->first_band, 1,
                 (coppice_order){0});
    return COPPICE_OK;
}

void release_derived(derived_matrix *made)
{
    matrix_release(made->matrix);
    made->matrix = NULL;
}
