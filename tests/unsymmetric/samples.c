/* The samples of LU. */
#include "tests/indefinite/comparison.h"
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

entry_list matrix_of(const sample *chosen, coppice_solver_options *options)
{
    options->method = COPPICE_METHOD_LU;
    if (chosen->is >= PERTURBED) {
        return chosen->is == SINGULAR ? drifting_grids(chosen->size, 3, 0.125, 0)
                                      : singular_leaves(chosen->size);
    }
    dice random = {(uint64_t)chosen->size};
    bool is_dense = chosen->is == IN_ORDER_DENSE || chosen->is == PIVOTED_DENSE;
    entry_list lower = draw_spd(&random, is_dense ? DENSE : GRID, chosen->size);
    entry_list a = general_form(&lower);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        if (chosen->is < PIVOTED_DENSE) {
            e->value *= e->row == e->column ? 1 : draw_between(&random, 0.5, 1);
            e->value *= e->row % 3 == 0 ? -1 : 1;
        } else {
            e->value = draw_between(&random, -1, 1);
        }
    }
    free_entries(&lower);
    return a;
}

/* A GPU has kernels of their own for the small fronts that it holds whole. */
const struct CMUnitTest samples[] = {
    SAMPLE(IN_ORDER_DENSE, 20, 0, 0),       SAMPLE(PIVOTED_DENSE, 20, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 50, 0, 0),       SAMPLE(PIVOTED_DENSE, 50, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 100, 0, 0),      SAMPLE(PIVOTED_DENSE, 100, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 210, 0, 0),      SAMPLE(PIVOTED_DENSE, 210, 0, 0),
    SAMPLE(IN_ORDER_MESH, 1700, 0, 0),      SAMPLE(PIVOTED_MESH, 1700, 0, 0),
    SAMPLE(IN_ORDER_DENSE, 330, 150, 4096), SAMPLE(PIVOTED_DENSE, 330, 150, 4096),
    SAMPLE(IN_ORDER_MESH, 500, 37, 32768),  SAMPLE(PIVOTED_MESH, 500, 37, 32768),
    SAMPLE(PERTURBED, 100, 0, 0),           SAMPLE(SINGULAR, 4, 0, 0),
    SAMPLE(SINGULAR, 12, 24, 8192),
};

const size_t sample_count = COUNT_OF(samples);

const test_group cpu_against_cuda_group = {"cpu_against_cuda", samples, COUNT_OF(samples),
                                           compute_on_cores};
