#include "runtime/transport.h"

#include "runtime/context.h"
#include "runtime/memory.h"

#include <coppice/mpi.h>

#include <limits.h>
#include <starpu_mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* MPI counts in ints, so longer messages go in pieces. */
enum { PIECE_BYTES = 1 << 30 };

struct transport {
    MPI_Comm direct[2]; /* by scope; for our own calls */
    MPI_Comm transfers; /* StarPU-MPI's, so that tags are the context's own */
    bool allows_overlap;
    bool is_started;
    transport *previous_closed;
    struct {
        int64_t sent;
        int64_t received;
    } next_tag[]; /* by rank */
};

/* StarPU-MPI keeps no count of its users. Guarded by the session's lock. */
static MPI_Comm started_on = MPI_COMM_NULL;
static transport *last_closed;

int transport_rank(const transport *self, transport_scope scope)
{
    int rank = 0;
    MPI_Comm_rank(self->direct[scope], &rank);
    return rank;
}

int transport_size(const transport *self, transport_scope scope)
{
    int size = 0;
    MPI_Comm_size(self->direct[scope], &size);
    return size;
}

bool transport_allows_overlap(const transport *self)
{
    return self->allows_overlap;
}

void transport_start(transport *self, bool host_started_starpu_mpi)
{
    if (host_started_starpu_mpi || started_on != MPI_COMM_NULL) {
        starpu_mpi_comm_register(self->transfers);
    } else {
        starpu_mpi_init_comm(NULL, NULL, 0, self->transfers);
        started_on = self->transfers;
    }
    self->is_started = true;
}

void transport_close(transport *self)
{
    MPI_Comm_free(&self->direct[ALL_RANKS]);
    MPI_Comm_free(&self->direct[HOST_RANKS]);
    if (!self->is_started) {
        MPI_Comm_free(&self->transfers);
    }
    if (self->is_started && started_on != MPI_COMM_NULL) {
        self->previous_closed = last_closed;
        last_closed = self;
    } else {
        free(self);
    }
}

void transport_stop(void)
{
    if (started_on != MPI_COMM_NULL) {
        starpu_mpi_shutdown_comm(started_on);
        started_on = MPI_COMM_NULL;
    }
    while (last_closed != NULL) {
        transport *closed = last_closed;
        last_closed = closed->previous_closed;
        MPI_Comm_free(&closed->transfers);
        free(closed);
    }
}

void transport_send(transport *self, starpu_data_handle_t handle, int rank, int priority,
                    void (*finished)(void *), void *argument)
{
    starpu_mpi_isend_detached_prio(handle, rank, self->next_tag[rank].sent++, priority,
                                   self->transfers, finished, argument);
}

void transport_receive(transport *self, starpu_data_handle_t handle, int rank,
                       void (*finished)(void *), void *argument)
{
    starpu_mpi_irecv_detached(handle, rank, self->next_tag[rank].received++, self->transfers,
                              finished, argument);
}

static coppice_status agree_over(MPI_Comm communicator, coppice_status status)
{
    int failed = INT_MAX;
    if (status != COPPICE_OK) {
        MPI_Comm_rank(communicator, &failed);
    }
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, communicator);
    if (failed == INT_MAX) {
        return status;
    }
    struct {
        coppice_status status;
        char message[MESSAGE_CAPACITY];
    } failure = {.status = status};
    snprintf(failure.message, sizeof failure.message, "%s", coppice_last_message());
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, failed, communicator);
    return FAIL(failure.status, "%s", failure.message);
}

coppice_status transport_agree(transport *self, coppice_status status)
{
    return agree_over(self->direct[ALL_RANKS], status);
}

unsigned long long transport_lowest(transport *self, unsigned long long value)
{
    /* Some MPIs compare unsigned numbers as signed ones, so shift the range and use those. */
    int64_t shifted = (int64_t)(value ^ (1ULL << 63U));
    MPI_Allreduce(MPI_IN_PLACE, &shifted, 1, MPI_INT64_T, MPI_MIN, self->direct[ALL_RANKS]);
    return (unsigned long long)shifted ^ (1ULL << 63U);
}

