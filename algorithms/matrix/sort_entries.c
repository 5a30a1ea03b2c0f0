/* Entries are dealt into buckets of consecutive rows, and each bucket is sorted in the cache. The
 * tasks have no CUDA form: the route of the values is planned from their result, on the host. */
#include "algorithms/matrix/entries.h"

#include "algorithms/distribution/fill.h"
#include "algorithms/distribution/sort.h"
#include "codelets/integers.h"
#include "runtime/tasks/loop.h"
#include "runtime/tasks/pages.h"

#include <string.h>

enum { BUCKET_ENTRIES = 1 << 14, MOST_BUCKETS = 2048, LARGEST_SHIFT = 16 };

/* A column leaves this many bits of a key for the entry's place in its bucket. */
enum { PLACE_BITS = 33 };

typedef struct sorter {
    coppice_matrix *matrix;
    bucketed_entries buckets;
    int64_t *distinct; /* by bucket, from 1: its entries without repeats, then those before it */

    int64_t *offsets; /* of the rows, with their repeats */
    int64_t *runs;
    entry_sources *sums;
} sorter;

static int64_t first_row_of(const sorter *s, int64_t bucket)
{
    return smaller(bucket << s->buckets.shift, s->matrix->local_rows);
}

/* Whether that took only a few moves for each key, as it does where a row is nearly in order. */
static bool sort_by_insertion(uint64_t *keys, int64_t count)
{
    int64_t moves_left = 2 * count + 32;
    for (int64_t i = 1; i < count && moves_left >= 0; i++) {
        uint64_t key = keys[i];
        int64_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
        moves_left -= i - at;
    }
    return moves_left >= 0;
}

/* Leaves the ends of the rows, counted from the bucket's start, in the offsets. */
static void place_in_rows(const sorter *s, int64_t bucket, uint64_t *restrict keys)
{
    int64_t first = s->buckets.starts[bucket];
    int64_t count = s->buckets.starts[bucket + 1] - first;
    const uint16_t *rows = s->buckets.rows + first;
    const int32_t *columns = s->buckets.columns + first;
    int64_t row_count = first_row_of(s, bucket + 1) - first_row_of(s, bucket);
    int64_t *restrict cursors = s->offsets + first_row_of(s, bucket) + 1;
    memset(cursors, 0, (size_t)row_count * sizeof *cursors);
    for (int64_t e = 0; e < count; e++) {
        cursors[rows[e]]++;
    }
    counts_to_cursors(cursors - 1, row_count);
    for (int64_t e = 0; e < count; e++) {
        keys[cursors[rows[e]]++] = (uint64_t)columns[e] << PLACE_BITS | (uint64_t)e;
    }
}

