/* Drawn symmetric matrices that Cholesky cannot factor. */
#ifndef TESTS_INDEFINITE_FAMILIES_H
#define TESTS_INDEFINITE_FAMILIES_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

typedef enum family {
    DEFINITE_SADDLE, /* [H B^T; B 0], named after H */
    SEMIDEFINITE_SADDLE,
    INDEFINITE_SADDLE,
    ZERO_DIAGONAL,
    QUASI_DEFINITE,
    SHIFTED_MESH,
    SMALL_INTEGERS,
    ANY_VALUES,
    REDUNDANT_CONSTRAINTS,
    NORMAL_EQUATIONS, /* B^T B, or B^T S B with signs S, of a wide B */
    FLOATING_PARTS,
    FREE_BODIES,
    EMPTY_ROWS,
    FAMILIES
} family;

const char *family_name(family kind);

/* To be freed with free_entries. */
entry_list draw_member(dice *random, family kind, int n);

#endif
