/* From a spec to its generator. */
#include "formats/generate/graph_specs.h"
#include "formats/generate/stencils.h"

#include <coppice/io.h>

int coppice_is_matrix_spec(const char *text)
{
    return text != NULL && (is_stencil_spec(text) || coppice_is_graph_spec(text));
}

static coppice_status generate_share(const char *spec, uint64_t seed, int part, int parts,
                                     triplets *list)
{
    if (!coppice_is_matrix_spec(spec)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "\"%s\" is not a matrix generator; there are poisson2d:N, poisson3d:N, "
                    "solid3d:N, shifted3d:N, kkt3d:N, stokes3d:N, convection3d:N, "
                    "helmholtz3d:N, " GRAPH_SPECS,
                    spec != NULL ? spec : "");
    }
    if (part < 0 || part >= parts) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "part %d is not one of %d parts, counted from 0",
                    part, parts);
    }
    return coppice_is_graph_spec(spec) ? generate_graph_matrix(spec, seed, part, parts, list)
                                       : generate_stencil(spec, part, parts, list);
}

coppice_status coppice_generate_seeded_matrix(const char *spec, uint64_t seed, int part, int parts,
                                              coppice_sparse **matrix)
{
    triplets list = {.name = spec};
    return triplets_deliver(&list, generate_share(spec, seed, part, parts, &list), matrix);
}

coppice_status coppice_generate_matrix(const char *spec, int part, int parts,
                                       coppice_sparse **matrix)
{
    return coppice_generate_seeded_matrix(spec, 1, part, parts, matrix);
}
