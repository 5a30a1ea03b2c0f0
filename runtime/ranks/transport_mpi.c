#include "runtime/ranks/transport_mpi.h"

#include "runtime/machine/idle.h"
#include "runtime/memory.h"
#include "runtime/ranks/pacer.h"
#include "runtime/status.h"

#include <limits.h>
#include <starpu_mpi.h>
#include <stdlib.h>
#include <string.h>

/* MPI counts in ints, so longer messages go in pieces. */
enum { PIECE_BYTES = 1 << 30 };

/* An exchange has the tag 0. */
enum { PASSED = 1 };

struct transport {
    MPI_Comm direct[2]; /* by scope; for our own calls */
    MPI_Comm leads;
    bool is_narrowed;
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
static int started_count;
static transport *last_closed;

/* For a call from this thread. Below MPI_THREAD_MULTIPLE it must not meet StarPU-MPI's. */
static MPI_Comm direct(const transport *self, transport_scope scope)
{
    if (!self->allows_overlap) {
        await_all_transfers();
    }
    return self->is_narrowed && scope == ALL_RANKS ? self->leads : self->direct[scope];
}

int transport_rank(const transport *self, transport_scope scope)
{
    int rank = 0;
    if (self != NULL) {
        MPI_Comm_rank(direct(self, scope), &rank);
    }
    return rank;
}

int transport_size(const transport *self, transport_scope scope)
{
    int size = 1;
    if (self != NULL) {
        MPI_Comm_size(direct(self, scope), &size);
    }
    return size;
}

void transport_choose_leads(transport *self, bool is_lead)
{
    if (self != NULL) {
        MPI_Comm_split(direct(self, ALL_RANKS), is_lead ? 0 : MPI_UNDEFINED, 0, &self->leads);
    }
}

void transport_narrow(transport *self, bool to_leads)
{
    if (self != NULL) {
        self->is_narrowed = to_leads;
    }
}

/* StarPU-MPI learns of a communicator from its first transfer, and listens on it only from the next
 * time that no receive is pending. A message to itself settles that now. */
static void introduce_communicator(const transport *self)
{
    int rank = transport_rank(self, ALL_RANKS);
    int words[2] = {0};
    starpu_data_handle_t handles[2];
    for (int i = 0; i < 2; i++) {
        starpu_variable_data_register(&handles[i], STARPU_MAIN_RAM, (uintptr_t)&words[i],
                                      sizeof *words);
    }
    starpu_mpi_irecv_detached(handles[0], rank, INT64_MAX, self->transfers, NULL, NULL);
    starpu_mpi_isend_detached(handles[1], rank, INT64_MAX, self->transfers, NULL, NULL);
    starpu_data_unregister(handles[0]);
    starpu_data_unregister(handles[1]);
}

void transport_start(transport *self, bool host_started_starpu_mpi, bool cores_are_short)
{
    if (host_started_starpu_mpi || started_on != MPI_COMM_NULL) {
        starpu_mpi_comm_register(self->transfers);
    } else {
        starpu_mpi_init_comm(NULL, NULL, 0, self->transfers);
        started_on = self->transfers;
        if (cores_are_short) {
            start_pacer(started_on);
        }
    }
    if (host_started_starpu_mpi) {
        introduce_communicator(self);
    }
    self->is_started = true;
    started_count++;
}

/* With several communicators StarPU-MPI stops with receives still posted, and under MPICH one would
 * take a message of the next communicator with that identity. An empty message meets such a receive
 * if there is one, and else ours. */
static void use_up_posted_receive(MPI_Comm transfers)
{
    int rank = 0;
    int tag = starpu_mpi_get_communication_tag();
    MPI_Request ours;
    MPI_Comm_rank(transfers, &rank);
    MPI_Irecv(NULL, 0, MPI_BYTE, rank, tag, transfers, &ours);
    MPI_Ssend(NULL, 0, MPI_BYTE, rank, tag, transfers);
    MPI_Cancel(&ours);
    MPI_Wait(&ours, MPI_STATUS_IGNORE);
}

static void stop_starpu_mpi(void)
{
    stop_pacer();
    starpu_mpi_shutdown_comm(started_on);
    started_on = MPI_COMM_NULL;
    while (last_closed != NULL) {
        transport *closed = last_closed;
        last_closed = closed->previous_closed;
        use_up_posted_receive(closed->transfers);
        MPI_Comm_free(&closed->transfers);
        free(closed);
    }
}

void transport_close(transport *self)
{
    (void)direct(self, ALL_RANKS);
    MPI_Comm_free(&self->direct[ALL_RANKS]);
    MPI_Comm_free(&self->direct[HOST_RANKS]);
    if (self->leads != MPI_COMM_NULL) {
        MPI_Comm_free(&self->leads);
    }
    if (!self->is_started) {
        MPI_Comm_free(&self->transfers);
    }
    started_count -= self->is_started;
    if (!self->is_started || started_on == MPI_COMM_NULL) {
        free(self);
        return;
    }
    self->previous_closed = last_closed;
    last_closed = self;
    if (started_count == 0) {
        stop_starpu_mpi();
    }
}

static void finish_transfer(void *unfinished)
{
    note_transfer_ended();
    backlog_remove(unfinished, OTHER_WORK);
}

void transport_post(transport *self, starpu_data_handle_t handle, int peer, bool is_sent,
                    int priority, backlog *unfinished)
{
    backlog_add(unfinished, OTHER_WORK);
    note_transfer_posted(starpu_data_get_size(handle));
    if (is_sent) {
        starpu_mpi_isend_detached_prio(handle, peer, self->next_tag[peer].sent++, priority,
                                       self->transfers, finish_transfer, unfinished);
    } else {
        starpu_mpi_irecv_detached(handle, peer, self->next_tag[peer].received++, self->transfers,
                                  finish_transfer, unfinished);
    }
}

/* A rank that is early must not spin on a core where a later one still has work. */
static void wait_politely(MPI_Request *request)
{
    int is_done = 0;
    double start = starpu_timing_now();
    while (MPI_Test(request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done) {
        rest_after(starpu_timing_now() - start);
    }
}

static void reduce_to_lowest(void *value, MPI_Datatype type, MPI_Comm communicator)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, value, 1, type, MPI_MIN, communicator, &request);
    wait_politely(&request);
} /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test. */

