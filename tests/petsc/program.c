/* A PETSc program that knows nothing of Coppice: its options choose the solver. It checks each
 * solution against the vector that made the right-hand side. `-case NAME` runs one case alone. */
#include "tests/petsc/common.h"

enum { SIDE = 18, ORDER = SIDE * SIDE, BAD_ROW = 101, COLUMNS = 5, PADDING = 3 };

static PetscMPIInt rank;

/* Rank 0 makes all entries. */
static PetscErrorCode add(Mat a, PetscInt row, PetscInt column, PetscScalar value)
{
    return rank == 0 ? MatSetValue(a, row, column, value, ADD_VALUES) : 0;
}

static PetscErrorCode add_spring(Mat a, PetscInt i, PetscInt j)
{
    PetscScalar stiffness = 1.5 + PetscSinReal((PetscReal)(7 * i + j));
    PetscCall(add(a, i, i, stiffness));
    PetscCall(add(a, j, j, stiffness));
    PetscCall(add(a, i, j, -stiffness));
    return add(a, j, i, -stiffness);
}

/* A grid of springs, which is singular unless it is held. -lopsided leaves rank 0 no rows. */
static PetscErrorCode make_matrix(PetscScalar hold, Mat *a)
{
    PetscBool is_lopsided = PETSC_FALSE;
    PetscBool is_sbaij = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-lopsided", &is_lopsided));
    PetscInt rows = !is_lopsided ? PETSC_DECIDE : rank == 1 ? ORDER : 0;
    PetscCall(MatCreate(PETSC_COMM_WORLD, a));
    PetscCall(MatSetSizes(*a, rows, rows, ORDER, ORDER));
    PetscCall(MatSetFromOptions(*a));
    PetscCall(MatSetUp(*a));
    PetscCall(PetscObjectTypeCompareAny((PetscObject)*a, &is_sbaij, MATSEQSBAIJ, MATMPISBAIJ, ""));
    if (is_sbaij) {
        PetscCall(MatSetOption(*a, MAT_IGNORE_LOWER_TRIANGULAR, PETSC_TRUE));
    }
    for (PetscInt i = 0; i < ORDER; i++) {
        PetscCall(add(*a, i, i, hold));
        PetscCall((i + 1) % SIDE != 0 ? add_spring(*a, i, i + 1) : 0);
        PetscCall(i + SIDE < ORDER ? add_spring(*a, i, i + SIDE) : 0);
    }
    return assemble(*a);
}

static PetscErrorCode change(Mat a, PetscInt row, PetscInt column, PetscScalar by)
{
    PetscCall(add(a, row, column, by));
    return assemble(a);
}

static PetscErrorCode get_factor(const problem *p, Mat *factor)
{
    PC pc = NULL;
    PetscCall(KSPGetPC(p->ksp, &pc));
    return PCFactorGetMatrix(pc, factor);
}

typedef PetscErrorCode solver(const problem *p, Vec b, Vec x);

static PetscErrorCode with_ksp(const problem *p, Vec b, Vec x)
{
    return KSPSolve(p->ksp, b, x);
}

static PetscErrorCode with_transpose(const problem *p, Vec b, Vec x)
{
    return KSPSolveTranspose(p->ksp, b, x);
}

static PetscErrorCode with_factor(const problem *p, Vec b, Vec x)
{
    Mat factor = NULL;
    PetscCall(get_factor(p, &factor));
    return MatSolve(factor, b, x);
}

static PetscErrorCode measure_error(const problem *p, solver *solve, PetscReal *error)
{
    Vec exact = NULL;
    Vec b = NULL;
    Vec x = NULL;
    PetscCall(MatCreateVecs(p->a, &exact, &b));
    PetscCall(VecDuplicate(exact, &x));
    PetscCall(VecSetRandom(exact, NULL));
    PetscCall(MatMult(p->a, exact, b));
    PetscCall(solve(p, b, x));
    PetscCall(VecAXPY(x, -1, exact));
    PetscCall(VecNorm(x, NORM_2, error));
    PetscCall(VecDestroy(&exact));
    PetscCall(VecDestroy(&b));
    return VecDestroy(&x);
}

