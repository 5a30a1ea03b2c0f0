/* What the Fortran module needs from C, besides the public calls. */
#include "runtime/status.h"

#include <coppice/fortran.h>

void coppice_set_last_message(const char *message)
{
    set_message("%s", message != NULL ? message : "");
}

/* With MPI it is in create_mpi.c. */
#ifndef HAVE_MPI
coppice_status coppice_context_create_fortran(int communicator,
                                              const coppice_context_options *options,
                                              coppice_context **context)
{
    (void)communicator;
    (void)options;
    if (context != NULL) {
        *context = NULL;
    }
    return FAIL(COPPICE_UNSUPPORTED, "a communicator was given, but Coppice was built without MPI");
}
#endif
