/* Indefinite and singular systems, in a PETSc program whose options choose the solver. With
 * -multigrid it solves Neumann problems of many sizes instead. */
#include "tests/petsc/common.h"

enum { SIDE = 12, POINTS = SIDE * SIDE };

static PetscErrorCode start_matrix(PetscInt order, problem *p)
{
    PetscBool is_sbaij = PETSC_FALSE;
    PetscCall(MatCreate(PETSC_COMM_WORLD, &p->a));
    PetscCall(MatSetSizes(p->a, PETSC_DECIDE, PETSC_DECIDE, order, order));
    PetscCall(MatSetFromOptions(p->a));
    PetscCall(MatSeqAIJSetPreallocation(p->a, 7, NULL));
    PetscCall(MatMPIAIJSetPreallocation(p->a, 7, NULL, 7, NULL));
    PetscCall(MatSetUp(p->a));
    PetscCall(
        PetscObjectTypeCompareAny((PetscObject)p->a, &is_sbaij, MATSEQSBAIJ, MATMPISBAIJ, ""));
    return is_sbaij ? MatSetOption(p->a, MAT_IGNORE_LOWER_TRIANGULAR, PETSC_TRUE) : 0;
}

/* With its mirror image. Every rank is given every entry, and takes those of its rows. */
static PetscErrorCode add(Mat a, PetscInt i, PetscInt j, PetscScalar value)
{
    PetscInt first = 0;
    PetscInt end = 0;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    PetscCall(i >= first && i < end ? MatSetValue(a, i, j, value, ADD_VALUES) : 0);
    return j >= first && j < end && j != i ? MatSetValue(a, j, i, value, ADD_VALUES) : 0;
}

/* The Neumann Laplacian of a square grid, plus `shift` I. The stiffness varies by `contrast`. */
static PetscErrorCode add_grid(Mat a, PetscInt first, PetscInt side, PetscReal shift,
                               PetscReal contrast)
{
    for (PetscInt k = 0; k < 2 * side * side; k++) {
        PetscInt i = k / 2;
        PetscInt j = k % 2 == 0 ? i + 1 : i + side;
        PetscScalar stiffness = PetscPowReal(contrast, PetscSinReal((PetscReal)k) / 2);
        PetscCall(k % 2 == 0 ? add(a, first + i, first + i, shift) : 0);
        if (k % 2 == 0 ? j % side != 0 : j < side * side) {
            PetscCall(add(a, first + i, first + i, stiffness));
            PetscCall(add(a, first + j, first + j, stiffness));
            PetscCall(add(a, first + i, first + j, -stiffness));
        }
    }
    return 0;
}

static PetscErrorCode make_grids(PetscInt count, PetscReal shift, problem *p)
{
    PetscCall(start_matrix(count * POINTS, p));
    for (PetscInt k = 0; k < count; k++) {
        PetscCall(add_grid(p->a, k * POINTS, SIDE, shift, 1));
    }
    return finish_problem(p);
}

static PetscErrorCode put_b_in_range(const problem *p)
{
    PetscCall(VecSetRandom(p->x, NULL));
    return MatMult(p->a, p->x, p->b);
}

static PetscErrorCode declare_constants(const problem *p)
{
    MatNullSpace constants = NULL;
    PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, NULL, &constants));
    PetscCall(MatSetNullSpace(p->a, constants));
    return MatNullSpaceDestroy(&constants);
}

/* Solves, and gives b - A x. */
static PetscErrorCode solve(const problem *p, Vec *residual)
{
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscCall(KSPSolve(p->ksp, p->b, p->x));
    PetscCall(KSPGetConvergedReason(p->ksp, &reason));
    EXPECT(reason > 0);
    PetscCall(VecDuplicate(p->b, residual));
    return MatResidual(p->a, p->b, p->x, *residual);
}

/* That (A + shift I) x is b less `dropped` in each row. */
static PetscErrorCode expect_solution(const problem *p, PetscReal shift, PetscScalar dropped,
                                      PetscReal tolerance)
{
    Vec residual = NULL;
    PetscReal error = 1;
    PetscCall(solve(p, &residual));
    PetscCall(VecAXPY(residual, -shift, p->x));
    PetscCall(VecShift(residual, -dropped));
    PetscCall(VecNorm(residual, NORM_INFINITY, &error));
    PetscCheck(error < tolerance, PETSC_COMM_SELF, PETSC_ERR_USER, "The residual is %g", error);
    return VecDestroy(&residual);
}

static PetscErrorCode expect_least_squares(const problem *p)
{
    PetscScalar mean = 0;
    PetscCall(VecMean(p->b, &mean));
    return expect_solution(p, 0, mean, 1e-10);
}

