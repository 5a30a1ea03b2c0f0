/* The large bands of a round's attempts, cut together by a rank's first GPU. */
#ifndef ALGORITHMS_DISSECTION_BANDS_H
#define ALGORITHMS_DISSECTION_BANDS_H

#include "codelets/dissection/attempts.h"

/* The arcs below which an attempt's own core cuts a band sooner. */
int32_t least_band_for_a_gpu(const coppice_context *context);

/* Move the bands of `count` attempts until they rest. Those too large for a task stay as they are,
 * for finish_attempt. */
coppice_status cut_bands_together(coppice_context *context, attempt *attempts, int count);

#endif
