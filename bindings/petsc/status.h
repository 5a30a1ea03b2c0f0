/* The library's statuses as PETSc's errors, and PETSc's type of value as the library's. */
#ifndef COPPICE_PETSC_STATUS_H
#define COPPICE_PETSC_STATUS_H

#include <coppice.h>

#include <petscsys.h>

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
#endif

#if defined(PETSC_USE_COMPLEX)
#define SCALAR COPPICE_COMPLEX
#define create_vector coppice_vector_create_complex
#else
#define SCALAR COPPICE_REAL
#define create_vector coppice_vector_create
#endif

static inline PetscErrorCode error_code_of(coppice_status status)
{
    return status == COPPICE_OUT_OF_MEMORY                  ? PETSC_ERR_MEM
           : status == COPPICE_SINGULAR                     ? PETSC_ERR_MAT_CH_ZRPVT
           : status == COPPICE_NO_CONVERGENCE               ? PETSC_ERR_NOT_CONVERGED
           : status / 100 == COPPICE_INVALID_ARGUMENT / 100 ? PETSC_ERR_ARG_WRONG
                                                            : PETSC_ERR_LIB;
}

/* As PetscCall, for a collective call of the library. */
#define CALL_COPPICE(communicator, call)                                                           \
    do {                                                                                           \
        coppice_status outcome = (call);                                                           \
        PetscCheck(outcome == COPPICE_OK, communicator, error_code_of(outcome), "Coppice: %s",     \
                   coppice_last_message());                                                        \
    } while (0)

#endif