/* Repeats keep the order in which they were given, which is the order of their sum. */
static coppice_status sort_bucket(const sorter *s, int64_t bucket, portion part)
{
    int64_t first = s->buckets.starts[bucket];
    int64_t count = s->buckets.starts[bucket + 1] - first;
    uint64_t *keys = portion_scratch(part, 2 * count + 1, sizeof *keys);
    if (keys == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    place_in_rows(s, bucket, keys);
    int64_t repeats = 0;
    for (int64_t i = first_row_of(s, bucket), start = 0; i < first_row_of(s, bucket + 1); i++) {
        int64_t end = s->offsets[i + 1];
        if (!sort_by_insertion(keys + start, end - start)) {
            sort_keys_with(keys + start, end - start, keys + count);
        }
        for (int64_t e = start + 1; e < end; e++) {
            repeats += (keys[e] ^ keys[e - 1]) >> PLACE_BITS == 0;
        }
        s->offsets[i + 1] = first + (start = end);
    }
    int bits = s->buckets.source_bits;
    int32_t *columns = s->buckets.columns + first;
    void *sources = (char *)s->buckets.sources + first * (bits / 8);
    const void *given = memcpy(keys + count, sources, (size_t)count * (size_t)(bits / 8));
    for (int64_t e = 0; e < count; e++) {
        columns[e] = (int32_t)(keys[e] >> PLACE_BITS);
        put_integer(sources, bits, e,
                    integer_at(given, bits, (int64_t)(keys[e] % ((uint64_t)1 << PLACE_BITS))));
    }
    s->distinct[bucket + 1] = count - repeats;
    return COPPICE_OK;
}

static coppice_status sort_first_bucket(void *object, portion part)
{
    return sort_bucket(object, 0, part);
}

static coppice_status sort_later_buckets(void *object, portion part)
{
    for (int64_t bucket = part.first + 1; bucket <= part.end; bucket++) {
        TRY(sort_bucket(object, bucket, part));
    }
    return COPPICE_OK;
}

/* Without repeats, the arrays of a real matrix go to its GPU as they are. The first bucket shows
 * whether that is likely. */
static void pin_arrays(void *object)
{
    const sorter *s = object;
    const coppice_context *context = s->matrix->home.context;
    int64_t bytes = 4 * s->buckets.starts[s->buckets.count];
    if (s->matrix->shape.width == 1 && s->distinct[1] == s->buckets.starts[1]) {
        bool is_whole = coppice_owner_count(context) == 1 && s->buckets.source_bits == 32;
        s->sums->pinned_columns = pin_for_filling(context, s->buckets.columns, bytes);
        s->sums->pinned_sources =
            pin_for_filling(context, is_whole ? s->buckets.sources : NULL, bytes);
    }
}

static coppice_status sort_buckets(sorter *s)
{
    static const host_loop starting = HOST_LOOP("sort first entries", sort_first_bucket);
    static const host_loop sorting = HOST_LOOP("sort entries", sort_later_buckets);
    coppice_context *context = s->matrix->home.context;
    int64_t count = s->buckets.count;
    if (count == 0) {
        return COPPICE_OK;
    }
    TRY(run_loop(context, &starting, s, 1, 1));
    return run_loop_beside(context, &sorting, s, count - 1,
                           loop_grain(context, count, s->buckets.starts[count]), pin_arrays);
}

static coppice_status merge_repeats(void *object, portion part)
{
    const sorter *s = object;
    coppice_matrix *matrix = s->matrix;
    int64_t merged = s->distinct[part.first + 1];
    for (int64_t i = first_row_of(s, part.first); i < first_row_of(s, part.end); i++) {
        int32_t previous = -1;
        for (int64_t e = s->offsets[i], end = s->offsets[i + 1]; e < end; e++) {
            merged += s->buckets.columns[e] != previous;
            previous = matrix->columns[merged - 1] = s->buckets.columns[e];
            s->runs[merged] = e + 1;
        }
        matrix->offsets[i + 1] = merged;
    }
    return COPPICE_OK;
}

static coppice_status sort_rows(sorter *s, const entry_stream *entries, arena *rows, arena *memory)
{
    coppice_context *context = s->matrix->home.context;
    arena temporary = {0};
    bucketed_entries *buckets = &s->buckets;
    int64_t *cursors = NULL;
    coppice_status status = count_in_buckets(s->matrix, entries, buckets, &temporary, &cursors);
    if (status == COPPICE_OK) {
        int64_t count = buckets->starts[buckets->count];
        buckets->rows = NEW_UNSET(&temporary, uint16_t, count);
        buckets->columns = NEW_UNSET(rows, int32_t, count);
        buckets->sources = arena_allocate_unset(memory, count, (size_t)buckets->source_bits / 8);
        s->offsets = NEW_UNSET(rows, int64_t, s->matrix->local_rows + 1);
        s->distinct = NEW(memory, int64_t, buckets->count + 1);
        status = CLAIM_PAGES(context, &temporary, rows, memory);
        status =
            status == COPPICE_OK ? deal_to_buckets(s->matrix, entries, buckets, cursors) : status;
        status = status == COPPICE_OK ? sort_buckets(s) : status;
    }
    arena_release(&temporary);
    return status;
}

static coppice_status keep_rows(sorter *s, arena *rows, arena *memory)
{
    static const host_loop merging = HOST_LOOP("merge repeats", merge_repeats);
    coppice_matrix *matrix = s->matrix;
    coppice_context *context = matrix->home.context;
    arena *lasting = &matrix->host_pattern->memory;
    s->offsets[0] = 0;
    int64_t count = s->offsets[matrix->local_rows];
    int64_t distinct = counts_to_cursors(s->distinct, s->buckets.count);
    /* Without repeats the sorted rows are the pattern, and need no copy. */
    if (distinct == count) {
        matrix->offsets = s->offsets;
        matrix->columns = s->buckets.columns;
        arena_adopt(lasting, rows);
        return COPPICE_OK;
    }
    matrix->offsets = NEW_UNSET(lasting, int64_t, matrix->local_rows + 1);
    matrix->columns = NEW_UNSET(lasting, int32_t, distinct);
    s->runs = NEW_UNSET(memory, int64_t, distinct + 1);
    if (matrix->columns == NULL || s->runs == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    matrix->offsets[0] = s->runs[0] = 0;
    return run_loop(context, &merging, s, s->buckets.count,
                    loop_grain(context, s->buckets.count, count));
}

coppice_status sort_into_rows(coppice_matrix *matrix, const entry_stream *entries, arena *memory,
                              entry_sources *sums)
{
    int64_t count = entries->count * (entries->is_mirrored ? 2 : 1);
    int64_t most = smaller(count / BUCKET_ENTRIES + 1, MOST_BUCKETS);
    sorter s = {matrix, .buckets.source_bits = sums->bits, .sums = sums};
    while ((s.buckets.count = divide_up(matrix->local_rows, (int64_t)1 << s.buckets.shift)) >
               most &&
           s.buckets.shift < LARGEST_SHIFT) {
        s.buckets.shift++;
    }
    arena rows = {0};
    coppice_status status = sort_rows(&s, entries, &rows, memory);
    status = status == COPPICE_OK ? keep_rows(&s, &rows, memory) : status;
    if (status != COPPICE_OK || s.runs != NULL) {
        unpin_after_filling(matrix->home.context, sums->pinned_columns);
        unpin_after_filling(matrix->home.context, sums->pinned_sources);
        sums->pinned_columns = sums->pinned_sources = NULL;
    }
    arena_release(&rows);
    sums->sources = s.buckets.sources;
    sums->runs = s.runs;
    return status;
}
