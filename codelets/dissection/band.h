/* Improving a separator by the lightest cut of a band around it. */
#ifndef CODELETS_DISSECTION_BAND_H
#define CODELETS_DISSECTION_BAND_H

#include "codelets/dissection/effort.h"
#include "codelets/dissection/refine.h"

/* While the cut gains, another band is laid around it. A thick separator gets none. */
coppice_status refine_by_bands(const level *graph, effort allowed, refinement *state);

#endif
