/* The errors of a solution for a symmetric matrix, whose diagonal and energy tell much. A matrix
 * that is not square comes here too, and has only its backward errors measured. */
#include "algorithms/graph/reference.h"
#include "algorithms/solution/errors.h"

#include <float.h>
#include <string.h>

typedef struct symmetric_shape {
    int32_t *first; /* a row is the first of its piece if it names itself here */
    int32_t *next;  /* in its piece, or -1 */
    /* Only for a square matrix that is plainly not positive definite; else NULL. */
    bool *is_indefinite; /* this row shows it */
    double *scale;       /* a_ij / (scale_i scale_j) has about 1 as the largest of each row */
} symmetric_shape;

/* Chains the rows of each connected piece, since a sound one can hide a loose one. A matrix that is
 * not square has each row apart. */
static coppice_status chain_pieces(const row_lists *lists, arena *memory, symmetric_shape *shape)
{
    int32_t *first = shape->first = NEW(memory, int32_t, lists->rows);
    shape->next = NEW(memory, int32_t, lists->rows);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t row = 0; row < lists->rows; row++) {
        first[row] = row;
        shape->next[row] = -1;
    }
    for (int32_t row = 0; row < lists->rows && lists->rows == lists->columns; row++) {
        for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
            int32_t one = lowest_of_set(first, row);
            int32_t other = lowest_of_set(first, lists->column[k]);
            first[one] = first[other] = one < other ? one : other;
        }
    }
    for (int32_t row = (int32_t)lists->rows - 1; row >= 0; row--) {
        int32_t head = lowest_of_set(first, row);
        if (head != row) {
            shape->next[row] = shape->next[head];
            shape->next[head] = row;
        }
    }
    return COPPICE_OK;
}

/* Marks the rows of negative minors of order 2, and those without a positive diagonal entry. */
static bool find_indefinite_rows(const row_lists *lists, double *diagonal, bool *is_indefinite)
{
    for (int64_t row = 0; row < lists->rows; row++) {
        for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
            diagonal[row] += lists->column[k] == row ? lists->value[k] : 0;
        }
    }
    bool any = false;
    for (int64_t row = 0; row < lists->rows; row++) {
        is_indefinite[row] = !(diagonal[row] > 0);
        for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
            long double value = lists->value[k];
            is_indefinite[row] |=
                value * value > 1.001L * diagonal[row] * diagonal[lists->column[k]];
        }
        any |= is_indefinite[row];
    }
    return any;
}

static coppice_status scale_if_indefinite(const row_lists *lists, arena *memory,
                                          symmetric_shape *shape)
{
    bool *is_indefinite = NEW(memory, bool, lists->rows);
    double *diagonal = NEW(memory, double, lists->rows);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    if (find_indefinite_rows(lists, diagonal, is_indefinite)) {
        scaling scales;
        TRY(equilibrate(lists, memory, &scales));
        shape->is_indefinite = is_indefinite;
        shape->scale = scales.row;
    }
    return COPPICE_OK;
}

/* One row of A, and of A x. */
typedef struct row_figures {
    long double product;
    long double rigid_sum; /* of the entries whose unknowns are nearer the row's own than zero */
    long double strain; /* the sum of the terms' magnitudes, with those unknowns less the own one */
    long double norm;
    long double diagonal;
    long double others;   /* the sum of the magnitudes of the product's terms off the diagonal */
    long double coupling; /* and that of their entries */
    int64_t length;
    bool looks_rounded; /* it has an entry that needs nearly all its bits */
} row_figures;

