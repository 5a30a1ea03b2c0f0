/* When to stop searching in parallel, and hand the open vertices to one core.
 *
 * Rounds cost time, and earn what one core would have needed for their work, though never more than
 * it needs for the whole remainder. Once they have cost more than they earned, the front is too
 * narrow to pay. Both are estimates from counts, so the choice does not follow a clock's noise.
 *
 * A walk has at most one remainder. Once `remainder.lists` is set the searches return early, with
 * vertices still open, and it is for their caller to finish those on the root. */
#ifndef ALGORITHMS_TRAVERSAL_REMAINDER_H
#define ALGORITHMS_TRAVERSAL_REMAINDER_H

#include "algorithms/traversal/traversal.h"

void note_settled(traversal *walk, int64_t vertices);

/* After a round of the first `count` ways. */
void account_for_round(traversal *walk, int count, int launches);

/* Collective. If it is time, and the remainder fits the root, give the walk that remainder and
 * share `settled`. */
coppice_status consider_gathering(traversal *walk);

#endif
