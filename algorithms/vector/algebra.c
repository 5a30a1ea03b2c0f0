#include "algorithms/vector/algebra.h"

#include "codelets/vectors/products.h"
#include "runtime/machine/owners.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared. */
#define FOR_LOCAL_PARTS(p, context, parts)                                                         \
    for (int p = first_local_part(context, parts);                                                 \
         (p) < (parts)->count && owner_is_local(context, (parts)->owners[p]); (p)++)
/* NOLINTEND(bugprone-macro-parentheses) */

slab describe_slab(store *home, const partition *parts, int32_t columns)
{
    return (slab){parts, blocks_of_parts(home, parts, columns), columns, 0};
}

void submit_slab_sum(coppice_context *context, slab to, gather_mode mode, slab from)
{
    FOR_LOCAL_PARTS (p, context, to.parts) {
        submit_gather_all(context, part_of_slab(to, p), mode, from.blocks[p],
                          (coppice_order){.in_sequence = true});
    }
}

void submit_column(coppice_context *context, slab to, int32_t to_column, gather_mode mode,
                   slab from, int32_t from_column)
{
    FOR_LOCAL_PARTS (p, context, to.parts) {
        /* Each block as one long column, in which the wanted one is a run of rows. */
        int32_t rows = part_size(to.parts, p);
        gather_link link = {from.blocks[p], rows * from.columns, rows,
                            .to = {.offset = to_column * rows},
                            .from = {.offset = from_column * rows}};
        submit_gather(context, (array){to.blocks[p], rows * to.columns, 1}, mode, NULL, &link, 1,
                      (coppice_order){0});
    }
}

void submit_slab_map(coppice_context *context, slab to, element_map map, slab from,
                     coppice_block *const *weights)
{
    FOR_LOCAL_PARTS (p, context, to.parts) {
        submit_map(context, part_of_slab(to, p), map, from.blocks[p],
                   weights != NULL ? weights[p] : NULL, to.parts->starts[p]);
    }
}

void submit_flush_by(coppice_context *context, slab v, slab terms)
{
    FOR_LOCAL_PARTS (p, context, v.parts) {
        /* As one long column, so that each element has a weight. */
        array all = {v.blocks[p], part_size(v.parts, p) * v.columns, 1};
        submit_map(context, all, MAP_FLUSH, all.data, terms.blocks[p], 0);
    }
}

void submit_slab_products(const part_results *coefficients, slab x, slab y)
{
    coppice_context *context = block_context(coefficients->total);
    FOR_LOCAL_PARTS (p, context, x.parts) {
        submit_inner_products(context, coefficients->parts[p], part_of_slab(x, p),
                              part_of_slab(y, p));
    }
    submit_results_total(coefficients, COPPICE_SUM);
}

void read_coefficients(const part_results *coefficients, double *values, int count)
{
    read_everywhere(coefficients->total, values, (size_t)array_bytes(count, 1));
}

void write_coefficients(const part_results *coefficients, const double *values, int count)
{
    coppice_block *total = coefficients->total;
    block_drop_copies(total);
    if (owner_is_local(block_context(total), coppice_block_owner(total))) {
        block_fill(total, values, array_bytes(count, 1));
    }
}

void submit_slab_combination(const part_results *c, double beta, slab y, double alpha, slab x)
{
    coppice_context *context = block_context(c->total);
    share_with_all(c->total);
    FOR_LOCAL_PARTS (p, context, y.parts) {
        submit_combination(context, beta, part_of_slab(y, p), alpha, part_of_slab(x, p), c->total);
    }
}

void submit_removal(const part_results *coefficients, slab y, slab along, slab dual)
{
    submit_slab_products(coefficients, dual, y);
    submit_slab_combination(coefficients, 1, y, -1, along);
}

double slab_norm(const part_results *coefficients, slab x)
{
    double products[SLAB_WIDTH * SLAB_WIDTH];
    submit_slab_products(coefficients, x, x);
    read_coefficients(coefficients, products, x.columns * x.columns);
    double square = 0;
    for (int c = 0; c < x.columns; c++) {
        square += products[c * x.columns + c];
    }
    return sqrt(square);
}
