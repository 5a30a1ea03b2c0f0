#include "codelets/sparse/inspect.h"

#include <math.h>

static void inspect_cpu(const worker *self, void *const *data, const void *arguments)
{
    const inspect_arguments *p = arguments;
    const int32_t *offsets = data[1];
    const int32_t *columns = offsets + p->a.rows + 1;
    const double *values = data[2];
    const double *mirrors = p->has_mirrors ? data[3] : values;
    double norm = 0;
    for (int32_t i = 0; i < p->a.rows; i++) {
        double sum = 0;
        for (int32_t e = offsets[i]; e < offsets[i + 1]; e++) {
            sum += fabs(values[e]);
            if (!isfinite(values[e])) {
                worker_fail(self, p->first_entry + e);
            } else if (values[e] != mirrors[e]) {
                const double *diagonal = data[4];
                double scale =
                    sqrt(fabs(diagonal[p->a.halo_size + i])) * sqrt(fabs(diagonal[columns[e]]));
                if (fabs(values[e] - mirrors[e]) > SYMMETRY_TOLERANCE * scale) {
                    worker_fail(self, ASYMMETRY_POSITION + p->first_entry + e);
                }
            }
        }
        norm = sum > norm ? sum : norm;
    }
    *(double *)data[0] = norm;
}

static const codelet inspect_codelet = {
    .name = "inspect", .cpu = inspect_cpu, .cuda = IF_CUDA(inspect_cuda)};

void submit_inspect(coppice_context *context, block *norm, const strip *a, int64_t first_entry,
                    block *mirrors, block *diagonal)
{
    inspect_arguments p = {*a, first_entry, mirrors != NULL};
    submit(context, &(task){&inspect_codelet,
                            {{norm, WRITE},
                             {a->pattern, READ},
                             {a->values, READ},
                             {mirrors, READ},
                             {diagonal, READ}},
                            ARGUMENTS(p),
                            .cost = {.bytes = 16.0 * a->entries},
                            .order = {.position = first_entry}});
}