static PetscErrorCode expect_refusal(const problem *p)
{
    Mat factor = NULL;
    PetscCall(PCSetUp(p->pc));
    PetscCall(PCFactorGetMatrix(p->pc, &factor));
    PetscCall(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
    PetscErrorCode code = MatSolve(factor, p->b, p->x);
    PetscCall(PetscPopErrorHandler());
    EXPECT(code == PETSC_ERR_MAT_CH_ZRPVT);
    return 0;
}

static PetscErrorCode expect_inertia(const problem *p, PetscInt negative, PetscInt zero)
{
    Mat factor = NULL;
    PetscInt order = 0;
    PetscInt found[3] = {-1, -1, -1};
    PetscCall(PCSetUp(p->pc));
    PetscCall(PCFactorGetMatrix(p->pc, &factor));
    PetscCall(MatGetSize(p->a, &order, NULL));
    PetscCall(MatGetInertia(factor, &found[0], &found[1], NULL));
    PetscCall(MatGetInertia(factor, NULL, NULL, &found[2]));
    EXPECT(found[0] == negative && found[1] == zero && found[2] == order - negative - zero);
    return 0;
}

/* One factor serves all shifts, as in spectrum slicing. Some of them are eigenvalues. */
static PetscErrorCode count_eigenvalues(problem *p)
{
    PetscCall(make_grids(1, 0.5, p));
    for (int step = -1; step <= 17; step++) {
        PetscInt below = 0;
        PetscInt equal = 0;
        for (int k = 0; k < POINTS; k++) {
            div_t mode = div(k, SIDE);
            PetscReal gap = 4 - 2 * PetscCosReal(PETSC_PI * mode.quot / SIDE) -
                            2 * PetscCosReal(PETSC_PI * mode.rem / SIDE) - 0.5 * step;
            below += gap < -1e-10;
            equal += PetscAbsReal(gap) <= 1e-10;
        }
        PetscCall(expect_inertia(p, below, equal));
        PetscCall(put_b_in_range(p));
        PetscCall(expect_solution(p, 0, 0, 1e-10));
        PetscCall(MatShift(p->a, -0.5));
    }
    return destroy(p);
}

/* Two velocities and a pressure at each point. The pressures have no diagonal entries. */
static PetscErrorCode stokes(problem *p)
{
    PetscCall(start_matrix(3 * POINTS, p));
    for (PetscInt axis = 0; axis < 2; axis++) {
        PetscCall(add_grid(p->a, axis * POINTS, SIDE, 0.1, 1));
        PetscInt step = axis == 0 ? 1 : SIDE;
        for (PetscInt i = 0; i < POINTS; i++) {
            PetscCall(add(p->a, 2 * POINTS + i, axis * POINTS + i, 1));
            PetscCall(i / step % SIDE > 0 ? add(p->a, 2 * POINTS + i, axis * POINTS + i - step, -1)
                                          : 0);
        }
    }
    PetscCall(finish_problem(p));
    PetscCall(expect_solution(p, 0, 0, 1e-10));
    PetscCall(expect_inertia(p, POINTS, 0));

    /* A pressure's row has a sum of 4 at most, and the first shift is 0.55 of that. */
    PetscCall(PCFactorSetShiftType(p->pc, MAT_SHIFT_POSITIVE_DEFINITE));
    PetscCall(MatScale(p->a, 2));
    PetscCall(expect_solution(p, 2 * 0.55 * 4, 0, 1e-10));
    PetscCall(expect_inertia(p, 0, 0));
    return destroy(p);
}

/* Only a null space that is declared in full excuses a b outside the range. */
static PetscErrorCode singular(problem *p)
{
    for (PetscInt grids = 1; grids <= 2; grids++) {
        for (int is_declared = 0; is_declared < 2; is_declared++) {
            PetscCall(make_grids(grids, 0, p));
            PetscCall(is_declared ? declare_constants(p) : 0);
            PetscCall(is_declared == grids ? expect_least_squares(p) : expect_refusal(p));
            PetscCall(put_b_in_range(p));
            PetscCall(expect_solution(p, 0, 0, 1e-10));
            PetscCall(expect_inertia(p, 0, grids));
            PetscCall(destroy(p));
        }
    }

    /* The null space comes after the analysis. */
    PetscCall(make_grids(1, 0, p));
    PetscCall(expect_refusal(p));
    PetscCall(declare_constants(p));
    PetscCall(MatScale(p->a, 2));
    PetscCall(expect_least_squares(p));
    return destroy(p);
}

static PetscErrorCode make_shifted(PetscInt grids, PetscReal diagonal, MatFactorShiftType type,
                                   PetscReal amount, problem *p)
{
    PetscCall(make_grids(grids, diagonal, p));
    PetscCall(PCFactorSetShiftType(p->pc, type));
    return PCFactorSetShiftAmount(p->pc, amount);
}

static PetscErrorCode shift_all_rows(problem *p)
{
    /* The least eigenvalue is `diagonal`. The fourth shift of 1.1 x 0.7 is the first to pass it. */
    static const struct {
        PetscReal diagonal;
        MatFactorShiftType type;
        PetscReal added;
    } cases[] = {{0, MAT_SHIFT_NONZERO, 0.25},
                 {-1, MAT_SHIFT_NONZERO, 0.25},
                 {-0.7, MAT_SHIFT_NONZERO, 0},
                 {-0.7, MAT_SHIFT_INBLOCKS, 0},
                 {0.1, MAT_SHIFT_POSITIVE_DEFINITE, 0},
                 {-0.7, MAT_SHIFT_POSITIVE_DEFINITE, 0.9375 * 1.1 * 0.7}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        PetscCall(make_shifted(1, cases[k].diagonal, cases[k].type, 0.25, p));
        PetscCall(expect_solution(p, cases[k].added, 0, 1e-10));
        PetscCall(destroy(p));
    }
    PetscCall(PetscOptionsSetValue(NULL, "-mat_coppice_method", "cholesky"));
    PetscCall(make_shifted(1, -0.7, MAT_SHIFT_POSITIVE_DEFINITE, PETSC_DECIDE, p));
    PetscCall(expect_solution(p, 0.9375 * 1.1 * 0.7, 0, 1e-10));
    PetscCall(destroy(p));
    PetscCall(PetscOptionsClearValue(NULL, "-mat_coppice_method"));
    for (int type = MAT_SHIFT_NONZERO; type <= MAT_SHIFT_INBLOCKS; type++) {
        PetscCall(make_shifted(1, 0, (MatFactorShiftType)type, PETSC_DECIDE, p));
        PetscCall(expect_least_squares(p));
        PetscCall(destroy(p));
    }
    for (int digits = 9; digits <= 14; digits++) {
        PetscCall(make_shifted(1, 0, MAT_SHIFT_NONZERO, PetscPowRealInt(0.1, digits), p));
        PetscCall(put_b_in_range(p));
        PetscCall(expect_solution(p, 0, 0, 1e-8));
        PetscCall(destroy(p));
    }
    return 0;
}

/* The residual is the shift times x in one row of each grid, and zero in the others. */
static PetscErrorCode shift_null_pivots(problem *p)
{
    Vec residual = NULL;
    PetscReal sum = 0;
    PetscReal largest = 0;
    PetscCall(make_shifted(3, 0, MAT_SHIFT_INBLOCKS, 0.25, p));
    PetscCall(solve(p, &residual));
    PetscCall(VecPointwiseDivide(residual, residual, p->x));
    PetscCall(VecNorm(residual, NORM_1, &sum));
    PetscCall(VecNorm(residual, NORM_INFINITY, &largest));
    EXPECT(PetscAbsReal(sum - 3 * 0.25) < 1e-9 && PetscAbsReal(largest - 0.25) < 1e-9);
    PetscCall(expect_inertia(p, 0, 0));
    PetscCall(VecDestroy(&residual));
    return destroy(p);
}

static PetscErrorCode multigrid(problem *p)
{
    PetscInt largest = 200;
    PetscInt growth = 4;
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-largest", &largest, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-growth", &growth, NULL));
    for (PetscInt side = 2; side <= largest; side += 1 + side / growth) {
        for (int contrast = 1; contrast <= 10; contrast += 9) {
            PetscInt iterations = 0;
            PetscCall(start_matrix(side * side, p));
            PetscCall(add_grid(p->a, 0, side, 0, contrast));
            PetscCall(finish_problem(p));
            PetscCall(declare_constants(p));
            PetscCall(put_b_in_range(p));
            PetscCall(KSPSetTolerances(p->ksp, 1e-10, 0, PETSC_DEFAULT, 60));
            PetscCall(PetscPrintf(PETSC_COMM_WORLD, "side %d, contrast %d:", (int)side, contrast));
            PetscCall(expect_solution(p, 0, 0, 1e-7));
            PetscCall(KSPGetIterationNumber(p->ksp, &iterations));
            PetscCall(PetscPrintf(PETSC_COMM_WORLD, " %d iterations\n", (int)iterations));
            PetscCall(destroy(p));
        }
    }
    return 0;
}

PetscErrorCode run_cases(void)
{
    problem p = {0};
    PetscBool is_multigrid = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-multigrid", &is_multigrid));
    if (is_multigrid) {
        return multigrid(&p);
    }
    PetscCall(count_eigenvalues(&p));
    PetscCall(stokes(&p));
    PetscCall(singular(&p));
    PetscCall(shift_all_rows(&p));
    return shift_null_pivots(&p);
}
