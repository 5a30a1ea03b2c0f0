/* Drawn matrices that are not symmetric, but for a few small ones by chance. */
#ifndef TESTS_UNSYMMETRIC_FAMILIES_H
#define TESTS_UNSYMMETRIC_FAMILIES_H

#include "tests/indefinite/draft.h"

typedef struct unsymmetric_family {
    const char *name;
    void (*fill)(const draft *a);
} unsymmetric_family;

enum { UNSYMMETRIC_FAMILIES = 15 };

extern const unsymmetric_family unsymmetric_families[UNSYMMETRIC_FAMILIES];

#endif
