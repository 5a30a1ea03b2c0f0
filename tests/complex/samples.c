/* The samples of each kind of complex matrix. Only the singular ones are refined. */
#include "tests/complex/groups.h"
#include "tests/indefinite/comparison.h"
#include "tests/support/phases.h"

entry_list matrix_of(const sample *chosen, coppice_solver_options *options)
{
    entry_list a = chosen->values == GENERAL_VALUES ? unsymmetric_sample(chosen, options)
                                                    : symmetric_sample(chosen, options);
    give_phases(&(dice){1}, &a, chosen->values, chosen->is >= PERTURBED ? CONGRUENT : FREE_PHASES);
    return a;
}

#define OF_KIND(name, kind, definite, is, size, tile, subtree)                                     \
    NAMED_SAMPLE(name "_" #is "_" #size "_tile_" #tile, is, size, tile, subtree, kind,             \
                 .is_definite = (definite))
#define DEFINITE(...) OF_KIND("definite", HERMITIAN_VALUES, true, __VA_ARGS__)
#define HERMITIAN(...) OF_KIND("hermitian", HERMITIAN_VALUES, false, __VA_ARGS__)
#define COMPLEX_SYMMETRIC(...) OF_KIND("symmetric", SYMMETRIC_VALUES, false, __VA_ARGS__)
#define GENERAL(...) OF_KIND("general", GENERAL_VALUES, false, __VA_ARGS__)

/* Fronts of up to 32 and 64 rows, larger ones in a subtree, trees, tiles, tiles that make a branch,
 * and tiles of over 256. */
#define EVERY_SIZE(OF, dense, mesh)                                                                \
    OF(dense, 20, 0, 0), OF(dense, 50, 0, 0), OF(dense, 150, 0, 0), OF(mesh, 900, 0, 0),           \
        OF(mesh, 300, 24, 32768), OF(dense, 200, 70, 4096), OF(dense, 200, 64, 4096),              \
        OF(dense, 540, 270, 4096)

#define WITH_PIVOTS(OF)                                                                            \
    OF(IN_ORDER_DENSE, 20, 0, 0), OF(IN_ORDER_DENSE, 50, 0, 0), OF(IN_ORDER_DENSE, 100, 0, 0),     \
        OF(IN_ORDER_MESH, 300, 24, 32768), EVERY_SIZE(OF, PIVOTED_DENSE, PIVOTED_MESH),            \
        OF(PERTURBED, 40, 0, 0), OF(SINGULAR, 4, 24, 8192)

const struct CMUnitTest samples[] = {
    EVERY_SIZE(DEFINITE, IN_ORDER_DENSE, IN_ORDER_MESH),
    WITH_PIVOTS(HERMITIAN),
    WITH_PIVOTS(COMPLEX_SYMMETRIC),
    WITH_PIVOTS(GENERAL),
};

const size_t sample_count = COUNT_OF(samples);

const test_group cpu_against_cuda_group = {"cpu_against_cuda", samples, COUNT_OF(samples),
                                           compute_on_cores};