static PetscErrorCode expect_solution(const problem *p, solver *solve)
{
    PetscReal error = 1;
    PetscCall(measure_error(p, solve, &error));
    EXPECT(error < 1e-9);
    return 0;
}

static PetscErrorCode expect_zero_pivot(const problem *p)
{
    PetscReal error = 0;
    PC pc = NULL;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PCFailedReason cause = PC_NOERROR;
    PetscCall(measure_error(p, with_ksp, &error));
    PetscCall(KSPGetConvergedReason(p->ksp, &reason));
    PetscCall(KSPGetPC(p->ksp, &pc));
    PetscCall(PCGetFailedReason(pc, &cause));
    EXPECT(reason == KSP_DIVERGED_PC_FAILED && cause == PC_FACTOR_NUMERIC_ZEROPIVOT);
    EXPECT(PetscIsInfOrNanReal(error));
    return 0;
}

static PetscErrorCode same_pattern(problem *p)
{
    PetscCall(expect_solution(p, with_ksp));
    for (int step = 1; step <= 2; step++) {
        PetscCall(change(p->a, BAD_ROW, BAD_ROW, step));
        PetscCall(expect_solution(p, with_ksp));
    }
    return expect_solution(p, with_transpose);
}

static PetscErrorCode couple_the_corners(Mat a)
{
    PetscCall(MatSetOption(a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    PetscCall(add_spring(a, 0, ORDER - 1));
    return assemble(a);
}

static PetscErrorCode changed_pattern(problem *p)
{
    PetscCall(expect_solution(p, with_ksp));
    PetscCall(couple_the_corners(p->a));
    return expect_solution(p, with_ksp);
}

static PetscErrorCode replace_matrix(problem *p, PetscScalar hold)
{
    PetscCall(MatDestroy(&p->a));
    PetscCall(make_matrix(hold, &p->a));
    return KSPSetOperators(p->ksp, p->a, p->a);
}

static PetscErrorCode new_matrix(problem *p)
{
    PetscCall(expect_solution(p, with_ksp));
    PetscCall(replace_matrix(p, 3));
    return expect_solution(p, with_ksp);
}

/* Without a KSP to notice, the numeric phase gets another matrix, then more entries, then fewer. */
static PetscErrorCode numeric_alone(problem *p)
{
    Mat factor = NULL;
    PetscCall(KSPSetUp(p->ksp));
    PetscCall(get_factor(p, &factor));
    PetscCall(replace_matrix(p, 2));
    for (int round = 0; round < 3; round++) {
        PetscCall(round == 2 ? replace_matrix(p, 4) : 0);
        PetscCall(round == 1 ? couple_the_corners(p->a) : 0);
        PetscCall(MatCholeskyFactorNumeric(factor, p->a, NULL));
        PetscCall(expect_solution(p, with_factor));
    }
    return 0;
}

static PetscErrorCode indefinite(problem *p)
{
    PetscCall(expect_solution(p, with_ksp));
    PetscCall(change(p->a, BAD_ROW, BAD_ROW, -100));
    PetscCall(expect_solution(p, with_ksp));
    PetscCall(change(p->a, BAD_ROW, BAD_ROW, 100));
    return expect_solution(p, with_ksp);
}

/* For the method Cholesky. */
static PetscErrorCode refused(problem *p)
{
    Mat factor = NULL;
    PetscReal pivot = 0;
    PetscInt row = -1;
    PetscCall(change(p->a, BAD_ROW, BAD_ROW, -100));
    PetscCall(expect_zero_pivot(p));
    PetscCall(get_factor(p, &factor));
    PetscCall(MatFactorGetErrorZeroPivot(factor, &pivot, &row));
    EXPECT(row == BAD_ROW);
    PetscCall(change(p->a, BAD_ROW, BAD_ROW, 100));
    return expect_solution(p, with_ksp);
}

static PetscErrorCode small_pivot(problem *p)
{
    PC pc = NULL;
    PetscCall(KSPGetPC(p->ksp, &pc));
    PetscCall(PCFactorSetZeroPivot(pc, 1e-4));
    PetscCall(replace_matrix(p, 1e-8));
    return expect_zero_pivot(p);
}

static PetscErrorCode not_finite(problem *p)
{
    Vec b = NULL;
    Vec x = NULL;
    PetscReal norm = 0;
    PetscCall(MatCreateVecs(p->a, &x, &b));
    PetscCall(VecSetInf(b));
    PetscCall(KSPSolve(p->ksp, b, x));
    PetscCall(VecNorm(x, NORM_2, &norm));
    EXPECT(PetscIsInfOrNanReal(norm));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscCall(expect_solution(p, with_ksp));
    PetscCall(change(p->a, BAD_ROW, BAD_ROW, PETSC_INFINITY * 8));
    PetscCall(expect_zero_pivot(p));
    PetscCall(replace_matrix(p, PETSC_INFINITY * 8));
    return expect_zero_pivot(p);
}

/* The columns lie further apart than they are long. */
static PetscErrorCode make_columns(Mat a, Mat *columns)
{
    PetscInt rows = 0;
    PetscCall(MatGetLocalSize(a, &rows, NULL));
    PetscCall(MatCreate(PETSC_COMM_WORLD, columns));
    PetscCall(MatSetSizes(*columns, rows, PETSC_DECIDE, ORDER, COLUMNS));
    PetscCall(MatSetType(*columns, MATDENSE));
    PetscCall(MatDenseSetLDA(*columns, rows + PADDING));
    PetscCall(MatSetUp(*columns));
    return MatSetRandom(*columns, NULL);
}

static PetscErrorCode multiply_columns(Mat a, Mat factors, Mat products)
{
    for (PetscInt k = 0; k < COLUMNS; k++) {
        Vec x = NULL;
        Vec y = NULL;
        PetscCall(MatDenseGetColumnVecRead(factors, k, &x));
        PetscCall(MatDenseGetColumnVecWrite(products, k, &y));
        PetscCall(MatMult(a, x, y));
        PetscCall(MatDenseRestoreColumnVecWrite(products, k, &y));
        PetscCall(MatDenseRestoreColumnVecRead(factors, k, &x));
    }
    return 0;
}

static PetscErrorCode several_columns(problem *p)
{
    enum { EXACT, B, X, MATRICES };
    Mat dense[MATRICES];
    Mat factor = NULL;
    for (int m = 0; m < MATRICES; m++) {
        PetscCall(make_columns(p->a, &dense[m]));
    }
    PetscCall(MatScale(dense[EXACT], 2));
    PetscCall(multiply_columns(p->a, dense[EXACT], dense[B]));
    PetscCall(KSPMatSolve(p->ksp, dense[B], dense[X]));
    PetscCall(get_factor(p, &factor));
    PetscCall(MatMatSolve(factor, dense[B], dense[B]));
    for (int m = B; m <= X; m++) {
        PetscReal error = 1;
        PetscCall(MatAXPY(dense[m], -1, dense[EXACT], SAME_NONZERO_PATTERN));
        PetscCall(MatNorm(dense[m], NORM_FROBENIUS, &error));
        EXPECT(error < 1e-9);
        PetscCall(MatDestroy(&dense[m]));
    }
    PetscCall(MatDestroy(&dense[EXACT]));
    return expect_solution(p, with_ksp);
}

/* As after finite differences. */
static PetscErrorCode nearly_symmetric(problem *p)
{
    PetscCall(change(p->a, 1, 0, 1e-7));
    return expect_solution(p, with_ksp);
}

static PetscErrorCode fixed_rows(problem *p)
{
    PetscCall(MatZeroRows(p->a, rank == 0, (PetscInt[]){BAD_ROW}, 1, NULL, NULL));
    return expect_solution(p, with_ksp);
}

/* The operator stays whole. */
static PetscErrorCode upper_triangle(problem *p)
{
    Mat upper = NULL;
    PetscCall(MatDuplicate(p->a, MAT_COPY_VALUES, &upper));
    for (PetscInt i = 1; i < ORDER && rank == 0; i++) {
        PetscCall(i % SIDE != 0 ? MatSetValue(upper, i, i - 1, 0, INSERT_VALUES) : 0);
        PetscCall(i >= SIDE ? MatSetValue(upper, i, i - SIDE, 0, INSERT_VALUES) : 0);
    }
    PetscCall(assemble(upper));
    PetscCall(KSPSetOperators(p->ksp, p->a, upper));
    PetscCall(MatDestroy(&upper));
    return expect_solution(p, with_ksp);
}

/* One spring is so stiff that its rounding is a trace of support, and no pivot looks small. */
static PetscErrorCode net_force(problem *p)
{
    Vec b = NULL;
    Vec x = NULL;
    PetscCall(replace_matrix(p, 0));
    for (PetscInt k = 0; k < 4; k++) {
        PetscCall(add(p->a, k / 2, k % 2, k == 0 ? 1e8 + 2e-7 : k == 3 ? 1e8 : -1e8));
    }
    PetscCall(assemble(p->a));
    PetscCall(MatCreateVecs(p->a, &x, &b));
    PetscCall(VecSet(b, 1));
    PetscCall(KSPSolve(p->ksp, b, x));
    PetscCall(VecDestroy(&b));
    return VecDestroy(&x);
}

static PetscErrorCode never_destroyed(problem *p)
{
    PetscCall(PetscObjectReference((PetscObject)p->ksp));
    return expect_solution(p, with_ksp);
}

static const struct {
    const char *name;
    PetscErrorCode (*run)(problem *);
    int symbolic; /* most calls of that phase; 0 for a case that runs only by name */
} CASES[] = {{"same_pattern", same_pattern, 1},
             {"changed_pattern", changed_pattern, 2},
             {"new_matrix", new_matrix, 2},
             {"numeric_alone", numeric_alone, 1},
             {"indefinite", indefinite, 1},
             {"refused", refused, 0},
             {"small_pivot", small_pivot, 1},
             {"not_finite", not_finite, 2},
             {"several_columns", several_columns, 1},
             {"nearly_symmetric", nearly_symmetric, 1},
             {"fixed_rows", fixed_rows, 0},
             {"upper_triangle", upper_triangle, 0},
             {"net_force", net_force, 0},
             {"never_destroyed", never_destroyed, 1}};

static PetscErrorCode count_symbolic(int *count)
{
    PetscLogEvent event = 0;
    PetscEventPerfInfo info;
    PetscCall(PetscLogEventGetId("MatCholFctrSym", &event));
    PetscCall(PetscLogEventGetPerfInfo(0, event, &info));
    *count = info.count;
    return 0;
}

static PetscErrorCode run_case(size_t k)
{
    problem p = {0};
    int before = 0;
    int after = 0;
    PetscInt factors = 1;
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-factors", &factors, NULL));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s\n", CASES[k].name));
    PetscCall(make_matrix(0.1, &p.a));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &p.ksp));
    PetscCall(KSPSetOperators(p.ksp, p.a, p.a));
    PetscCall(KSPSetFromOptions(p.ksp));
    PetscCall(count_symbolic(&before));
    PetscCall(CASES[k].run(&p));
    PetscCall(count_symbolic(&after));
    EXPECT(CASES[k].symbolic == 0 || after - before <= factors * CASES[k].symbolic);
    PetscCall(KSPDestroy(&p.ksp));
    return MatDestroy(&p.a);
}

PetscErrorCode run_cases(void)
{
    char chosen[32] = "";
    int cases = 0;
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    PetscCall(PetscLogDefaultBegin());
    PetscCall(PetscOptionsGetString(NULL, NULL, "-case", chosen, sizeof chosen, NULL));
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        if (chosen[0] == '\0' ? CASES[k].symbolic > 0 : strcmp(chosen, CASES[k].name) == 0) {
            PetscCall(run_case(k));
            cases++;
        }
    }
    EXPECT(cases > 0);
    return 0;
}
