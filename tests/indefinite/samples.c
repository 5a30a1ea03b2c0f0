/* The samples of LDL^T. */
#include "tests/indefinite/comparison.h"
#include "tests/indefinite/groups.h"

entry_list matrix_of(const sample *chosen, coppice_solver_options *options)
{
    return symmetric_sample(chosen, options);
}

/* A GPU holds fronts of up to 32, 64 and 128 rows whole, each by a kernel of its own. */
const struct CMUnitTest samples[] = {
    SAMPLE(IN_ORDER_DENSE, 20, 0, 0),       SAMPLE(PIVOTED_DENSE, 20, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 50, 0, 0),       SAMPLE(PIVOTED_DENSE, 50, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 100, 0, 0),      SAMPLE(PIVOTED_DENSE, 100, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 210, 0, 0),      SAMPLE(PIVOTED_DENSE, 210, 0, 0),
    SAMPLE(IN_ORDER_MESH, 1700, 0, 0),      SAMPLE(PIVOTED_MESH, 1700, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 330, 150, 4096), SAMPLE(PIVOTED_DENSE, 330, 150, 4096),
    SAMPLE(IN_ORDER_MESH, 500, 37, 32768),  SAMPLE(PIVOTED_MESH, 500, 37, 32768),
    SAMPLE(PIVOTED_DENSE, 330, 128, 4096),  SAMPLE(PIVOTED_MESH, 1700, 64, 32768),
    SAMPLE(PERTURBED, 100, 0, 0),           SAMPLE(SINGULAR, 3, 0, 0),
    SAMPLE(SINGULAR, 5, 37, 32768),
};

const size_t sample_count = COUNT_OF(samples);

const test_group cpu_against_cuda_group = {"cpu_against_cuda", samples, COUNT_OF(samples),
                                           compute_on_cores};
