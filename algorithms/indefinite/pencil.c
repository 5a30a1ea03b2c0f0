#include "algorithms/indefinite/pencil.h"

#include "codelets/array/array.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

static int work_size(int order, int planes)
{
    return 66 * order + (planes == 2 ? 7 * order * order : 0);
}

double pencil_bytes(int order, int planes)
{
    return (double)array_bytes((5L * planes + 2) * order * order + work_size(order, planes), 1);
}

pencil new_pencil(int order, int planes, arena *lasting, arena *temporary)
{
    int64_t size = (int64_t)order * order;
    pencil made = {order,
                   planes,
                   .t = NEW(temporary, double, size),
                   .eigenvalues = NEW(lasting, double, order),
                   .spare = NEW(temporary, double, size),
                   .work = NEW(temporary, double, work_size(order, planes)),
                   .members = NEW(temporary, int, order),
                   .integers = NEW(temporary, int, 8L * order)};
    for (pencil_side *side = made.sides; side < made.sides + planes; side++) {
        *side = (pencil_side){NEW(lasting, double, size), NEW(temporary, double, size),
                              NEW(temporary, double, size), NEW(temporary, double, size),
                              NEW(temporary, double, size)};
        for (int64_t e = 0; e < size && side->modes != NULL; e += order + 1) {
            side->modes[e] = 1;
        }
    }
    return made;
}

static void multiply(int order, CBLAS_TRANSPOSE first, const double *a, CBLAS_TRANSPOSE second,
                     const double *b, double *product)
{
    cblas_dgemm(CblasColMajor, first, second, order, order, order, 1, a, order, b, order, 0,
                product, order);
}

void multiply_by_transpose(const pencil *p, const double *a, const double *b, double *product)
{
    multiply(p->order, CblasNoTrans, a, CblasTrans, b, product);
}

/* `matrix` becomes Z^T times itself; if that is symmetric but for its errors, without them. Returns
 * whether it is finite. */
static bool project(const pencil *p, const double *modes, double *matrix, bool is_symmetric)
{
    int64_t k = p->order;
    multiply(p->order, CblasTrans, modes, CblasNoTrans, matrix, p->spare);
    for (int64_t e = 0; e < k * k; e++) {
        matrix[e] = is_symmetric ? (p->spare[e] + p->spare[e % k * k + e / k]) / 2 : p->spare[e];
    }
    return isfinite(cblas_dasum(p->order * p->order, matrix, 1));
}

static bool are_coupled(const pencil *p, int64_t i, int64_t j)
{
    int64_t at = i * p->order + j;
    return p->t[at] != 0 || p->t[j * p->order + i] != 0 || p->sides[0].gram[at] != 0 ||
           p->sides[p->planes - 1].gram[at] != 0;
}

/* Brings the rows that are coupled with members[first] next to it, and returns where they end. */
static int gather_group(const pencil *p, int first)
{
    int end = first + 1;
    for (int i = first; i < end; i++) {
        for (int j = end; j < p->order; j++) {
            int other = p->members[j];
            if (are_coupled(p, p->members[i], other)) {
                p->members[j] = p->members[end];
                p->members[end++] = other;
            }
        }
    }
    return end;
}

typedef struct group {
    const int *rows;
    int count;
} group;

static void copy_group(const pencil *p, group of, const double *matrix, double *block)
{
    for (int e = 0; e < of.count * of.count; e++) {
        block[e] = matrix[of.rows[e / of.count] * p->order + of.rows[e % of.count]];
    }
}

/* Any definite matrix in the place of V^T V keeps the signs of T, so one that rounding has spoilt
 * gets a larger diagonal. */
static bool find_root(const pencil *p, group of, const pencil_side *side)
{
    for (int exponent = -48; exponent <= 0; exponent += 8) {
        copy_group(p, of, side->gram, side->root);
        for (int e = 0; e < of.count * of.count; e += of.count + 1) {
            side->root[e] *= 1 + ldexp(of.count, exponent);
        }
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', of.count, side->root, of.count) == 0) {
            return true;
        }
    }
    return false;
}

static void divide_by_root(int count, const pencil_side *of, CBLAS_SIDE side, CBLAS_TRANSPOSE form,
                           double *block)
{
    cblas_dtrsm(CblasColMajor, side, CblasLower, form, CblasNonUnit, count, count, 1, of->root,
                count, block, count);
}

