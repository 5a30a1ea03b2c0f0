/* A library on MPI's profiling interface. It starts MPI with the thread level that several ranks
 * need, for a program that asks for less. The standard lets MPI provide more than was asked. */
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>

/* A profiler that is linked after this library still sees the call. */
static int start_mpi(int *argc, char ***argv, int required, int *provided)
{
    int (*next)(int *, char ***, int, int *) = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "MPI_Init_thread");
    next = next != NULL ? next : PMPI_Init_thread;
    return next(argc, argv, required > MPI_THREAD_SERIALIZED ? required : MPI_THREAD_SERIALIZED,
                provided);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return start_mpi(argc, argv, required, provided);
}

int MPI_Init(int *argc, char ***argv)
{
    int provided = 0;
    return start_mpi(argc, argv, MPI_THREAD_SINGLE, &provided);
}

/* Fortran's calls need not pass through C's, but a start in one language serves all. The module
 * mpi_f08 has names of its own, and makes the error optional. */

void mpi_init_thread_(const MPI_Fint *required, MPI_Fint *provided, MPI_Fint *error);
void mpi_init_(MPI_Fint *error);
extern __typeof__(mpi_init_thread_) mpi_init_thread_f08_ __attribute__((alias("mpi_init_thread_")));
extern __typeof__(mpi_init_) mpi_init_f08_ __attribute__((alias("mpi_init_")));

static void start_from_fortran(int required, MPI_Fint *provided, MPI_Fint *error)
{
    int level = MPI_THREAD_SINGLE;
    int result = start_mpi(NULL, NULL, required, &level);
    *provided = level;
    if (error != NULL) {
        *error = result;
    }
}

void mpi_init_thread_(const MPI_Fint *required, MPI_Fint *provided, MPI_Fint *error)
{
    start_from_fortran((int)*required, provided, error);
}

void mpi_init_(MPI_Fint *error)
{
    MPI_Fint provided = 0;
    start_from_fortran(MPI_THREAD_SINGLE, &provided, error);
}
