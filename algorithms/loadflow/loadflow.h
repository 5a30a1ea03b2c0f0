/* This room solves load flows by backward and forward sweeps. A network is prepared once:
 * checked (arguments.h), turned into a forest (tree.h) and laid out in one block (layout.h).
 * solve.c then runs each call's scenarios in batches (batches.h) or level by level (levels.h).
 *
 * This header has the prepared network. Rank 0 alone sees the caller's network and arrays; the
 * other ranks learn the shape and the options from it. The block does not change once it is laid
 * out, and nothing of the caller's is kept. */
#ifndef ALGORITHMS_LOADFLOW_LOADFLOW_H
#define ALGORITHMS_LOADFLOW_LOADFLOW_H

#include "codelets/loadflow/scenarios.h"

struct coppice_loadflow {
    store home;
    feeder_shape shape;
    coppice_loadflow_options options;
    coppice_block *network; /* with rank 0, and copied to the others when they first need it */
    int64_t scenarios;      /* of the latest call, like the next */
    int64_t converged;
};

#endif
