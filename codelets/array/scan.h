/* Prefix sums of 32-bit words. */
#ifndef CODELETS_ARRAY_SCAN_H
#define CODELETS_ARRAY_SCAN_H

#include "codelets/team.h"

/* Replace each of `count` words with the sum of those before it, and put the total behind them. The
 * tally finds the total. */
void submit_scan(coppice_context *context, coppice_block *counts, coppice_block *words,
                 int32_t count, coppice_block *scratch);

static inline int64_t scan_scratch_bytes(int32_t count)
{
    return count / 16 + (64 << 10);
}

/* The same within a CUDA codelet. False after a fault. */
bool scan_on_gpu(const coppice_worker *self, int32_t *words, int32_t count, void *scratch);

coppice_task_function scan_cuda;

#endif
