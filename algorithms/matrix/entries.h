/* From the callers' arrays, in any format and on any rank, to sorted rows on their owners. */
#ifndef ALGORITHMS_MATRIX_ENTRIES_H
#define ALGORITHMS_MATRIX_ENTRIES_H

#include "algorithms/matrix/matrix.h"
#include "runtime/ranks/collective.h"

/* `source` numbers a given value, through all ranks. A complex entry is the first of its block in
 * the real form, and has twice that number, plus 1 for the conjugate. */
typedef struct entry {
    int32_t row;
    int32_t column;
    int64_t source;
} entry;

/* Entries that can be read from any place on: listed ones, or else a caller's. */
typedef struct entry_stream {
    int64_t count;
    bool is_mirrored; /* each stands for its mirror image too */
    const entry *listed;

    const coppice_sparse *described;
    const void *rows; /* on the host */
    const void *columns;
    int64_t first_source;
} entry_stream;

coppice_status open_entries(const coppice_sparse *described, int64_t first_source, arena *memory,
                            entry_stream *entries);

/* Those from `first`, each checked, with indices from 0 and without mirror images. */
coppice_status read_entries(const entry_stream *entries, int64_t first, int64_t count,
                            entry *batch);

/* In place of a shift. */
enum { BY_RANK = -1 };

/* Group the entries and their mirror images, stably, by the rank that has their row; or, if all
 * are local, by their local row shifted right. The result lives in `memory`. */
coppice_status deal_entries(const coppice_matrix *matrix, const entry_stream *given, int shift,
                            int64_t groups, arena *memory, parcels *dealt);

/* Collective. Replace the entries by those of all ranks that lie in this rank's rows; listed ones
 * stay so. `status` is this rank's so far. */
coppice_status send_to_rows(const coppice_matrix *matrix, coppice_status status, arena *memory,
                            entry_stream *entries);

/* Entry e of the local rows is the sum of the given values sources[runs[e]] to
 * sources[runs[e + 1] - 1]. Without repeats `runs` is NULL, and it is value sources[e]. */
typedef struct entry_sources {
    int64_t *runs;
    int64_t *sources;
} entry_sources;

/* Fill the matrix's offsets and columns. The result lives in `memory`. */
coppice_status sort_into_rows(coppice_matrix *matrix, const entry_stream *entries, arena *memory,
                              entry_sources *sums);

/* Collective. All of the above, on the host; then the bands, and the route of their values. */
coppice_status assemble_pattern(coppice_matrix *matrix, const coppice_sparse *described);

/* Collective. Its steps once the entries are open, for sources that lie in those parts. `status` is
 * this rank's so far. It releases `unsorted`, which has the entries, as soon as it can. */
coppice_status assemble_entries(coppice_matrix *matrix, coppice_status status, entry_stream entries,
                                const partition *sources, arena *unsorted);

/* Collective. Before either: for a matrix of zeros but for its context and shape. */
coppice_status start_matrix(coppice_matrix *matrix);

#endif
