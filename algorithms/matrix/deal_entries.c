/* Grouping entries by their rows, in the order in which they were given. The tasks have no CUDA
 * form: the entries are on the host, where ranks exchange them. */
#include "algorithms/matrix/entries.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/loop.h"

enum { BATCH = 256 };

/* Keeps the cursors of two portions out of one line of the cache. */
enum { CURSOR_GAP = 16 };

typedef struct dealer {
    const coppice_matrix *matrix;
    const entry_stream *given;
    int shift;
    int64_t stride;
    int64_t *cursors; /* by portion, then by group */
    entry *dealt;     /* NULL while counting */
} dealer;

static inline void deal_entry(const dealer *with, int64_t *cursors, entry next, int *part)
{
    const coppice_matrix *matrix = with->matrix;
    int64_t group = 0;
    if (with->shift != BY_RANK) {
        group = (next.row - matrix->first_row) >> with->shift;
    } else {
        *part = part_holding(&matrix->row_parts, next.row, *part);
        group = owner_at(matrix->home.context, matrix->row_parts.owners[*part])->rank;
    }
    int64_t at = cursors[group]++;
    if (with->dealt != NULL) {
        with->dealt[at] = next;
    }
}

static coppice_status deal_portion(void *object, portion part)
{
    const dealer with = *(const dealer *)object;
    int64_t *cursors = with.cursors + part.number * with.stride;
    bool is_mirrored = with.given->is_mirrored;
    bool conjugates = with.matrix->shape.is_hermitian;
    /* Guesses for part_holding: one for the entries, and one for their mirror images. */
    int parts[2] = {0, 0};
    entry batch[BATCH];
    for (int64_t first = part.first; first < part.end; first += BATCH) {
        int64_t count = smaller(BATCH, part.end - first);
        TRY(read_entries(with.given, first, count, batch));
        for (const entry *next = batch; next < batch + count; next++) {
            deal_entry(&with, cursors, *next, &parts[0]);
            if (is_mirrored && next->row != next->column) {
                deal_entry(&with, cursors,
                           (entry){next->column, next->row, next->source + conjugates}, &parts[1]);
            }
        }
    }
    return COPPICE_OK;
}

coppice_status deal_entries(const coppice_matrix *matrix, const entry_stream *given, int shift,
                            int64_t groups, arena *memory, parcels *dealt)
{
    static const host_loop counting = HOST_LOOP("count entries", deal_portion);
    static const host_loop placing = HOST_LOOP("deal entries", deal_portion);
    coppice_context *context = matrix->home.context;
    int64_t grain = loop_grain(context, given->count, given->count);
    int64_t portions = divide_up(given->count, grain);
    dealer with = {matrix, given, shift, .stride = groups + CURSOR_GAP};
    with.cursors = NEW(memory, int64_t, portions * with.stride);
    int64_t *starts = NEW(memory, int64_t, groups + 1);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    TRY(run_loop(context, &counting, &with, given->count, grain));
    /* By group, then by portion: that keeps the given order within a group, whatever the grain. */
    int64_t total = 0;
    for (int64_t g = 0; g < groups; g++) {
        for (int64_t p = 0; p < portions; p++) {
            int64_t count = with.cursors[p * with.stride + g];
            with.cursors[p * with.stride + g] = total;
            total += count;
        }
        starts[g + 1] = total;
    }
    with.dealt = NEW_UNSET(memory, entry, total);
    *dealt = (parcels){with.dealt, starts};
    return with.dealt == NULL ? COPPICE_OUT_OF_MEMORY
                              : run_loop(context, &placing, &with, given->count, grain);
}

coppice_status send_to_rows(const coppice_matrix *matrix, coppice_status status, arena *memory,
                            entry_stream *entries)
{
    coppice_context *context = matrix->home.context;
    int ranks = coppice_context_ranks(context);
    if (ranks == 1) {
        return status;
    }
    arena temporary = {0};
    parcels sent = {0};
    parcels arrived;
    if (status == COPPICE_OK) {
        status = deal_entries(matrix, entries, BY_RANK, ranks, &temporary, &sent);
    }
    status = exchange(context, status, sent, sizeof(entry), memory, &arrived);
    arena_release(&temporary);
    TRY(status);
    *entries = (entry_stream){.count = arrived.starts[ranks], .listed = arrived.elements};
    return COPPICE_OK;
}
