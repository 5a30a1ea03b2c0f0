/* The plug-in's entry: it offers PETSc the solver type, and makes and destroys its factors. */
#include "bindings/petsc/factor.h"

static const char GET_SOLVER_TYPE[] = "MatFactorGetSolverType_C";

static PetscErrorCode get_solver_type(Mat unused, MatSolverType *type)
{
    (void)unused;
    *type = SOLVER_NAME;
    return PETSC_SUCCESS;
}

static PetscErrorCode destroy_factor(Mat f)
{
    PetscFunctionBegin;
    leave_group(&((factor *)f->data)->held);
    PetscCall(PetscFree(f->data));
    PetscCall(PetscObjectComposeFunction((PetscObject)f, GET_SOLVER_TYPE, NULL));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode factor_symbolically_for_lu(Mat f, Mat a, IS row_order, IS unused_column_order,
                                                 const MatFactorInfo *settings)
{
    (void)unused_column_order;
    return factor_symbolically(f, a, row_order, settings);
}

static PetscErrorCode create_factor(Mat a, MatFactorType type, Mat *created)
{
    PetscFunctionBegin;
    Mat f = NULL;
    factor *self = NULL;
    PetscCall(MatCreate(PetscObjectComm((PetscObject)a), &f));
    PetscCall(MatSetSizes(f, a->rmap->n, a->cmap->n, a->rmap->N, a->cmap->N));
    PetscCall(PetscObjectChangeTypeName((PetscObject)f, SOLVER_NAME));
    PetscCall(MatSetUp(f));
    PetscCall(PetscNew(&self));
    f->data = self;
    f->factortype = type;
    f->ops->choleskyfactorsymbolic = factor_symbolically;
    f->ops->lufactorsymbolic = factor_symbolically_for_lu;
    f->ops->choleskyfactornumeric = f->ops->lufactornumeric = factor_numerically;
    f->ops->solve = solve_vector;
    f->ops->solvetranspose = solve_vector_transposed;
    f->ops->matsolve = solve_columns;
    f->ops->matsolvetranspose = solve_columns_transposed;
    f->ops->view = view_factor;
    f->ops->getinfo = get_factor_info;
    f->ops->getinertia = get_inertia;
    f->ops->destroy = destroy_factor;
    PetscCall(PetscFree(f->solvertype));
    PetscCall(PetscStrallocpy(SOLVER_NAME, &f->solvertype));
    PetscCall(PetscObjectComposeFunction((PetscObject)f, GET_SOLVER_TYPE, get_solver_type));
    *created = f;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* -dll_append calls the function that is named after the file. */
PETSC_EXTERN PetscErrorCode PetscDLLibraryRegister_coppice_petsc(void);

PetscErrorCode PetscDLLibraryRegister_coppice_petsc(void)
{
    PetscFunctionBegin;
    /* If MatSolverTypeRegister has to do this itself, it drops all of PETSc's own solvers. */
    PetscCall(MatInitializePackage());
    /* Each stands for the types whose names start with it, such as seqaijcusparse. */
    static const MatType types[] = {MATSEQAIJ,  MATMPIAIJ,   MATSEQBAIJ,
                                    MATMPIBAIJ, MATSEQSBAIJ, MATMPISBAIJ};
    for (size_t k = 0; k < sizeof types / sizeof *types; k++) {
        PetscCall(MatSolverTypeRegister(SOLVER_NAME, types[k], MAT_FACTOR_CHOLESKY, create_factor));
        PetscCall(MatSolverTypeRegister(SOLVER_NAME, types[k], MAT_FACTOR_LU, create_factor));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PetscInitialize starts MPI before it reads any option, at the level in this variable. Only a
 * plug-in that is preloaded or linked runs early enough to raise it. */
__attribute__((constructor)) static void ask_for_thread_level(void)
{
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (!is_started && PETSC_MPI_THREAD_REQUIRED < MPI_THREAD_SERIALIZED) {
        PETSC_MPI_THREAD_REQUIRED = MPI_THREAD_SERIALIZED;
    }
}
