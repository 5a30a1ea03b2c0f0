/* From a rank's rows in CSR form to bands in CMRS form. */
#ifndef ALGORITHMS_MATRIX_BANDS_H
#define ALGORITHMS_MATRIX_BANDS_H

#include "algorithms/matrix/entries.h"

/* This rank's rows, in the memory of the caller or of the host. */
typedef struct local_csr {
    csr_form form;
    const void *offsets;
    const void *columns;
    int64_t entries;
    coppice_memory memory;
    const double *values; /* or NULL */
} local_csr;

/* Collective; waits. `status` is this rank's so far. Make the bands and the route
 * to their halos. The arrays are canonical if the offsets are sound and the columns of each row
 * ascend within the matrix; if any rank's are not, the matrix is left half built. */
coppice_status build_bands(coppice_matrix *matrix, coppice_status status, const local_csr *rows,
                           bool *is_canonical);

/* The step of it that fills the local bands, once each has its rows, entries and own columns. */
coppice_status convert_bands(coppice_matrix *matrix, const local_csr *rows, bool *is_canonical);

#endif
