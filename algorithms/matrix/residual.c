#include "algorithms/matrix/residual.h"

#include "algorithms/distribution/readback.h"
#include "codelets/verdict/energy.h"
#include "runtime/status.h"

void submit_residual(const solved_system *system)
{
    submit_matrix_product(-1, system->a, system->x, 1, system->b, system->residual);
}

static component_list components_of_part(const solved_system *system, int part)
{
    const row_components *all = &system->components;
    return (component_list){all->numbers != NULL ? all->numbers[part] : NULL, all->window};
}

void submit_part_sizes(const solved_system *system, const slab *correction,
                       coppice_block *const *results)
{
    for (int p = 0; p < system->x.parts->count; p++) {
        measured_blocks part = {components_of_part(system, p),
                                system->a->row_sums[p],
                                system->a->roundings[p],
                                system->b.blocks[p],
                                part_of_slab(system->x, p),
                                system->residual.blocks[p],
                                correction != NULL ? correction->blocks[p] : NULL,
                                system->scales != NULL ? system->scales[p] : NULL,
                                system->is_unsymmetric};
        if (part.row_sums != NULL) {
            submit_sizes(system->a->matrix->home.context, results[p], &part);
        }
    }
}

void measure_solution(const solved_system *system, const slab *correction,
                      coppice_block *const *results, solution_sizes *sizes)
{
    submit_part_sizes(system, correction, results);
    read_largest(system->a->matrix->home.context, system->x.parts, results, sizes,
                 (int64_t)sizeof *sizes * system->x.columns * system->components.window.count);
}

solution_sizes measure_column(const matrix_values *a, slab v, coppice_block *const *results)
{
    solution_sizes sizes;
    measure_solution(&(solved_system){a, v, v, v, .components = ONE_COMPONENT}, NULL, results,
                     &sizes);
    return sizes;
}

void submit_part_energies(const solved_system *system, coppice_block *sizes,
                          coppice_block *const *results)
{
    const coppice_matrix *matrix = system->a->matrix;
    slab x = system->x;
    submit_halos(matrix, x);
    for (const band *of = matrix->bands; of < matrix->bands + matrix->band_count; of++) {
        cmrs rows = band_with(system->a, of);
        energy_blocks blocks = {components_of_part(system, of->part), sizes,
                                part_of_slab(x, of->part), halo_of(matrix, of, x.columns),
                                system->b.blocks[of->part]};
        submit_energy(matrix->home.context, results[of->part], &rows, &blocks);
    }
    discard_halos(matrix, x.columns);
}

coppice_status explain_verdict(void *unused, int64_t found)
{
    (void)unused;
    switch (found) {
    case B_IS_NOT_FINITE:
        return FAIL(COPPICE_NOT_FINITE, "the right-hand side is not finite: it holds NaN or Inf");
    case X_OVERFLOWS:
        return FAIL(COPPICE_NOT_FINITE,
                    "the solution is not finite: it overflows double precision");
    case X_UNDERFLOWS:
        return FAIL(COPPICE_NOT_FINITE,
                    "the solution underflows double precision to zero: scale the system");
    case X_IS_ROUNDING:
        return FAIL(COPPICE_SINGULAR,
                    "the matrix is singular to working precision, so no digit of the solution can "
                    "be trusted. Is a boundary condition missing?");
    case B_IS_OUT_OF_RANGE:
        return FAIL(COPPICE_SINGULAR,
                    "the matrix is singular, and the right-hand side is outside its range by over "
                    "%g, so there is no solution. Is a boundary condition missing? If not, balance "
                    "the right-hand side, or have it projected",
                    RANGE_TOLERANCE);
    case X_IS_DOUBTFUL:
        return FAIL(
            COPPICE_SINGULAR,
            "the matrix may be singular: no solution was found that can be trusted. If this "
            "was between coppice_begin and coppice_end, a second attempt waits, and looks closer");
    case X_IS_INACCURATE:
        return FAIL(
            COPPICE_NO_CONVERGENCE,
            "the backward error of the solution stays above %g: the pivots are too small, or the "
            "matrix "
            "too far from symmetric for its method, for the steps of refinement that were allowed",
            LARGEST_BACKWARD_ERROR);
    case X_IS_POOR:
        return FAIL(COPPICE_NO_CONVERGENCE,
                    "the backward error of the solution stays above %g. Between coppice_begin and "
                    "coppice_end, a second attempt waits, and looks for better pivots",
                    POOR_BACKWARD_ERROR);
    case SCALES_HAVE_DRIFTED:
        return FAIL(COPPICE_NO_CONVERGENCE,
                    "the rows' scales are too far from those at the analysis for the solution to "
                    "be trusted. Between coppice_begin and coppice_end, a second attempt waits, "
                    "and scales afresh");
    case X_IS_NOT_JUDGED:
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "the matrix may be singular, and has more separate parts than the task graph "
                    "was prepared to judge: over %d, or %d more than before. Solve it once outside "
                    "coppice_begin and coppice_end",
                    COMPONENTS_IN_GRAPH, SPARE_COMPONENTS);
    default:
        return COPPICE_OK;
    }
}
