#include "runtime/ranks/collective.h"

#include "runtime/context.h"
#include "runtime/machine/host_memory.h"
#include "runtime/machine/owners.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int acting_rank(const coppice_context *context)
{
    return transport_rank(context->transport, ALL_RANKS);
}

int acting_ranks(const coppice_context *context)
{
    return transport_size(context->transport, ALL_RANKS);
}

unsigned long long lowest_of_all(coppice_context *context, unsigned long long value)
{
    return transport_lowest(context->transport, value);
}

void broadcast(coppice_context *context, int root, void *data, int64_t bytes)
{
    transport_broadcast(context->transport, root, data, bytes);
}

void all_gather(coppice_context *context, const void *mine, size_t bytes, void *all)
{
    transport_all_gather(context->transport, ALL_RANKS, mine, bytes, all);
}

coppice_status agree_across_ranks(coppice_context *context, coppice_status status)
{
    return transport_agree(context->transport, status);
}

coppice_status coppice_agree(coppice_context *context, coppice_status status)
{
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    return agree(context, status);
}

coppice_status allocate_object(coppice_context *context, const void *output, size_t size,
                               void **object)
{
    void *memory = allocate(1, size);
    coppice_status status = memory == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (output == NULL) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "the place for the new object is NULL");
    }
    status = agree(context, status);
    if (status == COPPICE_OK) {
        *object = memory;
    } else {
        free(memory);
    }
    return status;
}

coppice_status require_memory(coppice_context *context, const char *purpose, double bytes)
{
    TRY(enter_call(context));
    char with_promises[MESSAGE_CAPACITY];
    if (context->promised_bytes > 0) {
        snprintf(with_promises, sizeof with_promises,
                 "%s, with %lld bytes of blocks that are not yet written,", purpose,
                 (long long)context->promised_bytes);
        purpose = with_promises;
        bytes += (double)context->promised_bytes;
    }
    double *by_rank = context->reduction_buffer;
    all_gather(context, &bytes, sizeof bytes, by_rank);
    double on_host = 0;
    for (int rank = 0; rank < context->ranks; rank++) {
        on_host +=
            context->owners[context->first_owner[rank]].host == context->host ? by_rank[rank] : 0;
    }
    coppice_status status = require_host_memory(purpose, bytes);
    if (status == COPPICE_OK && on_host > bytes && on_host > (double)host_memory_available()) {
        status = FAIL(COPPICE_OUT_OF_MEMORY,
                      "%s needs about %.0f bytes on the host of rank %d, and %lld are available",
                      purpose, on_host, context->rank, (long long)host_memory_available());
    }
    return agree(context, status);
}

void reduce(coppice_context *context, void *value, size_t bytes, combiner *combine)
{
    char *all = context->reduction_buffer;
    all_gather(context, value, bytes, all);
    memcpy(value, all, bytes);
    for (int rank = 1, ranks = acting_ranks(context); rank < ranks; rank++) {
        combine(value, all + (size_t)rank * bytes, bytes);
    }
}

static void add_words(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    *(uint64_t *)into += *(const uint64_t *)next;
}

uint64_t sum_of_all(coppice_context *context, uint64_t value)
{
    reduce(context, &value, sizeof value, add_words);
    return value;
}

/* Without `sent.starts`, every rank or every lead is sent the first `count` elements. */
static coppice_status send_parcels(coppice_context *context, coppice_status status, parcels sent,
                                   int64_t count, bool only_leads, size_t element_size,
                                   arena *memory, parcels *received)
{
    int ranks = acting_ranks(context);
    int own_rank = acting_rank(context);
    int64_t *first = NEW(memory, int64_t, ranks);
    int64_t *counts = NEW(memory, int64_t, ranks);
    int64_t *starts = NEW(memory, int64_t, ranks + 1);
    TRY(agree(context, status == COPPICE_OK && starts == NULL ? COPPICE_OUT_OF_MEMORY : status));
    for (int rank = 0; rank < ranks; rank++) {
        first[rank] = sent.starts != NULL ? sent.starts[rank] : 0;
        counts[rank] = sent.starts != NULL ? sent.starts[rank + 1] - first[rank] : count;
        if (only_leads && lead_of(context, rank) != rank) {
            counts[rank] = 0;
        }
    }
    *received = (parcels){sent.elements, starts};
    if (context->transport == NULL) {
        starts[1] = counts[0];
        return COPPICE_OK;
    }
    transport_swap_counts(context->transport, counts, starts + 1);
    for (int rank = 0; rank < ranks; rank++) {
        starts[rank + 1] += starts[rank];
        context->bytes_sent += rank != own_rank ? counts[rank] * (int64_t)element_size : 0;
    }
    received->elements = arena_allocate_unset(memory, starts[ranks], element_size);
    TRY(agree(context, received->elements == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    transport_exchange(context->transport, sent.elements, first, counts, received->elements, starts,
                       element_size);
    return COPPICE_OK;
}

coppice_status exchange(coppice_context *context, coppice_status status, parcels sent,
                        size_t element_size, arena *memory, parcels *received)
{
    return send_parcels(context, status, sent, 0, false, element_size, memory, received);
}

coppice_status exchange_with_all(coppice_context *context, coppice_status status, void *elements,
                                 int64_t count, size_t element_size, arena *memory,
                                 parcels *received)
{
    return send_parcels(context, status, (parcels){elements, NULL}, count, false, element_size,
                        memory, received);
}

coppice_status exchange_with_leads(coppice_context *context, coppice_status status, void *elements,
                                   int64_t count, size_t element_size, arena *memory,
                                   parcels *received)
{
    return send_parcels(context, status, (parcels){elements, NULL}, count, true, element_size,
                        memory, received);
}
