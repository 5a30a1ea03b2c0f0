#include "codelets/launch.cuh"

extern "C" {
#include "codelets/chain/unfold.h"
}

static __global__ void unfold(unfold_arguments at, vertex_state *states, const char *tile)
{
    unfold_tile(&at, states, tile);
}

void unfold_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    unfold<<<1, 1, 0, stream_of(self)>>>(*static_cast<const unfold_arguments *>(arguments),
                                         static_cast<vertex_state *>(data[0]),
                                         static_cast<const char *>(data[1]));
}
