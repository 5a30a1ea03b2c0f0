/* Drawn matrices that are not symmetric, but for a few small ones by chance. */
#ifndef TESTS_UNSYMMETRIC_FAMILIES_H
#define TESTS_UNSYMMETRIC_FAMILIES_H

#include "tests/indefinite/draft.h"

typedef struct family {
    const char *name;
    void (*fill)(const draft *a);
} family;

enum { FAMILIES = 15 };

extern const family families[FAMILIES];

#endif
