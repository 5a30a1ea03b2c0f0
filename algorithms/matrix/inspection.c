/* Checking that a matrix is finite and symmetric where its values lie, and naming the entry that
 * is not. */
#include "algorithms/matrix/strips.h"

#include "codelets/array/largest.h"
#include "codelets/sparse/inspect.h"
#include "runtime/call.h"
#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>

/* Needed only where both triangles were given. The blocks are by strip. */
typedef struct symmetry_check {
    route *to_mirrors;
    route *to_scales;
    block **mirrors;
    block **scales;
} symmetry_check;

static coppice_status route_mirrors(coppice_matrix *matrix, arena *temporary, route **created)
{
    int64_t local = matrix->offsets[matrix->local_rows];
    route_target *targets = NEW(temporary, route_target, matrix->strip_count);
    int64_t *sources = NEW(temporary, int64_t, local);
    entry *images = NEW(temporary, entry, local);
    for (int64_t i = 0; i < matrix->local_rows && images != NULL; i++) {
        for (int64_t e = matrix->offsets[i]; e < matrix->offsets[i + 1]; e++) {
            images[e] = (entry){matrix->columns[e], (int32_t)(matrix->first_row + i),
                                first_local_entry(matrix) + e};
            sources[e] = NO_SOURCE;
        }
    }
    int64_t count = 0;
    TRY(send_to_rows(matrix, images == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK, images, local,
                     false, temporary, &images, &count));
    for (int64_t i = 0; i < count; i++) {
        int64_t e = find_entry(matrix, images[i].row, images[i].column);
        if (e != NO_SOURCE) {
            sources[e] = images[i].source;
        }
    }
    for (int s = 0; s < matrix->strip_count; s++) {
        const matrix_strip *of = &matrix->strips[s];
        targets[s] = (route_target){block_owner(of->norm), of->rows.entries,
                                    .sources = sources + strip_offset(matrix, of)};
    }
    return route_create(&matrix->home, COPPICE_OK, &matrix->entry_parts, targets,
                        matrix->strip_count, created);
}

static coppice_status plan_symmetry_check(coppice_matrix *matrix)
{
    store *home = &matrix->home;
    store_try_again(home);
    symmetry_check check = {.mirrors = NEW(&home->memory, block *, matrix->strip_count),
                            .scales = NEW(&home->memory, block *, matrix->strip_count)};
    symmetry_check *kept = NEW(&home->memory, symmetry_check, 1);
    for (int s = 0; s < matrix->strip_count && kept != NULL; s++) {
        const strip *rows = &matrix->strips[s].rows;
        int owner = block_owner(rows->values);
        check.mirrors[s] = block_create(home, owner, array_bytes(rows->entries, 1));
        check.scales[s] =
            block_create(home, owner, array_bytes((int64_t)rows->halo_size + rows->rows, 1));
    }
    TRY(agree(home->context, kept == NULL ? COPPICE_OUT_OF_MEMORY : store_status(home)));
    arena temporary = {0};
    coppice_status status = route_mirrors(matrix, &temporary, &check.to_mirrors);
    arena_release(&temporary);
    TRY(status);
    TRY(route_to_halos(matrix, true, &check.to_scales));
    *kept = check;
    matrix->symmetry = kept;
    return COPPICE_OK;
}

static double value_in(block *values, int64_t offset)
{
    double value = ((const double *)block_open(values, READ))[offset];
    block_close(values);
    return value;
}

/* For the rank that has the entry. */
static coppice_status describe_entry(const coppice_matrix *matrix, int64_t number,
                                     bool is_asymmetric)
{
    int part = part_holding(&matrix->entry_parts, number, 0);
    if (!place_is_local(matrix->home.context, matrix->entry_parts.owners[part])) {
        return COPPICE_OK;
    }
    int64_t e = number - first_local_entry(matrix);
    int64_t i = 0;
    while (matrix->offsets[i + 1] <= e) {
        i++;
    }
    long long row = matrix->first_row + i + matrix->shape.base;
    long long column = matrix->columns[e] + matrix->shape.base;
    if (!is_asymmetric) {
        bool was_given_mirrored = matrix->shape.storage == COPPICE_LOWER && row < column;
        return FAIL(COPPICE_NOT_FINITE,
                    "entry (%lld, %lld) of the matrix is not finite: it is NaN or Inf",
                    was_given_mirrored ? column : row, was_given_mirrored ? row : column);
    }
    if (matrix->inspected_version != matrix->version || only_submitting(matrix->home.context)) {
        /* Later calls may have replaced the values. */
        return FAIL(COPPICE_NOT_SYMMETRIC,
                    "the matrix is not symmetric: entry (%lld, %lld) differs from (%lld, %lld)",
                    row, column, column, row);
    }
    int64_t offset = number - matrix->entry_parts.starts[part];
    return FAIL(
        COPPICE_NOT_SYMMETRIC,
        "the matrix is not symmetric: entry (%lld, %lld) is %.17g, but (%lld, %lld) is %.17g", row,
        column, value_in(matrix->values[part], offset), column, row,
        value_in(matrix->symmetry->mirrors[part - matrix->first_strip], offset));
}

static coppice_status inspection_outcome(void *inspected, int64_t position)
{
    coppice_matrix *matrix = inspected;
    coppice_status status = COPPICE_OK;
    if (position != STAGE_SKIPPED) {
        status = agree(matrix->home.context, describe_entry(matrix, position % ASYMMETRY_POSITION,
                                                            position >= ASYMMETRY_POSITION));
    }
    matrix->inspected_version = 0;
    return status;
}

coppice_status submit_inspection(coppice_matrix *matrix)
{
    if (matrix->inspected_version == matrix->version) {
        return COPPICE_OK;
    }
    if (matrix->shape.storage == COPPICE_GENERAL && matrix->symmetry == NULL) {
        TRY(plan_symmetry_check(matrix));
    }
    if (matrix->symmetry != NULL) {
        TRY(submit_diagonal(matrix));
    }
    open_stage(matrix->home.context, inspection_outcome, matrix);
    matrix->inspected_version = matrix->version;
    matrix->measured_version = 0;
    const symmetry_check *check = matrix->symmetry;
    if (check != NULL) {
        task_order order = {0};
        submit_route(check->to_mirrors, matrix->values, check->mirrors, 1, order);
        submit_route(check->to_scales, matrix->diagonal, check->scales, 1, order);
    }
    for (int s = 0; s < matrix->strip_count; s++) {
        const matrix_strip *of = &matrix->strips[s];
        submit_inspect(matrix->home.context, of->norm, &of->rows,
                       matrix->entry_parts.starts[matrix->first_strip + s],
                       check != NULL ? check->mirrors[s] : NULL,
                       check != NULL ? check->scales[s] : NULL);
    }
    return COPPICE_OK;
}

double matrix_norm(coppice_matrix *matrix)
{
    if (matrix->measured_version != matrix->version) {
        matrix->norm = 0;
        for (int s = 0; s < matrix->strip_count; s++) {
            matrix->norm = larger_magnitude(matrix->norm, value_in(matrix->strips[s].norm, 0));
        }
        reduce(matrix->home.context, &matrix->norm, sizeof matrix->norm, keep_larger_magnitudes);
        matrix->measured_version = matrix->version;
    }
    return matrix->norm;
}
