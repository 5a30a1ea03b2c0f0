#include "algorithms/caller/deliver.h"

#include "algorithms/caller/widths.h"
#include "codelets/array/copy.h"
#include "codelets/array/export.h"
#include "codelets/array/slice.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

enum { SMALLEST_SHIPMENT = 1 << 16, LARGEST_SHIPMENT = 1 << 24 };

coppice_status accept_integers(const coppice_integers *given, int64_t total, const char *name,
                               coppice_integers *accepted)
{
    TRY(read_sized(accepted, sizeof *accepted, given, "coppice_integers"));
    accepted->bits = accepted->bits == 0 ? 32 : accepted->bits;
    if (accepted->count == 0) {
        return COPPICE_OK;
    }
    if (accepted->bits != 32 && accepted->bits != 64) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the array for the %s has %d bits, not 32 or 64",
                    name, accepted->bits);
    }
    if (accepted->count < 0 || accepted->first < 0 || accepted->first > total - accepted->count) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%lld elements from %lld on do not fit in the %lld of the %s",
                    (long long)accepted->count, (long long)accepted->first, (long long)total, name);
    }
    return accept_caller_array(accepted->values, accepted->memory, accepted->stream);
}

typedef struct element_range {
    int64_t first;
    int64_t count;
} element_range;

/* Elements of one run that one task writes for one rank's caller. */
typedef struct shipment {
    struct shipment *next;
    const integer_run *run;
    element_range elements;
    coppice_block *packed; /* the owner's copy of them, if the caller is on another rank */
    coppice_block *staged; /* the caller's rank's */
} shipment;

/* Appends the shipments of one run to one rank. */
static shipment **list_shipments(store *staging, const integer_run *run, int rank,
                                 element_range wanted, shipment **end)
{
    coppice_context *context = staging->context;
    bool travels = owner_at(context, run->owner)->rank != rank;
    int receiver = travels ? first_owner_of(context, rank) : run->owner;
    int64_t first = larger(wanted.first, run->first);
    int64_t stop = smaller(wanted.first + wanted.count, run->first + run->count);
    int64_t step =
        divide_up(stop - first, team_size(context, receiver, stop - first, SMALLEST_SHIPMENT));
    step = smaller(step, smaller(LARGEST_SHIPMENT, task_memory_limit(context) / 32));
    for (; first < stop; first += step) {
        shipment *added = NEW(&staging->memory, shipment, 1);
        if (added == NULL) {
            break;
        }
        int64_t count = smaller(step, stop - first);
        *added = (shipment){.run = run, .elements = {first, count}};
        added->packed = travels ? block_create(staging, run->owner, 4 * count) : NULL;
        /* With room for 64 bits an element: only the caller's rank knows how many it wants. */
        added->staged = block_create(staging, receiver, 8 * count);
        *end = added;
        end = &added->next;
    }
    return end;
}

static void submit_shipment(coppice_context *context, const shipment *sent, int32_t addend,
                            const coppice_integers *mine)
{
    const integer_run *run = sent->run;
    int64_t at = run->at + sent->elements.first - run->first;
    integer_export what = {sent->packed != NULL ? 0 : at,
                           sent->elements.count,
                           addend,
                           mine->bits,
                           mine->memory,
                           NULL};
    if (sent->packed != NULL && owner_is_local(context, run->owner)) {
        submit_slice(context, sent->packed, run->data, 4 * at, 4 * what.count);
    } else {
        what.values = (char *)mine->values + (sent->elements.first - mine->first) * mine->bits / 8;
    }
    submit_export(context, sent->staged, sent->packed != NULL ? sent->packed : run->data, what);
    block_discard(sent->staged);
}

static coppice_status submit_delivery(store *staging, const integer_run *runs, int count,
                                      int32_t addend, const coppice_integers *mine)
{
    coppice_context *context = staging->context;
    element_range *wanted = NEW(&staging->memory, element_range, coppice_context_ranks(context));
    TRY(agree(context, wanted == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    all_gather(context, &(element_range){mine->first, mine->count}, sizeof *wanted, wanted);

    shipment *shipments = NULL;
    shipment **end = &shipments;
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        for (int r = 0; r < count && wanted[rank].count > 0; r++) {
            if (rank == coppice_context_rank(context) || owner_is_local(context, runs[r].owner)) {
                end = list_shipments(staging, &runs[r], rank, wanted[rank], end);
            }
        }
    }
    TRY(agree(context, store_status(staging)));
    for (const shipment *sent = shipments; sent != NULL; sent = sent->next) {
        submit_shipment(context, sent, addend, mine);
    }
    return COPPICE_OK;
}

coppice_status deliver_runs(coppice_context *context, const integer_run *runs, int count,
                            int32_t addend, const coppice_integers *accepted)
{
    store staging = {.context = context};
    coppice_status status = submit_delivery(&staging, runs, count, addend, accepted);
    store_release(&staging);
    return status;
}

coppice_status deliver_words(coppice_context *context, coppice_block *words, int64_t count,
                             int32_t addend, const char *name, const coppice_integers *given)
{
    coppice_integers accepted;
    TRY(agree(context, accept_integers(given, count, name, &accepted)));
    integer_run run = {words, words != NULL ? coppice_block_owner(words) : 0, .count = count};
    return deliver_runs(context, &run, words != NULL, addend, &accepted);
}

coppice_status allocate_triplets(int64_t order, int64_t room, int width, int base,
                                 coppice_sparse **made)
{
    coppice_sparse *a = *made = allocate(1, sizeof *a);
    if (a == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    *a = (coppice_sparse){.size = STATED_SIZE(coppice_sparse, width == 2),
                          .rows = order,
                          .columns = order,
                          .entries = room,
                          .row_index = allocate(room, sizeof(int32_t)),
                          .column_index = allocate(room, sizeof(int32_t)),
                          .values = width > 0 ? allocate(room * width, sizeof(double)) : NULL,
                          .index_bits = 32,
                          .index_base = base,
                          .scalar = scalar_of_width(width)};
    bool failed =
        a->row_index == NULL || a->column_index == NULL || (width > 0 && a->values == NULL);
    return failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

void coppice_sparse_free(coppice_sparse *sparse)
{
    if (sparse != NULL) {
        free((void *)sparse->row_index);
        free((void *)sparse->column_index);
        free((void *)sparse->values);
        free(sparse);
    }
}

void coppice_dense_free(coppice_dense *dense)
{
    if (dense != NULL) {
        free(dense->values);
        free(dense);
    }
}
