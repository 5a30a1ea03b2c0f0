/* Look over the values of a strip: that they are finite and symmetric, and how large. */
#ifndef CODELETS_SPARSE_INSPECT_H
#define CODELETS_SPARSE_INSPECT_H

#include "codelets/sparse/strip.h"

/* An entry that is not finite fails at its number in the whole matrix, and one that differs from
 * its mirror image at that number plus this. */
#define ASYMMETRY_POSITION ((int64_t)1 << 47)

/* Assembly leaves rounding noise, so mirror images may differ by this times sqrt(|aii ajj|). */
#define SYMMETRY_TOLERANCE 1e-12

/* `norm` becomes the largest sum of magnitudes in a row. `mirrors` has each entry's mirror image,
 * and `diagonal` the diagonal for the halo and then for the rows; both are NULL for a matrix that
 * is symmetric by its storage. */
void submit_inspect(coppice_context *context, block *norm, const strip *a, int64_t first_entry,
                    block *mirrors, block *diagonal);

typedef struct inspect_arguments {
    strip a;
    int64_t first_entry;
    bool has_mirrors;
} inspect_arguments;

codelet_function inspect_cuda;

#endif
