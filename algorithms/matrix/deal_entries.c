/* Grouping entries by their rows, in the order in which they were given. The tasks have no CUDA
 * form: the entries are on the host, where ranks exchange them. */
#include "algorithms/matrix/entries.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/loop.h"

enum { AHEAD = 16 };

/* Keeps the cursors of two portions out of one line of the cache. */
enum { CURSOR_GAP = 16 };

typedef enum dealing_step {
    COUNT_BY_RANK,
    PLACE_BY_RANK,
    COUNT_BY_BUCKET,
    PLACE_BY_BUCKET
} dealing_step;

typedef struct dealer {
    const coppice_matrix *matrix;
    const entry_stream *given;
    int64_t groups;
    int64_t *cursors; /* by portion, then by group */
    bucketed_entries buckets;
    entry *by_rank;
    int64_t first_row;
    dealing_step step;
} dealer;

/* `part` is a guess at the one that has the row. */
SHARED_RULE void deal_entry(const dealer *with, dealing_step step, int64_t *restrict cursors,
                            entry next, int *part)
{
    const coppice_matrix *matrix = with->matrix;
    if (step == COUNT_BY_RANK || step == PLACE_BY_RANK) {
        *part = part_holding(&matrix->row_parts, next.row, *part);
        int64_t at =
            cursors[owner_at(matrix->home.context, matrix->row_parts.owners[*part])->rank]++;
        if (step == PLACE_BY_RANK) {
            with->by_rank[at] = next;
        }
        return;
    }
    const bucketed_entries *buckets = &with->buckets;
    int64_t row = next.row - with->first_row;
    int64_t at = cursors[row >> buckets->shift]++;
    if (step == PLACE_BY_BUCKET) {
        /* There are too many buckets for the processor to foresee their next lines. */
        __builtin_prefetch(&buckets->rows[at] + AHEAD, 1);
        __builtin_prefetch(&buckets->columns[at] + AHEAD, 1);
        __builtin_prefetch((char *)buckets->sources + (at + AHEAD) * (buckets->source_bits / 8), 1);
        buckets->rows[at] = (uint16_t)(row & ((1 << buckets->shift) - 1));
        buckets->columns[at] = next.column;
        put_integer(buckets->sources, buckets->source_bits, at, next.source);
    }
}

SHARED_RULE coppice_status deal_batches(dealer with, dealing_step step, portion part)
{
    int64_t *cursors = with.cursors + part.number * (with.groups + CURSOR_GAP);
    bool is_mirrored = with.given->is_mirrored;
    bool conjugates = with.matrix->shape.is_hermitian;
    /* One for the entries, and one for their mirror images. */
    int parts[2] = {0, 0};
    entry batch[LONGEST_BATCH];
    for (int64_t first = part.first; first < part.end; first += LONGEST_BATCH) {
        int64_t count = smaller(LONGEST_BATCH, part.end - first);
        TRY(read_entries(with.given, first, count, batch));
        for (const entry *next = batch; next < batch + count; next++) {
            deal_entry(&with, step, cursors, *next, &parts[0]);
            if (is_mirrored && next->row != next->column) {
                deal_entry(&with, step, cursors,
                           (entry){next->column, next->row, next->source + conjugates}, &parts[1]);
            }
        }
    }
    return COPPICE_OK;
}

/* The steps by bucket get loops of their own. */
static coppice_status deal_portion(void *object, portion part)
{
    const dealer *with = object;
    return with->step == COUNT_BY_BUCKET   ? deal_batches(*with, COUNT_BY_BUCKET, part)
           : with->step == PLACE_BY_BUCKET ? deal_batches(*with, PLACE_BY_BUCKET, part)
                                           : deal_batches(*with, with->step, part);
}

static int64_t grain_of(const dealer *with)
{
    return loop_grain(with->matrix->home.context, with->given->count, with->given->count);
}

/* Leaves each portion's cursors where its entries go. */
static coppice_status count_entries(dealer *with, arena *memory, int64_t **starts)
{
    static const host_loop counting = HOST_LOOP("count entries", deal_portion);
    int64_t portions = divide_up(with->given->count, grain_of(with));
    int64_t stride = with->groups + CURSOR_GAP;
    with->cursors = NEW(memory, int64_t, portions * stride);
    *starts = NEW(memory, int64_t, with->groups + 1);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    TRY(run_loop(with->matrix->home.context, &counting, with, with->given->count, grain_of(with)));
    /* By group, then by portion: that keeps the given order within a group, whatever the grain. */
    int64_t total = 0;
    for (int64_t g = 0; g < with->groups; g++) {
        for (int64_t p = 0; p < portions; p++) {
            int64_t count = with->cursors[p * stride + g];
            with->cursors[p * stride + g] = total;
            total += count;
        }
        (*starts)[g + 1] = total;
    }
    return COPPICE_OK;
}

static coppice_status place_entries(dealer *with)
{
    static const host_loop placing = HOST_LOOP("deal entries", deal_portion);
    return run_loop(with->matrix->home.context, &placing, with, with->given->count, grain_of(with));
}

coppice_status count_in_buckets(const coppice_matrix *matrix, const entry_stream *given,
                                bucketed_entries *buckets, arena *memory, int64_t **cursors)
{
    dealer with = {matrix,
                   given,
                   buckets->count,
                   .buckets = *buckets,
                   .first_row = matrix->first_row,
                   .step = COUNT_BY_BUCKET};
    coppice_status status = count_entries(&with, memory, &buckets->starts);
    *cursors = with.cursors;
    return status;
}

coppice_status deal_to_buckets(const coppice_matrix *matrix, const entry_stream *given,
                               const bucketed_entries *buckets, int64_t *cursors)
{
    return place_entries(&(dealer){matrix, given, buckets->count, cursors, *buckets,
                                   .first_row = matrix->first_row, .step = PLACE_BY_BUCKET});
}

static coppice_status deal_to_ranks(const coppice_matrix *matrix, const entry_stream *given,
                                    int ranks, arena *memory, parcels *dealt)
{
    dealer with = {matrix, given, ranks, .step = COUNT_BY_RANK};
    TRY(count_entries(&with, memory, &dealt->starts));
    dealt->elements = with.by_rank = NEW_UNSET(memory, entry, dealt->starts[ranks]);
    with.step = PLACE_BY_RANK;
    return with.by_rank == NULL ? COPPICE_OUT_OF_MEMORY : place_entries(&with);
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
        status = deal_to_ranks(matrix, entries, ranks, &temporary, &sent);
    }
    status = exchange(context, status, sent, sizeof(entry), memory, &arrived);
    arena_release(&temporary);
    TRY(status);
    *entries = (entry_stream){.count = arrived.starts[ranks], .listed = arrived.elements};
    return COPPICE_OK;
}
