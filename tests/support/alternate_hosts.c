/* Preloaded, this puts the even ranks on one host and the odd ones on another, as far as the
 * library can tell. */
#include <mpi.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own. */
int MPI_Comm_split_type(MPI_Comm whole, int type, int key, MPI_Info info, MPI_Comm *host)
{
    (void)type, (void)info;
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return MPI_Comm_split(whole, rank % 2, key, host);
}
