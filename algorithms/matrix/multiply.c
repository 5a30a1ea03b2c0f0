/* The product of a matrix and a vector. */
#include "algorithms/matrix/matrix.h"

#include "codelets/integers.h"
#include "codelets/sparse/product.h"
#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

coppice_block **describe_halos(coppice_matrix *a, int32_t columns)
{
    coppice_block **halos = NEW(&a->home.memory, coppice_block *, a->halo_count);
    for (const band *of = a->bands; of < a->bands + a->band_count && halos != NULL; of++) {
        int32_t rows = of->rows.shape.columns.halo_count;
        if (rows > 0) {
            halos[of->halo] =
                block_create(&a->home, owner_of_band(a, of), array_bytes(rows, columns));
        }
    }
    return halos;
}

coppice_status prepare_product(coppice_matrix *a, int32_t columns)
{
    if (a->halos[columns] != NULL) {
        return COPPICE_OK;
    }
    store_try_again(&a->home);
    coppice_block **halos = describe_halos(a, columns);
    TRY(route_prepare(a->to_halos, columns));
    a->halos[columns] = halos;
    return COPPICE_OK;
}

void submit_halos(const coppice_matrix *a, slab x)
{
    submit_route(a->to_halos, x.blocks, a->halos[x.columns], x.columns,
                 (coppice_order){.priority = 1, .in_sequence = true});
}

void discard_halos(const coppice_matrix *a, int32_t columns)
{
    for (int h = 0; h < a->halo_count && columns > 1; h++) {
        block_discard(a->halos[columns][h]); /* or every width ever used would keep its own */
    }
}

static void submit_band(const matrix_values *values, const band *of, product terms, slab x, slab z,
                        slab y, piece_choice choice)
{
    const coppice_matrix *a = values->matrix;
    cmrs rows = band_with(values, of);
    terms.x = of->column_part != NO_PART ? x.blocks[of->column_part] : NULL;
    terms.halo = halo_of(a, of, x.columns);
    terms.z = z.blocks[of->part];
    terms.y = part_of_slab(y, of->part);
    terms.first_row = (int32_t)(of->rows.shape.first_row - a->row_parts.starts[of->part]);
    submit_product(a->home.context, &rows, &terms, choice);
}

void submit_matrix_product(double alpha, const matrix_values *values, slab x, double beta, slab z,
                           slab y)
{
    const coppice_matrix *a = values->matrix;
    int64_t first = larger(x.first_column, y.first_column);
    product terms = {alpha, beta, .first_x_column = (int32_t)(first - x.first_column),
                     .first_y_column = (int32_t)(first - y.first_column)};
    terms.columns =
        (int32_t)smaller(x.columns - terms.first_x_column, y.columns - terms.first_y_column);
    const band *end = a->bands + a->band_count;
    /* Within a product the tasks on a part of y write different rows. They must still wait for
     * those of the product before. */
    for (const band *of = a->bands; of < end; of++) {
        if (of == a->bands || of[-1].part != of->part) {
            block_fence(y.blocks[of->part]);
        }
    }
    submit_halos(a, x);
    /* With one owner nothing travels, so there is nothing to overlap. */
    bool overlaps = coppice_owner_count(a->home.context) > 1;
    for (const band *of = a->bands; of < end; of++) {
        bool waits = overlaps && of->rows.shape.columns.halo_count > 0;
        submit_band(values, of, terms, x, z, y, waits ? INNER_PIECES : ALL_PIECES);
    }
    for (const band *of = a->bands; of < end && overlaps; of++) {
        if (of->rows.shape.columns.halo_count > 0) {
            submit_band(values, of, terms, x, z, y, OTHER_PIECES);
        }
    }
    discard_halos(a, x.columns);
}

static coppice_status prepare(coppice_matrix *a, const coppice_vector *x, const coppice_vector *y)
{
    int64_t columns = coppice_vector_columns(x);
    TRY(check_vector(x, "x", a->home.context, a->shape.columns, columns, a->shape.width));
    TRY(check_vector(y, "y", a->home.context, a->shape.rows, columns, a->shape.width));
    TRY(require_values(a));
    if (x == y) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "x and y are the same vector");
    }
    /* Only the last slab can differ in width. */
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
    expect_passes(a, (double)x->columns);
    /* x and y may have slabs of different widths. Both are powers of two, so a narrow slab lies
     * within one wide one. */
    for (int64_t c = 0; c < x->columns; c += smaller(x->slab_width, y->slab_width)) {
        slab target = slab_of(y, (int)(c / y->slab_width));
        submit_matrix_product(alpha, a->values, slab_of(x, (int)(c / x->slab_width)), beta, target,
                              target);
    }
    return finish_call(a->home.context, COPPICE_OK);
}
