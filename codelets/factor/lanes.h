/* Four doubles, for the loops on small real fronts. Longer vectors would be half empty there. */
#ifndef CODELETS_FACTOR_LANES_H
#define CODELETS_FACTOR_LANES_H

#include "codelets/vectorised.h"

enum { LANES = 4 };

typedef double lanes __attribute__((vector_size(8 * LANES), aligned(8), may_alias));

/* The vector that starts at a double. */
#define AT(address) (*(lanes *)(address))

/* For the parts of a VECTORISED function, whose widths then become constants. */
#define INLINED __attribute__((always_inline)) static inline

#endif
