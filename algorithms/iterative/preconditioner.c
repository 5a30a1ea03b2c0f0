#include "algorithms/iterative/preconditioner.h"

#include "algorithms/direct/solver.h"
#include "algorithms/indefinite/perturbation.h"
#include "algorithms/iterative/scaling.h"
#include "codelets/cg/scales.h"
#include "runtime/ranks/collective.h"

coppice_status check_preconditioner(const iteration *it)
{
    const coppice_solver *nearby = it->options.preconditioner;
    if (nearby == NULL) {
        return COPPICE_OK;
    }
    if (it->options.precondition != NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the options have two preconditioners, a factor and a function");
    }
    if (nearby->factors.home.context != it->home.context ||
        vector_rows(nearby->plan) != it->a->shape.rows ||
        nearby->plan->width != it->a->shape.width) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the preconditioner has another order, scalar or context than the matrix");
    }
    return require_factor(&nearby->factors);
}

coppice_status prepare_preconditioner(iteration *it)
{
    if (it->options.precondition != NULL) {
        TRY(new_vector(it->home.context, it->a->shape.rows, 1, it->a->shape.width, &it->lent.r));
        return new_vector(it->home.context, it->a->shape.rows, 1, it->a->shape.width, &it->lent.z);
    }
    return is_jacobi(it) ? COPPICE_OK : prepare_inverse(&it->options.preconditioner->factors, 1);
}

void release_preconditioner(iteration *it)
{
    coppice_vector_free(it->lent.z);
    coppice_vector_free(it->lent.r);
}

/* A function that fails may have made no call that leaves a message. */
static coppice_status call_function(const iteration *it)
{
    set_message("%s", "");
    coppice_status status =
        it->options.precondition(it->options.precondition_data, it->lent.r, it->lent.z);
    if (status == COPPICE_OK) {
        return COPPICE_OK;
    }
    const char *cause = coppice_last_message();
    return FAIL(status, "the preconditioner failed: %s",
                *cause != '\0' ? cause : coppice_status_name(status));
}

static coppice_status ask_program(iteration *it, slab r, slab z)
{
    coppice_context *context = it->home.context;
    lent_vectors *lent = &it->lent;
    int64_t version = it->a->version;
    submit_slab_sum(context, slab_of(lent->r, 0), GATHER_REPLACE, r);
    submit_slab_fill(context, slab_of(lent->z, 0), 0);
    kept_failure returned;
    keep_failure(&returned, agree(context, call_function(it)));
    TRY(settle(context));
    TRY(recall_failure(&returned));
    if (highest_of_all(context, it->a->version != version) != 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the preconditioner has changed the matrix");
    }
    submit_slab_sum(context, z, GATHER_REPLACE, slab_of(lent->z, 0));
    if (!lent->has_shift) {
        lent->shift = shift_to_solution(it, r, z);
        lent->has_shift = true;
    }
    submit_shift(it, z, lent->shift);
    return COPPICE_OK;
}

coppice_status precondition(iteration *it, slab r, slab z)
{
    if (it->options.precondition != NULL) {
        return ask_program(it, r, z);
    }
    if (is_jacobi(it)) {
        submit_diagonal_product(it, -1, r, z);
    } else {
        submit_inverse(&it->options.preconditioner->factors, r, z);
        if (it->options.preconditioner->factors.is_conjugated) {
            submit_conjugate(it->home.context, z, z);
        }
    }
    return COPPICE_OK;
}

void submit_diagonal_product(const iteration *it, int exponent, slab v, slab product)
{
    for (int p = 0; p < v.parts->count; p++) {
        if (v.blocks[p] != NULL) {
            submit_cg_diagonal_product(
                it->home.context, part_size(v.parts, p), product.blocks[p], it->pivots[p],
                it->imaginary != NULL ? it->imaginary[p] : NULL, exponent, v.blocks[p]);
        }
    }
}
