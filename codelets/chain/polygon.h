/* The cheapest order as the cheapest triangulation of a polygon, after Hu and Shing (1982, 1984)
 * and Yao (1982). Each step needs the heap that the one before left, so only a core runs it. */
#ifndef CODELETS_CHAIN_POLYGON_H
#define CODELETS_CHAIN_POLYGON_H

#include "codelets/chain/span.h"

/* All on the host. `space` has polygon_bytes, zeroed. */
typedef struct polygon_job {
    int32_t matrices;
    const uint32_t *dimensions;
    void *space;
    int32_t *ends;
} polygon_job;

int64_t polygon_bytes(int32_t matrices);

/* `least` gets an exact_cost. */
void submit_polygon(coppice_context *context, coppice_block *least, polygon_job job);

#endif
