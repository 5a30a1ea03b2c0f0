/* The transfers in flight, and the pace at which StarPU-MPI's one thread polls for those of all
 * contexts. Left alone it spins, and takes half of a core that it shares with a worker. Its loop
 * has no hook, but it runs callbacks: so while a transfer is awaited the rank keeps sending a word
 * to itself, and that message's callback rests. */
#ifndef RUNTIME_RANKS_PACER_H
#define RUNTIME_RANKS_PACER_H

#include <mpi.h>
#include <stddef.h>

/* On a communicator of StarPU-MPI, whose highest tag it takes. Without these the thread spins. The
 * session's lock guards them. */
void start_pacer(MPI_Comm transfers);
void stop_pacer(void);

/* Before StarPU-MPI gets a transfer, and from its callback. */
void note_transfer_posted(size_t bytes);
void note_transfer_ended(void);

/* Below MPI_THREAD_MULTIPLE a thread does this before it calls MPI. */
void await_all_transfers(void);

#endif
