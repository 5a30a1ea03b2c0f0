/* The small dense eigenproblem T z = lambda V^T V z of perturbation.h. It has no CUDA form: it is
 * one call of LAPACK, whose result steers the host. */
#include "algorithms/indefinite/perturbation.h"

#include "runtime/machine/blas.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <string.h>

/* The errors of T grow with the columns of V. Where a mode cancels them by more than this, in their
 * squares, T is made again in the basis of the modes. */
static const double MOST_CANCELLATION = 16;
enum { MOST_PASSES = 3 };

/* Each array is square, of the order of the live rows. */
typedef struct pencil {
    int order;
    double *t;
    double *gram;
    double *vectors;
    double *spare;
    double *block; /* of `t`, for LAPACK, with `spare` for that of `gram` */
    double *work;
    int *members; /* the rows, group after group */
} pencil;

static int work_size(int order)
{
    return 66 * order;
}

/* `t` and `gram` become T Z and V^T V Z, for the modes Z so far. */
static coppice_status apply_to_modes(const perturbation *made, const nearby_solver *with, pencil *p)
{
    int64_t k = p->order;
    int64_t all = made->all.count;
    for (int64_t first = 0; first < k; first += with->columns) {
        int64_t count = k * smaller(with->columns, k - first);
        memset(with->loads, 0, (size_t)array_bytes(all, with->columns));
        for (int64_t e = 0; e < count; e++) {
            with->loads[e / k * all + made->places[e % k]] = made->modes[first * k + e];
        }
        TRY(solve_for_loads(with));
        submit_inverse_iteration(with);
        pick_scaled(&made->all, with->v, with->spare);
        for (int64_t e = 0; e < count; e++) {
            int64_t at = e / k * all + made->places[e % k];
            p->t[first * k + e] = with->loads[at] / made->live.rows[e % k].added - with->picked[at];
            p->gram[first * k + e] = with->spare[at];
        }
    }
    return settle(made->home.context);
}

static void multiply(int order, CBLAS_TRANSPOSE first, const double *a, CBLAS_TRANSPOSE second,
                     const double *b, double *product)
{
    cblas_dgemm(CblasColMajor, first, second, order, order, order, 1, a, order, b, order, 0,
                product, order);
}

/* Z^T `matrix`, which is symmetric but for its errors. */
static void project(const pencil *p, const double *modes, double *matrix)
{
    int64_t k = p->order;
    multiply(p->order, CblasTrans, modes, CblasNoTrans, matrix, p->spare);
    for (int64_t e = 0; e < k * k; e++) {
        matrix[e] = (p->spare[e] + p->spare[e % k * k + e / k]) / 2;
    }
}

/* Brings the rows that are coupled with members[first] next to it, and returns where they end. */
static int gather_group(const pencil *p, int first)
{
    int end = first + 1;
    for (int i = first; i < end; i++) {
        for (int j = end; j < p->order; j++) {
            int other = p->members[j];
            int64_t at = (int64_t)p->members[i] * p->order + other;
            if (p->gram[at] != 0 || p->t[at] != 0) {
                p->members[j] = p->members[end];
                p->members[end++] = other;
            }
        }
    }
    return end;
}

/* Any definite matrix in the place of V^T V keeps the signs of T, so one that rounding has spoilt
 * gets a larger diagonal. Leaves the vectors in `block`, and its Cholesky factor in `spare`. */
static bool decompose_group(const pencil *p, const int *rows, int count, double *eigenvalues)
{
    for (int exponent = -48; exponent <= 0; exponent += 8) {
        for (int e = 0; e < count * count; e++) {
            int at = rows[e / count] * p->order + rows[e % count];
            p->block[e] = p->t[at];
            p->spare[e] = p->gram[at] * (e / count == e % count ? 1 + ldexp(count, exponent) : 1);
        }
        if (LAPACKE_dsygv_work(LAPACK_COL_MAJOR, 1, 'V', 'L', count, p->block, count, p->spare,
                               count, eigenvalues, p->work, work_size(p->order)) == 0) {
            return true;
        }
    }
    return false;
}

/* Group by group, or the modes of equal eigenvalues would mix components that nothing joins. */
static bool decompose(perturbation *made, const pencil *p)
{
    memset(p->vectors, 0, (size_t)array_bytes(p->order, p->order));
    for (int j = 0; j < p->order; j++) {
        p->members[j] = j;
    }
    for (int first = 0, count; first < p->order; first += count) {
        const int *rows = p->members + first;
        count = gather_group(p, first) - first;
        if (!decompose_group(p, rows, count, made->eigenvalues + first)) {
            return false;
        }
        for (int e = 0; e < count * count; e++) {
            p->vectors[(first + e / count) * p->order + rows[e % count]] = p->block[e];
            made->log_determinant += e / count == e % count ? 2 * log(p->spare[e]) : 0;
        }
    }
    return true;
}

