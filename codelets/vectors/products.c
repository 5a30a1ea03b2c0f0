#include "codelets/vectors/products.h"

#include <cblas.h>
#include <string.h>

static void dense_product_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const dense_product_arguments *p = arguments;
    memset(data[0], 0, (size_t)p->cleared_bytes);
    if (p->m > 0 && p->k > 0) {
        cblas_dgemm(CblasColMajor, p->transposes ? CblasTrans : CblasNoTrans, CblasNoTrans, p->m,
                    p->n, p->k, p->alpha, data[1], p->transposes ? p->k : p->m,
                    data[2] != NULL ? data[2] : data[1], p->k, p->beta, data[0], p->m);
    }
}

static const coppice_codelet dense_product_codelet = {
    .name = "dense product", .cpu = dense_product_cpu, .cuda = IF_CUDA(dense_product_cuda)};

static void submit_dense_product(coppice_context *context, dense_product_arguments p,
                                 coppice_block *result, coppice_block *left, coppice_block *right)
{
    double size = (double)p.m * p.n + (double)p.k * (p.m + p.n);
    submit_task(context,
                &(coppice_task){&dense_product_codelet,
                                {{result, p.beta == 0 ? COPPICE_WRITE : COPPICE_READ_WRITE},
                                 {left, COPPICE_READ},
                                 {right != left ? right : NULL, COPPICE_READ}},
                                COPPICE_ARGUMENTS(p),
                                .cost = {2.0 * p.m * p.n * p.k, 8 * size, 0}});
}

void submit_inner_products(coppice_context *context, coppice_block *result, array x, array y)
{
    dense_product_arguments p = {
        true, x.columns, y.columns, x.rows, 1, 0, coppice_block_bytes(result)};
    submit_dense_product(context, p, result, x.data, y.data);
}

void submit_combination(coppice_context *context, double beta, array y, double alpha, array x,
                        coppice_block *c)
{
    dense_product_arguments p = {false, y.rows, y.columns, x.columns, alpha, beta, 0};
    submit_dense_product(context, p, y.data, x.data, c);
}