static row_figures figures_of(const row_lists *lists, int64_t row, const double *x, double own)
{
    row_figures found = {0};
    for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
        long double term = (long double)lists->value[k] * x[lists->column[k]];
        uint64_t bits = 0;
        memcpy(&bits, &lists->value[k], sizeof bits);
        found.product += term;
        long double relative = term - (long double)lists->value[k] * own;
        found.rigid_sum += fabsl(relative) < fabsl(term) ? lists->value[k] : 0;
        found.strain += fminl(fabsl(relative), fabsl(term));
        found.norm += fabs(lists->value[k]);
        found.diagonal += lists->column[k] == row ? lists->value[k] : 0;
        found.others += lists->column[k] == row ? 0 : fabsl(term);
        found.coupling += lists->column[k] == row ? 0 : fabs(lists->value[k]);
        found.length++;
        found.looks_rounded |= (bits & 0xffffU) != 0;
    }
    return found;
}

/* For an estimate of the forward error without a factor. The error e has x^T A e = x^T r, so along
 * x itself it is x^T r / x^T b; and a singular matrix leaves x no other direction. */
typedef struct along_x {
    bool is_indefinite;
    long double force; /* the largest terms that cancel in a row, and the largest load on them */
    long double load;
    long double x, suggested_x;     /* the largest |x|, and |b| over the diagonal entry */
    long double scaled_x, scaled_b; /* the largest of each in the equilibrated system */
    long double imbalance;          /* the largest residual that is notable among its row's terms */
    long double pull; /* the largest load, where a penalty's is what it does to other rows */
    long double work, gap;
    long double stray;   /* the energy of entries that sum to zero but for their rounding */
    long double squares; /* of the other terms of |x|^T |A| |x|, in the rows that look rounded */
    long double element_terms; /* their sum, in rows that are not diagonally dominant */
} along_x;

static void add_to_estimate(along_x *sums, const row_figures *row, double b, double x)
{
    long double own = fabsl(row->diagonal * x);
    /* A row that its diagonal rules, as a penalty does, would drown the others. */
    long double weighed = own > 4 * row->others ? 4 * row->others / own * x : x;
    bool is_rigid =
        fabsl(row->rigid_sum) <= (16 + fminl(row->length / 4.0L, 256)) * DBL_EPSILON * row->norm;
    long double terms = own + row->others;
    long double unmeasured = is_rigid ? fminl(4 * row->strain, terms) : terms;
    long double size = row->looks_rounded ? fabsl(weighed) * unmeasured : 0;
    sums->force = larger(sums->force, row->others);
    sums->load = larger(sums->load, fminl(fabs(b), row->others));
    sums->x = larger(sums->x, fabs(x));
    sums->suggested_x = larger(sums->suggested_x, row->diagonal > 0 ? fabs(b) / row->diagonal : 0);
    sums->pull = larger(sums->pull, fminl(fabs(b), row->others + row->coupling * fabs(x)));
    long double residual = fabsl(b - row->product);
    if (row->norm > 1.5L * row->diagonal && residual > 0.01L * (own + row->others + fabs(b))) {
        sums->imbalance = larger(sums->imbalance, residual);
    }
    sums->work += weighed * b;
    sums->gap += weighed * (b - row->product);
    sums->stray += is_rigid ? weighed * row->rigid_sum * x : 0;
    sums->element_terms += row->norm > 2.001L * fabsl(row->diagonal) ? size : 0;
    sums->squares += size * size * row->length;
}

/* Includes what the rounding of A's entries leaves open. While x is small beside b there is none:
 * it then solves the system for nearly the same b, singular or not. In an indefinite piece
 * x^T b may vanish for a right x too, so x must have grown more. */
static long double forward_error_by(along_x sums)
{
    bool has_grown = sums.is_indefinite
                         ? sums.scaled_b > 0 && sums.scaled_x > 1e12 * sums.scaled_b
                         : (sums.suggested_x > 0 && sums.x > 1e10 * sums.suggested_x) ||
                               (sums.load > 0 && sums.force > 1e10 * sums.load);
    long double doubt = DBL_EPSILON / 2 * larger(sums.element_terms, sqrtl(sums.squares)) / 7;
    long double error = larger(fabsl(sums.gap), larger(fabsl(sums.stray) / 2, doubt));
    return has_grown && error > 0 ? error / fabsl(sums.work) : 0;
}

