/* Checking that a matrix is finite and symmetric where its values lie, and naming the entry that
 * is not. */
#include "algorithms/matrix/entries.h"

#include "codelets/integers.h"
#include "codelets/sparse/decode.h"
#include "codelets/sparse/inspect.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"
#include "runtime/tasks/loop.h"

/* Needed only where both triangles were given, and do not agree to the bit. */
typedef struct symmetry_check {
    route *to_mirrors;
    coppice_block **mirrors;   /* by band */
    coppice_block **halo_sums; /* of the rows' magnitudes, by halo */
} symmetry_check;

/* Its tasks have no CUDA form: the route is planned on the host. */
typedef struct pairing {
    const coppice_matrix *matrix;
    entry *own_images;
    entry_stream images; /* that lie in the local rows */
    int64_t *sources;
} pairing;

static coppice_status list_images(void *object, portion part)
{
    const pairing *pairs = object;
    const coppice_matrix *matrix = pairs->matrix;
    for (int64_t i = part.first; i < part.end; i++) {
        for (int64_t e = matrix->offsets[i]; e < matrix->offsets[i + 1]; e++) {
            pairs->own_images[e] = (entry){matrix->columns[e], (int32_t)(matrix->first_row + i),
                                           first_local_entry(matrix) + e};
            pairs->sources[e] = NO_SOURCE;
        }
    }
    return COPPICE_OK;
}

static coppice_status match_images(void *object, portion part)
{
    const pairing *pairs = object;
    const coppice_matrix *matrix = pairs->matrix;
    for (int64_t i = part.first; i < part.end; i++) {
        entry image = pairs->images.listed[i];
        int64_t e = find_in_list(&matrix->offsets[image.row - matrix->first_row], matrix->columns,
                                 image.column);
        /* An entry without a mirror image keeps NO_SOURCE, and is compared with zero. */
        if (e >= 0) {
            pairs->sources[e] = image.source;
        }
    }
    return COPPICE_OK;
}

static coppice_status route_mirrors(coppice_matrix *matrix, arena *temporary, route **created)
{
    static const host_loop listing = HOST_LOOP("list mirror images", list_images);
    static const host_loop matching = HOST_LOOP("match mirror images", match_images);
    coppice_context *context = matrix->home.context;
    int64_t local = matrix->offsets[matrix->local_rows];
    route_target *targets = NEW(temporary, route_target, matrix->band_count);
    pairing pairs = {matrix, NEW_UNSET(temporary, entry, local),
                     .sources = NEW_UNSET(temporary, int64_t, local)};
    pairs.images = (entry_stream){local, .listed = pairs.own_images};
    coppice_status status = temporary->failed
                                ? COPPICE_OUT_OF_MEMORY
                                : run_loop(context, &listing, &pairs, matrix->local_rows,
                                           loop_grain(context, matrix->local_rows, local));
    TRY(send_to_rows(matrix, status, temporary, &pairs.images));
    int64_t count = pairs.images.count;
    status = run_loop(context, &matching, &pairs, count, loop_grain(context, count, count));
    for (int b = 0; b < matrix->band_count; b++) {
        const cmrs_shape *shape = &matrix->bands[b].rows.shape;
        targets[b] = (route_target){
            owner_of_band(matrix, &matrix->bands[b]), shape->entries,
            .sources = pairs.sources + matrix->offsets[shape->first_row - matrix->first_row]};
    }
    return route_create(&matrix->home, status, &matrix->entry_parts, targets, matrix->band_count,
                        created);
}

static coppice_status plan_symmetry_check(coppice_matrix *matrix)
{
    store *home = &matrix->home;
    TRY(require_memory(home->context, "the check of symmetry",
                       56.0 * (double)local_entries(matrix)));
    TRY(agree(home->context, require_host_pattern(matrix)));
    TRY(agree(home->context, prepare_product(matrix, 1)));
    store_try_again(home);
    coppice_block **mirrors = blocks_of_parts(home, &matrix->entry_parts, 1);
    coppice_block **halo_sums = describe_halos(matrix, 1);
    symmetry_check *check = NEW(&home->memory, symmetry_check, 1);
    TRY(agree(home->context, check == NULL ? COPPICE_OUT_OF_MEMORY : store_status(home)));
    check->mirrors = mirrors + matrix->first_band;
    check->halo_sums = halo_sums;
    arena temporary = {0};
    coppice_status status = route_mirrors(matrix, &temporary, &check->to_mirrors);
    arena_release(&temporary);
    matrix->symmetry = status == COPPICE_OK ? check : NULL;
    return status;
}

