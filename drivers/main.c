/* The `coppice` command: its signals, and MPI if a launcher started it. */
#include "drivers/command.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef HAVE_MPI
#include <coppice/mpi.h>

/* Starting MPI takes long, so a plain run does not. Slurm sets its variables for one-task steps
 * too, such as an interactive shell, where MPI may be unable to start. */
static bool started_by_launcher(void)
{
    const char *slurm_tasks = getenv("SLURM_STEP_NUM_TASKS");
    return getenv("OMPI_COMM_WORLD_SIZE") != NULL || getenv("PMIX_RANK") != NULL ||
           getenv("PMI_RANK") != NULL || (slurm_tasks != NULL && strtol(slurm_tasks, NULL, 10) > 1);
}

static coppice_status make_world_context(const coppice_context_options *options,
                                         coppice_context **context)
{
    return coppice_context_create_mpi(MPI_COMM_WORLD, options, context);
}

static int run_under_mpi(int argc, char **argv)
{
    int thread_level = 0;
    if (MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &thread_level) != MPI_SUCCESS) {
        fputs("coppice: MPI did not start\n", stderr);
        return COPPICE_RUNTIME_FAULT;
    }
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int status = (int)run_command(argc, argv, rank, ranks, make_world_context);
    /* Only rank 0 knows whether printing worked, and a rank that exits first would cut it short. */
    MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return status;
}
#endif

static void end_by_signal(int number)
{
    coppice_discard_outputs();
    raise(number);
    _exit(128 + number); /* the first process of a container outlives that */
}

static void handle_signals(void)
{
    /* A closed pipe or a limit on file size is then a failed write, with its message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++) {
        struct sigaction action;
        /* What nohup or a shell has set to be ignored stays so. */
        if (sigaction(endings[k], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = end_by_signal,
                                        .sa_flags = SA_RESETHAND | SA_NODEFER};
            sigaction(endings[k], &action, NULL);
        }
    }
}

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* Under a limit on memory, threads that OpenBLAS starts before main may wait for their buffers for
 * ever, and its exit handler for them. */
static int leave_with(int status)
{
    if (is_limited(RLIMIT_DATA) || is_limited(RLIMIT_AS)) {
        (void)fflush(NULL);
        _exit(status / 100);
    }
    return status / 100;
}

int main(int argc, char **argv)
{
    handle_signals();
#ifdef HAVE_MPI
    if (started_by_launcher()) {
        return leave_with(run_under_mpi(argc, argv));
    }
#endif
    return leave_with((int)run_command(argc, argv, 0, 1, coppice_context_create));
}
