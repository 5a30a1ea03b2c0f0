/* ranks/ makes several processes act as one context. This header has the messages that host code
 * sends, transport.h everything that needs MPI, and lockstep.h the comparison of a program's tasks.
 *
 * Every call here is collective: all ranks make it, in the same order. So a rank never returns
 * early on a failure of its own; it carries the status to the next `agree`. With one rank the same
 * calls work without MPI. */
#ifndef RUNTIME_RANKS_COLLECTIVE_H
#define RUNTIME_RANKS_COLLECTIVE_H

#include "runtime/call.h"
#include "runtime/memory.h"

#include <coppice/context.h>

/* These two serve `agree`. */
coppice_status agree_across_ranks(coppice_context *context, coppice_status status);

static inline coppice_status agree_within_call(coppice_context *context, coppice_status status)
{
    coppice_status agreed = agree_across_ranks(context, status);
    /* Never taken when this rank failed; it shows analysers that a failure stays one. */
    return agreed == COPPICE_OK ? status : agreed;
}

/* Every rank gets the status and message of the lowest rank that failed. A step that can fail on
 * one rank is followed by this before anything else collective. It is a macro so that a call's
 * first check already sees what the program's held tasks write. */
#define agree(context, status)                                                                     \
    (enter_call(context) == COPPICE_OK ? agree_within_call(context, status) : COPPICE_RUNTIME_FAULT)

/* Zeroed memory for a new object on every rank, or on none. `output` is where the caller wants it,
 * and is refused if NULL. */
coppice_status allocate_object(coppice_context *context, const void *output, size_t size,
                               void **object);

/* Refuse a step, named by `purpose`, if the ranks of some host need more memory together than it
 * has available. StarPU would wait for it for ever, or the system would kill a process. */
coppice_status require_memory(coppice_context *context, const char *purpose, double bytes);

/* This rank among those that take part, and their number. See leads.h. */
int acting_rank(const coppice_context *context);
int acting_ranks(const coppice_context *context);

unsigned long long lowest_of_all(coppice_context *context, unsigned long long value);

static inline unsigned long long highest_of_all(coppice_context *context, unsigned long long value)
{
    return ~lowest_of_all(context, ~value);
}

void broadcast(coppice_context *context, int root, void *data, int64_t bytes);

/* `all` gets `bytes` from each rank, in rank order. */
void all_gather(coppice_context *context, const void *mine, size_t bytes, void *all);

/* Fold every rank's `value` into it in rank order, so that all get the same bits. It has at most
 * REDUCTION_LIMIT bytes. */
typedef void combiner(void *into, const void *next, size_t bytes);
enum { REDUCTION_LIMIT = 1024 };
void reduce(coppice_context *context, void *value, size_t bytes, combiner *combine);

/* Wraps around. */
uint64_t sum_of_all(coppice_context *context, uint64_t value);

/* Elements grouped by rank: those of rank r are [starts[r], starts[r + 1]). */
typedef struct parcels {
    void *elements;
    int64_t *starts;
} parcels;

/* Send each rank its parcel; `received`, grouped by sender, lives in `memory`. `status` is this
 * rank's so far: the exchange happens only if all are well. With one rank `received` is `sent`. */
coppice_status exchange(coppice_context *context, coppice_status status, parcels sent,
                        size_t element_size, arena *memory, parcels *received);

/* As exchange, but every rank gets all `count` elements of every rank. */
coppice_status exchange_with_all(coppice_context *context, coppice_status status, void *elements,
                                 int64_t count, size_t element_size, arena *memory,
                                 parcels *received);

/* The same, but only the leads get them. */
coppice_status exchange_with_leads(coppice_context *context, coppice_status status, void *elements,
                                   int64_t count, size_t element_size, arena *memory,
                                   parcels *received);

#endif
