/* The conversion of a rank's bands, in three rounds of tasks. Between them the host chooses each
 * band's layout, and makes room for it. */
#include "algorithms/matrix/bands.h"

#include "codelets/array/copy.h"
#include "codelets/integers.h"
#include "codelets/sparse/encode.h"
#include "codelets/sparse/inspect.h"
#include "codelets/sparse/popular.h"
#include "codelets/sparse/survey.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

/* Strips are as high as keeps their mean number of entries within these. */
enum { REGULAR_STRIP_ENTRIES = 384, IRREGULAR_STRIP_ENTRIES = 1024 };

/* A warp takes an irregular strip in many steps. So a small band has shorter ones, or most of a GPU
 * would wait for a few warps. */
enum { STRIPS_FOR_A_GPU = 12000, SHORTEST_STRIP_ENTRIES = 256 };

/* Lanes that walk along rows wait for the longest of the strip, and should not idle more. */
static const double MOST_PADDING = 1.6;

/* Rows this long on average fill a warp by themselves. */
enum { LONG_ROW = 192 };

/* Popular columns are sought in a band whose x is well beyond a thread block's cache, and are kept
 * if they have this share of its entries. */
enum { LEAST_COLUMNS_TO_CACHE = 8 * MOST_CACHED_COLUMNS, LEAST_ENTRIES_TO_CACHE = 1 << 22 };
static const double LEAST_CACHED_SHARE = 0.25;

typedef struct converter {
    coppice_matrix *matrix;
    band *of;
    store *temporary;
    csr given;
    const double *values; /* that are still to be copied */
    coppice_memory memory;
    conversion plan;
    coppice_block *measures;
    coppice_block *answer; /* to the host, from each round */
} converter;

typedef union answer {
    band_survey survey;
    popular_choice popular;
    cmrs_shape shape;
    encoding_report report;
} answer;

static answer wait_for_answer(const converter *work)
{
    answer copy;
    read_block(work->answer, &copy, sizeof copy);
    return copy;
}

/* A wide word has the row and the column in 32 bits, so many columns limit the height, even one
 * that the caller has set. */
static int choose_row_bits(const coppice_matrix *matrix, const cmrs_shape *shape, int strip_entries)
{
    int forced = matrix->options.strip_height;
    int64_t columns =
        smaller(matrix->shape.columns, (int64_t)shape->columns.own_count + shape->entries);
    int bits = MOST_ROW_BITS;
    while (bits > 0 && (columns > (int64_t)1 << (32 - bits) ||
                        (forced > 0 ? 1 << bits > forced
                                    : (int64_t)shape->entries << bits >
                                          (int64_t)strip_entries * shape->rows))) {
        bits--;
    }
    return bits;
}

static void choose_kernel(const coppice_matrix *matrix, bool on_gpu, const band_survey *found,
                          cmrs_shape *shape)
{
    bool has_long_rows = shape->entries >= (int64_t)LONG_ROW * shape->rows;
    bool suits = (double)found->padded_entries <= MOST_PADDING * shape->entries &&
                 found->following_rows * 2 * ROWS_PER_SAMPLE >= (uint64_t)shape->rows &&
                 !has_long_rows;
    coppice_kernel forced = matrix->options.kernel;
    shape->is_regular = forced == COPPICE_KERNEL_AUTO ? suits : forced == COPPICE_KERNEL_REGULAR;
    if (shape->is_regular) {
        /* Each warp gets room for the longest, so a few hubs should not set it. */
        int64_t usual = ((int64_t)shape->entries << shape->row_bits) / shape->rows * 5 / 4 + 32;
        int64_t longest = (int64_t)found->longest_strip;
        shape->longest_whole =
            (int32_t)(longest <= LONGEST_REGULAR_STRIP ? longest
                                                       : smaller(usual, LONGEST_REGULAR_STRIP));
    } else {
        int strip_entries = IRREGULAR_STRIP_ENTRIES;
        while (on_gpu && strip_entries > SHORTEST_STRIP_ENTRIES &&
               shape->entries / strip_entries < STRIPS_FOR_A_GPU) {
            strip_entries /= 2;
        }
        shape->row_bits = choose_row_bits(matrix, shape, has_long_rows ? 0 : strip_entries);
        shape->longest_whole = strip_entries * (LONGEST_PIECE / IRREGULAR_STRIP_ENTRIES);
    }
}

