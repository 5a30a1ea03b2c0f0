/* Everything that needs MPI. A context of one rank has no transport, and calls none of this. */
#ifndef RUNTIME_RANKS_TRANSPORT_H
#define RUNTIME_RANKS_TRANSPORT_H

#include <coppice/context.h>

#include <starpu.h>
#include <stdbool.h>

typedef struct transport transport;

typedef enum transport_scope { ALL_RANKS, HOST_RANKS } transport_scope;

int transport_rank(const transport *self, transport_scope scope);
int transport_size(const transport *self, transport_scope scope);

/* Make it ready for transfers, once StarPU runs. StarPU-MPI's thread inherits the caller's cores.
 */
void transport_start(transport *self, bool host_started_starpu_mpi);

/* Collective. StarPU-MPI never forgets a communicator, so ours are freed when the last transport
 * stops it; and never, if it is the host's. */
void transport_close(transport *self);

/* Transfers between two ranks match in the order in which they are submitted. */
void transport_send(coppice_context *context, starpu_data_handle_t handle, int rank, int priority);
void transport_receive(coppice_context *context, starpu_data_handle_t handle, int rank);

/* The collectives under runtime/ranks/collective.h. */
coppice_status transport_agree(transport *self, coppice_status status);
unsigned long long transport_lowest(transport *self, unsigned long long value);
void transport_broadcast(transport *self, int root, void *data, int64_t bytes);
void transport_all_gather(transport *self, transport_scope scope, const void *mine, size_t bytes,
                          void *all);
void transport_swap_counts(transport *self, const int64_t *sent, int64_t *received);
void transport_exchange(transport *self, const void *sent, const int64_t *first,
                        const int64_t *counts, void *received, const int64_t *starts,
                        size_t element_size);

#endif
