#include "bindings/petsc/contexts.h"

#include <coppice/mpi.h>

#include <dlfcn.h>

/* The latest first, which is an order of collective calls that suits every rank. */
static group *groups;

void leave_group(holdings *user)
{
    if (user->group == NULL) {
        return;
    }
    coppice_vector_free(user->x);
    coppice_vector_free(user->b);
    coppice_solver_free(user->solver);
    coppice_matrix_free(user->matrix);
    holdings **link = &user->group->users;
    while (*link != user) {
        link = &(*link)->next;
    }
    *link = user->next;
    *user = (holdings){0};
}

static PetscErrorCode free_groups(void)
{
    PetscFunctionBegin;
    while (groups != NULL) {
        group *last = groups;
        groups = last->next;
        while (last->users != NULL) {
            leave_group(last->users);
        }
        coppice_context_free(last->context);
        PetscCallMPI(MPI_Comm_free(&last->communicator));
        PetscCall(PetscFree(last->latest.permutation));
        PetscCall(PetscFree(last));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The library's own message asks for a change to the program. */
static PetscErrorCode require_thread_level(MPI_Comm communicator)
{
    PetscFunctionBegin;
    int ranks = 0;
    int level = MPI_THREAD_SINGLE;
    Dl_info self = {.dli_fname = "libcoppice_petsc.so"};
    PetscCallMPI(MPI_Comm_size(communicator, &ranks));
    PetscCallMPI(MPI_Query_thread(&level));
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &level, 1, MPI_INT, MPI_MIN, communicator));
    (void)dladdr(&groups, &self);
    PetscCheck(
        ranks == 1 || level >= MPI_THREAD_SERIALIZED, communicator, PETSC_ERR_SUP_SYS,
        "Coppice needs MPI_THREAD_SERIALIZED on several ranks, and MPI was started with "
        "less.\n  If PetscInitialize starts MPI, run: mpirun env LD_PRELOAD=%s PROGRAM ...\n"
        "  In any program, also one in Fortran, libcoppice_mpi_init.so from that folder serves in "
        "its place.",
        self.dli_fname);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static void log_to_info(const char *message, void *unused)
{
    (void)unused;
    (void)PetscInfo(NULL, "Coppice: %s\n", message);
}

static PetscErrorCode add_group(MPI_Comm communicator)
{
    PetscFunctionBegin;
    coppice_context_options options = {.size = sizeof options, .log = log_to_info};
    group *added = NULL;
    coppice_context *context = NULL;
    PetscCall(require_thread_level(communicator));
    CALL_COPPICE(communicator, coppice_context_create_mpi(communicator, &options, &context));
    PetscCall(PetscRegisterFinalize(free_groups));
    PetscCall(PetscNew(&added));
    PetscCallMPI(MPI_Comm_dup(communicator, &added->communicator));
    added->context = context;
    added->next = groups;
    groups = added;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode join_group(MPI_Comm communicator, holdings *user)
{
    PetscFunctionBegin;
    if (user->group != NULL) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    group *found = groups;
    for (; found != NULL; found = found->next) {
        int likeness = MPI_UNEQUAL;
        PetscCallMPI(MPI_Comm_compare(communicator, found->communicator, &likeness));
        if (likeness == MPI_CONGRUENT) {
            break;
        }
    }
    if (found == NULL) {
        PetscCall(add_group(communicator));
        found = groups;
    }
    *user = (holdings){.next = found->users, .group = found};
    found->users = user;
    PetscFunctionReturn(PETSC_SUCCESS);
}
