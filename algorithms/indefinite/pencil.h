/* The small dense problem of perturbation.h: modes Z for each plane, in which T is diagonal and V^T
 * V is the identity. It has no CUDA form: it is a call of LAPACK, whose result steers the host. */
#ifndef ALGORITHMS_INDEFINITE_PENCIL_H
#define ALGORITHMS_INDEFINITE_PENCIL_H

#include "runtime/memory.h"

/* The matrices are square, of the order of the live rows. */
typedef struct pencil_side {
    double *modes;
    double *gram;    /* V^T V Z */
    double *vectors; /* the next modes, in terms of those */
    double *block;   /* of `vectors`, for LAPACK */
    double *root;    /* of that block of `gram` */
} pencil_side;

typedef struct pencil {
    int order;
    int planes;
    pencil_side sides[2];
    double *t; /* T Z, for the first plane's Z */
    double *eigenvalues;
    double log_scale; /* |det T| is the exponential of this, times their product */
    double *spare;
    double *work;
    int *members; /* the rows, group after group */
    int *integers;
} pencil;

double pencil_bytes(int order, int planes);

/* Its modes start as the identity. They and the eigenvalues are in `lasting`. The arenas tell of a
 * failure. */
pencil new_pencil(int order, int planes, arena *lasting, arena *temporary);

/* Once `t` and each `gram` are filled. Returns by how much a new mode cancels the columns of V, in
 * their squares; or NaN on failure. */
double improve_modes(pencil *p);

/* Whether the modes give det T the opposite sign to the product of the eigenvalues. */
bool modes_flip_sign(const pencil *p);

/* product = A B^T, for matrices of the pencil's order. */
void multiply_by_transpose(const pencil *p, const double *a, const double *b, double *product);

#endif