/* Of `spare`. Each plane's `block` gets its vectors. */
static bool diagonalise(const pencil *p, int count, double *eigenvalues)
{
    int work = work_size(p->order, p->planes);
    double *right = p->sides[0].block;
    if (p->planes == 1) {
        memcpy(right, p->spare, (size_t)array_bytes(count, count));
        return LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'L', count, right, count, eigenvalues,
                                  p->work, work) == 0;
    }
    if (LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, 'A', count, count, p->spare, count, eigenvalues,
                            p->sides[1].block, count, right, count, p->work, work,
                            p->integers) != 0) {
        return false;
    }
    memcpy(p->spare, right, (size_t)array_bytes(count, count));
    for (int e = 0; e < count * count; e++) {
        right[e] = p->spare[e % count * count + e / count];
    }
    return true;
}

static bool decompose_group(pencil *p, int first, int count)
{
    group of = {p->members + first, count};
    const pencil_side *last = &p->sides[p->planes - 1];
    if (!find_root(p, of, p->sides) || (last != p->sides && !find_root(p, of, last))) {
        return false;
    }
    copy_group(p, of, p->t, p->spare);
    divide_by_root(count, last, CblasLeft, CblasNoTrans, p->spare);
    divide_by_root(count, p->sides, CblasRight, CblasTrans, p->spare);
    if (!diagonalise(p, count, p->eigenvalues + first)) {
        return false;
    }
    for (const pencil_side *side = p->sides; side <= last; side++) {
        divide_by_root(count, side, CblasLeft, CblasTrans, side->block);
        for (int e = 0; e < count * count; e++) {
            side->vectors[(first + e / count) * p->order + of.rows[e % count]] = side->block[e];
        }
    }
    for (int e = 0; e < count * count; e += count + 1) {
        p->log_scale += log(p->sides->root[e]) + log(last->root[e]);
    }
    return true;
}

/* Group by group, or the modes of equal eigenvalues would mix components that nothing joins. */
static bool decompose(pencil *p)
{
    for (int j = 0; j < p->order; j++) {
        p->members[j] = j;
    }
    for (int first = 0, count; first < p->order; first += count) {
        count = gather_group(p, first) - first;
        if (!decompose_group(p, first, count)) {
            return false;
        }
    }
    return true;
}

/* Returns their cancellation. */
static double take_new_modes(const pencil *p, const pencil_side *side)
{
    int64_t k = p->order;
    double cancellation = 0;
    for (int64_t j = 0; j < k; j++) {
        double squares = 0;
        for (int64_t i = 0; i < k; i++) {
            squares += side->vectors[j * k + i] * side->vectors[j * k + i] * side->gram[i * k + i];
        }
        cancellation = fmax(cancellation, squares);
    }
    multiply(p->order, CblasNoTrans, side->modes, CblasNoTrans, side->vectors, p->spare);
    memcpy(side->modes, p->spare, (size_t)array_bytes(k, k));
    return cancellation;
}

double improve_modes(pencil *p)
{
    const pencil_side *last = &p->sides[p->planes - 1];
    bool is_finite = project(p, last->modes, p->t, p->planes == 1);
    for (const pencil_side *side = p->sides; side <= last; side++) {
        is_finite = project(p, side->modes, side->gram, true) && is_finite;
        memset(side->vectors, 0, (size_t)array_bytes(p->order, p->order));
    }
    if (!is_finite || !decompose(p)) {
        return NAN;
    }
    double cancellation = 0;
    for (const pencil_side *side = p->sides; side <= last; side++) {
        cancellation = fmax(cancellation, take_new_modes(p, side));
    }
    return cancellation;
}

bool modes_flip_sign(const pencil *p)
{
    int64_t k = p->order;
    bool flips = false;
    /* One plane's modes would count twice. */
    for (int plane = 0; plane < 2 && p->planes == 2; plane++) {
        memcpy(p->spare, p->sides[plane].modes, (size_t)array_bytes(k, k));
        LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, p->order, p->order, p->spare, p->order, p->integers);
        for (int64_t j = 0; j < k; j++) {
            flips ^= (p->spare[j * k + j] < 0) != (p->integers[j] != j + 1);
        }
    }
    return flips;
}
