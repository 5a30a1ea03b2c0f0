/* Unsymmetric systems, in a PETSc program whose options choose an LU solver. */
#include "tests/petsc/common.h"

enum { SIDE = 12, ORDER = SIDE * SIDE, NO_ROW = -1, BAD_ROW = 101, COLUMNS = 3 };

/* Of a square grid. Each row sums to `surplus`, so without one the constants are a null space. */
typedef struct stencil {
    PetscScalar before; /* for the two neighbours with lower numbers; a zero is not stored */
    PetscScalar after;
    PetscScalar surplus;
} stencil;

static const stencil CONVECTION = {-1.5, -0.5, 0.1};
static const stencil CLOSED_FLOW = {-1.5, -0.5, 0};

static PetscErrorCode fill(Mat a, stencil of, PetscInt empty_row)
{
    PetscInt first = 0;
    PetscInt end = 0;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    for (PetscInt i = first; i < end; i++) {
        PetscInt neighbours[] = {i - SIDE, i % SIDE > 0 ? i - 1 : -1,
                                 (i + 1) % SIDE > 0 ? i + 1 : -1, i + SIDE};
        PetscScalar diagonal = of.surplus;
        for (int k = 0; k < 4 && i != empty_row; k++) {
            PetscScalar value = k < 2 ? of.before : of.after;
            if (neighbours[k] >= 0 && neighbours[k] < ORDER && value != 0) {
                PetscCall(MatSetValue(a, i, neighbours[k], value, INSERT_VALUES));
                diagonal -= value;
            }
        }
        PetscCall(i != empty_row ? MatSetValue(a, i, i, diagonal, INSERT_VALUES) : 0);
    }
    return assemble(a);
}

static PetscErrorCode make(stencil of, PetscInt empty_row, problem *p)
{
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, ORDER, ORDER, 5, NULL, 4,
                           NULL, &p->a));
    PetscCall(MatSetOption(p->a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    PetscCall(fill(p->a, of, empty_row));
    return finish_problem(p);
}

static PetscErrorCode expect_solutions(const problem *p, PetscReal shift)
{
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        PetscCall((is_transposed ? KSPSolveTranspose : KSPSolve)(p->ksp, p->b, p->x));
        PetscCall(expect_balance(p->a, is_transposed, shift, p->b, p->x));
    }
    return 0;
}

static PetscErrorCode expect_failure(const problem *p, PCFailedReason expected)
{
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PCFailedReason cause = PC_NOERROR;
    PetscReal norm = 0;
    PetscCall(KSPSolve(p->ksp, p->b, p->x));
    PetscCall(KSPGetConvergedReason(p->ksp, &reason));
    PetscCall(PCGetFailedReason(p->pc, &cause));
    PetscCall(VecNorm(p->x, NORM_2, &norm));
    EXPECT(reason == KSP_DIVERGED_PC_FAILED && cause == expected && PetscIsInfOrNanReal(norm));
    return 0;
}

/* From symmetric to unsymmetric, and back. */
static PetscErrorCode changing_values(problem *p)
{
    PetscCall(make((stencil){-1, -1, 0.1}, NO_ROW, p));
    PetscCall(expect_solutions(p, 0));
    PetscCall(MatZeroRows(p->a, 1, (PetscInt[]){BAD_ROW}, 1, NULL, NULL));
    PetscCall(expect_solutions(p, 0));
    static const stencil later[] = {{-1, -1, 0.1}, {-1.5, -0.5, 0.1}, {-9, 7, 4}, {-1, -1, 0.1}};
    for (size_t k = 0; k < sizeof later / sizeof *later; k++) {
        PetscCall(fill(p->a, later[k], NO_ROW));
        PetscCall(expect_solutions(p, 0));
    }
    return destroy(p);
}

