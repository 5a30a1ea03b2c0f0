/* Everything that needs MPI: transport_mpi.c, or in a build without it transport_none.c.
 *
 * A context of one rank has NULL for its transport, and never starts StarPU-MPI. The calls from
 * transport_rank to transport_all_gather take NULL as one rank; the others need a transport.
 *
 * Below MPI_THREAD_MULTIPLE only one thread may be in MPI. A call that uses MPI on the caller's
 * thread then first waits for the transfers in flight, which StarPU-MPI's thread carries out. */
#ifndef RUNTIME_RANKS_TRANSPORT_H
#define RUNTIME_RANKS_TRANSPORT_H

#include "runtime/tasks/backlog.h"

#include <coppice/status.h>

#include <starpu.h>

typedef struct transport transport;

typedef enum transport_scope { ALL_RANKS, HOST_RANKS } transport_scope;

int transport_rank(const transport *self, transport_scope scope);
int transport_size(const transport *self, transport_scope scope);

/* Collective, once. Then, while it is narrowed, ALL_RANKS stands for the leads. Both take NULL. */
void transport_choose_leads(transport *self, bool is_lead);
void transport_narrow(transport *self, bool to_leads);

/* Between those two ranks, which both make the call. */
void transport_pass(transport *self, int from, int to, void *data, int64_t bytes);

/* The collectives under collective.h. */
coppice_status transport_agree(transport *self, coppice_status status);
unsigned long long transport_lowest(transport *self, unsigned long long value);
void transport_broadcast(transport *self, int root, void *data, int64_t bytes);
void transport_all_gather(transport *self, transport_scope scope, const void *mine, size_t bytes,
                          void *all);

/* The two halves of an exchange: each rank learns how much it gets from each, and then gets it. */
void transport_swap_counts(transport *self, const int64_t *sent, int64_t *received);
void transport_exchange(transport *self, const void *sent, const int64_t *first,
                        const int64_t *counts, void *received, const int64_t *starts,
                        size_t element_size);

/* Ready it for transfers, once StarPU runs. StarPU-MPI's thread inherits the caller's cores, and
 * rests between its polls if they are short. */
void transport_start(transport *self, bool host_started_starpu_mpi, bool cores_are_short);

/* Collective. StarPU-MPI never forgets a communicator, so ours are freed when the last transport
 * stops it; and never, if it is the host's. */
void transport_close(transport *self);

/* Send the data once its writers have ended, or receive it; returns at once. Transfers between two
 * ranks match in the order in which they are posted. Only a send has a priority. */
void transport_post(transport *self, starpu_data_handle_t handle, int peer, bool is_sent,
                    int priority, backlog *unfinished);

#endif
