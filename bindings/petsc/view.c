/* What -ksp_view, MatGetInfo and MatGetInertia say of a factor. */
#include "bindings/petsc/factor.h"

PetscErrorCode read_inertia(Mat f, coppice_inertia *inertia)
{
    PetscFunctionBegin;
    const holdings *held = &((factor *)f->data)->held;
    inertia->size = sizeof *inertia;
    CALL_COPPICE(PetscObjectComm((PetscObject)f),
                 coppice_solver_get_inertia(held->solver, inertia));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode get_inertia(Mat f, PetscInt *negative, PetscInt *zero, PetscInt *positive)
{
    PetscFunctionBegin;
    coppice_inertia inertia = {0};
    PetscCall(read_inertia(f, &inertia));
    PetscCheck(inertia.positive >= 0 || (negative == NULL && positive == NULL),
               PetscObjectComm((PetscObject)f), PETSC_ERR_SUP,
               "Coppice: there is no inertia: the matrix is neither real symmetric nor "
               "Hermitian, or was factored by LU");
    PetscInt *wanted[] = {negative, zero, positive};
    int64_t counts[] = {inertia.negative, inertia.zero, inertia.positive};
    for (int k = 0; k < 3; k++) {
        if (wanted[k] != NULL) {
            *wanted[k] = (PetscInt)counts[k];
        }
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode get_factor_info(Mat f, MatInfoType scope, MatInfo *info)
{
    PetscFunctionBegin;
    const holdings *held = &((factor *)f->data)->held;
    *info = (MatInfo){.block_size = 1};
    if (held->solver == NULL) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    coppice_solver_info plan = {.size = sizeof plan};
    CALL_COPPICE(PETSC_COMM_SELF, coppice_solver_get_info(held->solver, &plan));
    /* The library tells only totals, so a rank reports the mean. */
    double share = scope == MAT_GLOBAL_SUM ? 1 : 1.0 / coppice_context_ranks(held->group->context);
    double entries = (double)coppice_matrix_entries(held->matrix);
    double factored = plan.method == COPPICE_METHOD_LU ? entries : (entries + (double)plan.n) / 2;
    info->nz_used = share * (double)plan.factor_entries;
    info->memory = share * (double)plan.factor_bytes;
    info->nz_allocated = info->memory / sizeof(PetscScalar);
    info->nz_unneeded = info->nz_allocated - info->nz_used;
    info->fill_ratio_needed = factored > 0 ? (double)plan.factor_entries / factored : 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view_workers(coppice_context *context, PetscViewer viewer)
{
    PetscFunctionBegin;
    int count = coppice_context_ranks(context);
    int cpu_workers = 0;
    int gpus = 0;
    coppice_rank_info *ranks = NULL;
    PetscCall(PetscCalloc1(count, &ranks));
    ranks->size = sizeof *ranks;
    CALL_COPPICE(PETSC_COMM_SELF, coppice_context_info(context, ranks));
    for (int rank = 0; rank < count; rank++) {
        cpu_workers += ranks[rank].cpu_workers;
        gpus += ranks[rank].gpus;
    }
    PetscCall(PetscViewerASCIIPrintf(viewer, "Coppice %s: ranks %d, CPU workers %d, GPUs %d, %s\n",
                                     coppice_version(), count, cpu_workers, gpus,
                                     ranks->scheduler));
    PetscCall(PetscFree(ranks));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode view_factor(Mat f, PetscViewer viewer)
{
    PetscFunctionBegin;
    const factor *self = f->data;
    PetscBool is_text = PETSC_FALSE;
    PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
    if (is_text && f->factorerrortype != MAT_FACTOR_NOERROR) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "Coppice failed: %s\n", self->failure));
    }
    if (!is_text || self->held.solver == NULL) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    coppice_solver_info plan = {.size = sizeof plan};
    CALL_COPPICE(PETSC_COMM_SELF, coppice_solver_get_info(self->held.solver, &plan));
    PetscCall(view_workers(self->held.group->context, viewer));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  method: %s, perturbed pivots %lld, shift %g%s\n",
                                     METHOD_NAMES[plan.method], (long long)plan.perturbed_pivots,
                                     (double)self->shift,
                                     self->projects != DOES_NOT_PROJECT ? ", projects" : ""));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  ordering: %s%s\n",
                                     ORDERING_NAMES[self->ordering_used],
                                     self->reused_ordering ? ", from an earlier factor" : ""));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  analyses %d, factorisations %d, of %.3e flops\n",
                                     self->analyses, self->factorisations, plan.factor_flops));
    if (self->pivots.size > 0) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  smallest pivot ratio %.3e%s\n",
                                         self->pivots.min_ratio,
                                         self->pivots.nearly_singular ? ": nearly singular" : ""));
    }
    if (!isnan(plan.backward_error)) {
        PetscCall(PetscViewerASCIIPrintf(viewer,
                                         "  last solve: backward error %.1e, refinements %d\n",
                                         plan.backward_error, plan.refinements));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
