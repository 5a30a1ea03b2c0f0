/* Hermitian, complex symmetric and general systems, in a program whose options choose the solver.
 */
#include "tests/petsc/common.h"

#if defined(PETSC_USE_COMPLEX)

enum { SIDE = 12, ORDER = SIDE * SIDE };

typedef enum kind { HERMITIAN, SYMMETRIC, GENERAL } kind;

/* For the first two kinds, A = L K R with diagonal unitary L and R, where K is the Neumann
 * Laplacian of a grid plus `shift` I. */
static PetscScalar element(kind of, PetscInt i, PetscInt j, PetscReal shift)
{
    int neighbours = (i >= SIDE) + (i < ORDER - SIDE) + (i % SIDE > 0) + (i % SIDE < SIDE - 1);
    PetscReal right = of == HERMITIAN ? -1 : of == SYMMETRIC ? 1 : 0.3;
    return (i == j ? neighbours + shift : -1) * PetscExpScalar(PETSC_i * (i * i + right * j * j));
}

static PetscErrorCode fill(Mat a, kind of, PetscReal shift)
{
    PetscInt first = 0;
    PetscInt end = 0;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    for (PetscInt i = first; i < end; i++) {
        PetscInt columns[] = {i - SIDE, i % SIDE > 0 ? i - 1 : -1, i,
                              (i + 1) % SIDE > 0 ? i + 1 : -1, i + SIDE < ORDER ? i + SIDE : -1};
        for (int k = 0; k < 5; k++) {
            PetscCall(
                MatSetValue(a, i, columns[k], element(of, i, columns[k], shift), INSERT_VALUES));
        }
    }
    return assemble(a);
}

/* The problem's matrix is of `type`, and declared Hermitian only where PETSc needs that. The
 * `whole` one serves the checks, since a Hermitian SBAIJ has no MatMultTranspose. */
static PetscErrorCode make(MatType type, kind of, PetscReal shift, problem *p, Mat *whole)
{
    int is_sbaij = strcmp(type, MATSBAIJ) == 0;
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, ORDER, ORDER, 5, NULL, 4,
                           NULL, whole));
    PetscCall(fill(*whole, of, shift));
    PetscCall(MatCreate(PETSC_COMM_WORLD, &p->a));
    PetscCall(MatSetSizes(p->a, PETSC_DECIDE, PETSC_DECIDE, ORDER, ORDER));
    PetscCall(MatSetType(p->a, type));
    PetscCall(MatSetUp(p->a));
    PetscCall(is_sbaij ? MatSetOption(p->a, MAT_IGNORE_LOWER_TRIANGULAR, PETSC_TRUE) : 0);
    PetscCall(fill(p->a, of, shift));
    PetscCall(finish_problem(p));
    return is_sbaij && of == HERMITIAN ? MatSetOption(p->a, MAT_HERMITIAN, PETSC_TRUE) : 0;
}

static PetscErrorCode expect_solutions(const problem *p, Mat whole, PetscReal shift)
{
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        PetscCall((is_transposed ? KSPSolveTranspose : KSPSolve)(p->ksp, p->b, p->x));
        PetscCall(expect_balance(whole, is_transposed, shift, p->b, p->x));
    }
    return 0;
}

