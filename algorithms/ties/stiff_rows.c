#include "algorithms/ties/stiff_rows.h"

#include "algorithms/distribution/results.h"
#include "algorithms/vector/algebra.h"
#include "codelets/verdict/ties.h"
#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

void submit_couplings(const matrix_values *a, slab v, slab spare, coppice_block *sizes,
                      coppice_block *least_pivot)
{
    coppice_context *context = a->matrix->home.context;
    submit_slab_map(context, spare, MAP_RANDOM, spare, NULL);
    submit_matrix_product(1, a, spare, 0, v, v);
    for (int p = 0; p < v.parts->count; p++) {
        coupling_blocks blocks = {v.blocks[p], a->row_sums[p], spare.blocks[p], sizes, least_pivot};
        if (blocks.v != NULL) {
            submit_coupling(context, &blocks, part_size(v.parts, p));
        }
    }
}

static coppice_status compare_rows(const matrix_values *a, store *home, bool *has_any)
{
    const partition *parts = &a->matrix->row_parts;
    coppice_block **results = describe_results(home, parts, sizeof(solution_sizes)).parts;
    slab v = describe_slab(home, parts, 1);
    slab spare = describe_slab(home, parts, 1);
    TRY(agree(home->context, store_status(home)));
    *has_any = contrast_of(measure_column(a, (slab){parts, a->row_sums, .columns = 1}, results)) >=
               TIE_CONTRAST;
    if (*has_any) {
        TRY(agree(home->context, prepare_product(a->matrix, 1)));
        submit_couplings(a, v, spare, NULL, NULL);
        *has_any = contrast_of(measure_column(a, v, results)) >= TIE_CONTRAST;
    }
    return settle(home->context);
}

coppice_status find_stiff_rows(const matrix_values *a, bool *has_any)
{
    store home = {.context = a->matrix->home.context};
    coppice_status status = compare_rows(a, &home, has_any);
    store_release(&home);
    return status;
}
