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

enum { LONGEST_BATCH = 256 };

/* Those from `first`, each checked, with indices from 0 and without mirror images. */
coppice_status read_entries(const entry_stream *entries, int64_t first, int64_t count,
                            entry *batch);

/* Entries in buckets of 2^shift local rows. They lie in the arrays that they will be sorted in. */
typedef struct bucketed_entries {
    int shift; /* at most 16 */
    int source_bits;
    int64_t count; /* of buckets */
    int64_t *starts;
    uint16_t *rows; /* within the bucket */
    int32_t *columns;
    void *sources;
} bucketed_entries;

/* The first counts the entries and their mirror images, which are all local, and fills `starts`.
 * Once the other arrays have that room, the second places them, stably. */
coppice_status count_in_buckets(const coppice_matrix *matrix, const entry_stream *given,
                                bucketed_entries *buckets, arena *memory, int64_t **cursors);
coppice_status deal_to_buckets(const coppice_matrix *matrix, const entry_stream *given,
                               const bucketed_entries *buckets, int64_t *cursors);

/* Collective. Replace the entries by those of all ranks that lie in this rank's rows; listed ones
 * stay so. `status` is this rank's so far. */
coppice_status send_to_rows(const coppice_matrix *matrix, coppice_status status, arena *memory,
                            entry_stream *entries);

/* Entry e of the local rows is the sum of the given values sources[runs[e]] to
 * sources[runs[e + 1] - 1]. Without repeats `runs` is NULL, and it is value sources[e]. */
typedef struct entry_sources {
    int64_t *runs;
    void *sources;
    int bits; /* of a source: 32 where that is enough */

    /* For a GPU, or NULL. */
    void *pinned_columns;
    void *pinned_sources;
} entry_sources;

/* Fill the matrix's offsets and columns. `sums` has its bits already, and lives in `memory`. */
coppice_status sort_into_rows(coppice_matrix *matrix, const entry_stream *entries, arena *memory,
                              entry_sources *sums);

/* Collective. Number the given values through all ranks, and give them blocks. */
coppice_status lay_out_given(coppice_matrix *matrix);

/* Collective. Then all of the above, on the host; the bands; and the route of their values. */
coppice_status assemble_pattern(coppice_matrix *matrix, const coppice_sparse *described);

/* Collective. Its steps once the entries are open, for sources that lie in those parts. `status` is
 * this rank's so far. It releases `unsorted`, which has the entries, as soon as it can. */
coppice_status assemble_entries(coppice_matrix *matrix, coppice_status status, entry_stream entries,
                                const partition *sources, arena *unsorted);

/* Collective. Before either: for a matrix of zeros but for its context and shape. */
coppice_status start_matrix(coppice_matrix *matrix);

#endif
