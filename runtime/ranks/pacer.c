#include "runtime/ranks/pacer.h"

#include "runtime/machine/idle.h"

#include <pthread.h>
#include <starpu_mpi.h>

enum { RECEIVED, SENT, LEGS };

/* MPI may move a longer message a little with each poll, so sleep would slow it. */
enum { SHORT_MESSAGE = 64 << 10 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_drained = PTHREAD_COND_INITIALIZER;
static int64_t in_flight;
static int open_legs; /* of the message to itself */
static double last_change;
static bool has_long_message; /* since nothing was last in flight */

static MPI_Comm communicator = MPI_COMM_NULL;
static int rank;
static starpu_data_handle_t handles[LEGS];

void start_pacer(MPI_Comm transfers)
{
    static int words[LEGS];
    for (int leg = 0; leg < LEGS; leg++) {
        starpu_variable_data_register(&handles[leg], STARPU_MAIN_RAM, (uintptr_t)&words[leg],
                                      sizeof *words);
        starpu_data_set_sequential_consistency_flag(handles[leg], 0);
    }
    MPI_Comm_rank(transfers, &rank);
    communicator = transfers;
}

void stop_pacer(void)
{
    await_all_transfers();
    for (int leg = 0; leg < LEGS && communicator != MPI_COMM_NULL; leg++) {
        starpu_data_unregister(handles[leg]);
    }
    communicator = MPI_COMM_NULL;
}

/* With the lock, which it gives up. */
static void finish_change(void)
{
    if (in_flight + open_legs == 0) {
        pthread_cond_broadcast(&has_drained);
    }
    pthread_mutex_unlock(&lock);
}

static void end_leg(void *unused);

static void send_to_self(void)
{
    starpu_mpi_irecv_detached(handles[RECEIVED], rank, INT64_MAX, communicator, end_leg, NULL);
    starpu_mpi_isend_detached(handles[SENT], rank, INT64_MAX, communicator, end_leg, NULL);
}

static void end_leg(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    bool goes_on = --open_legs == 0 && in_flight > 0;
    open_legs = goes_on ? LEGS : open_legs;
    double quiet = has_long_message ? 0 : starpu_timing_now() - last_change;
    finish_change();
    if (goes_on) {
        rest_after(quiet);
        /* MPI need not advance other messages while every test finds one of these complete. */
        int is_there = 0;
        MPI_Iprobe(rank, 0, communicator, &is_there, MPI_STATUS_IGNORE);
        send_to_self();
    }
}

void note_transfer_posted(size_t bytes)
{
    pthread_mutex_lock(&lock);
    bool begins = communicator != MPI_COMM_NULL && open_legs == 0;
    open_legs = begins ? LEGS : open_legs;
    has_long_message = bytes > SHORT_MESSAGE || (has_long_message && in_flight > 0);
    in_flight++;
    last_change = starpu_timing_now();
    finish_change();
    if (begins) {
        send_to_self();
    }
}

void note_transfer_ended(void)
{
    pthread_mutex_lock(&lock);
    in_flight--;
    last_change = starpu_timing_now();
    finish_change();
}

void await_all_transfers(void)
{
    pthread_mutex_lock(&lock);
    while (in_flight + open_legs > 0) {
        pthread_cond_wait(&has_drained, &lock);
    }
    pthread_mutex_unlock(&lock);
}
