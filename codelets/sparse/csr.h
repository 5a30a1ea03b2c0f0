/* The CSR arrays of a band, as a caller gives or wants them. */
#ifndef CODELETS_SPARSE_CSR_H
#define CODELETS_SPARSE_CSR_H

#include "codelets/integers.h"
#include "codelets/sparse/cmrs.h"

typedef struct csr_form {
    int offset_bits;
    int column_bits;
    int64_t first_offset; /* that of the band's first row */
    int32_t first_column; /* the number of the matrix's first */
} csr_form;

typedef struct csr_arrays {
    csr_form form;
    void *offsets;
    void *columns;
} csr_arrays;

/* Either two blocks, or arrays that the band's owner reaches where they lie. */
typedef struct csr {
    csr_arrays arrays;
    coppice_block *offsets;
    coppice_block *columns;
} csr;

typedef struct csr_arguments {
    cmrs_shape shape;
    csr_arrays arrays;
} csr_arguments;

/* `data` has the two blocks, if there are any. */
static inline csr_arrays arrays_among(const csr_arrays *given, void *const *data)
{
    csr_arrays found = *given;
    if (found.offsets == NULL) {
        found.offsets = data[0];
        found.columns = data[1];
    }
    return found;
}

static inline void discard_csr(const csr *arrays)
{
    if (arrays->offsets != NULL) {
        block_discard(arrays->offsets);
        block_discard(arrays->columns);
    }
}

/* These two wrap around, as they also read arrays that nobody has checked. integer_at's
 * wide index would lengthen the conversion's kernels. */
ON_HOST_AND_DEVICE static inline int64_t offset_at(const csr_arrays *a, int32_t row)
{
    int64_t given = a->form.offset_bits == 64 ? ((const int64_t *)a->offsets)[row]
                                              : ((const int32_t *)a->offsets)[row];
    return (int64_t)((uint64_t)given - (uint64_t)a->form.first_offset);
}

ON_HOST_AND_DEVICE static inline int64_t column_at(const csr_arrays *a, int32_t e)
{
    int64_t given = a->form.column_bits == 64 ? ((const int64_t *)a->columns)[e]
                                              : ((const int32_t *)a->columns)[e];
    return (int64_t)((uint64_t)given - (uint64_t)a->form.first_column);
}

#endif
