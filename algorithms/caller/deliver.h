/* Handing results to callers: 32-bit integers to their arrays, on whichever ranks the two are,
 * and triplets in arrays of ours. Each rank may ask for any range of a result, or for none, and
 * only those ranges travel.
 *
 * coppice_sparse_free and coppice_dense_free are here too. They free() the description and each
 * of its arrays, so whatever makes one for a caller allocates those apart, and not in an arena. */
#ifndef ALGORITHMS_CALLER_DELIVER_H
#define ALGORITHMS_CALLER_DELIVER_H

#include "runtime/data/block.h"

#include <coppice/arrays.h>

/* Check a caller's array, named `name`, for a result of `total` elements, and fill in the defaults.
 * NULL gives an empty range. Not collective: follow it with agree. */
coppice_status accept_integers(const coppice_integers *given, int64_t total, const char *name,
                               coppice_integers *accepted);

/* Elements [first, first + count) of a result lie in `data` from element `at` on. Only the owner's
 * rank needs `data`. */
typedef struct integer_run {
    coppice_block *data;
    int owner;
    int64_t at;
    int64_t first;
    int64_t count;
} integer_run;

/* Collective; waits for its own tasks. All ranks list the same runs. `addend`, such as the graph's
 * base, is added to each element. */
coppice_status deliver_runs(coppice_context *context, const integer_run *runs, int count,
                            int32_t addend, const coppice_integers *accepted);

/* Collective. Accept `given` and deliver to it a result of `count` elements that lies in one block,
 * which is NULL if there are none. */
coppice_status deliver_words(coppice_context *context, coppice_block *words, int64_t count,
                             int32_t addend, const char *name, const coppice_integers *given);

/* A square matrix of `room` zeroed entries with 32-bit indices, to be filled. A value has `width`
 * doubles, which may be 0. Unless it is NULL it needs coppice_sparse_free, after a failure too. */
coppice_status allocate_triplets(int64_t order, int64_t room, int width, int base,
                                 coppice_sparse **made);

#endif
