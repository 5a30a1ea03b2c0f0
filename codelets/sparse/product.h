/* The product of a band with a vector. */
#ifndef CODELETS_SPARSE_PRODUCT_H
#define CODELETS_SPARSE_PRODUCT_H

#include "codelets/sparse/cmrs.h"

/* The inner pieces need no halo, so they can run while it travels. */
typedef enum piece_choice { ALL_PIECES, INNER_PIECES, OTHER_PIECES } piece_choice;

/* The band's rows of y become alpha A x + beta z, for `columns` columns. */
typedef struct product {
    double alpha;
    double beta;
    coppice_block *x;    /* the part with the band's own columns; NULL if it has none */
    coppice_block *halo; /* shaped like x in its columns */
    coppice_block *z;    /* shaped like y, and may be y; not read if beta is 0 */
    array y;
    int32_t first_row; /* of the band within y */
    int32_t first_x_column;
    int32_t first_y_column;
    int32_t columns;
} product;

/* The tasks on one block of y form a team. */
void submit_product(coppice_context *context, const cmrs *band, const product *terms,
                    piece_choice choice);

typedef struct product_arguments {
    cmrs_shape shape;
    product terms;
    int32_t first_piece;
    int32_t end_piece;
    /* The operands' places, or 0 for one that is not there. */
    int x_at, halo_at, z_at, partial_sums_at;
} product_arguments;

/* For one column. */
typedef struct multiplier {
    cmrs_shape shape;
    cmrs_pattern pattern;
    const double *values;
    const double *x;
    const double *halo; /* NULL where the pieces need none */
    const double *z;
    double *y;
    double *partial_sums;
    double alpha;
    double beta;
} multiplier;

multiplier multiplier_of(const product_arguments *given, void *const *data, int32_t column);

ON_HOST_AND_DEVICE static inline const double *element_of_x(const multiplier *with, int32_t local)
{
    const column_numbering *columns = &with->shape.columns;
    return is_own(columns, local) ? with->x + (local - columns->halo_below)
                                  : with->halo + place_in_halo(columns, local);
}

/* A beta of 0 leaves z unread, so that a NaN in it does not spread. */
ON_HOST_AND_DEVICE static inline void finish_row(const multiplier *with, int32_t row, double sum)
{
    with->y[row] =
        with->beta == 0 ? with->alpha * sum : with->alpha * sum + with->beta * with->z[row];
}

/* For a piece that has entries: sets the sums of their rows, and leaves the others zero. */
typedef void piece_summer(const multiplier *with, strip_piece of, double *sums);
piece_summer sum_piece;

/* A vectorised one if this processor can run it, or else sum_piece. */
piece_summer *fastest_summer(void);

coppice_task_function product_cuda;

#endif
