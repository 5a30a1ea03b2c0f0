#include "algorithms/matrix/bands.h"

#include "codelets/array/copy.h"
#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Their values, or their 64-bit columns, fill a block. */
enum { MOST_BAND_ENTRIES = 250000000 };

enum { LEAST_ENTRIES_TO_BALANCE = 1 << 16 };

typedef struct cutter {
    coppice_matrix *matrix;
    const local_csr *rows;
    int64_t limit;         /* entries of a band */
    coppice_status status; /* of reading the caller's offsets */
    bool is_sound;
} cutter;

/* Counted from the rank's first entry. */
static int64_t offset_of_row(cutter *at, int64_t row)
{
    union {
        int32_t narrow;
        int64_t wide;
    } given = {.wide = 0};
    int bytes = at->rows->form.offset_bits / 8;
    if (at->status == COPPICE_OK) {
        at->status = copy_now(
            &given, (const char *)at->rows->offsets + (row - at->matrix->first_row) * bytes,
            at->rows->memory, bytes);
    }
    int64_t offset = offset_at(&(csr_arrays){at->rows->form, .offsets = &given}, 0);
    at->is_sound &= offset >= 0 && offset <= at->rows->entries;
    return at->is_sound ? offset : 0;
}

/* Among the owner's parts of the columns, the one that lies as `part` does among its rows. */
static int matching_column_part(const coppice_matrix *matrix, int part)
{
    const partition *sides[2] = {&matrix->row_parts, &matrix->column_parts};
    int first[2] = {0, 0};
    int count[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        for (int p = 0; p < sides[side]->count; p++) {
            first[side] += sides[side]->owners[p] < sides[0]->owners[part];
            count[side] += sides[side]->owners[p] == sides[0]->owners[part];
        }
    }
    return count[0] == 0 || count[1] == 0
               ? NO_PART
               : first[1] + (int)((int64_t)(part - first[0]) * count[1] / count[0]);
}

static void describe_band(coppice_matrix *matrix, int part, cmrs_shape shape)
{
    int column_part = matching_column_part(matrix, part);
    if (column_part != NO_PART) {
        shape.columns.own_first = (int32_t)matrix->column_parts.starts[column_part];
        shape.columns.own_count = part_size(&matrix->column_parts, column_part);
    }
    matrix->bands[matrix->band_count] = (band){{.shape = shape}, part, .column_part = column_part};
}

/* At least one row, and as many more as keep within the limit. */
static int64_t end_of_band(cutter *at, int64_t first, int64_t end)
{
    int64_t last_offset = offset_of_row(at, first) + at->limit;
    for (int64_t fitting = first + 1, middle = end; fitting < end;
         middle = fitting + (end - fitting + 1) / 2) {
        if (offset_of_row(at, middle) <= last_offset) {
            fitting = middle;
        } else {
            end = middle - 1;
        }
    }
    return end;
}

/* Counts the bands, and describes them if the matrix has room for them. */
static void cut_parts(cutter *at)
{
    coppice_matrix *matrix = at->matrix;
    const partition *parts = &matrix->row_parts;
    matrix->band_count = 0;
    for (int p = 0; p < parts->count; p++) {
        int64_t row = parts->starts[p];
        while (owner_is_local(matrix->home.context, parts->owners[p]) &&
               row < parts->starts[p + 1] && at->is_sound) {
            int64_t end = end_of_band(at, row, parts->starts[p + 1]);
            int64_t entries = offset_of_row(at, end) - offset_of_row(at, row);
            at->is_sound &= entries >= 0 && entries <= (end - row) * matrix->shape.columns;
            if (matrix->bands != NULL) {
                describe_band(matrix, p,
                              (cmrs_shape){row, (int32_t)(end - row), .entries = (int32_t)entries});
            }
            matrix->band_count++;
            row = end;
        }
    }
}

