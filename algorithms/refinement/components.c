#include "algorithms/refinement/components.h"

#include "runtime/places.h"
#include "runtime/status.h"

/* A row on its own, such as one that fixes a value, is never singular and stays in component 0.
 * `numbers` may be NULL. */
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
    int32_t *numbers = NEW(&temporary, int32_t, n);
    coppice_block **blocks = NEW(&home->memory, coppice_block *, rows->count);
    if (numbers != NULL && blocks != NULL) {
        number_trees(n, permutation, first_descendant, numbers);
        for (int p = 0; p < rows->count; p++) {
            if (place_is_local(home->context, rows->owners[p])) {
                blocks[p] = block_create_filled(home, rows->owners[p], numbers + rows->starts[p],
                                                part_size(rows, p) * (int64_t)sizeof *numbers);
            }
        }
    }
    coppice_status status = numbers == NULL ? COPPICE_OUT_OF_MEMORY : store_status(home);
    arena_release(&temporary);
    TRY(status);
    *components = (row_components){blocks, count};
    return COPPICE_OK;
}
