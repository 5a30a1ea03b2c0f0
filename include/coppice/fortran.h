/* What the Fortran module, or a binding for another language, needs beside the other headers. */
#ifndef COPPICE_FORTRAN_H
#define COPPICE_FORTRAN_H

#include <coppice/context.h>

/* As coppice_context_create_mpi, for a communicator's Fortran handle. COPPICE_UNSUPPORTED in a
 * build without MPI. */
COPPICE_API coppice_status coppice_context_create_fortran(int communicator,
                                                          const coppice_context_options *options,
                                                          coppice_context **context);

/* Make a copy of `message` this thread's last message, so that coppice_agree spreads a failure of
 * the caller's own with its cause. NULL clears it. */
COPPICE_API void coppice_set_last_message(const char *message);

#endif
