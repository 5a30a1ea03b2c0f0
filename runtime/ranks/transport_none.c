/* The transport of a build without MPI, where every context has one rank and NULL for it. */
#include "runtime/ranks/transport.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */

int transport_rank(const transport *self, transport_scope scope)
{
    return 0;
}

int transport_size(const transport *self, transport_scope scope)
{
    return 1;
}

void transport_start(transport *self, bool host_started_starpu_mpi, bool cores_are_short)
{
}

void transport_close(transport *self)
{
}

void transport_post(transport *self, starpu_data_handle_t handle, int peer, bool is_sent,
                    int priority, backlog *unfinished)
{
}

void transport_choose_leads(transport *self, bool is_lead)
{
}

void transport_narrow(transport *self, bool to_leads)
{
}

void transport_pass(transport *self, int from, int to, void *data, int64_t bytes)
{
}

coppice_status transport_agree(transport *self, coppice_status status)
{
    return status;
}

unsigned long long transport_lowest(transport *self, unsigned long long value)
{
    return value;
}

void transport_broadcast(transport *self, int root, void *data, int64_t bytes)
{
}

void transport_all_gather(transport *self, transport_scope scope, const void *mine, size_t bytes,
                          void *all)
{
    memcpy(all, mine, bytes);
}

void transport_swap_counts(transport *self, const int64_t *sent, int64_t *received)
{
}

void transport_exchange(transport *self, const void *sent, const int64_t *first,
                        const int64_t *counts, void *received, const int64_t *starts,
                        size_t element_size)
{
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
