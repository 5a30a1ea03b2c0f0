#include "algorithms/matrix/strips.h"

#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

/* Counts the strips, and describes them if the matrix has room for them. */
static void cut_strips(coppice_matrix *matrix)
{
    const partition *parts = &matrix->row_parts;
    int64_t limit = block_size_limit(matrix->home.context);
    matrix->strip_count = 0;
    for (int p = 0; p < parts->count; p++) {
        int64_t end = parts->starts[p + 1] - matrix->first_row;
        int64_t row = parts->starts[p] - matrix->first_row;
        while (place_is_local(matrix->home.context, parts->owners[p]) && row < end) {
            int64_t first = row++;
            while (row < end && matrix->offsets[row + 1] - matrix->offsets[first] <= limit) {
                row++;
            }
            if (matrix->strips != NULL) {
                matrix->strips[matrix->strip_count] = (matrix_strip){
                    .rows = {.rows = (int32_t)(row - first),
                             .entries = (int32_t)(matrix->offsets[row] - matrix->offsets[first])},
                    .part = p,
                    .first_row = matrix->first_row + first};
            }
            matrix->strip_count++;
        }
    }
}

/* `halo_number` has, for each column of the matrix, 1 more than its place in the halo; it is all
 * zeros before and after. */
static coppice_status fill_pattern(coppice_matrix *matrix, matrix_strip *of, int32_t *halo_number)
{
    strip *rows = &of->rows;
    int owner = matrix->row_parts.owners[of->part];
    rows->pattern =
        block_create(&matrix->home, owner, 4 * ((int64_t)rows->rows + 1 + rows->entries));
    rows->values = block_create(&matrix->home, owner, array_bytes(rows->entries, 1));
    of->norm = block_create(&matrix->home, owner, sizeof(double));
    TRY(store_status(&matrix->home));

    const int64_t *offsets = matrix->offsets + (of->first_row - matrix->first_row);
    const int32_t *columns = matrix->columns + offsets[0];
    int32_t *pattern = block_open(rows->pattern, WRITE);
    for (int32_t i = 0; i <= rows->rows; i++) {
        *pattern++ = (int32_t)(offsets[i] - offsets[0]);
    }
    for (int32_t e = 0; e < rows->entries; e++) {
        int32_t *number = &halo_number[columns[e]];
        *number = *number == 0 ? ++rows->halo_size : *number;
        pattern[e] = *number - 1;
    }
    block_close(rows->pattern);

    of->halo = NEW(&matrix->home.memory, int32_t, rows->halo_size);
    TRY(store_status(&matrix->home));
    for (int32_t e = 0; e < rows->entries; e++) {
        if (halo_number[columns[e]] != 0) {
            of->halo[halo_number[columns[e]] - 1] = columns[e];
            halo_number[columns[e]] = 0;
        }
    }
    return COPPICE_OK;
}

static coppice_status fill_strips(coppice_matrix *matrix)
{
    cut_strips(matrix);
    matrix->strips = NEW(&matrix->home.memory, matrix_strip, matrix->strip_count);
    TRY(store_status(&matrix->home));
    cut_strips(matrix);
    int32_t *halo_number = allocate(matrix->shape.columns, sizeof *halo_number);
    coppice_status status = halo_number == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    for (int s = 0; s < matrix->strip_count && status == COPPICE_OK; s++) {
        status = fill_pattern(matrix, &matrix->strips[s], halo_number);
    }
    free(halo_number);
    return status;
}

static coppice_status number_entries(coppice_matrix *matrix, coppice_status status,
                                     arena *temporary)
{
    local_part *mine = NEW(temporary, local_part, matrix->strip_count);
    status = status == COPPICE_OK && mine == NULL ? COPPICE_OUT_OF_MEMORY : status;
    for (int s = 0; s < matrix->strip_count && status == COPPICE_OK; s++) {
        mine[s] = (local_part){matrix->strips[s].rows.entries, block_owner(matrix->strips[s].norm)};
    }
    return partition_of_parts(&matrix->home, status, mine, matrix->strip_count,
                              &matrix->entry_parts, &matrix->first_strip);
}

static coppice_status route_values(coppice_matrix *matrix, entry_sources sums, arena *temporary)
{
    route_target *targets = NEW(temporary, route_target, matrix->strip_count);
    matrix->values = NEW(&matrix->home.memory, block *, matrix->entry_parts.count);
    bool failed = targets == NULL || matrix->values == NULL;
    for (int s = 0; s < matrix->strip_count && !failed; s++) {
        const matrix_strip *of = &matrix->strips[s];
        matrix->values[matrix->first_strip + s] = of->rows.values;
        targets[s] = (route_target){block_owner(of->norm), of->rows.entries, sums.sources,
                                    sums.runs + strip_offset(matrix, of)};
    }
    return route_create(&matrix->home, failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK,
                        &matrix->given_parts, targets, matrix->strip_count, &matrix->assembly);
}

coppice_status route_to_halos(coppice_matrix *matrix, bool with_own_rows, route **created)
{
    arena temporary = {0};
    route_target *targets = NEW(&temporary, route_target, matrix->strip_count);
    for (int s = 0; s < matrix->strip_count; s++) {
        const matrix_strip *of = &matrix->strips[s];
        int32_t halo_size = of->rows.halo_size;
        int32_t count = halo_size + (with_own_rows ? of->rows.rows : 0);
        int64_t *sources = NEW(&temporary, int64_t, count);
        if (sources == NULL) {
            break;
        }
        for (int32_t i = 0; i < count; i++) {
            sources[i] = i < halo_size ? of->halo[i] : of->first_row + i - halo_size;
        }
        targets[s] =
            (route_target){.owner = block_owner(of->norm), .rows = count, .sources = sources};
    }
    coppice_status status =
        route_create(&matrix->home, temporary.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK,
                     &matrix->column_parts, targets, matrix->strip_count, created);
    arena_release(&temporary);
    return status;
}

coppice_status build_strips(coppice_matrix *matrix, coppice_status status, entry_sources sums)
{
    arena temporary = {0};
    status = status == COPPICE_OK ? fill_strips(matrix) : status;
    status = number_entries(matrix, status, &temporary);
    status = status == COPPICE_OK ? route_values(matrix, sums, &temporary) : status;
    arena_release(&temporary);
    return status == COPPICE_OK ? route_to_halos(matrix, false, &matrix->to_halos) : status;
}
