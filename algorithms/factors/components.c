#include "algorithms/factors/components.h"

#include "codelets/array/scan.h"
#include "codelets/array/slice.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static const int64_t WORD = sizeof(int32_t);

static int32_t count_trees(int32_t n, const int32_t *first_descendant)
{
    int32_t count = 0;
    for (int32_t root = n - 1; root >= 0; root = first_descendant[root] - 1) {
        count += first_descendant[root] < root;
    }
    return count;
}

/* A task has two whole forests. Those tasks follow each other, so one may take the room of two. */
coppice_status require_room_for_components(const coppice_context *context, int64_t n)
{
    int64_t most = smaller(task_memory_limit(context), BLOCK_LIMIT) / WORD - 1;
    return n <= most
               ? COPPICE_OK
               : FAIL(COPPICE_LIMIT_EXCEEDED,
                      "the matrix has %lld rows, and a factorisation can have %lld%s", (long long)n,
                      (long long)most,
                      task_memory_limit(context) < BLOCK_LIMIT ? " under the GPU's budget" : "");
}

static coppice_status describe_blocks(store *home, const partition *rows, int width,
                                      matrix_components *made)
{
    int32_t n = (int32_t)rows->starts[rows->count] / width;
    int first = rows->owners[0];
    made->numbers = NEW(&home->memory, coppice_block *, rows->count);
    made->forests = NEW(&home->memory, row_forest, rows->count);
    TRY(store_status(home));
    for (int p = 0; p < rows->count; p++) {
        made->numbers[p] = block_create(home, first, WORD * part_size(rows, p));
        if (p == 0 || rows->owners[p] != rows->owners[p - 1]) {
            made->forests[made->forest_count++] =
                (row_forest){block_create(home, rows->owners[p], WORD * n), n, width - 1};
        }
    }
    made->counted = block_create(home, first, WORD);
    if (owner_is_local(home->context, first)) {
        made->marks = block_create(home, first, WORD * n + WORD);
        made->tally = block_create_filled(home, first, &(tally){0}, sizeof(tally));
        made->scratch = block_create(home, first, scan_scratch_bytes(n));
    }
    return store_status(home);
}

coppice_status describe_components(store *home, const partition *rows, int width,
                                   const int32_t *first_descendant, matrix_components *components)
{
    int32_t n = (int32_t)rows->starts[rows->count] / width;
    *components = (matrix_components){.of_pattern = count_trees(n, first_descendant)};
    return agree(home->context, describe_blocks(home, rows, width, components));
}

static void submit_own_forest(const matrix_components *all, int f, const coppice_matrix *matrix,
                              bool is_unsymmetric)
{
    coppice_context *context = matrix->home.context;
    int owner = coppice_block_owner(all->forests[f].data);
    if (owner_is_local(context, owner)) {
        submit_start_forest(context, all->forests[f], f == 0 ? all->marks : NULL);
    }
    for (const band *of = matrix->bands; of < matrix->bands + matrix->band_count; of++) {
        if (owner_of_band(matrix, of) == owner) {
            submit_connect_band(context, all->forests[f], &of->rows,
                                !is_unsymmetric && matrix->symmetry == NULL);
        }
    }
}

/* Each owner connects its own rows, and the forests are merged in pairs into the first. */
static void submit_whole_forest(const matrix_components *all, const coppice_matrix *matrix,
                                bool is_unsymmetric)
{
    for (int f = 0; f < all->forest_count; f++) {
        submit_own_forest(all, f, matrix, is_unsymmetric);
    }
    for (int gap = 1; gap < all->forest_count; gap *= 2) {
        for (int f = 0; f + gap < all->forest_count; f += 2 * gap) {
            submit_merge_forests(matrix->home.context, all->forests[f], all->forests[f + gap].data);
            block_discard(all->forests[f + gap].data);
        }
    }
}

/* A set's root is its lowest row, so the numbers do not depend on the order of the unions. */
static void submit_numbers(const matrix_components *all, coppice_context *context,
                           const partition *rows)
{
    int32_t n = all->forests[0].rows;
    submit_mark_roots(context, all->forests[0], all->marks);
    submit_scan(context, all->tally, all->marks, n, all->scratch);
    submit_slice(context, all->counted, all->marks, WORD * n, WORD);
    for (int p = 0; p < rows->count; p++) {
        submit_number_rows(context, all->numbers[p], all->forests[0], all->marks,
                           (index_range){(int32_t)rows->starts[p], (int32_t)rows->starts[p + 1]});
    }
    block_discard(all->forests[0].data);
    block_discard(all->marks);
    block_discard(all->scratch);
}

static void submit_numbering(const matrix_components *all, const coppice_matrix *matrix,
                             bool is_unsymmetric)
{
    coppice_context *context = matrix->home.context;
    const partition *rows = &matrix->row_parts;
    expect_passes(matrix, 1);
    submit_whole_forest(all, matrix, is_unsymmetric);
    if (owner_is_local(context, rows->owners[0])) {
        submit_numbers(all, context, rows);
    }
    /* The tasks that read them are submitted only where they run. */
    for (int p = 0; p < rows->count; p++) {
        block_drop_copies(all->numbers[p]);
        block_transfer(all->numbers[p], coppice_owner_rank(context, rows->owners[p]), 0);
    }
}

coppice_status update_components(matrix_components *components, const coppice_matrix *matrix,
                                 bool is_unsymmetric)
{
    coppice_context *context = matrix->home.context;
    bool may_wait = !only_submitting(context);
    uint64_t before = components->links.hash;
    components->links = may_wait ? links_of(matrix) : components->links;
    if (may_wait && components->has_links && before == components->links.hash) {
        return COPPICE_OK;
    }
    forget_components(components);
    submit_numbering(components, matrix, is_unsymmetric);
    if (may_wait) {
        TRY(settle(context));
        count_components(components);
        components->has_links = true;
    }
    return COPPICE_OK;
}

void forget_components(matrix_components *components)
{
    components->is_counted = components->has_links = false;
}

void count_components(matrix_components *components)
{
    if (!components->is_counted) {
        read_everywhere(components->counted, &components->count, sizeof components->count);
        components->is_counted = true;
    }
}
