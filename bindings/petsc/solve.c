/* Solving for a Vec, or for the columns of a dense Mat. */
#include "bindings/petsc/factor.h"

static coppice_dense describe(PetscLayout layout, PetscInt columns, PetscInt stride,
                              const PetscScalar *values)
{
    return (coppice_dense){.size = sizeof(coppice_dense),
                           .first_row = layout->rstart,
                           .rows = layout->n,
                           .columns = columns,
                           .stride = stride,
                           .values = (double *)values,
                           .scalar = SCALAR};
}

static coppice_status make_room(holdings *held, int64_t columns)
{
    coppice_status status = COPPICE_OK;
    coppice_vector **vectors[] = {&held->b, &held->x};
    for (int k = 0; k < 2 && status == COPPICE_OK; k++) {
        if (*vectors[k] == NULL || coppice_vector_columns(*vectors[k]) != columns) {
            coppice_vector_free(*vectors[k]);
            status = create_vector(held->group->context, coppice_matrix_rows(held->matrix), columns,
                                   vectors[k]);
        }
    }
    return status;
}

typedef coppice_status solve_call(coppice_solver *solver, coppice_vector *b, coppice_vector *x);

static PetscErrorCode solve_for(Mat f, solve_call *solve, coppice_dense b)
{
    PetscFunctionBegin;
    holdings *held = &((factor *)f->data)->held;
    MPI_Comm communicator = PetscObjectComm((PetscObject)f);
    bool has_failed = f->factorerrortype != MAT_FACTOR_NOERROR;
    PetscCheck(held->solver != NULL || has_failed, communicator, PETSC_ERR_ORDER,
               "Factor the matrix first");
    CALL_COPPICE(communicator, make_room(held, b.columns));
    CALL_COPPICE(communicator, coppice_vector_set(held->b, &b));
    coppice_status status = has_failed ? COPPICE_NOT_FINITE : solve(held->solver, held->b, held->x);
    /* An infinite solution is how a KSP or a SNES learns of a failure, and can go on. Any other
     * is an error, since a KSPPREONLY looks only at the set-up, and would report convergence. */
    PetscCheck(status != COPPICE_SINGULAR, communicator, zero_pivot_code(f),
               "Coppice: %s\n  If the matrix is meant to be singular, give it all its null vectors "
               "with MatSetNullSpace, or use -%smat_coppice_project",
               coppice_last_message(),
               ((PetscObject)f)->prefix != NULL ? ((PetscObject)f)->prefix : "");
    CALL_COPPICE(communicator,
                 status == COPPICE_NOT_FINITE ? coppice_vector_fill(held->x, INFINITY) : status);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_solution(Mat f, coppice_dense x)
{
    PetscFunctionBegin;
    const factor *self = f->data;
    CALL_COPPICE(PetscObjectComm((PetscObject)f), coppice_vector_get(self->held.x, &x));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode solve_for_vector(Mat f, solve_call *solve, Vec b, Vec x)
{
    PetscFunctionBegin;
    PetscLayout layout = NULL;
    const PetscScalar *given = NULL;
    PetscScalar *solution = NULL;
    PetscCall(VecGetLayout(b, &layout));
    PetscCall(VecGetArrayRead(b, &given));
    /* A program may handle the error, and go on with b. */
    PetscErrorCode solved = solve_for(f, solve, describe(layout, 1, 0, given));
    PetscCall(VecRestoreArrayRead(b, &given));
    PetscCall(solved);
    PetscCall(VecGetLayout(x, &layout));
    PetscCall(VecGetArrayWrite(x, &solution));
    PetscCall(get_solution(f, describe(layout, 1, 0, solution)));
    PetscCall(VecRestoreArrayWrite(x, &solution));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_stride(Mat columns, PetscInt *stride)
{
    PetscFunctionBegin;
    PetscBool is_dense = PETSC_FALSE;
    PetscCall(PetscObjectBaseTypeCompareAny((PetscObject)columns, &is_dense, MATSEQDENSE,
                                            MATMPIDENSE, ""));
    PetscCheck(is_dense, PetscObjectComm((PetscObject)columns), PETSC_ERR_ARG_WRONG,
               "Coppice takes right-hand sides and solutions as MATDENSE");
    PetscCall(MatDenseGetLDA(columns, stride));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* x may be b. */
static PetscErrorCode solve_for_columns(Mat f, solve_call *solve, Mat b, Mat x)
{
    PetscFunctionBegin;
    PetscInt columns = b->cmap->N;
    PetscInt strides[2] = {0};
    const PetscScalar *given = NULL;
    PetscScalar *solution = NULL;
    PetscCall(get_stride(b, &strides[0]));
    PetscCall(get_stride(x, &strides[1]));
    if (columns > 0) {
        PetscCall(MatDenseGetArrayRead(b, &given));
        PetscErrorCode solved = solve_for(f, solve, describe(b->rmap, columns, strides[0], given));
        PetscCall(MatDenseRestoreArrayRead(b, &given));
        PetscCall(solved);
        PetscCall(MatDenseGetArrayWrite(x, &solution));
        PetscCall(get_solution(f, describe(x->rmap, columns, strides[1], solution)));
        PetscCall(MatDenseRestoreArrayWrite(x, &solution));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode solve_vector(Mat f, Vec b, Vec x)
{
    return solve_for_vector(f, coppice_solver_solve, b, x);
}

PetscErrorCode solve_vector_transposed(Mat f, Vec b, Vec x)
{
    return solve_for_vector(f, coppice_solver_solve_transposed, b, x);
}

PetscErrorCode solve_columns(Mat f, Mat b, Mat x)
{
    return solve_for_columns(f, coppice_solver_solve, b, x);
}

PetscErrorCode solve_columns_transposed(Mat f, Mat b, Mat x)
{
    return solve_for_columns(f, coppice_solver_solve_transposed, b, x);
}
