/* The tasks have no CUDA form: the route of the values is planned on the host. */
#include "algorithms/matrix/derived.h"

#include "algorithms/matrix/entries.h"
#include "codelets/integers.h"
#include "runtime/tasks/loop.h"

typedef struct picker {
    const fixed_pattern *of;
    entry_choice choice;
    int64_t grain;
    int64_t *cursors; /* by portion, from 1: its entries, then those before it */
    entry *picked;    /* NULL while they are counted */
} picker;

static coppice_status pick_entries(void *object, portion part)
{
    const picker p = *(const picker *)object;
    const partition *parts = &p.of->entry_parts;
    int64_t first_entry = parts->starts[first_local_part(p.of->home.context, parts)];
    int64_t at = p.cursors[part.number + 1];
    for (int64_t k = part.first; k < part.end; k++) {
        int32_t i = (int32_t)(p.of->first_row + k);
        for (int64_t e = p.of->offsets[k]; e < p.of->offsets[k + 1]; e++) {
            int32_t j = p.of->columns[e];
            bool is_kept = p.choice.keeps == NULL || p.choice.keeps(p.choice.object, i, j);
            if (is_kept && p.picked != NULL) {
                p.picked[at] = p.choice.transposes ? (entry){j, i, first_entry + e}
                                                   : (entry){i, j, first_entry + e};
            }
            at += is_kept;
        }
    }
    p.cursors[part.number + 1] = at;
    return COPPICE_OK;
}

static coppice_status visit_rows(picker *p)
{
    static const host_loop picking = HOST_LOOP("pick entries", pick_entries);
    return run_loop(p->of->home.context, &picking, p, p->of->local_rows, p->grain);
}

static coppice_status derive(picker *p, arena *unsorted, derived_matrix *made)
{
    const fixed_pattern *of = p->of;
    coppice_context *context = of->home.context;
    int64_t portions = divide_up(of->local_rows, p->grain);
    p->cursors = NEW(unsorted, int64_t, portions + 1);
    TRY(agree(context, unsorted->failed ? COPPICE_OUT_OF_MEMORY : visit_rows(p)));
    int64_t count = counts_to_cursors(p->cursors, portions);
    if (p->choice.keeps != NULL && sum_of_all(context, (uint64_t)count) == 0) {
        return COPPICE_OK;
    }
    TRY(require_memory(context, "building a matrix",
                       32.0 * (double)of->local_rows + 64.0 * (double)count));
    void *memory = NULL;
    TRY(allocate_object(context, made, sizeof(coppice_matrix), &memory));
    made->matrix = memory;
    *made->matrix = (coppice_matrix){.home.context = context, .references = 1, .shape = of->shape};
    made->matrix->shape.storage = COPPICE_GENERAL;
    TRY(start_matrix(made->matrix));
    p->picked = NEW_UNSET(unsorted, entry, count);
    return assemble_entries(made->matrix, unsorted->failed ? COPPICE_OUT_OF_MEMORY : visit_rows(p),
                            (entry_stream){count, .listed = p->picked}, &of->entry_parts, unsorted);
}

coppice_status derive_matrix(const fixed_pattern *of, entry_choice choice, derived_matrix *made)
{
    arena unsorted = {0};
    picker p = {of, choice,
                .grain = loop_grain(of->home.context, of->local_rows, of->offsets[of->local_rows])};
    coppice_status status = derive(&p, &unsorted, made);
    arena_release(&unsorted);
    if (status != COPPICE_OK) {
        wait_for_tasks(of->home.context);
        release_derived(made);
    }
    return status;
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
