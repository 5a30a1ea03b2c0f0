/* The owners of one rank, which are consecutive. */
#ifndef ALGORITHMS_DISTRIBUTION_OWNERS_H
#define ALGORITHMS_DISTRIBUTION_OWNERS_H

#include "runtime/places.h"

static inline int places_of_rank(const coppice_context *context, int rank)
{
    bool is_last = rank + 1 == coppice_context_ranks(context);
    return (is_last ? coppice_owner_count(context) : first_place_of(context, rank + 1)) -
           first_place_of(context, rank);
}

/* This rank's cores, or its first GPU. */
static inline int first_local_place(const coppice_context *context)
{
    return first_place_of(context, coppice_context_rank(context));
}

/* This rank's owners take pieces of work in turn. */
static inline int local_place_in_turn(const coppice_context *context, int turn)
{
    return first_local_place(context) +
           turn % places_of_rank(context, coppice_context_rank(context));
}

#endif
