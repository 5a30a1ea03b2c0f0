/* From the callers' arrays, in any format and on any rank, to sorted rows on their owners. */
#ifndef ALGORITHMS_MATRIX_ENTRIES_H
#define ALGORITHMS_MATRIX_ENTRIES_H

#include "algorithms/matrix/matrix.h"

/* `source` numbers a given value, through all ranks. */
typedef struct entry {
    int32_t row;
    int32_t column;
    int64_t source;
} entry;

coppice_status check_index_form(int bits, int base);

/* Check all but the arrays, and fill in the defaults. */
coppice_status read_description(const coppice_sparse *given, coppice_sparse *described);

/* One of its index arrays where the host can read it: as it is, or copied to `memory`. */
coppice_status indices_on_host(const coppice_sparse *a, const void *indices, int64_t count,
                               arena *memory, const void **on_host);

/* The offsets of CSR or CSC, on the host. */
coppice_status check_offsets(const coppice_sparse *a, const void *offsets);

/* The described entries from 0, each checked, with sources from `first_source`. */
coppice_status read_entries(const coppice_sparse *described, int64_t first_source, arena *memory,
                            entry **entries);

/* Collective. Send each entry, and with `mirrored` its mirror image too, to the rank that has its
 * row. `status` is this rank's so far. */
coppice_status send_to_rows(const coppice_matrix *matrix, coppice_status status, entry *entries,
                            int64_t count, bool mirrored, arena *memory, entry **received,
                            int64_t *received_count);

/* Entry e of the local rows is the sum of the given values sources[runs[e]] to
 * sources[runs[e + 1] - 1]. */
typedef struct entry_sources {
    int64_t *runs;
    int64_t *sources;
} entry_sources;

/* Fill the matrix's offsets and columns. The result lives in `memory`. */
coppice_status sort_into_rows(coppice_matrix *matrix, const entry *entries, int64_t count,
                              arena *memory, entry_sources *sums);

/* Collective. All of the above, on the host; then the bands, and the route of their values. */
coppice_status assemble_pattern(coppice_matrix *matrix, const coppice_sparse *described);

#endif
