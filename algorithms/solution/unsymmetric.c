/* The errors of a solution for any square matrix. Its diagonal means nothing, and it has no energy.
 */
#include "algorithms/solution/blocks.h"
#include "algorithms/solution/errors.h"

#include <float.h>
#include <string.h>

/* Sums over one row of A x = b. */
typedef struct row_sums {
    long double norm;
    long double residual;
    long double terms; /* the magnitudes of those in the row's diagonal block */
    long double load;  /* of b and the other terms */
} row_sums;

static row_sums sums_of(const row_lists *lists, const diagonal_blocks *blocks, int64_t row,
                        double b, const double *x)
{
    row_sums sums = {.residual = b, .load = fabs(b)};
    for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
        int32_t column = lists->column[k];
        long double term = (long double)lists->value[k] * x[column];
        sums.norm += fabs(lists->value[k]);
        sums.residual -= term;
        *(is_in_block(blocks, row, column) ? &sums.terms : &sums.load) += fabsl(term);
    }
    return sums;
}

/* The largest weighted sums of a block's rows. */
typedef struct block_sums {
    long double residual, terms, load;
} block_sums;

static void raise_block(block_sums *block, const row_sums *row, long double weight)
{
    block->residual = larger(block->residual, fabsl(row->residual) * weight);
    block->terms = larger(block->terms, row->terms * weight);
    block->load = larger(block->load, row->load * weight);
}

/* Terms that cancel to 1e-12 show a block that is nearly singular, and an x that lies along its
 * null vector. The length of x is then as uncertain as the load is beside the residual, or beside
 * a few roundings of the terms. Growth from one block to the next is no sign of error. */
static long double forward_error_by(block_sums block)
{
    bool has_grown = block.load > 0 && block.terms > 1e12 * larger(block.load, block.residual);
    return has_grown ? larger(block.residual, 8 * DBL_EPSILON * block.terms) / block.load : 0;
}

typedef struct unsymmetric_shape {
    scaling scales;
    diagonal_blocks blocks;
    double *weight;   /* of each row within its block */
    block_sums *sums; /* scratch, by blocks */
} unsymmetric_shape;

/* Sinkhorn's iteration, which makes the magnitudes in each row and column of a block sum to 1.
 * Unlike Ruiz's it has one limit in any units, so that these neither hide growth nor feign it. */
static void weigh_rows(const row_lists *lists, const unsymmetric_shape *shape, double *column_sum)
{
    const diagonal_blocks *blocks = &shape->blocks;
    int sweeps = blocks->is_regular ? 40 : 1; /* it diverges for a singular pattern */
    double *weight = shape->weight;
    memcpy(column_sum, shape->scales.column, (size_t)lists->rows * sizeof *column_sum);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int64_t i = 0; i < lists->rows; i++) {
            double sum = 0;
            for (int64_t k = row_start(lists, i); k < lists->end[i]; k++) {
                int32_t j = lists->column[k];
                sum += is_in_block(blocks, i, j) ? fabs(lists->value[k]) / column_sum[j] : 0;
            }
            weight[i] = sum > 0 ? 1 / sum : 0;
        }
        memset(column_sum, 0, (size_t)lists->rows * sizeof *column_sum);
        for (int64_t i = 0; i < lists->rows; i++) {
            for (int64_t k = row_start(lists, i); k < lists->end[i]; k++) {
                int32_t j = lists->column[k];
                column_sum[j] += is_in_block(blocks, i, j) ? fabs(lists->value[k]) * weight[i] : 0;
            }
        }
    }
}

static void measure_column(const row_lists *lists, const unsymmetric_shape *shape, const double *b,
                           const double *x, errors *worst)
{
    memset(shape->sums, 0, (size_t)lists->rows * sizeof *shape->sums);
    norms plain = {0};
    norms by_rows = {0};
    norms by_both_sides = {0};
    long double x_norm = 0;
    long double scaled_x_norm = 0;
    long double unmet_load = 0; /* the largest on an empty row */
    for (int64_t i = 0; i < lists->rows; i++) {
        x_norm = larger(x_norm, fabs(x[i]));
        scaled_x_norm = larger(scaled_x_norm, fabsl(x[i]) * shape->scales.column[i]);
        row_sums row = sums_of(lists, &shape->blocks, i, b[i], x);
        raise_norms(&plain, row.norm, row.residual, b[i], 1);
        if (row.norm == 0) {
            unmet_load = larger(unmet_load, fabs(b[i]));
            continue;
        }
        double scale = shape->scales.row[i];
        raise_norms(&by_rows, row.norm, row.residual, b[i], row.norm);
        /* The equilibrated matrix counts as 1. */
        raise_norms(&by_both_sides, scale, row.residual, b[i], scale);
        raise_block(&shape->sums[shape->blocks.of_row[i]], &row, shape->weight[i]);
    }
    for (int64_t block = 0; block < lists->rows; block++) {
        worst->forward = (double)larger(worst->forward, forward_error_by(shape->sums[block]));
    }
    worst->backward = (double)larger(worst->backward, backward_error_by(plain, x_norm));
    worst->row_scaled = (double)larger(worst->row_scaled, backward_error_by(by_rows, x_norm));
    worst->equilibrated = (double)larger(worst->equilibrated,
                                         larger(unmet_load > 0 ? unmet_load / plain.b : 0,
                                                backward_error_by(by_both_sides, scaled_x_norm)));
}

coppice_status measure_unsymmetric(const row_lists *lists, const coppice_dense *b,
                                   const coppice_dense *x, arena *memory, errors *worst)
{
    unsymmetric_shape shape = {.weight = NEW(memory, double, lists->rows),
                               .sums = NEW(memory, block_sums, lists->rows)};
    double *scratch = NEW(memory, double, lists->rows);
    TRY(equilibrate(lists, memory, &shape.scales));
    TRY(find_diagonal_blocks(lists, memory, &shape.blocks));
    weigh_rows(lists, &shape, scratch);
    for (int64_t column = 0; column < b->columns; column++) {
        measure_column(lists, &shape, column_of(b, column), column_of(x, column), worst);
    }
    return COPPICE_OK;
}
