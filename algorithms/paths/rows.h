/* From the labels of a batch to the callers' matrices, the receiver and the summary. All ranks call
 * these for every batch. */
#ifndef ALGORITHMS_PATHS_ROWS_H
#define ALGORITHMS_PATHS_ROWS_H

#include "algorithms/paths/plan.h"

/* Report the rows, and send them to the ranks that want them. */
void submit_rows(const path_query *query, const row_batch *batch);

/* Whether a receiver or a copy takes them from blocks, on any rank. */
bool are_rows_staged(const path_query *query, const row_batch *batch);

/* Wait for what this rank needs of them, and pass it on. Not collective. */
coppice_status take_rows(path_query *query, const row_batch *batch);

#endif