/* Arrays that the owner cannot reach are copied; the columns borrow the block of the values. */
static coppice_status take_arrays(converter *work, const local_csr *rows, int64_t first_entry)
{
    coppice_context *context = work->matrix->home.context;
    const cmrs *target = &work->of->rows;
    int owner = owner_of_band(work->matrix, work->of);
    int64_t offset_bytes = rows->form.offset_bits / 8;
    int64_t column_bytes = rows->form.column_bits / 8;
    csr_arrays a = {rows->form,
                    (char *)rows->offsets +
                        (target->shape.first_row - work->matrix->first_row) * offset_bytes,
                    (char *)rows->columns + first_entry * column_bytes};
    a.form.first_offset += first_entry;
    if (owner_reaches(context, owner, rows->offsets, rows->memory) &&
        owner_reaches(context, owner, rows->columns, rows->memory)) {
        work->given = (csr){.arrays = a};
        return COPPICE_OK;
    }
    offset_bytes *= target->shape.rows + 1L;
    work->given =
        (csr){{.form = a.form}, block_create(work->temporary, owner, offset_bytes), target->values};
    TRY(store_status(work->temporary));
    submit_bytes_in(context, work->given.offsets, a.offsets, rows->memory, offset_bytes);
    submit_bytes_in(context, work->given.columns, a.columns, rows->memory,
                    target->shape.entries * column_bytes);
    return COPPICE_OK;
}

/* Not before the encoding, if the columns have borrowed the block. */
static void take_values(converter *work)
{
    const cmrs *target = &work->of->rows;
    if (work->values != NULL) {
        submit_bytes_in(work->matrix->home.context, target->values, work->values, work->memory,
                        array_bytes(target->shape.entries, 1));
        work->values = NULL;
    }
}

static coppice_status start_survey(converter *work, const local_csr *rows, int64_t first_entry)
{
    coppice_matrix *matrix = work->matrix;
    cmrs_shape *shape = &work->of->rows.shape;
    int owner = owner_of_band(matrix, work->of);
    work->of->rows.values = block_create(&matrix->home, owner, band_value_bytes(shape->entries));
    work->answer = block_create(work->temporary, owner, sizeof(answer));
    TRY(store_status(&matrix->home));
    TRY(store_status(work->temporary));
    TRY(take_arrays(work, rows, first_entry));
    shape->row_bits = choose_row_bits(matrix, shape, REGULAR_STRIP_ENTRIES);
    submit_survey_band(matrix->home.context, work->answer, shape, &work->given);
    if (work->given.columns == NULL) {
        take_values(work); /* fills the waits between the rounds */
    }
    return COPPICE_OK;
}

/* For a band that has only its own columns. `counts` stays NULL if it has no popular ones. */
static coppice_status find_popular_columns(converter *work, coppice_block **counts)
{
    coppice_context *context = work->matrix->home.context;
    int owner = owner_of_band(work->matrix, work->of);
    conversion *plan = &work->plan;
    const column_numbering *columns = &plan->shape.columns;
    if (plan->shape.is_regular || plan->shape.row_bits == 0 || owner_at(context, owner)->gpu < 0 ||
        columns->own_count < LEAST_COLUMNS_TO_CACHE ||
        plan->shape.entries < LEAST_ENTRIES_TO_CACHE ||
        (int64_t)columns->own_count + MOST_CACHED_COLUMNS > (int64_t)1
                                                                << (32 - plan->shape.row_bits)) {
        return COPPICE_OK;
    }
    coppice_block *sampled = block_create(work->temporary, owner, counts_bytes(&plan->shape));
    TRY(store_status(work->temporary));
    submit_count_columns(context, sampled, work->answer, &plan->shape, &work->given);
    popular_choice choice = wait_for_answer(work).popular;
    if (choice.covered >= LEAST_CACHED_SHARE * sample_size(&plan->shape)) {
        plan->shape.caches_halo = true;
        plan->least_count = choice.least_count;
        plan->first_marked = columns->own_first;
        plan->mark_words = (columns->own_count - 1) / 32 + 1;
        *counts = sampled;
    }
    return COPPICE_OK;
}