/* Either from the start, or once one side of the pattern holds only zeros. */
static PetscErrorCode triangular(problem *p)
{
    static const stencil triangles[] = {{-1, 0, 0.5}, {0, -1, 0.5}};
    for (int k = 0; k < 4; k++) {
        PetscCall(make(k < 2 ? triangles[k] : CONVECTION, NO_ROW, p));
        PetscCall(expect_solutions(p, 0));
        PetscCall(MatZeroEntries(p->a));
        PetscCall(fill(p->a, triangles[k % 2], NO_ROW));
        PetscCall(expect_solutions(p, 0));
        PetscCall(destroy(p));
    }
    return 0;
}

/* The triangles differ by more than the least eigenvalue, so one of them alone does not serve. */
static PetscErrorCode nearly_symmetric(problem *p)
{
    PetscCall(make((stencil){-1, -1 + 1e-6, 1e-9}, NO_ROW, p));
    PetscCall(MatMult(p->a, p->b, p->x));
    PetscCall(VecSwap(p->b, p->x));
    PetscCall(KSPSolve(p->ksp, p->b, p->x));
    PetscCall(expect_balance(p->a, 0, 0, p->b, p->x));
    return destroy(p);
}

static PetscErrorCode the_factor_itself(problem *p)
{
    Mat factor = NULL;
    Mat b = NULL;
    Mat x = NULL;
    PetscCall(make(CONVECTION, NO_ROW, p));
    PetscCall(PCSetUp(p->pc));
    PetscCall(PCFactorGetMatrix(p->pc, &factor));
    PetscCall(
        MatCreateDense(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, ORDER, COLUMNS, NULL, &b));
    PetscCall(MatSetRandom(b, NULL));
    PetscCall(MatDuplicate(b, MAT_DO_NOT_COPY_VALUES, &x));
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        PetscCall((is_transposed ? MatMatSolveTranspose : MatMatSolve)(factor, b, x));
        for (PetscInt k = 0; k < COLUMNS; k++) {
            PetscCall(MatGetColumnVector(b, p->b, k));
            PetscCall(MatGetColumnVector(x, p->x, k));
            PetscCall(expect_balance(p->a, is_transposed, 0, p->b, p->x));
        }
    }
    PetscInt negative = 0;
    PetscCall(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
    PetscErrorCode code = MatGetInertia(factor, &negative, NULL, NULL);
    PetscCall(PetscPopErrorHandler());
    EXPECT(code == PETSC_ERR_SUP);
    PetscCall(MatDestroy(&b));
    PetscCall(MatDestroy(&x));
    return destroy(p);
}

/* A solver recovers from each, whether it was its first matrix or a later one. */
static PetscErrorCode zero_pivots(problem *p)
{
    const stencil bad[] = {CLOSED_FLOW, {-1, -1, 0}, {-1.5, -0.5, PETSC_INFINITY * 8}};
    for (size_t k = 0; k < sizeof bad / sizeof *bad; k++) {
        PetscCall(make(bad[k], NO_ROW, p));
        for (int round = 0; round < 2; round++) {
            PetscCall(expect_failure(p, PC_FACTOR_NUMERIC_ZEROPIVOT));
            PetscCall(fill(p->a, CONVECTION, NO_ROW));
            PetscCall(expect_solutions(p, 0));
            PetscCall(fill(p->a, bad[k], NO_ROW));
        }
        PetscCall(destroy(p));
    }
    return 0;
}

/* PETSc tries no new values after a structural failure, so stored zeros must not be one. */
static PetscErrorCode empty_row(problem *p)
{
    PetscCall(make(CONVECTION, NO_ROW, p));
    PetscCall(MatZeroEntries(p->a));
    PetscCall(fill(p->a, CONVECTION, BAD_ROW));
    PetscCall(expect_failure(p, PC_FACTOR_NUMERIC_ZEROPIVOT));
    PetscCall(fill(p->a, CONVECTION, NO_ROW));
    PetscCall(expect_solutions(p, 0));
    PetscCall(destroy(p));

    PetscCall(make(CONVECTION, BAD_ROW, p));
    PetscCall(expect_failure(p, PC_FACTOR_STRUCT_ZEROPIVOT));
    PetscCall(fill(p->a, CONVECTION, NO_ROW));
    PetscCall(expect_solutions(p, 0));
    return destroy(p);
}

