/* Gives each presented GPU multiprocessors of its own, as many as $COPPICE_PRESENTED_SLICES lists
 * for it: "16,48" presents two. Their streams come from CUDA's green contexts, which belong to this
 * process alone and need CUDA 12.5. Slices share the card's memory and its bandwidth. */
#ifndef TESTS_SUPPORT_SLICES_H
#define TESTS_SUPPORT_SLICES_H

#include <cuda_runtime_api.h>

/* 0 if the card is not cut. */
int slice_count(void);
int slice_multiprocessors(int slice);

/* The card's own context is open. If the card cannot be cut so, it ends the process as a test
 * that is skipped. */
cudaStream_t create_slice_stream(int slice, int priority);

#endif
