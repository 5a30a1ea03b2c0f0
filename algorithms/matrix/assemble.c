/* The pattern of a matrix whose entries come in any order and on any rank, and the route that sums
 * its values. */
#include "algorithms/matrix/bands.h"

#include "algorithms/distribution/fill.h"
#include "algorithms/matrix/real_form.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static int sources_of_value(const coppice_matrix *matrix)
{
    return matrix->shape.width == 2 ? REAL_FORM_SOURCES : 1;
}

static double bytes_to_build(const coppice_matrix *matrix)
{
    double rows = (double)(matrix->shape.rows + matrix->shape.columns) /
                  coppice_context_ranks(matrix->home.context);
    double entries =
        (double)matrix->given_count * (matrix->shape.storage == COPPICE_GENERAL ? 1 : 2);
    return 16 * rows + (matrix->shape.width == 2 ? 200 : 64) * entries;
}

coppice_status lay_out_given(coppice_matrix *matrix)
{
    coppice_context *context = matrix->home.context;
    TRY(require_memory(context, "building the matrix", bytes_to_build(matrix)));
    int owner = first_local_owner(context);
    int64_t size = matrix->given_count;
    int width = matrix->shape.width;
    int64_t count =
        parts_for(context, owner, size, block_size_limit(context) / sources_of_value(matrix));
    local_part *mine = NEW(&matrix->home.memory, local_part, count);
    for (int64_t p = 0; p < count && mine != NULL; p++) {
        mine[p] = (local_part){size * (p + 1) / count - size * p / count, owner};
    }
    int first = 0;
    TRY(partition_of_parts(&matrix->home, store_status(&matrix->home), mine, (int)count,
                           &matrix->given_parts, &first));
    matrix->given = blocks_of_parts(&matrix->home, &matrix->given_parts, width);
    matrix->spread =
        width == 2 ? blocks_of_parts(&matrix->home, &matrix->given_parts, REAL_FORM_SOURCES) : NULL;
    return agree(context, store_status(&matrix->home));
}

static coppice_status route_values(coppice_matrix *matrix, const partition *sources,
                                   entry_sources sums, arena *temporary)
{
    route_target *targets = NEW(temporary, route_target, matrix->band_count);
    int64_t first = 0;
    for (int b = 0; b < matrix->band_count && targets != NULL; b++) {
        const band *of = &matrix->bands[b];
        const void *own = (char *)sums.sources + (sums.runs != NULL ? 0 : first) * (sums.bits / 8);
        targets[b] = (route_target){owner_of_band(matrix, of), of->rows.shape.entries,
                                    .sources = sums.bits == 64 ? own : NULL,
                                    .runs = sums.runs != NULL ? sums.runs + first : NULL,
                                    .narrow_sources = own};
        first += of->rows.shape.entries;
    }
    return route_create(&matrix->home, targets == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK,
                        sources, targets, matrix->band_count, &matrix->assembly);
}

coppice_status assemble_entries(coppice_matrix *matrix, coppice_status status, entry_stream entries,
                                const partition *sources, arena *unsorted)
{
    arena sorted = {0};
    /* After a failure `sources` may have no parts. */
    entry_sources sums = {
        .bits = status == COPPICE_OK && sources->starts[sources->count] <= INT32_MAX ? 32 : 64};
    bool has_blocks = entries.described != NULL && matrix->shape.width == 2;
    /* The collective steps take the status, so that a rank that has failed still joins them. */
    status = send_to_rows(matrix, status, unsorted, &entries);
    status = status == COPPICE_OK ? sort_into_rows(matrix, &entries, &sorted, &sums) : status;
    arena_release(unsorted);
    status = status == COPPICE_OK && has_blocks ? spread_blocks(matrix, &sorted, &sums) : status;

    local_csr rows = {{.offset_bits = 64, .column_bits = 32},
                      matrix->offsets,
                      matrix->columns,
                      status == COPPICE_OK ? matrix->offsets[matrix->local_rows] : 0,
                      .memory = COPPICE_HOST};
    bool is_canonical = false;
    void *pinned = sums.pinned_columns != NULL
                       ? sums.pinned_columns
                       : pin_for_filling(matrix->home.context, matrix->columns, 4 * rows.entries);
    status = build_bands(matrix, status, &rows, &is_canonical);
    unpin_after_filling(matrix->home.context, pinned);
    if (status == COPPICE_OK) {
        status = is_canonical ? route_values(matrix, sources, sums, &sorted)
                              : FAIL(COPPICE_RUNTIME_FAULT, "the sorted rows did not convert");
    }
    unpin_after_filling(matrix->home.context, sums.pinned_sources);
    arena_release(&sorted);
    return status;
}

coppice_status assemble_pattern(coppice_matrix *matrix, const coppice_sparse *described)
{
    const partition *given = &matrix->given_parts;
    int64_t first_source = given->starts[first_local_part(matrix->home.context, given)];
    arena unsorted = {0};
    entry_stream entries;
    partition sources =
        widen_partition(&matrix->home, matrix->given_parts, sources_of_value(matrix));
    coppice_status status = open_entries(described, first_source, &unsorted, &entries);
    status = status == COPPICE_OK ? store_status(&matrix->home) : status;
    return assemble_entries(matrix, status, entries, &sources, &unsorted);
}
