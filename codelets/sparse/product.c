#include "codelets/sparse/product.h"

static void product_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const product_arguments *p = arguments;
    const int32_t *offsets = data[1];
    const int32_t *columns = offsets + p->a.rows + 1;
    const double *values = data[2];
    for (int64_t c = 0; c < p->columns; c++) {
        const double *x = (const double *)data[3] + c * p->a.halo_size;
        double *y = (double *)data[0] + c * p->y_rows + p->first;
        const double *z = p->z_is_y ? y : (const double *)data[4] + c * p->y_rows + p->first;
        for (int32_t i = 0; i < p->a.rows; i++) {
            double sum = 0;
            for (int32_t e = offsets[i]; e < offsets[i + 1]; e++) {
                sum += values[e] * x[columns[e]];
            }
            y[i] = p->beta == 0 ? p->alpha * sum : p->alpha * sum + p->beta * z[i];
        }
    }
}

static const codelet product_codelet = {
    .name = "product", .cpu = product_cpu, .cuda = IF_CUDA(product_cuda)};

void submit_product(coppice_context *context, double alpha, const strip *a, block *halo,
                    double beta, block *z, array y, int32_t first)
{
    product_arguments p = {*a, alpha, beta, first, y.rows, y.columns, beta == 0 || z == y.data};
    /* The strips of one block of y come in order, so the first may find it empty. */
    bool keeps_y = first > 0 || (beta != 0 && z == y.data);
    submit(context, &(task){&product_codelet,
                            {{y.data, keeps_y ? READ_WRITE : WRITE},
                             {a->pattern, READ},
                             {a->values, READ},
                             {halo, READ},
                             {p.z_is_y ? NULL : z, READ}},
                            ARGUMENTS(p),
                            .cost = {.flops = 2.0 * a->entries * y.columns,
                                     .bytes = (12.0 * a->entries + 20.0 * a->rows) * y.columns}});
}
