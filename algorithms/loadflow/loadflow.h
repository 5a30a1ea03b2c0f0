/* A prepared network, and one call's work on it. */
#ifndef ALGORITHMS_LOADFLOW_LOADFLOW_H
#define ALGORITHMS_LOADFLOW_LOADFLOW_H

#include "codelets/loadflow/scenarios.h"

struct coppice_loadflow {
    store home;
    feeder_shape shape;
    coppice_loadflow_options options;
    coppice_block *network; /* with rank 0, and copied to the others when they first need it */
    int64_t scenarios;
    int64_t converged;
};

#endif
