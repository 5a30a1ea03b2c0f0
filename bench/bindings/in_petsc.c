/* Usage: in_petsc -side SIDE OPTION... The phases of compare.py through a KSP. */
#include "bench/bindings/phases.h"

#include <petscksp.h>

static PetscErrorCode make_poisson(int side, Mat *a)
{
    PetscInt n = (PetscInt)side * side * side;
    PetscCall(MatCreateSeqAIJ(PETSC_COMM_SELF, n, n, STENCIL_POINTS, NULL, a));
    for (int row = 0; row < n; row++) {
        int columns[STENCIL_POINTS];
        double values[STENCIL_POINTS];
        for (int k = 0, length = poisson_row(side, row, columns, values); k < length; k++) {
            PetscCall(MatSetValue(*a, row, columns[k], values[k], INSERT_VALUES));
        }
    }
    PetscCall(MatAssemblyBegin(*a, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(*a, MAT_FINAL_ASSEMBLY);
}

int main(int argc, char **argv)
{
    PetscInt side = 64;
    PetscReal error = 1;
    Mat a = NULL;
    Vec b = NULL;
    Vec x = NULL;
    KSP ksp = NULL;
    PC pc = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-side", &side, NULL));
    PetscCall(make_poisson((int)side, &a));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecSet(b, 1));
    end_phase(NULL);
    PetscCall(KSPCreate(PETSC_COMM_SELF, &ksp));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(KSPSetUp(ksp));
    end_phase("setup");
    PetscCall(MatScale(a, 2));
    PetscCall(KSPGetPC(ksp, &pc));
    end_phase(NULL);
    PetscCall(PCSetUp(pc));
    end_phase("refactor");
    for (int k = 0; k < SOLVES; k++) {
        PetscCall(KSPSolve(ksp, b, x));
        end_phase("solve");
    }
    PetscCall(MatMult(a, x, b));
    PetscCall(VecShift(b, -1));
    PetscCall(VecNorm(b, NORM_INFINITY, &error));
    PetscCheck(error < 1e-9, PETSC_COMM_SELF, PETSC_ERR_PLIB, "The solution is wrong");
    PetscCall(KSPDestroy(&ksp));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&b));
    PetscCall(MatDestroy(&a));
    return PetscFinalize();
}
