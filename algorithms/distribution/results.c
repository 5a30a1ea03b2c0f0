#include "algorithms/distribution/results.h"

#include "codelets/array/fold.h"

part_results describe_results(store *home, const partition *parts, int64_t bytes)
{
    part_results results = {parts->count,
                            .parts = NEW(&home->memory, coppice_block *, parts->count)};
    for (int p = 0; p < parts->count && results.parts != NULL; p++) {
        results.parts[p] = block_create(home, parts->owners[p], bytes);
    }
    results.total = parts->count == 1 && results.parts != NULL
                        ? results.parts[0]
                        : block_create(home, parts->owners[0], bytes);
    return results;
}

coppice_block *submit_results_total(const part_results *results, coppice_reduction reduction)
{
    if (results->total != results->parts[0]) {
        submit_reduction(results->total, reduction, results->parts, results->count);
    }
    /* Only their own ranks see them written again. */
    for (int p = 0; p < results->count; p++) {
        block_drop_copies(results->parts[p]);
    }
    return results->total;
}

void share_with_all(coppice_block *data)
{
    for (int rank = 0; rank < coppice_context_ranks(block_context(data)); rank++) {
        block_transfer(data, rank, 0);
    }
}