/* Improves the modes. Returns their cancellation, or NaN on failure. */
static double take_pass(perturbation *made, const pencil *p)
{
    int64_t k = p->order;
    project(p, made->modes, p->t);
    project(p, made->modes, p->gram);
    if (!isfinite(cblas_dasum(p->order * p->order, p->t, 1) +
                  cblas_dasum(p->order * p->order, p->gram, 1)) ||
        !decompose(made, p)) {
        return NAN;
    }
    double cancellation = 0;
    for (int64_t j = 0; j < k; j++) {
        double squares = 0;
        for (int64_t i = 0; i < k; i++) {
            squares += p->vectors[j * k + i] * p->vectors[j * k + i] * p->gram[i * k + i];
        }
        cancellation = fmax(cancellation, squares);
    }
    multiply(p->order, CblasNoTrans, made->modes, CblasNoTrans, p->vectors, p->spare);
    memcpy(made->modes, p->spare, (size_t)array_bytes(k, k));
    return cancellation;
}

/* Rank 0 works for all, so that they agree to the bit. */
static coppice_status find_modes(perturbation *made, const nearby_solver *with, pencil *p)
{
    coppice_context *context = made->home.context;
    int64_t k = p->order;
    for (int64_t j = 0; j < k; j++) {
        made->modes[j * k + j] = 1;
    }
    double cancellation = INFINITY;
    for (int pass = 0; pass < MOST_PASSES && cancellation > MOST_CANCELLATION; pass++) {
        TRY(apply_to_modes(made, with, p));
        cancellation = coppice_context_rank(context) == 0 ? take_pass(made, p) : 0;
        broadcast(context, 0, &cancellation, sizeof cancellation);
        broadcast(context, 0, made->modes, array_bytes(k, k));
    }
    broadcast(context, 0, made->eigenvalues, array_bytes(k, 1));
    broadcast(context, 0, &made->log_determinant, sizeof made->log_determinant);
    return isnan(cancellation)
               ? FAIL(COPPICE_NO_CONVERGENCE, "the perturbed pivots could not be corrected")
               : COPPICE_OK;
}

static void count_signs(perturbation *made, bool allows_singular)
{
    int32_t null_modes = 0;
    made->smallest = INFINITY;
    for (int32_t j = 0; j < made->live.count; j++) {
        double lambda = made->eigenvalues[j];
        if (is_null_mode(made, j)) {
            null_modes++;
        } else {
            made->smallest = fmin(made->smallest, fabs(lambda));
            made->negative += lambda < 0;
        }
        made->log_determinant += log(fabs(lambda));
    }
    made->nullity = made->all.count - made->live.count + null_modes;
    made->inverts_null_modes = allows_singular || made->smallest < CLEAR_OF_ZERO;
    made->corrected = made->live.count - (made->inverts_null_modes ? 0 : null_modes);
    for (int32_t j = 0; j < made->all.count; j++) {
        made->negative -= made->all.rows[j].added < 0;
        made->log_determinant += log(fabs(made->all.rows[j].added));
    }
}

static coppice_status make_inverse(perturbation *made, const pencil *p)
{
    int64_t k = p->order;
    int owner = coppice_block_owner(made->live.picked);
    if (made->corrected == 0 || !owner_is_local(made->home.context, owner)) {
        return COPPICE_OK;
    }
    for (int64_t e = 0; e < k * k; e++) {
        double lambda = made->eigenvalues[e / k];
        lambda = copysign(fmax(fabs(lambda), DBL_EPSILON / 2), lambda);
        bool is_left_out = is_null_mode(made, (int32_t)(e / k)) && !made->inverts_null_modes;
        p->vectors[e] = made->modes[e] / made->live.rows[e % k].scale;
        p->spare[e] = is_left_out ? 0 : p->vectors[e] / lambda;
    }
    multiply(p->order, CblasNoTrans, p->spare, CblasTrans, p->vectors, p->t);
    made->inverse = block_create_filled(&made->home, owner, p->t, array_bytes(k, k));
    return store_status(&made->home);
}

static coppice_status solve_pencil(perturbation *made, nearby_solver *with)
{
    coppice_context *context = made->home.context;
    int64_t k = made->live.count;
    TRY(require_memory(context, "the perturbed pivots", (double)array_bytes(k, 7 * k)));
    arena *temporary = &with->memory;
    pencil p = {(int)k,
                NEW(temporary, double, k *k),
                NEW(temporary, double, k *k),
                NEW(temporary, double, k *k),
                NEW(temporary, double, k *k),
                NEW(temporary, double, k *k),
                NEW(temporary, double, work_size((int)k)),
                NEW(temporary, int, k)};
    made->modes = NEW(&made->home.memory, double, k *k);
    made->eigenvalues = NEW(&made->home.memory, double, k);
    TRY(agree(context, temporary->failed ? COPPICE_OUT_OF_MEMORY : store_status(&made->home)));
    TRY(find_modes(made, with, &p));
    count_signs(made, with->factors->allows_singular);
    return agree(context, make_inverse(made, &p));
}

coppice_status solve_capacitance(factorisation *factors)
{
    perturbation *made = factors->perturbation;
    if (made->live.count == 0) {
        count_signs(made, factors->allows_singular);
        return COPPICE_OK;
    }
    nearby_solver with;
    coppice_status status = start_nearby_solver(factors, made->live.count, &with);
    int threads = set_openmp_threads(1);
    status = status == COPPICE_OK ? solve_pencil(made, &with) : status;
    set_openmp_threads(threads);
    end_nearby_solver(&with);
    return status;
}
