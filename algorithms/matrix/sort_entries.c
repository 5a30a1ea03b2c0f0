#include "algorithms/matrix/entries.h"

#include "algorithms/distribution/integers.h"
#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>

/* Counts each entry for the rank that has its row; or places it, once `sent` has its elements. */
static void deal_entries(const coppice_matrix *matrix, const entry *entries, int64_t count,
                         bool mirrored, parcels sent)
{
    const partition *parts = &matrix->row_parts;
    int part = 0;
    int rank = place_at(matrix->home.context, parts->owners[0])->rank;
    for (int64_t e = 0; e < count; e++) {
        entry next = entries[e];
        for (int copies = mirrored && next.row != next.column ? 2 : 1; copies > 0; copies--) {
            if (next.row < parts->starts[part] || next.row >= parts->starts[part + 1]) {
                part = part_holding(parts, next.row, part);
                rank = place_at(matrix->home.context, parts->owners[part])->rank;
            }
            int64_t at = sent.starts[rank + 1]++;
            if (sent.elements != NULL) {
                ((entry *)sent.elements)[at] = next;
            }
            next = (entry){next.column, next.row, next.source};
        }
    }
}

coppice_status send_to_rows(const coppice_matrix *matrix, coppice_status status, entry *entries,
                            int64_t count, bool mirrored, arena *memory, entry **received,
                            int64_t *received_count)
{
    coppice_context *context = matrix->home.context;
    int ranks = coppice_context_ranks(context);
    parcels sent = {NULL, NEW(memory, int64_t, ranks + 1)};
    if (status == COPPICE_OK && sent.starts != NULL && count > 0) {
        deal_entries(matrix, entries, count, mirrored, sent);
        sent.elements = NEW(memory, entry, counts_to_cursors(sent.starts, ranks));
        if (sent.elements != NULL) {
            deal_entries(matrix, entries, count, mirrored, sent);
        }
    }
    parcels arrived;
    TRY(exchange(context, status == COPPICE_OK && memory->failed ? COPPICE_OUT_OF_MEMORY : status,
                 sent, sizeof(entry), memory, &arrived));
    *received = arrived.elements;
    *received_count = arrived.starts[ranks];
    return COPPICE_OK;
}

/* Repeats keep the order in which they were given, which is the order of their sum. */
static int compare_entries(const void *first, const void *second)
{
    const entry *a = first;
    const entry *b = second;
    if (a->column != b->column) {
        return a->column < b->column ? -1 : 1;
    }
    return (a->source > b->source) - (a->source < b->source);
}

/* Returns the number of distinct columns. */
static int64_t sort_row(entry *row, int64_t count)
{
    int64_t sorted = 1;
    while (sorted < count && compare_entries(&row[sorted - 1], &row[sorted]) < 0) {
        sorted++;
    }
    if (sorted < count) {
        qsort(row, (size_t)count, sizeof *row, compare_entries);
    }
    int64_t distinct = 0;
    for (int64_t e = 0; e < count; e++) {
        distinct += e == 0 || row[e].column != row[e - 1].column;
    }
    return distinct;
}

static coppice_status merge_repeats(coppice_matrix *matrix, const entry *sorted, int64_t count,
                                    arena *memory, entry_sources *sums)
{
    int64_t distinct = matrix->offsets[matrix->local_rows];
    matrix->columns = NEW(&matrix->home.memory, int32_t, distinct);
    sums->runs = NEW(memory, int64_t, distinct + 1);
    sums->sources = NEW(memory, int64_t, count);
    if (matrix->columns == NULL || memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int64_t merged = 0;
    for (int64_t e = 0; e < count; e++) {
        if (e == 0 || sorted[e].row != sorted[e - 1].row ||
            sorted[e].column != sorted[e - 1].column) {
            matrix->columns[merged++] = sorted[e].column;
        }
        sums->runs[merged] = e + 1;
        sums->sources[e] = sorted[e].source;
    }
    return COPPICE_OK;
}

coppice_status sort_into_rows(coppice_matrix *matrix, const entry *entries, int64_t count,
                              arena *memory, entry_sources *sums)
{
    arena temporary = {0};
    int64_t *starts = NEW(&temporary, int64_t, matrix->local_rows + 1);
    entry *sorted = NEW(&temporary, entry, count);
    matrix->offsets = NEW(&matrix->home.memory, int64_t, matrix->local_rows + 1);
    coppice_status status = COPPICE_OUT_OF_MEMORY;
    if (!temporary.failed && matrix->offsets != NULL) {
        for (int64_t e = 0; e < count; e++) {
            starts[entries[e].row - matrix->first_row + 1]++;
        }
        counts_to_cursors(starts, matrix->local_rows);
        for (int64_t e = 0; e < count; e++) {
            sorted[starts[entries[e].row - matrix->first_row + 1]++] = entries[e];
        }
        for (int64_t i = 0; i < matrix->local_rows; i++) {
            matrix->offsets[i + 1] =
                matrix->offsets[i] + sort_row(sorted + starts[i], starts[i + 1] - starts[i]);
        }
        status = merge_repeats(matrix, sorted, count, memory, sums);
    }
    arena_release(&temporary);
    return status;
}