/* For two backward errors. One is of the equilibrated system. The other, in which a
 * penalty hides nothing, has each row divided by the square of its scale, and x as it is. */
typedef struct equilibrated_norms {
    norms of_both_sides, of_rows;
    long double x;
    long double unmet_load; /* the largest on an empty row */
} equilibrated_norms;

static void add_equilibrated(equilibrated_norms *all, along_x *sums, row_figures row, double b,
                             double x, long double scale)
{
    if (row.norm == 0) {
        all->unmet_load = larger(all->unmet_load, fabs(b));
        return;
    }
    sums->scaled_x = larger(sums->scaled_x, fabs(x) * scale);
    sums->scaled_b = larger(sums->scaled_b, fabs(b) / scale);
    all->x = larger(all->x, sums->scaled_x);
    raise_norms(&all->of_rows, row.norm, b - row.product, b, scale * scale);
    /* The equilibrated matrix counts as 1. */
    raise_norms(&all->of_both_sides, scale, b - row.product, b, scale);
}

static long double equilibrated_error(equilibrated_norms all, long double b_norm,
                                      long double x_norm)
{
    return larger(all.unmet_load > 0 ? all.unmet_load / b_norm : 0,
                  larger(backward_error_by(all.of_both_sides, all.x),
                         backward_error_by(all.of_rows, x_norm)));
}

static void measure_column(const row_lists *lists, const symmetric_shape *shape, const double *b,
                           const double *x, errors *worst)
{
    int64_t unknowns = lists->columns;
    long double x_norm = 0;
    for (int64_t j = 0; j < unknowns; j++) {
        x_norm = larger(x_norm, fabs(x[j]));
    }
    norms plain = {0};
    norms scaled = {0};
    equilibrated_norms equilibrated = {0};
    long double imbalance = 0;
    long double load = 0;
    for (int32_t head = 0; head < lists->rows; head++) {
        along_x sums = {.is_indefinite = unknowns != lists->rows};
        for (int32_t i = head; i >= 0 && shape->first[head] == head; i = shape->next[i]) {
            double own = i < unknowns ? x[i] : 0;
            row_figures row = figures_of(lists, i, x, own);
            raise_norms(&plain, row.norm, b[i] - row.product, b[i], 1);
            if (shape->scale != NULL) {
                sums.is_indefinite |= shape->is_indefinite[i];
                add_equilibrated(&equilibrated, &sums, row, b[i], own, shape->scale[i]);
            } else if (row.norm > 0) {
                raise_norms(&scaled, row.norm, b[i] - row.product, b[i],
                            row.diagonal > 0 ? row.diagonal : row.norm);
            }
            add_to_estimate(&sums, &row, b[i], own);
        }
        worst->forward = (double)larger(worst->forward, forward_error_by(sums));
        imbalance = larger(imbalance, sums.is_indefinite ? 0 : sums.imbalance);
        load = larger(load, sums.pull);
    }
    worst->backward = (double)larger(worst->backward, backward_error_by(plain, x_norm));
    worst->row_scaled = (double)larger(worst->row_scaled, backward_error_by(scaled, x_norm));
    worst->equilibrated =
        (double)larger(worst->equilibrated, equilibrated_error(equilibrated, plain.b, x_norm));
    worst->imbalance = (double)larger(worst->imbalance, load > 0 ? imbalance / load : 0);
}

coppice_status measure_symmetric(const row_lists *lists, const coppice_dense *b,
                                 const coppice_dense *x, arena *memory, errors *worst)
{
    symmetric_shape shape = {0};
    TRY(chain_pieces(lists, memory, &shape));
    if (lists->rows == lists->columns) {
        TRY(scale_if_indefinite(lists, memory, &shape));
    }
    for (int64_t column = 0; column < b->columns; column++) {
        measure_column(lists, &shape, column_of(b, column), column_of(x, column), worst);
    }
    return COPPICE_OK;
}
