/* The parts that one core each can halve. No core waits for a round to end: each takes the largest
 * part that waits, and leaves its two sides. */
#ifndef ALGORITHMS_DISSECTION_BACKLOG_H
#define ALGORITHMS_DISSECTION_BACKLOG_H

#include "codelets/dissection/part.h"

/* Order the pieces. Those that were taken are freed and cleared. */
coppice_status dissect_backlog(coppice_context *context, const dissection *job, graph_piece *pieces,
                               int count);

#endif
