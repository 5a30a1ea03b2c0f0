/* Moving rows between a vector and the callers' arrays, whichever ranks the two are on. */
#include "algorithms/vector/vector.h"

#include "algorithms/caller/description.h"
#include "codelets/array/copy.h"
#include "codelets/array/gather.h"
#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

typedef struct row_range {
    int64_t first;
    int64_t count;
} row_range;

/* The rows that one rank's caller has in one block of the vector. */
typedef struct overlap {
    struct overlap *next;
    int rank;
    int slab;
    int part;
    row_range rows;
    coppice_block *staged; /* the caller's rank's copy of them; NULL if the block is on that rank */
    coppice_block *packed; /* with `staged`, the owner's: only these rows travel */
} overlap;

/* `rows` count doubles. */
static coppice_status read_rows(const coppice_vector *vector, const coppice_dense *given,
                                coppice_dense *rows)
{
    TRY(read_sized(rows, sizeof *rows, given, "coppice_dense"));
    rows->columns = rows->columns == 0 ? 1 : rows->columns;
    rows->stride = rows->stride == 0 ? rows->rows : rows->stride;
    if (rows->rows == 0) {
        return COPPICE_OK;
    }
    TRY(check_scalar("the array", rows->scalar, vector->width));
    int64_t length = coppice_vector_rows(vector);
    if (rows->rows < 0 || rows->first_row < 0 || rows->first_row > length - rows->rows ||
        rows->columns != vector->columns) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "an array of %lld x %lld from row %lld does not fit a vector of %lld x %lld",
                    (long long)rows->rows, (long long)rows->columns, (long long)rows->first_row,
                    (long long)length, (long long)vector->columns);
    }
    if (rows->stride < rows->rows) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a stride of %lld is less than the array's %lld rows",
                    (long long)rows->stride, (long long)rows->rows);
    }
    rows->first_row *= vector->width;
    rows->rows *= vector->width;
    rows->stride *= vector->width;
    return accept_caller_array(rows->values, rows->memory, rows->stream);
}

/* Appends the overlaps of one rank's rows that concern this rank. */
static overlap **list_overlaps(coppice_vector *vector, int rank, row_range rows, overlap **end)
{
    coppice_context *context = vector->home.context;
    const partition *parts = &vector->parts;
    for (int p = rows.count > 0 ? part_holding(parts, rows.first, 0) : parts->count;
         p < parts->count && parts->starts[p] < rows.first + rows.count; p++) {
        int holder = owner_at(context, parts->owners[p])->rank;
        int64_t first = larger(rows.first, parts->starts[p]);
        row_range shared = {first, smaller(rows.first + rows.count, parts->starts[p + 1]) - first};
        bool concerns_us =
            rank == coppice_context_rank(context) || owner_is_local(context, parts->owners[p]);
        for (int s = 0; s < vector->slab_count && concerns_us; s++) {
            overlap *found = NEW(&vector->staging.memory, overlap, 1);
            if (found == NULL) {
                return end;
            }
            *found = (overlap){.rank = rank, .slab = s, .part = p, .rows = shared};
            if (holder != rank) {
                int64_t bytes = array_bytes(shared.count, slab_of(vector, s).columns);
                found->staged =
                    block_create(&vector->staging, first_owner_of(context, rank), bytes);
                found->packed = block_create(&vector->staging, parts->owners[p], bytes);
            }
            *end = found;
            end = &found->next;
        }
    }
    return end;
}

static void submit_overlap(const coppice_vector *vector, const overlap *at,
                           const coppice_dense *mine, bool is_set)
{
    coppice_context *context = vector->home.context;
    array whole = part_of_slab(slab_of(vector, at->slab), at->part);
    int32_t offset = (int32_t)(at->rows.first - vector->parts.starts[at->part]);
    int32_t count = (int32_t)at->rows.count;
    array near = at->staged != NULL ? (array){at->staged, count, whole.columns} : whole;

    if (at->staged != NULL && !is_set) {
        gather_link link = {whole.data, whole.rows, count, .from = {.offset = offset}};
        submit_gather(context, (array){at->packed, count, whole.columns}, GATHER_REPLACE, NULL,
                      &link, 1, (coppice_order){0});
        submit_gather_all(context, near, GATHER_REPLACE, at->packed, (coppice_order){0});
        block_discard(at->packed);
    }
    if (at->rank == coppice_context_rank(context)) {
        int64_t start = slab_of(vector, at->slab).first_column * mine->stride + at->rows.first -
                        mine->first_row;
        caller_rows rows = {mine->values + start, mine->stride, mine->memory,
                            at->staged != NULL ? 0 : offset, count};
        (is_set ? submit_copy_in : submit_copy_out)(context, near, rows);
    }
    if (at->staged != NULL && is_set) {
        gather_link link = {at->staged, count, count, .to = {.offset = offset}};
        submit_gather(context, whole, GATHER_OVERWRITE, NULL, &link, 1, (coppice_order){0});
    }
}

static coppice_status submit_access(coppice_vector *vector, const coppice_dense *given, bool is_set)
{
    coppice_context *context = vector->home.context;
    coppice_dense mine;
    coppice_status status = read_rows(vector, given, &mine);
    row_range *ranges = NEW(&vector->staging.memory, row_range, coppice_context_ranks(context));
    TRY(agree(context, status == COPPICE_OK && ranges == NULL ? COPPICE_OUT_OF_MEMORY : status));
    all_gather(context, &(row_range){mine.first_row, mine.rows}, sizeof *ranges, ranges);

    /* Every rank lists them in one order, so that senders and receivers submit their transfers
     * alike. */
    overlap *overlaps = NULL;
    overlap **end = &overlaps;
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        end = list_overlaps(vector, rank, ranges[rank], end);
    }
    TRY(agree(context, store_status(&vector->staging)));
    expect_pass(vector);
    for (const overlap *at = overlaps; at != NULL; at = at->next) {
        submit_overlap(vector, at, &mine, is_set);
    }
    for (const overlap *at = overlaps; at != NULL; at = at->next) {
        /* Within a graph the call does not settle, yet the caller may use its array on return. */
        if (only_submitting(context) && mine.access == COPPICE_COPY &&
            at->rank == coppice_context_rank(context)) {
            block_wait(at->staged != NULL ? at->staged
                                          : slab_of(vector, at->slab).blocks[at->part]);
        }
        if (at->staged != NULL) {
            block_discard(at->staged);
        }
    }
    return COPPICE_OK;
}

static coppice_status access_rows(coppice_vector *vector, const coppice_dense *given, bool is_set)
{
    if (vector == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the vector is NULL");
    }
    /* The tasks of earlier calls use the staging until the context has settled. */
    if (vector->staged_at != times_settled(vector->home.context)) {
        store_release(&vector->staging);
        vector->staged_at = times_settled(vector->home.context);
    }
    store_try_again(&vector->staging);
    coppice_status status = submit_access(vector, given, is_set);
    if (!only_submitting(vector->home.context) || vector->staging.last == NULL) {
        store_release(&vector->staging);
    }
    return finish_call(vector->home.context, status);
}

coppice_status coppice_vector_set(coppice_vector *vector, const coppice_dense *rows)
{
    return access_rows(vector, rows, true);
}

coppice_status coppice_vector_get(coppice_vector *vector, const coppice_dense *rows)
{
    return access_rows(vector, rows, false);
}
