/* A strip is a long connected graph in which every layer of a search is narrow, as in a band, a bar
 * or a chain. The layers of that one search are then all the separators that it needs. */
#ifndef CODELETS_DISSECTION_STRIP_H
#define CODELETS_DISSECTION_STRIP_H

#include "codelets/dissection/part.h"

#include <coppice/context.h>

/* Orders the whole graph if it is one. Most other graphs show it within a few layers. */
coppice_status order_if_strip(coppice_context *context, const dissection *job, bool *is_strip);

#endif