coppice_status prepare_inspection(coppice_matrix *matrix)
{
    return matrix->is_analysed && matrix->lent != NULL && matrix->symmetry == NULL
               ? plan_symmetry_check(matrix)
               : COPPICE_OK;
}

static double value_in(coppice_block *values, int64_t offset)
{
    double value = ((const double *)block_open(values, COPPICE_READ))[offset];
    block_close(values);
    return value;
}

/* `values` are those of the entry and its mirror image, or NULL. */
static coppice_status refuse_entry(const coppice_matrix *matrix, int64_t i, int64_t j,
                                   const double *values)
{
    long long row = caller_index(matrix, i);
    long long column = caller_index(matrix, j);
    if (matrix->shape.width == 2) {
        return FAIL(COPPICE_NOT_SYMMETRIC,
                    "the matrix is not %s: entry (%lld, %lld) differs from %s(%lld, %lld)",
                    matrix->is_complex_symmetric ? "symmetric" : "Hermitian", row, column,
                    matrix->is_complex_symmetric ? "" : "the conjugate of ", column, row);
    }
    if (values == NULL) {
        return FAIL(COPPICE_NOT_SYMMETRIC,
                    "the matrix is not symmetric: entry (%lld, %lld) differs from (%lld, %lld)",
                    row, column, column, row);
    }
    return FAIL(
        COPPICE_NOT_SYMMETRIC,
        "the matrix is not symmetric: entry (%lld, %lld) is %.17g, but (%lld, %lld) is %.17g", row,
        column, values[0], column, row, values[1]);
}

/* For the rank that has the entry. */
static coppice_status describe_entry(const coppice_matrix *matrix, int64_t number,
                                     bool is_asymmetric)
{
    int part = part_holding(&matrix->entry_parts, number, 0);
    if (!owner_is_local(matrix->home.context, matrix->entry_parts.owners[part])) {
        return COPPICE_OK;
    }
    int64_t offset = number - matrix->entry_parts.starts[part];
    int64_t i = 0;
    int64_t j = 0;
    locate_entry(&matrix->bands[part - matrix->first_band].rows, (int32_t)offset, &i, &j);
    long long row = caller_index(matrix, i);
    long long column = caller_index(matrix, j);
    if (!is_asymmetric) {
        bool was_given_mirrored = matrix->shape.storage == COPPICE_LOWER && row < column;
        return FAIL(COPPICE_NOT_FINITE,
                    "entry (%lld, %lld) of the matrix is not finite: it is NaN or Inf",
                    was_given_mirrored ? column : row, was_given_mirrored ? row : column);
    }
    if (matrix->inspected_version != matrix->version || only_submitting(matrix->home.context)) {
        return refuse_entry(matrix, i, j, NULL); /* later calls may have replaced the values */
    }
    double values[2] = {value_in(matrix->values->entries[part], offset),
                        value_in(matrix->symmetry->mirrors[part - matrix->first_band], offset)};
    return refuse_entry(matrix, i, j, values);
}

static coppice_status inspection_outcome(void *inspected, int64_t position)
{
    coppice_matrix *matrix = inspected;
    coppice_status status = COPPICE_OK;
    if (position != STAGE_SKIPPED) {
        matrix->was_unsymmetric = position >= ASYMMETRY_POSITION;
        status = agree(matrix->home.context, describe_entry(matrix, position % ASYMMETRY_POSITION,
                                                            position >= ASYMMETRY_POSITION));
    }
    /* The stage failed or was skipped, so the next call must inspect again. */
    matrix->inspected_version = matrix->measured_version = 0;
    return status;
}

bool pair_differs(mirror_pair pair)
{
    inspector alone = {.band.shape.columns.own_count = 2,
                       .values = &pair.value,
                       .sums = pair.row_sums,
                       .diagonal = pair.diagonal,
                       .mirrors = &pair.mirrored};
    return differs_from_mirror(&alone, 0, 0, 1);
}