static coppice_status start_measuring(converter *work, bool *is_canonical)
{
    coppice_matrix *matrix = work->matrix;
    cmrs_shape shape = work->of->rows.shape;
    band_survey found = wait_for_answer(work).survey;
    if (found.falling_offsets > 0 ||
        (shape.entries > 0 && found.highest_column >= (uint64_t)matrix->shape.columns)) {
        *is_canonical = false;
        return COPPICE_OK;
    }
    bool on_gpu = owner_at(matrix->home.context, owner_of_band(matrix, work->of))->gpu >= 0;
    choose_kernel(matrix, on_gpu, &found, &shape);
    work->plan = (conversion){shape, .arrays = work->given.arrays};
    coppice_block *counts = NULL;
    int32_t lowest = (int32_t)~found.lowest_column_inverted;
    int32_t highest = (int32_t)found.highest_column;
    if (shape.entries > 0 &&
        (is_in_halo(&shape.columns, lowest) || is_in_halo(&shape.columns, highest))) {
        work->plan.first_marked = lowest;
        work->plan.mark_words = (highest - lowest) / 32 + 1;
    } else {
        TRY(find_popular_columns(work, &counts));
    }
    work->measures =
        block_create(work->temporary, owner_of_band(matrix, work->of), measures_bytes(&work->plan));
    TRY(store_status(work->temporary));
    submit_measure(matrix->home.context, work->measures, work->answer, &work->plan, &work->given,
                   counts);
    return COPPICE_OK;
}

static coppice_status start_encoding(converter *work)
{
    store *home = &work->matrix->home;
    int owner = owner_of_band(work->matrix, work->of);
    cmrs *target = &work->of->rows;
    const cmrs_shape *shape = &target->shape;
    target->shape = work->plan.shape = wait_for_answer(work).shape;
    target->pattern = block_create(home, owner, pattern_bytes(shape));
    target->halo_columns = block_create(home, owner, 4L * shape->columns.halo_count);
    if (shape->count.split > 0) {
        target->partial_sums =
            block_create(home, owner, array_bytes(shape->count.split, 1 << shape->row_bits));
    }
    work->of->digest = block_create(home, owner, sizeof(band_digest));
    TRY(store_status(home));
    submit_encode(home->context, target, work->answer, &work->plan, work->measures, &work->given);
    block_discard(work->measures);
    discard_csr(&work->given);
    take_values(work);
    return COPPICE_OK;
}

/* Each round is submitted for all bands before the next waits for any, so that their tasks
 * overlap. */
static coppice_status take_rounds(coppice_matrix *matrix, const local_csr *rows, store *temporary,
                                  bool *is_canonical)
{
    converter *all = NEW(&temporary->memory, converter, matrix->band_count);
    TRY(store_status(temporary));
    int64_t first_entry = 0;
    for (int b = 0; b < matrix->band_count; b++) {
        all[b] = (converter){matrix, &matrix->bands[b], temporary,
                             .values = rows->values != NULL ? rows->values + first_entry : NULL,
                             .memory = rows->memory};
        TRY(start_survey(&all[b], rows, first_entry));
        first_entry += matrix->bands[b].rows.shape.entries;
    }
    for (int b = 0; b < matrix->band_count && *is_canonical; b++) {
        TRY(start_measuring(&all[b], is_canonical));
    }
    for (int b = 0; b < matrix->band_count && *is_canonical; b++) {
        TRY(start_encoding(&all[b]));
    }
    for (int b = 0; b < matrix->band_count && *is_canonical; b++) {
        encoding_report report = wait_for_answer(&all[b]).report;
        matrix->fingerprint += report.fingerprint;
        *is_canonical = report.disorder == 0;
    }
    return COPPICE_OK;
}

coppice_status convert_bands(coppice_matrix *matrix, const local_csr *rows, bool *is_canonical)
{
    store temporary = {.context = matrix->home.context};
    coppice_status status = take_rounds(matrix, rows, &temporary, is_canonical);
    store_release(&temporary);
    return status;
}
