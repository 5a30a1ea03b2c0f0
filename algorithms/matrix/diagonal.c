/* The diagonal of a square matrix, as a vector. */
#include "algorithms/matrix/matrix.h"

#include "algorithms/distribution/integers.h"
#include "runtime/collective.h"
#include "runtime/status.h"

int64_t find_entry(const coppice_matrix *matrix, int64_t row, int64_t column)
{
    int64_t first = matrix->offsets[row - matrix->first_row];
    int64_t end = matrix->offsets[row - matrix->first_row + 1];
    int64_t e = first + first_at_least(matrix->columns + first, end - first, column);
    return e < end && matrix->columns[e] == column ? e : NO_SOURCE;
}

static coppice_status route_diagonal(coppice_matrix *matrix, arena *temporary, route **created)
{
    const partition *parts = &matrix->row_parts;
    int first = first_local_part(matrix->home.context, parts);
    int count =
        matrix->strip_count > 0 ? matrix->strips[matrix->strip_count - 1].part + 1 - first : 0;
    route_target *targets = NEW(temporary, route_target, count);
    int64_t *sources = NEW(temporary, int64_t, matrix->local_rows);
    for (int64_t i = 0; i < matrix->local_rows && sources != NULL; i++) {
        int64_t e = find_entry(matrix, matrix->first_row + i, matrix->first_row + i);
        sources[i] = e == NO_SOURCE ? NO_SOURCE : first_local_entry(matrix) + e;
    }
    for (int p = first; p < first + count && sources != NULL; p++) {
        targets[p - first] =
            (route_target){parts->owners[p], part_size(parts, p),
                           .sources = sources + (parts->starts[p] - matrix->first_row)};
    }
    return route_create(&matrix->home, sources == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK,
                        &matrix->entry_parts, targets, count, created);
}

coppice_status submit_diagonal(coppice_matrix *matrix)
{
    if (matrix->to_diagonal == NULL) {
        store_try_again(&matrix->home);
        matrix->diagonal = blocks_of_parts(&matrix->home, &matrix->row_parts, 1);
        TRY(agree(matrix->home.context, store_status(&matrix->home)));
        arena temporary = {0};
        coppice_status status = route_diagonal(matrix, &temporary, &matrix->to_diagonal);
        arena_release(&temporary);
        TRY(status);
    }
    int first = first_local_part(matrix->home.context, &matrix->row_parts);
    submit_route(matrix->to_diagonal, matrix->values, matrix->diagonal + first, 1, (task_order){0});
    return COPPICE_OK;
}
