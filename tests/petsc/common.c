#include "tests/petsc/common.h"

PetscErrorCode assemble(Mat a)
{
    PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY);
}

PetscErrorCode finish_problem(problem *p)
{
    PetscCall(assemble(p->a));
    PetscCall(MatCreateVecs(p->a, &p->x, &p->b));
    PetscCall(VecSetRandom(p->b, NULL));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &p->ksp));
    PetscCall(KSPSetOperators(p->ksp, p->a, p->a));
    PetscCall(KSPSetFromOptions(p->ksp));
    return KSPGetPC(p->ksp, &p->pc);
}

PetscErrorCode destroy(problem *p)
{
    PetscCall(KSPDestroy(&p->ksp));
    PetscCall(VecDestroy(&p->b));
    PetscCall(VecDestroy(&p->x));
    return MatDestroy(&p->a);
}

PetscErrorCode expect_balance(Mat a, int is_transposed, PetscReal shift, Vec b, Vec x)
{
    Vec residual = NULL;
    PetscReal error = 1;
    PetscCall(VecDuplicate(b, &residual));
    PetscCall((is_transposed ? MatMultTranspose : MatMult)(a, x, residual));
    PetscCall(VecAXPBYPCZ(residual, shift, -1, 1, x, b));
    PetscCall(VecNorm(residual, NORM_2, &error));
    EXPECT(error < 1e-10);
    return VecDestroy(&residual);
}

int main(int argc, char **argv)
{
    int starts_mpi = argc > 1 && strcmp(argv[1], "plain_mpi_init") == 0;
    if (starts_mpi) {
        MPI_Init(&argc, &argv);
    }
    /* Not PETSc's own code, which can be the 77 that marks a test as skipped. */
    if (PetscInitialize(&argc, &argv, NULL, NULL) || run_cases() || PetscFinalize()) {
        return EXIT_FAILURE;
    }
    return starts_mpi ? MPI_Finalize() : EXIT_SUCCESS;
}
