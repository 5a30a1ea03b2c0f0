/* Entries are dealt into buckets of consecutive rows, and each bucket is sorted in the cache. The
 * tasks have no CUDA form: the route of the values is planned from their result, on the host. */
#include "algorithms/matrix/entries.h"

#include "algorithms/distribution/sort.h"
#include "codelets/integers.h"
#include "runtime/tasks/loop.h"

#include <string.h>

enum { BUCKET_ENTRIES = 1 << 14, MOST_BUCKETS = 2048 };

/* A column leaves this many bits of a key for the entry's place in its row. */
enum { PLACE_BITS = 33 };

typedef struct sorter {
    coppice_matrix *matrix;
    int shift;
    int64_t bucket_count;
    parcels buckets;
    int64_t *distinct; /* by bucket, from 1: its entries without repeats, then those before it */

    /* The rows, with their repeats. */
    int64_t *offsets;
    int32_t *columns;
    entry_sources sums;
} sorter;

static int64_t first_row_of(const sorter *s, int64_t bucket)
{
    return smaller(bucket << s->shift, s->matrix->local_rows);
}

/* Repeats keep the order in which they were given, which is the order of their sum. */
static coppice_status sort_row(portion part, int32_t *columns, int64_t *sources, int64_t count)
{
    uint64_t *keys = portion_scratch(part, 2 * count, sizeof *keys);
    if (keys == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t e = 0; e < count; e++) {
        keys[e] = (uint64_t)columns[e] << PLACE_BITS | (uint64_t)e;
    }
    sort_keys(keys, count);
    uint64_t *given = memcpy(keys + count, sources, (size_t)count * sizeof *sources);
    for (int64_t e = 0; e < count; e++) {
        columns[e] = (int32_t)(keys[e] >> PLACE_BITS);
        sources[e] = (int64_t)given[keys[e] % ((uint64_t)1 << PLACE_BITS)];
    }
    return COPPICE_OK;
}

static void place_in_rows(const sorter *s, int64_t bucket)
{
    const entry *first = (const entry *)s->buckets.elements + s->buckets.starts[bucket];
    const entry *end = (const entry *)s->buckets.elements + s->buckets.starts[bucket + 1];
    int64_t rows = first_row_of(s, bucket + 1) - first_row_of(s, bucket);
    int64_t first_row = s->matrix->first_row + first_row_of(s, bucket);
    int64_t *cursors = s->offsets + first_row_of(s, bucket) + 1;
    memset(cursors, 0, (size_t)rows * sizeof *cursors);
    for (const entry *next = first; next < end; next++) {
        cursors[next->row - first_row]++;
    }
    counts_to_cursors(cursors - 1, rows);
    for (int64_t i = 0; i < rows; i++) {
        cursors[i] += s->buckets.starts[bucket];
    }
    for (const entry *next = first; next < end; next++) {
        int64_t at = cursors[next->row - first_row]++;
        s->columns[at] = next->column;
        s->sums.sources[at] = next->source;
    }
}

static coppice_status sort_bucket(const sorter *s, int64_t bucket, portion part)
{
    place_in_rows(s, bucket);
    int64_t first = s->buckets.starts[bucket];
    int64_t distinct = s->buckets.starts[bucket + 1] - first;
    for (int64_t i = first_row_of(s, bucket); i < first_row_of(s, bucket + 1); i++) {
        int32_t *columns = s->columns + first;
        int64_t count = s->offsets[i + 1] - first;
        int64_t rising = 1;
        while (rising < count && columns[rising - 1] < columns[rising]) {
            rising++;
        }
        /* A row that rises already has no repeats either. */
        if (rising < count) {
            TRY(sort_row(part, columns, s->sums.sources + first, count));
            for (int64_t e = 1; e < count; e++) {
                distinct -= columns[e] == columns[e - 1];
            }
        }
        first += count;
    }
    s->distinct[bucket + 1] = distinct;
    return COPPICE_OK;
}

static coppice_status sort_buckets(void *object, portion part)
{
    for (int64_t bucket = part.first; bucket < part.end; bucket++) {
        TRY(sort_bucket(object, bucket, part));
    }
    return COPPICE_OK;
}

static coppice_status merge_repeats(void *object, portion part)
{
    const sorter *s = object;
    coppice_matrix *matrix = s->matrix;
    int64_t merged = s->distinct[part.first + 1];
    for (int64_t i = first_row_of(s, part.first); i < first_row_of(s, part.end); i++) {
        int32_t previous = -1;
        for (int64_t e = s->offsets[i], end = s->offsets[i + 1]; e < end; e++) {
            merged += s->columns[e] != previous;
            previous = matrix->columns[merged - 1] = s->columns[e];
            s->sums.runs[merged] = e + 1;
        }
        matrix->offsets[i + 1] = merged;
    }
    return COPPICE_OK;
}

static coppice_status sort_rows(sorter *s, const entry_stream *entries, arena *rows, arena *memory)
{
    static const host_loop sorting = HOST_LOOP("sort entries", sort_buckets);
    coppice_context *context = s->matrix->home.context;
    arena temporary = {0};
    coppice_status status =
        deal_entries(s->matrix, entries, s->shift, s->bucket_count, &temporary, &s->buckets);
    if (status == COPPICE_OK) {
        int64_t count = s->buckets.starts[s->bucket_count];
        s->offsets = NEW_UNSET(rows, int64_t, s->matrix->local_rows + 1);
        s->columns = NEW_UNSET(rows, int32_t, count);
        s->sums.sources = NEW_UNSET(memory, int64_t, count);
        s->distinct = NEW(memory, int64_t, s->bucket_count + 1);
        status = rows->failed || memory->failed
                     ? COPPICE_OUT_OF_MEMORY
                     : run_loop(context, &sorting, s, s->bucket_count,
                                loop_grain(context, s->bucket_count, count));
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
    int64_t distinct = counts_to_cursors(s->distinct, s->bucket_count);
    /* Without repeats the sorted rows are the pattern, and need no copy. */
    if (distinct == count) {
        matrix->offsets = s->offsets;
        matrix->columns = s->columns;
        arena_adopt(lasting, rows);
        return COPPICE_OK;
    }
    matrix->offsets = NEW_UNSET(lasting, int64_t, matrix->local_rows + 1);
    matrix->columns = NEW_UNSET(lasting, int32_t, distinct);
    s->sums.runs = NEW_UNSET(memory, int64_t, distinct + 1);
    if (matrix->columns == NULL || s->sums.runs == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    matrix->offsets[0] = s->sums.runs[0] = 0;
    return run_loop(context, &merging, s, s->bucket_count,
                    loop_grain(context, s->bucket_count, count));
}

coppice_status sort_into_rows(coppice_matrix *matrix, const entry_stream *entries, arena *memory,
                              entry_sources *sums)
{
    int64_t count = entries->count * (entries->is_mirrored ? 2 : 1);
    int64_t most = smaller(count / BUCKET_ENTRIES + 1, MOST_BUCKETS);
    sorter s = {.matrix = matrix};
    while ((s.bucket_count = divide_up(matrix->local_rows, (int64_t)1 << s.shift)) > most) {
        s.shift++;
    }
    arena rows = {0};
    coppice_status status = sort_rows(&s, entries, &rows, memory);
    status = status == COPPICE_OK ? keep_rows(&s, &rows, memory) : status;
    arena_release(&rows);
    *sums = s.sums;
    return status;
}