static double element_of(const partition *parts, coppice_block *const *blocks, int64_t index)
{
    int part = part_holding(parts, index, 0);
    return value_in(blocks[part], index - parts->starts[part]);
}

/* Entry e is (i, j), and both rows are the first rank's. */
static coppice_status compare_on_host(const coppice_matrix *matrix, int64_t e, int32_t i, int32_t j)
{
    const partition *entries = &matrix->entry_parts;
    const partition *rows = &matrix->row_parts;
    int64_t image = find_in_list(&matrix->offsets[j], matrix->columns, i);
    mirror_pair pair = {
        element_of(entries, matrix->values->entries, e),
        image < 0 ? 0 : element_of(entries, matrix->values->entries, image),
        {element_of(rows, matrix->values->row_sums, i),
         element_of(rows, matrix->values->row_sums, j)},
        {element_of(rows, matrix->diagonal, i), element_of(rows, matrix->diagonal, j)}};
    pair.mirrored *= matrix->is_complex_symmetric && (i ^ j) % 2 != 0 ? -1 : 1;
    return pair_differs(pair) ? refuse_entry(matrix, i, j, (double[]){pair.value, pair.mirrored})
                              : COPPICE_OK;
}

/* A matrix that is far from symmetric shows it early, which saves the pairing. No entry is passed
 * over, so the one that is named is the one that the tasks would name. */
static coppice_status compare_first_entries(coppice_matrix *matrix)
{
    enum { MOST_ENTRIES = 64 };
    TRY(require_host_pattern(matrix));
    int left = matrix->first_row == 0 ? MOST_ENTRIES : 0;
    for (int32_t i = 0; i < matrix->local_rows && left > 0; i++) {
        for (int64_t e = matrix->offsets[i]; e < matrix->offsets[i + 1] && left > 0; e++) {
            int32_t j = matrix->columns[e];
            left = j < matrix->local_rows ? left - (j != i) : 0;
            TRY(j != i && j < matrix->local_rows ? compare_on_host(matrix, e, i, j) : COPPICE_OK);
        }
    }
    return COPPICE_OK;
}

static void submit_comparison(const coppice_matrix *matrix)
{
    const symmetry_check *check = matrix->symmetry;
    symmetry_kind of_complex = matrix->is_complex_symmetric ? COMPLEX_SYMMETRY : HERMITIAN_SYMMETRY;
    submit_route(check->to_mirrors, matrix->values->entries, check->mirrors, 1, (coppice_order){0});
    submit_route(matrix->to_halos, matrix->diagonal, matrix->halos[1], 1, (coppice_order){0});
    submit_route(matrix->to_halos, matrix->values->row_sums, check->halo_sums, 1,
                 (coppice_order){0});
    for (int b = 0; b < matrix->band_count; b++) {
        const band *of = &matrix->bands[b];
        coppice_block *halo = halo_of(matrix, of, 1);
        mirror_images images = {check->mirrors[b],
                                matrix->diagonal[of->part],
                                matrix->values->row_sums[of->part],
                                halo,
                                halo != NULL ? check->halo_sums[of->halo] : NULL,
                                matrix->shape.width == 1 ? REAL_SYMMETRY : of_complex};
        submit_compare_mirrors(matrix->home.context, &of->rows,
                               matrix->entry_parts.starts[matrix->first_band + b], &images);
    }
}

void submit_test_of_finiteness(const coppice_matrix *matrix, stage_outcome *outcome, void *object)
{
    coppice_context *context = matrix->home.context;
    expect_passes(matrix, 1);
    open_stage(context, outcome, object);
    for (int b = 0; b < matrix->band_count; b++) {
        const band *of = &matrix->bands[b];
        row_measures rows = {matrix->values->row_sums[of->part], matrix->diagonal[of->part],
                             matrix->values->roundings[of->part]};
        /* The bands of a part write its blocks side by side, but after any earlier inspection. */
        if (b == 0 || of->part != of[-1].part) {
            block_fence(rows.sums);
            block_fence(rows.diagonal);
            block_fence(rows.roundings);
        }
        submit_inspect(context, of->digest, &of->rows,
                       matrix->entry_parts.starts[matrix->first_band + b], &rows);
    }
}