static int piece_of(int64_t bytes)
{
    return bytes <= 0 ? 0 : bytes < PIECE_BYTES ? (int)bytes : PIECE_BYTES;
}

void transport_broadcast(transport *self, int root, void *data, int64_t bytes)
{
    for (int64_t done = 0; done < bytes; done += PIECE_BYTES) {
        MPI_Bcast((char *)data + done, piece_of(bytes - done), MPI_BYTE, root,
                  self->direct[ALL_RANKS]);
    }
}

void transport_all_gather(transport *self, transport_scope scope, const void *mine, size_t bytes,
                          void *all)
{
    MPI_Allgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, self->direct[scope]);
}

void transport_swap_counts(transport *self, const int64_t *sent, int64_t *received)
{
    MPI_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, self->direct[ALL_RANKS]);
}

void transport_exchange(transport *self, const void *sent, const int64_t *first,
                        const int64_t *counts, void *received, const int64_t *starts,
                        size_t element_size)
{
    int rank = transport_rank(self, ALL_RANKS);
    int ranks = transport_size(self, ALL_RANKS);
    int64_t size = (int64_t)element_size;
    for (int step = 0; step < ranks; step++) {
        int to = (rank + step) % ranks;
        int from = (rank + ranks - step) % ranks;
        int64_t sending = counts[to] * size;
        int64_t receiving = (starts[from + 1] - starts[from]) * size;
        for (int64_t done = 0; done < sending || done < receiving; done += PIECE_BYTES) {
            MPI_Sendrecv((const char *)sent + first[to] * size + (done < sending ? done : 0),
                         piece_of(sending - done), MPI_BYTE, done < sending ? to : MPI_PROC_NULL, 0,
                         (char *)received + starts[from] * size + (done < receiving ? done : 0),
                         piece_of(receiving - done), MPI_BYTE,
                         done < receiving ? from : MPI_PROC_NULL, 0, self->direct[ALL_RANKS],
                         MPI_STATUS_IGNORE);
        }
    }
}

static coppice_status open_transport(MPI_Comm communicator, int ranks, transport **opened)
{
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    transport *self = allocate(1, sizeof *self + (size_t)ranks * sizeof self->next_tag[0]);
    coppice_status status = self == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (level < MPI_THREAD_SERIALIZED) {
        status = FAIL(COPPICE_INVALID_ARGUMENT,
                      "several ranks need MPI_THREAD_SERIALIZED or higher: start MPI with "
                      "MPI_Init_thread, not MPI_Init");
    }
    status = agree_over(communicator, status);
    if (status != COPPICE_OK || self == NULL) {
        free(self);
        return status;
    }
    self->allows_overlap = level == MPI_THREAD_MULTIPLE;
    MPI_Comm_dup(communicator, &self->direct[ALL_RANKS]);
    MPI_Comm_dup(communicator, &self->transfers);
    MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &self->direct[HOST_RANKS]);
    *opened = self;
    return COPPICE_OK;
}

coppice_status coppice_context_create_mpi(MPI_Comm communicator,
                                          const coppice_context_options *options,
                                          coppice_context **context)
{
    if (context != NULL) {
        *context = NULL;
    }
    int started = 0;
    int finalised = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finalised);
    if (!started || finalised) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "MPI is not running: call MPI_Init_thread first");
    }
    if (communicator == MPI_COMM_NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the communicator is MPI_COMM_NULL");
    }
    int ranks = 0;
    int world = 0;
    MPI_Comm_size(communicator, &ranks);
    MPI_Comm_size(MPI_COMM_WORLD, &world);
    transport *self = NULL;
    if (ranks > 1) {
        TRY(open_transport(communicator, ranks, &self));
    }
    return context_create(self, ranks == world ? WHOLE_JOB : PART_OF_JOB, options, context);
}
