#include "algorithms/refinement/components.h"

#include "codelets/atomics.h"
#include "codelets/integers.h"
#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

/* `numbers` may be NULL. */
static int32_t number_trees(int32_t n, const int32_t *permutation, const int32_t *first_descendant,
                            int32_t *numbers)
{
    int32_t count = 0;
    for (int32_t root = n - 1; root >= 0; root = first_descendant[root] - 1) {
        if (first_descendant[root] < root) {
            for (int32_t j = first_descendant[root]; j <= root && numbers != NULL; j++) {
                numbers[permutation[j]] = count;
            }
            count++;
        }
    }
    return count;
}

static row_components deal_numbers(store *home, const partition *rows, component_numbers numbers)
{
    coppice_block **blocks = NEW(&home->memory, coppice_block *, rows->count);
    for (int p = 0; p < rows->count && blocks != NULL && numbers.of_row != NULL; p++) {
        if (place_is_local(home->context, rows->owners[p])) {
            blocks[p] = block_create_filled(home, rows->owners[p], numbers.of_row + rows->starts[p],
                                            part_size(rows, p) * (int64_t)sizeof(int32_t));
        }
    }
    return (row_components){blocks, numbers.count};
}

coppice_status list_components(store *home, const partition *rows, const int32_t *permutation,
                               const int32_t *first_descendant, row_components *components)
{
    int32_t n = (int32_t)rows->starts[rows->count];
    int32_t count = number_trees(n, permutation, first_descendant, NULL);
    if (count <= 1) {
        *components = ONE_COMPONENT;
        return COPPICE_OK;
    }
    arena temporary = {0};
    component_numbers numbers = {NEW(&temporary, int32_t, n), count};
    number_trees(n, permutation, first_descendant, numbers.of_row);
    row_components dealt = deal_numbers(home, rows, numbers);
    coppice_status status = numbers.of_row == NULL ? COPPICE_OUT_OF_MEMORY : store_status(home);
    arena_release(&temporary);
    TRY(status);
    *components = dealt;
    return COPPICE_OK;
}

typedef struct row_link {
    int32_t row;
    int32_t column;
} row_link;

/* Returns the number of `links`: the local entries that joined two sets. */
static int64_t unite_local_rows(const matrix_values *a, int32_t *sets, row_link *links)
{
    const coppice_matrix *matrix = a->matrix;
    int64_t count = 0;
    for (const band *of = matrix->bands; of < matrix->bands + matrix->band_count; of++) {
        cmrs rows = band_with(a, of);
        const int64_t *offsets = &matrix->offsets[rows.shape.first_row - matrix->first_row];
        const double *values = block_open(rows.values, COPPICE_READ);
        for (int32_t i = 0; i < rows.shape.rows; i++) {
            for (int64_t e = offsets[i]; e < offsets[i + 1]; e++) {
                row_link link = {(int32_t)rows.shape.first_row + i, matrix->columns[e]};
                if (values[e - offsets[0]] != 0 && unite(sets, link.row, link.column)) {
                    links[count++] = link;
                }
            }
        }
        block_close(rows.values);
    }
    return count;
}

/* A set's root is its lowest row, so the numbers do not depend on the order of the unions. */
static void number_sets(int32_t n, int32_t *sets, component_numbers *numbers)
{
    enum { HAS_COMPANY = -1 };
    int32_t *of_row = numbers->of_row;
    for (int32_t i = 0; i < n; i++) {
        if (sets[i] != i) {
            of_row[find_root(sets, i)] = HAS_COMPANY;
        }
    }
    for (int32_t i = 0; i < n; i++) {
        if (of_row[i] == HAS_COMPANY) {
            of_row[i] = numbers->count++;
        } else {
            of_row[i] = of_row[find_root(sets, i)];
        }
    }
}

coppice_status number_by_values(const matrix_values *a, arena *memory, component_numbers *numbers)
{
    coppice_context *context = a->matrix->home.context;
    int32_t n = (int32_t)a->matrix->shape.rows;
    double per_entry = sizeof(double) + (a->matrix->offsets == NULL ? sizeof(int32_t) : 0);
    TRY(require_memory(context, "the search for a loose part",
                       32.0 * n + per_entry * (double)local_entries(a->matrix)));
    TRY(agree(context, require_host_pattern(a->matrix)));
    *numbers = (component_numbers){NEW(memory, int32_t, n), 0};
    int32_t *sets = NEW_UNSET(memory, int32_t, n);
    row_link *links = NEW_UNSET(memory, row_link, n);
    TRY(agree(context, memory->failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    for (int32_t i = 0; i < n; i++) {
        sets[i] = i;
    }
    parcels all;
    TRY(exchange_with_all(context, COPPICE_OK, links, unite_local_rows(a, sets, links),
                          sizeof *links, memory, &all));
    links = all.elements;
    for (int64_t k = 0; k < all.starts[coppice_context_ranks(context)]; k++) {
        unite(sets, links[k].row, links[k].column);
    }
    number_sets(n, sets, numbers);
    return COPPICE_OK;
}

row_components select_components(store *home, const partition *rows, component_batch batch)
{
    int32_t n = (int32_t)rows->starts[rows->count];
    int32_t count = (int32_t)smaller(batch.most, batch.all.count - batch.first);
    component_numbers some = {NEW_UNSET(&home->memory, int32_t, n), count + 1};
    for (int32_t i = 0; i < n && some.of_row != NULL; i++) {
        int32_t number = batch.all.of_row[i] - batch.first;
        some.of_row[i] = number >= 0 && number < count ? number : count;
    }
    return deal_numbers(home, rows, some);
}
