/* The product of a matrix and a vector. */
#include "algorithms/matrix/matrix.h"

#include "codelets/sparse/product.h"
#include "runtime/call.h"
#include "runtime/collective.h"
#include "runtime/status.h"

coppice_status prepare_product(coppice_matrix *a, int32_t columns)
{
    if (a->halos[columns] != NULL) {
        return COPPICE_OK;
    }
    store_try_again(&a->home);
    block **halos = NEW(&a->home.memory, block *, a->strip_count);
    for (int s = 0; s < a->strip_count && halos != NULL; s++) {
        const matrix_strip *of = &a->strips[s];
        halos[s] =
            block_create(&a->home, block_owner(of->norm), array_bytes(of->rows.halo_size, columns));
    }
    TRY(route_prepare(a->to_halos, columns));
    a->halos[columns] = halos;
    return COPPICE_OK;
}

void submit_matrix_product(double alpha, const coppice_matrix *a, slab x, double beta, slab z,
                           slab y)
{
    block **halos = a->halos[x.columns];
    submit_route(a->to_halos, x.blocks, halos, x.columns, (task_order){0});
    for (int s = 0; s < a->strip_count; s++) {
        const matrix_strip *of = &a->strips[s];
        submit_product(a->home.context, alpha, &of->rows, halos[s], beta, z.blocks[of->part],
                       part_of_slab(y, of->part),
                       (int32_t)(of->first_row - a->row_parts.starts[of->part]));
        if (x.columns > 1) {
            block_discard(halos[s]); /* or every width that was ever used would keep its own */
        }
    }
}

static coppice_status prepare(coppice_matrix *a, const coppice_vector *x, const coppice_vector *y)
{
    int64_t columns = coppice_vector_columns(x);
    TRY(check_vector(x, "x", a->home.context, a->shape.columns, columns));
    TRY(check_vector(y, "y", a->home.context, a->shape.rows, columns));
    TRY(require_values(a));
    if (x == y) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "x and y are the same vector");
    }
    TRY(prepare_product(a, slab_of(x, 0).columns));
    return prepare_product(a, slab_of(x, x->slab_count - 1).columns);
}

coppice_status coppice_multiply(double alpha, coppice_matrix *a, coppice_vector *x, double beta,
                                coppice_vector *y)
{
    if (a == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    TRY(agree(a->home.context, prepare(a, x, y)));
    for (int s = 0; s < x->slab_count; s++) {
        submit_matrix_product(alpha, a, slab_of(x, s), beta, slab_of(y, s), slab_of(y, s));
    }
    return finish_call(a->home.context, COPPICE_OK);
}