static coppice_status agree_over(MPI_Comm communicator, coppice_status status)
{
    int failed = INT_MAX;
    if (status != COPPICE_OK) {
        MPI_Comm_rank(communicator, &failed);
    }
    reduce_to_lowest(&failed, MPI_INT, communicator);
    if (failed == INT_MAX) {
        return status;
    }
    kept_failure failure = {0};
    keep_failure(&failure, status);
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, failed, communicator);
    return recall_failure(&failure);
}

coppice_status transport_agree(transport *self, coppice_status status)
{
    return self != NULL ? agree_over(direct(self, ALL_RANKS), status) : status;
}

unsigned long long transport_lowest(transport *self, unsigned long long value)
{
    /* Some MPIs compare unsigned numbers as signed ones, so shift the range and use those. */
    int64_t shifted = (int64_t)(value ^ (1ULL << 63U));
    if (self != NULL) {
        reduce_to_lowest(&shifted, MPI_INT64_T, direct(self, ALL_RANKS));
    }
    return (unsigned long long)shifted ^ (1ULL << 63U);
}

static int piece_of(int64_t bytes)
{
    return bytes <= 0 ? 0 : bytes < PIECE_BYTES ? (int)bytes : PIECE_BYTES;
}

void transport_broadcast(transport *self, int root, void *data, int64_t bytes)
{
    if (self == NULL) {
        return;
    }
    /* MPI_Bcast spins while the root works. And a root that left it early could start a transfer,
     * which would wake StarPU-MPI's thread on a rank that is about to enter it. */
    MPI_Request request;
    MPI_Ibarrier(direct(self, ALL_RANKS), &request);
    wait_politely(&request);
    for (int64_t done = 0; done < bytes; done += PIECE_BYTES) {
        MPI_Bcast((char *)data + done, piece_of(bytes - done), MPI_BYTE, root,
                  direct(self, ALL_RANKS));
    }
}

void transport_pass(transport *self, int from, int to, void *data, int64_t bytes)
{
    MPI_Comm ranks = direct(self, ALL_RANKS);
    bool sends = transport_rank(self, ALL_RANKS) == from;
    /* Only the wait for the start may sleep: a long message may need both ranks to move. */
    double start = starpu_timing_now();
    for (int has_come = sends || bytes == 0; !has_come;) {
        MPI_Iprobe(from, PASSED, ranks, &has_come, MPI_STATUS_IGNORE);
        if (!has_come) {
            rest_after(starpu_timing_now() - start);
        }
    }
    for (int64_t done = 0; done < bytes; done += PIECE_BYTES) {
        if (sends) {
            MPI_Send((char *)data + done, piece_of(bytes - done), MPI_BYTE, to, PASSED, ranks);
        } else {
            MPI_Recv((char *)data + done, piece_of(bytes - done), MPI_BYTE, from, PASSED, ranks,
                     MPI_STATUS_IGNORE);
        }
    }
}

void transport_all_gather(transport *self, transport_scope scope, const void *mine, size_t bytes,
                          void *all)
{
    if (self == NULL) {
        memcpy(all, mine, bytes);
        return;
    }
    MPI_Request request;
    MPI_Iallgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, direct(self, scope),
                   &request);
    wait_politely(&request);
} /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test. */

void transport_swap_counts(transport *self, const int64_t *sent, int64_t *received)
{
    MPI_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, direct(self, ALL_RANKS));
}

void transport_exchange(transport *self, const void *sent, const int64_t *first,
                        const int64_t *counts, void *received, const int64_t *starts,
                        size_t element_size)
{
    int rank = transport_rank(self, ALL_RANKS);
    int ranks = transport_size(self, ALL_RANKS);
    int64_t size = (int64_t)element_size;
    /* Each rank sends to the one `step` ahead, and receives from the one `step` behind. */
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
                         done < receiving ? from : MPI_PROC_NULL, 0, direct(self, ALL_RANKS),
                         MPI_STATUS_IGNORE);
        }
    }
}

coppice_status transport_open(MPI_Comm communicator, int ranks, transport **opened)
{
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    transport *self = allocate(1, sizeof *self + (size_t)ranks * sizeof self->next_tag[0]);
    coppice_status status = self == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (level < MPI_THREAD_SERIALIZED) {
        status = FAIL(COPPICE_INVALID_ARGUMENT,
                      "several ranks need MPI_THREAD_SERIALIZED or higher: ask MPI_Init_thread for "
                      "it, or link or preload libcoppice_mpi_init.so, which does (pkg-config's "
                      "coppice-mpi-init, CMake's Coppice::mpi_init)");
    }
    status = agree_over(communicator, status);
    if (status != COPPICE_OK || self == NULL) {
        free(self);
        return status;
    }
    self->leads = MPI_COMM_NULL;
    self->allows_overlap = level == MPI_THREAD_MULTIPLE;
    MPI_Comm_dup(communicator, &self->direct[ALL_RANKS]);
    MPI_Comm_dup(communicator, &self->transfers);
    MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &self->direct[HOST_RANKS]);
    *opened = self;
    return COPPICE_OK;
}