static PetscErrorCode declared_null_space(problem *p)
{
    MatNullSpace constants = NULL;
    PetscCall(make(CLOSED_FLOW, NO_ROW, p));
    PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, NULL, &constants));
    PetscCall(MatSetNullSpace(p->a, constants));
    PetscCall(MatNullSpaceDestroy(&constants));
    PetscCall(MatMult(p->a, p->b, p->x));
    PetscCall(VecSwap(p->b, p->x));
    PetscCall(KSPSolve(p->ksp, p->b, p->x));
    PetscCall(expect_balance(p->a, 0, 0, p->b, p->x));
    return destroy(p);
}

static PetscErrorCode shifts(problem *p)
{
    /* In the last, the diagonal is 0.5 short of dominance, and 0.55 of that is added. */
    const struct {
        stencil of;
        PetscInt empty_row;
        MatFactorShiftType type;
        PetscReal added;
    } cases[] = {{CONVECTION, NO_ROW, MAT_SHIFT_NONZERO, 0},
                 {CONVECTION, NO_ROW, MAT_SHIFT_POSITIVE_DEFINITE, 0},
                 {CLOSED_FLOW, NO_ROW, MAT_SHIFT_NONZERO, 0.25},
                 {CONVECTION, BAD_ROW, MAT_SHIFT_NONZERO, 0.25},
                 {CONVECTION, BAD_ROW, MAT_SHIFT_INBLOCKS, 0.25},
                 {{-1.5, -0.5, -0.5}, BAD_ROW, MAT_SHIFT_POSITIVE_DEFINITE, 0.55 * 0.5}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        PetscCall(make(cases[k].of, cases[k].empty_row, p));
        PetscCall(PCFactorSetShiftType(p->pc, cases[k].type));
        PetscCall(PCFactorSetShiftAmount(p->pc, 0.25));
        PetscCall(expect_solutions(p, cases[k].added));
        PetscCall(destroy(p));
    }
    return 0;
}

/* Whether it is the first matrix or a later one. The solver stays of use for symmetric values. */
static PetscErrorCode refused_by_cholesky(problem *p)
{
    PetscCall(PetscOptionsSetValue(NULL, "-pc_type", PCCHOLESKY));
    for (int k = 0; k < 2; k++) {
        PetscCall(make(CONVECTION, k == 0 ? NO_ROW : BAD_ROW, p));
        for (int round = 0; round < 2; round++) {
            PetscCall(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
            PetscErrorCode code = PCSetUp(p->pc);
            PetscCall(PetscPopErrorHandler());
            EXPECT(code == PETSC_ERR_ARG_WRONG);
            PetscCall(fill(p->a, (stencil){-1, -1, 0.1}, NO_ROW));
            PetscCall(MatZeroRows(p->a, 1, (PetscInt[]){BAD_ROW}, 1, NULL, NULL));
            PetscCall(expect_solutions(p, 0));
            PetscCall(fill(p->a, (stencil){-1, -1, 0.1}, NO_ROW));
            PetscCall(expect_solutions(p, 0));
            PetscCall(fill(p->a, CONVECTION, NO_ROW));
        }
        PetscCall(destroy(p));
    }
    return 0;
}

PetscErrorCode run_cases(void)
{
    problem p = {0};
    PetscCall(changing_values(&p));
    PetscCall(triangular(&p));
    PetscCall(nearly_symmetric(&p));
    PetscCall(the_factor_itself(&p));
    PetscCall(zero_pivots(&p));
    PetscCall(empty_row(&p));
    PetscCall(declared_null_space(&p));
    PetscCall(shifts(&p));
    return refused_by_cholesky(&p);
}