/* Only a Hermitian matrix has one, which is K's. */
static PetscErrorCode expect_inertia(const problem *p, kind of, PetscReal shift)
{
    Mat factor = NULL;
    PetscInt negative = 0;
    PetscCall(PCFactorGetMatrix(p->pc, &factor));
    PetscCall(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
    PetscErrorCode code = MatGetInertia(factor, &negative, NULL, NULL);
    PetscCall(PetscPopErrorHandler());
    for (int k = 0; k < ORDER; k++) {
        div_t mode = div(k, SIDE);
        negative -= 4 + shift < 2 * PetscCosReal(PETSC_PI * mode.quot / SIDE) +
                                    2 * PetscCosReal(PETSC_PI * mode.rem / SIDE);
    }
    EXPECT(of == HERMITIAN ? code == 0 && negative == 0 : code == PETSC_ERR_SUP);
    return 0;
}

/* Which also shows that the plug-in reads one triangle as PETSc's own product does. */
static PetscErrorCode expect_as_petsc(const problem *p)
{
    KSP own = NULL;
    Vec x = NULL;
    PetscReal difference = 1;
    PetscCall(PetscOptionsInsertString(NULL,
                                       "-own_ksp_gmres_restart 300 -own_pc_type none "
                                       "-own_ksp_gmres_modifiedgramschmidt -own_ksp_rtol 1e-12"));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &own));
    PetscCall(KSPSetOptionsPrefix(own, "own_"));
    PetscCall(KSPSetOperators(own, p->a, p->a));
    PetscCall(KSPSetFromOptions(own));
    PetscCall(VecDuplicate(p->x, &x));
    PetscCall(KSPSolve(own, p->b, x));
    PetscCall(KSPSolve(p->ksp, p->b, p->x));
    PetscCall(VecAXPY(x, -1, p->x));
    PetscCall(VecNorm(x, NORM_INFINITY, &difference));
    EXPECT(difference < 1e-8);
    PetscCall(VecDestroy(&x));
    return KSPDestroy(&own);
}

static PetscErrorCode regular(MatType type, kind of, PetscReal shift)
{
    problem p = {0};
    Mat whole = NULL;
    PetscCall(make(type, of, shift, &p, &whole));
    PetscCall(expect_solutions(&p, whole, 0));
    PetscCall(expect_inertia(&p, of, shift));
    PetscCall(expect_as_petsc(&p));
    PetscCall(MatDestroy(&whole));
    return destroy(&p);
}

/* The pattern stays, but an SBAIJ's triangle comes to stand for another matrix. */
static PetscErrorCode changing_kind(MatType type)
{
    problem p = {0};
    Mat whole = NULL;
    PetscCall(make(type, HERMITIAN, 0.5, &p, &whole));
    PetscCall(expect_solutions(&p, whole, 0));
    PetscCall(MatSetOption(p.a, MAT_HERMITIAN, PETSC_FALSE));
    PetscCall(fill(p.a, SYMMETRIC, 0.5));
    PetscCall(fill(whole, SYMMETRIC, 0.5));
    PetscCall(expect_solutions(&p, whole, 0));
    PetscCall(MatDestroy(&whole));
    return destroy(&p);
}

static PetscErrorCode shifted(MatType type, MatFactorShiftType how)
{
    problem p = {0};
    Mat whole = NULL;
    Vec residual = NULL;
    PetscReal sum = 0;
    PetscCall(make(type, HERMITIAN, 0, &p, &whole));
    PetscCall(PCFactorSetShiftType(p.pc, how));
    PetscCall(PCFactorSetShiftAmount(p.pc, 0.25));
    PetscCall(KSPSolve(p.ksp, p.b, p.x));
    PetscCall(VecDuplicate(p.b, &residual));
    PetscCall(MatResidual(whole, p.b, p.x, residual));
    PetscCall(VecPointwiseDivide(residual, residual, p.x));
    PetscCall(VecNorm(residual, NORM_1, &sum));
    EXPECT(PetscAbsReal(sum - 0.25 * (how == MAT_SHIFT_INBLOCKS ? 1 : ORDER)) < 1e-8);
    PetscCall(VecDestroy(&residual));
    PetscCall(MatDestroy(&whole));
    return destroy(&p);
}

PetscErrorCode run_cases(void)
{
    static const MatType types[] = {MATAIJ, MATSBAIJ};
    for (int k = 0; k < 4; k++) {
        MatType type = types[k % 2];
        PetscCall(PetscOptionsSetValue(NULL, "-pc_type", k < 2 ? PCCHOLESKY : PCLU));
        PetscCall(regular(type, HERMITIAN, 0.5));
        PetscCall(regular(type, HERMITIAN, -0.7));
        PetscCall(regular(type, SYMMETRIC, -0.7));
        PetscCall(changing_kind(type));
        PetscCall(shifted(type, MAT_SHIFT_NONZERO));
        PetscCall(shifted(type, MAT_SHIFT_INBLOCKS));
    }
    return regular(MATAIJ, GENERAL, -0.7);
}

#else

PetscErrorCode run_cases(void)
{
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "skipped: this PETSc has real values\n"));
    PetscCall(PetscFinalize());
    exit(77);
}

#endif
