/* Searching from one source on the graph's parts, where they lie. It serves a graph that is too
 * large for one task, and a query with too few sources to occupy the workers. */
#ifndef ALGORITHMS_PATHS_ROUNDS_H
#define ALGORITHMS_PATHS_ROUNDS_H

#include "algorithms/paths/query.h"
#include "codelets/paths/search.h"

/* Collective; waits. Does what submit_path_search does for one row. The blocks are those of the
 * first part's owner, and need no `work`. If `may_give_up`, a search whose rounds cost more than
 * they save ends early, without `is_done`. */
coppice_status search_in_rounds(const path_query *query, search_blocks blocks,
                                search_arguments given, bool may_give_up, bool *is_done);

#endif
