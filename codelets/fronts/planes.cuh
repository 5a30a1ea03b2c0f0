// A kernel that does the same in both planes of LU takes the plane from its grid's third dimension.
// PLANES is a constant, so that a symmetric factor pays nothing for it.
#ifndef CODELETS_FRONTS_PLANES_CUH
#define CODELETS_FRONTS_PLANES_CUH

#include "codelets/launch.cuh"

template <int PLANES> __device__ int own_plane()
{
    return PLANES == 1 ? 0 : blockIdx.z;
}

// That of the factor which a product transposes.
template <int PLANES> __device__ int other_plane()
{
    return PLANES - 1 - own_plane<PLANES>();
}

#endif
