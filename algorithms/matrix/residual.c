/* How well a vector solves a system. */
#include "algorithms/matrix/matrix.h"

#include "codelets/array/largest.h"
#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

enum { RESIDUAL, SOLUTION, RIGHT_SIDE, NORM_KINDS };

coppice_block **blocks_for_norms(store *home, const partition *parts, int32_t columns)
{
    coppice_block **norms = NEW(&home->memory, coppice_block *, parts->count);
    for (int p = 0; p < parts->count && norms != NULL; p++) {
        if (place_is_local(home->context, parts->owners[p])) {
            norms[p] = block_create(home, parts->owners[p], array_bytes(NORM_KINDS, columns));
        }
    }
    return norms;
}

static void measure_norms(coppice_context *context, slab b, slab x, slab r,
                          coppice_block *const *results, double *norms)
{
    size_t bytes = (size_t)array_bytes(NORM_KINDS, x.columns);
    for (int p = 0; p < x.parts->count; p++) {
        if (results[p] != NULL) {
            array measured[NORM_KINDS] = {part_of_slab(r, p), part_of_slab(x, p),
                                          part_of_slab(b, p)};
            submit_largest(context, results[p], measured, NORM_KINDS);
        }
    }
    for (int p = 0; p < x.parts->count; p++) {
        if (results[p] != NULL) {
            keep_larger_magnitudes(norms, block_open(results[p], COPPICE_READ), bytes);
            block_close(results[p]);
        }
    }
    reduce(context, norms, bytes, keep_larger_magnitudes);
}

coppice_status measure_backward_error(coppice_matrix *a, slab b, slab x, slab r,
                                      coppice_block *const *norms, double *error)
{
    double found[NORM_KINDS * SLAB_WIDTH] = {0};
    submit_matrix_product(-1, a, x, 1, b, r);
    measure_norms(a->home.context, b, x, r, norms, found);
    double a_norm = matrix_norm(a);
    *error = 0;
    for (int32_t c = 0; c < x.columns; c++) {
        double residual = found[RESIDUAL * x.columns + c];
        double x_norm = found[SOLUTION * x.columns + c];
        double b_norm = found[RIGHT_SIDE * x.columns + c];
        if (!isfinite(b_norm) || !isfinite(x_norm)) {
            return FAIL(COPPICE_NOT_FINITE,
                        isfinite(b_norm)
                            ? "the solution is not finite: it overflows double precision"
                            : "the right-hand side is not finite: it holds NaN or Inf");
        }
        *error =
            larger_magnitude(*error, residual == 0 ? 0 : residual / (a_norm * x_norm + b_norm));
    }
    return COPPICE_OK;
}
