/* Growing a matching of rows to columns that has the largest sum of levels for its size, by
 * shortest augmenting paths (Duff and Koster). */
#ifndef ALGORITHMS_SYMBOLIC_AUGMENT_H
#define ALGORITHMS_SYMBOLIC_AUGMENT_H

#include "algorithms/symbolic/magnitudes.h"

enum { UNMATCHED = -1 };

/* An entry's *slack* is what its level lacks of the sum of its row's and its column's price. It is
 * never negative, and the entry is *tight* with at most this. That absorbs the rounding of levels,
 * which would else turn a choice among equal entries into a long search. */
enum { TIGHT_SLACK = 3 };

/* Matched entries are tight. */
typedef struct assignment {
    magnitudes a;
    int64_t *row_prices;
    int64_t *column_prices;
    int32_t *column_of;
    int32_t *row_of;

    /* Unmatched rows. Where some are hopeless, the slacks of other rows in the columns that those
     * reach may be negative. */
    int32_t hopeless;  /* no path serves them */
    int32_t abandoned; /* their paths were too long to look for */
} assignment;

/* From the prices alone. Serial, and its work is bounded by a multiple of the entries. */
coppice_status assign_columns(assignment *matching);

#endif