/* Parts have equal numbers of rows, so cores must share one that has many more entries. */
static int64_t entry_limit(const coppice_matrix *matrix, int64_t entries)
{
    coppice_context *context = matrix->home.context;
    const owner_info *owner = owner_at(context, first_local_owner(context));
    int64_t limit = smaller(task_memory_limit(context) / 6 / array_bytes(1, 1), MOST_BAND_ENTRIES);
    int64_t fair = larger(entries / owner->workers * 9 / 8, LEAST_ENTRIES_TO_BALANCE);
    return owner->gpu < 0 ? smaller(limit, fair) : limit;
}

static coppice_status cut_bands(coppice_matrix *matrix, const local_csr *rows, bool *is_canonical)
{
    cutter at = {matrix, rows, entry_limit(matrix, rows->entries), COPPICE_OK, true};
    if (matrix->local_rows > 0 &&
        (offset_of_row(&at, matrix->first_row) != 0 ||
         offset_of_row(&at, matrix->first_row + matrix->local_rows) != rows->entries)) {
        at.is_sound = false;
    }
    /* Once to count the bands, and once to describe them. */
    cut_parts(&at);
    matrix->bands = NEW(&matrix->home.memory, band, matrix->band_count);
    TRY(store_status(&matrix->home));
    cut_parts(&at);
    *is_canonical = at.is_sound;
    return at.status;
}

coppice_status number_bands(coppice_matrix *matrix, band_measure by, partition *parts)
{
    arena temporary = {0};
    local_part *mine = NEW(&temporary, local_part, matrix->band_count);
    for (int b = 0; b < matrix->band_count && mine != NULL; b++) {
        const band *of = &matrix->bands[b];
        mine[b] = (local_part){by == BY_ROWS ? of->rows.shape.rows : of->rows.shape.entries,
                               owner_of_band(matrix, of)};
    }
    coppice_status status =
        partition_of_parts(&matrix->home, mine == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK, mine,
                           matrix->band_count, parts, &matrix->first_band);
    arena_release(&temporary);
    return status;
}

static coppice_status route_halos(coppice_matrix *matrix)
{
    arena temporary = {0};
    route_target *targets = NEW(&temporary, route_target, matrix->band_count);
    const band *end = matrix->bands + (targets != NULL ? matrix->band_count : 0);
    for (band *of = matrix->bands; of < end; of++) {
        int32_t count = of->rows.shape.columns.halo_count;
        if (count > 0) {
            of->halo = matrix->halo_count++;
            targets[of->halo] =
                (route_target){owner_of_band(matrix, of), count,
                               .narrow_sources = block_open(of->rows.halo_columns, COPPICE_READ)};
        }
    }
    coppice_status status =
        route_create(&matrix->home, targets == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK,
                     &matrix->column_parts, targets, matrix->halo_count, &matrix->to_halos);
    for (const band *of = matrix->bands; of < end; of++) {
        if (of->rows.shape.columns.halo_count > 0) {
            block_close(of->rows.halo_columns);
        }
    }
    arena_release(&temporary);
    return status;
}

coppice_status build_bands(coppice_matrix *matrix, coppice_status status, const local_csr *rows,
                           bool *is_canonical)
{
    coppice_context *context = matrix->home.context;
    status = status == COPPICE_OK ? cut_bands(matrix, rows, is_canonical) : status;
    if (status == COPPICE_OK && *is_canonical) {
        status = convert_bands(matrix, rows, is_canonical);
    }
    TRY(agree(context, status));
    /* A fault in the conversion must not pass for arrays that are out of order. */
    TRY(settle(context));
    *is_canonical = lowest_of_all(context, *is_canonical);
    if (!*is_canonical) {
        return COPPICE_OK;
    }
    /* A sum over the entries, so it does not depend on the ranks or the bands. */
    matrix->fingerprint = sum_of_all(context, matrix->fingerprint);
    TRY(number_bands(matrix, BY_ENTRIES, &matrix->entry_parts));
    TRY(agree(context, create_values(matrix)));
    return route_halos(matrix);
}
