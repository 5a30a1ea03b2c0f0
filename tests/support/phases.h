/* Complex matrices from real ones. */
#ifndef TESTS_SUPPORT_PHASES_H
#define TESTS_SUPPORT_PHASES_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

/* The diagonal of a Hermitian matrix stays real under each. */
typedef enum phasing {
    CONGRUENT,   /* rows and columns times drawn_gaussian, which keeps the rank and the inertia */
    FREE_PHASES, /* each entry is turned by its own angle, which keeps a diagonal dominant */
    IMAGINARY_COUPLINGS,
    IMAGINARY_DIAGONAL,
    PHASINGS
} phasing;

/* Of so few bits that products are exact, and of a modulus near 1. */
double _Complex drawn_gaussian(dice *random);

/* To be freed with free_entries. The symmetric kinds need a symmetric list. In general storage, all
 * that come from one list give their entries in the same order. */
entry_list with_phases(dice *random, const entry_list *real, complex_kind kind, phasing how);

/* The same in place. */
void give_phases(dice *random, entry_list *a, complex_kind kind, phasing how);

#endif