static void submit_stage(coppice_matrix *matrix)
{
    submit_test_of_finiteness(matrix, inspection_outcome, matrix);
    matrix->measured_version = matrix->version;
    matrix->was_unsymmetric = false;
}

coppice_status submit_measures(coppice_matrix *matrix)
{
    if (matrix->measured_version != matrix->version) {
        submit_stage(matrix);
    }
    return COPPICE_OK;
}

static void add_digests(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    *(band_digest *)into = sum_of_digests(*(band_digest *)into, *(const band_digest *)next);
}

/* Collective; waits. */
static band_digest whole_digest(const coppice_matrix *matrix)
{
    band_digest sum = {0};
    for (int b = 0; b < matrix->band_count; b++) {
        band_digest found = {0};
        read_block(matrix->bands[b].digest, &found, sizeof found);
        sum = sum_of_digests(sum, found);
    }
    reduce(matrix->home.context, &sum, sizeof sum, add_digests);
    return sum;
}

matrix_links links_of(const coppice_matrix *matrix)
{
    band_digest all = whole_digest(matrix);
    return (matrix_links){all.links,
                          all.weak > 0 && (all.positive_links == 0 || all.negative_links == 0)};
}

diagonal_signs signs_of_diagonal(const coppice_matrix *matrix)
{
    band_digest all = whole_digest(matrix);
    return (diagonal_signs){(int64_t)all.positive, (int64_t)all.negative};
}

bool is_exactly_symmetric(const coppice_matrix *matrix, bool is_complex_symmetric)
{
    band_digest all = whole_digest(matrix);
    return (is_complex_symmetric ? all.complex_imbalance : all.imbalance) == 0;
}

/* For the kind of symmetry that the matrix names. */
static coppice_status submit_test(coppice_matrix *matrix)
{
    coppice_context *context = matrix->home.context;
    /* A program's tasks write both triangles, and a complex diagonal may be of either kind. */
    bool is_mirrored = matrix->shape.storage != COPPICE_GENERAL && matrix->lent == NULL &&
                       matrix->shape.width == 1;
    bool needs_pairs = !is_mirrored && matrix->symmetry == NULL;
    /* Pairing the entries with their mirror images is slow, and most matrices can do without. */
    if (needs_pairs && !only_submitting(context)) {
        TRY(submit_measures(matrix));
        TRY(settle(context));
        if (is_exactly_symmetric(matrix, matrix->is_complex_symmetric)) {
            matrix->inspected_version = matrix->version;
            return COPPICE_OK;
        }
        TRY(require_memory(context, "the check of symmetry",
                           8.0 * (double)(matrix->local_rows + local_entries(matrix))));
        TRY(agree(context, compare_first_entries(matrix)));
    }
    TRY(needs_pairs ? plan_symmetry_check(matrix) : COPPICE_OK);
    matrix->inspected_version = matrix->version;
    submit_stage(matrix);
    if (matrix->symmetry != NULL) {
        submit_comparison(matrix);
    }
    return COPPICE_OK;
}

static coppice_status test_and_settle(coppice_matrix *matrix, bool is_complex_symmetric)
{
    matrix->is_complex_symmetric = is_complex_symmetric;
    TRY(submit_test(matrix));
    return settle(matrix->home.context);
}

coppice_status submit_inspection(coppice_matrix *matrix)
{
    if (matrix->inspected_version == matrix->version) {
        return COPPICE_OK;
    }
    if (matrix->shape.width == 1 || only_submitting(matrix->home.context)) {
        return submit_test(matrix);
    }
    TRY(submit_measures(matrix));
    TRY(settle(matrix->home.context));
    bool is_symmetric = !is_exactly_symmetric(matrix, false) && is_exactly_symmetric(matrix, true);
    kept_failure first;
    keep_failure(&first, test_and_settle(matrix, is_symmetric));
    coppice_status status =
        first.status == COPPICE_NOT_SYMMETRIC ? test_and_settle(matrix, true) : first.status;
    return status == first.status ? recall_failure(&first) : status;
}
