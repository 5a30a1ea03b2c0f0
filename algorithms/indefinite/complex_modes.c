#include "algorithms/indefinite/complex_modes.h"

#include <cblas.h>
#include <complex.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

/* Puts the first `count` of `members` in such an order that the modes of the first half are
 * independent as complex vectors. */
static void order_by_independence(const pencil *p, const double *modes, int count)
{
    int64_t k = p->order;
    int *places = p->integers;
    for (int j = 0; j < count; j++) {
        const double *mode = modes + p->members[j] * k;
        double length = cblas_dnrm2(p->order, mode, 1);
        for (int64_t i = 0; i < k; i++) {
            p->spare[j * k + i] = mode[i] / length;
        }
        places[j] = 0;
    }
    LAPACKE_zgeqp3_work(LAPACK_COL_MAJOR, p->order / 2, count, (double complex *)p->spare,
                        p->order / 2, places, (double complex *)p->work,
                        (double complex *)(p->work + 4 * k), 30 * p->order, p->work + 2 * k);
    for (int j = 0; j < count; j++) {
        places[j] = p->members[places[j] - 1];
    }
    memcpy(p->members, places, (size_t)count * sizeof *places);
}

/* Of the determinant of the columns of the first half of `members`. */
static double angle_of_columns(const pencil *p, const double *matrix)
{
    int64_t k = p->order;
    int half = p->order / 2;
    for (int j = 0; j < half; j++) {
        memcpy(p->spare + j * k, matrix + p->members[j] * k, (size_t)k * sizeof *matrix);
    }
    double complex *square = (double complex *)p->spare;
    LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, half, half, square, half, p->integers);
    double angle = 0;
    for (int j = 0; j < half; j++) {
        angle += carg(square[j * half + j]) + (p->integers[j] != j + 1 ? M_PI : 0);
    }
    return angle;
}

double angle_of_pencil(const pencil *p, bool is_conjugated)
{
    for (int j = 0; j < p->order; j++) {
        p->members[j] = j;
    }
    order_by_independence(p, p->sides->modes, p->order);
    return (is_conjugated ? -1 : 1) * angle_of_columns(p, p->t) -
           angle_of_columns(p, p->sides->modes);
}

void even_out_null_modes(const pencil *p, double tolerance)
{
    bool is_odd = false;
    double *next = NULL;
    for (double *lambda = p->eigenvalues; lambda < p->eigenvalues + p->order; lambda++) {
        if (fabs(*lambda) <= tolerance) {
            is_odd = !is_odd;
        } else if (next == NULL || fabs(*lambda) < fabs(*next)) {
            next = lambda;
        }
    }
    if (is_odd && next != NULL) {
        *next = copysign(tolerance, *next);
    }
}

void pair_null_modes(const pencil *p, const double *modes, double tolerance, double *paired)
{
    int64_t k = p->order;
    int count = 0;
    for (int j = 0; j < k; j++) {
        p->members[count] = j;
        count += fabs(p->eigenvalues[j]) <= tolerance;
    }
    order_by_independence(p, modes, count);
    for (int j = 0, done = 0; j < k; j++) {
        if (fabs(p->eigenvalues[j]) <= tolerance) {
            const double *z = modes + p->members[done / 2] * k;
            for (int64_t i = 0; i < k; i++) {
                paired[j * k + i] = done % 2 == 0 ? z[i] : i % 2 == 0 ? -z[i + 1] : z[i - 1];
            }
            done++;
        }
    }
}
