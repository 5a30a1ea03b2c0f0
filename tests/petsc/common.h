/* What the PETSc test programs share. Each defines run_cases. */
#ifndef COPPICE_TESTS_PETSC_COMMON_H
#define COPPICE_TESTS_PETSC_COMMON_H

#include <petscksp.h>

#define EXPECT(claim) PetscCheck(claim, PETSC_COMM_SELF, PETSC_ERR_USER, "Expected: %s", #claim)

typedef struct problem {
    Mat a;
    KSP ksp;
    PC pc;
    Vec b;
    Vec x;
} problem;

PetscErrorCode run_cases(void);

PetscErrorCode assemble(Mat a);

/* Assembles `a`, and makes the rest. b is random, and so outside the range of a singular matrix. */
PetscErrorCode finish_problem(problem *p);
PetscErrorCode destroy(problem *p);

/* That (A + shift I) x = b, or the same with the transpose. */
PetscErrorCode expect_balance(Mat a, int is_transposed, PetscReal shift, Vec b, Vec x);

#endif
