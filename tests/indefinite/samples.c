/* The samples of LDL^T. */
#include "tests/indefinite/comparison.h"
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"

entry_list matrix_of(const sample *chosen, coppice_solver_options *options)
{
    options->method = COPPICE_METHOD_LDLT;
    options->is_quasi_definite = chosen->is == PERTURBED;
    dice random = {(uint64_t)chosen->size};
    if (chosen->is >= PERTURBED) {
        return chosen->is == SINGULAR ? curl_curl(chosen->size)
                                      : saddle_point(&random, chosen->size, 1, 0);
    }
    bool is_dense = chosen->is == IN_ORDER_DENSE || chosen->is == PIVOTED_DENSE;
    entry_list a = draw_spd(&random, is_dense ? DENSE : GRID, chosen->size);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        if (chosen->is < PIVOTED_DENSE) {
            e->value *= e->row % 3 == 0 && e->column % 3 == 0 ? -1 : 1;
        } else {
            e->value = draw_between(&random, -1, 1) * (e->row == e->column ? 0.01 : 1);
        }
    }
    return a;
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
    SAMPLE(PERTURBED, 100, 0, 0),           SAMPLE(SINGULAR, 3, 0, 0),
    SAMPLE(SINGULAR, 5, 37, 32768),
};

const size_t sample_count = COUNT_OF(samples);

const test_group cpu_against_cuda_group = {"cpu_against_cuda", samples, COUNT_OF(samples),
                                           compute_on_cores};
