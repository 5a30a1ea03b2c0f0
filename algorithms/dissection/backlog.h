/* The cores share the parts that wait, and take the largest first. No part waits for another. While
 * the parts are few, several cores work on each: one for an attempt, or for a share of its split.
 */
#ifndef ALGORITHMS_DISSECTION_BACKLOG_H
#define ALGORITHMS_DISSECTION_BACKLOG_H

#include "codelets/dissection/part.h"

#include <coppice/context.h>

/* Find the job's kind, and fill this rank's places of the order. */
coppice_status dissect_whole(coppice_context *context, dissection *job);

#endif
