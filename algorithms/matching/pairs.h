/* matching/ prepares an indefinite matrix for fronts that keep their size: it scales the rows by a
 * matching, and orders them so that each has a pivot when its turn comes.
 *
 * The matching's cycles are split into pairs. A row whose scaled diagonal entry is *weak* has a
 * pivot only once its partner has been eliminated, so it *follows* that, or a stand-in (leaders.c).
 * Two rows with next to nothing on the diagonal are *tied*: they are one 2 x 2 pivot, and lie side
 * by side in one supernode, from an even offset. */
#ifndef ALGORITHMS_MATCHING_PAIRS_H
#define ALGORITHMS_MATCHING_PAIRS_H

#include "algorithms/matching/matching.h"
#include "algorithms/symbolic/ordering.h"
#include "algorithms/symbolic/tree.h"

/* A scaled diagonal entry is weak under the first, and a pair is tied with both under the second.
 */
#define WEAK_DIAGONAL 1e-2
#define TIED_DIAGONAL 1e-5

typedef enum row_role {
    STANDS_ALONE,
    LEADS,
    FOLLOWS,
    FIRST_TIED,
    SECOND_TIED,
    CLOSES_CYCLE /* the weak row that an odd cycle leaves over; it follows all the others */
} row_role;

/* Start it as zeros. */
typedef struct row_pairs {
    matched_matrix matched;
    int32_t count; /* of pairs, and rows that close a cycle; the arrays may be NULL without any */
    int32_t ties;
    uint8_t *roles;
    int32_t *partners; /* of the rows of pairs */
} row_pairs;

static inline bool is_tied(const row_pairs *pairs, int32_t row)
{
    return pairs->roles[row] == FIRST_TIED || pairs->roles[row] == SECOND_TIED;
}

/* From `matched`. */
coppice_status find_pairs(row_pairs *pairs, arena *memory);

/* Collective. As find_ordering, but the order is one that the pairs allow, and the columns are
 * counted with the 2 x 2 pivots. Given back, that order stays as it is. */
coppice_status order_with_pairs(lists graph, ordering_request asked, const row_pairs *pairs,
                                ordered_graph *result);

/* One of its steps. `leaders` gets, for each row that follows, a row that comes early and can stand
 * in for its partner, or else that partner. */
coppice_status choose_leaders(const row_pairs *pairs, const int32_t *position, int32_t *leaders);

/* Once the tree is numbered: rearrange the pivots of each supernode for the tied pairs. */
coppice_status align_ties(const row_pairs *pairs, const assembly_tree *tree, elimination *columns,
                          int32_t *permutation, int32_t *position);

#endif
