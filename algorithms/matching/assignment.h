/* The assignment problem behind the matching: a column for each row, with the largest sum of
 * levels. Where that is a long task, the sum is only nearly the largest. */
#ifndef ALGORITHMS_MATCHING_ASSIGNMENT_H
#define ALGORITHMS_MATCHING_ASSIGNMENT_H

#include "algorithms/matching/magnitudes.h"

enum { UNMATCHED = -1 };

/* An entry's *slack* is what its level lacks of the sum of its row's and its column's price. It is
 * never negative, and the entry is *tight* with at most this. That absorbs the rounding of levels,
 * which would else turn a choice among equal entries into a long search. */
enum { TIGHT_SLACK = 3 };

/* Matched entries are tight, or have a few bits of slack if the task was long. */
typedef struct assignment {
    magnitudes a;
    bool is_strict; /* the greedy start takes only tight entries, however many rows that leaves */
    int64_t *row_prices;
    int64_t *column_prices;
    int32_t *column_of;
    int32_t *row_of;

    /* Unmatched rows. Where some are hopeless, the slacks of other rows in the columns that those
     * reach may be negative. */
    int32_t hopeless;  /* no path serves them */
    int32_t abandoned; /* their paths were too long to look for */
} assignment;

static inline int64_t slack_of(const assignment *m, int32_t row, int32_t column, int32_t level)
{
    return level == NO_LEVEL ? INT64_MAX : m->row_prices[row] + m->column_prices[column] - level;
}

static inline void assign(const assignment *m, int32_t row, int32_t column)
{
    m->column_of[row] = column;
    m->row_of[column] = row;
}

/* The arrays stay NULL if the diagonal is the answer, as in a positive definite matrix. */
coppice_status find_assignment(magnitudes a, bool is_strict, arena *memory, assignment *found);

/* For those rows: the least prices that leave no slack negative, given those of the columns. A row
 * of zeros gets NO_PRICE. */
enum { NO_PRICE = INT32_MIN };
void lower_prices(magnitudes a, const int64_t *others, int64_t *prices, portion part);

/* Its serial steps. The first starts anew from the prices, and returns how many rows it leaves. The
 * work of the second is bounded by a multiple of the entries. */
int32_t assign_greedily(const assignment *m);
coppice_status assign_by_paths(assignment *matching);

/* Serve as many of the unmatched rows as the pattern allows, whatever that takes. Entries with less
 * slack are tried first, and the zeros among those `stored` last. The prices stay as they are. */
coppice_status complete_assignment(const assignment *m, lists stored);

#endif
