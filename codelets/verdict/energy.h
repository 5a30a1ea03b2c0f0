/* Take the sums of energy_sums.h over a band of a square matrix. */
#ifndef CODELETS_VERDICT_ENERGY_H
#define CODELETS_VERDICT_ENERGY_H

#include "codelets/sparse/cmrs.h"
#include "codelets/verdict/energy_sums.h"

/* x and b are the part that has the band's rows, and the halo is that of x. */
typedef struct energy_blocks {
    component_list components;
    coppice_block *sizes; /* of the whole solution; what is not suspect is passed over */
    array x;
    coppice_block *halo;
    coppice_block *b;
} energy_blocks;

/* The first band of a part sets `result`, and the others add to it. */
void submit_energy(coppice_context *context, coppice_block *result, const cmrs *band,
                   const energy_blocks *blocks);

typedef struct energy_arguments {
    cmrs_shape shape;
    int32_t columns;
    component_window window;
} energy_arguments;

typedef struct energy_view {
    cmrs_shape shape;
    cmrs_pattern pattern;
    const double *values;
    const solution_sizes *sizes;
    const double *x;
    const double *b;
    const int32_t *component_numbers;
    component_window window;
    const void *halo; /* its elements of x; but its columns, if they are the part's own */
} energy_view;

static inline energy_view energy_view_of(const energy_arguments *given, void *const *data)
{
    energy_view all = {given->shape,
                       pattern_in(&given->shape, data[1]),
                       (const double *)data[2],
                       (const solution_sizes *)data[3],
                       (const double *)data[4],
                       (const double *)data[5],
                       (const int32_t *)data[6],
                       given->window,
                       data[7]};
    return all;
}

ON_HOST_AND_DEVICE static inline bool is_first_of_part(const cmrs_shape *shape)
{
    return shape->first_row == shape->columns.own_first;
}

/* `row` counts from the band's first. */
ON_HOST_AND_DEVICE static inline int32_t row_in_part(const energy_view *with, int32_t row)
{
    return (int32_t)(with->shape.first_row - with->shape.columns.own_first) + row;
}

/* Of one of the band's columns; -1 if it lies in another part. */
ON_HOST_AND_DEVICE static inline int32_t place_in_part(const energy_view *with, int32_t local)
{
    const column_numbering *columns = &with->shape.columns;
    if (is_own(columns, local)) {
        return local - columns->halo_below;
    }
    const int32_t *popular = (const int32_t *)with->halo;
    return with->shape.caches_halo ? popular[place_in_halo(columns, local)] - columns->own_first
                                   : -1;
}

/* The place of the sizes and the sums that a row belongs to, or OUTSIDE_WINDOW. */
ON_HOST_AND_DEVICE static inline int32_t result_of_row(const energy_view *with, int32_t column,
                                                       int32_t row)
{
    int32_t component = component_of(with->component_numbers, with->window, row_in_part(with, row));
    return component == OUTSIDE_WINDOW ? component : column * with->window.count + component;
}

/* Among one of `lanes` shares of a column's components. */
ON_HOST_AND_DEVICE static inline bool has_suspect(const energy_view *with, int32_t column, int lane,
                                                  int lanes)
{
    bool found = false;
    for (int32_t c = lane; c < with->window.count && !found; c += lanes) {
        found = is_suspect(&with->sizes[column * with->window.count + c]);
    }
    return found;
}

/* One of `lanes` shares of a row of the strip that starts with piece p. */
ON_HOST_AND_DEVICE static inline row_terms terms_of_row(const energy_view *with, int32_t column,
                                                        int32_t p, int32_t row, int lane, int lanes)
{
    const column_numbering *columns = &with->shape.columns;
    const double *part = with->x + (int64_t)column * columns->own_count;
    int64_t halo_start = (int64_t)column * columns->halo_count;
    int row_bits = with->shape.row_bits;
    int32_t own_place = row_in_part(with, (with->pattern.pieces[p].strip << row_bits) + row);
    row_terms sum = {{0, 0}, {0, 0}, 0, 0, 0, 0, 0, 0};
    do {
        strip_piece of = with->pattern.pieces[p];
        const void *units = units_of(&with->pattern, of);
        int32_t end = entries_before(units, row_bits, of.is_narrow, of.entries, row + 1);
        for (int32_t e = entries_before(units, row_bits, of.is_narrow, end, row) + lane; e < end;
             e += lanes) {
            int32_t local =
                column_in(word_at(units, row_bits, of.is_narrow, e), units, row_bits, of.is_narrow);
            int32_t at = place_in_part(with, local);
            double x =
                at >= 0 ? part[at]
                        : ((const double *)with->halo)[halo_start + place_in_halo(columns, local)];
            add_terms(&sum, term_of(with->values[of.first_entry + e], x, part[own_place],
                                    at == own_place));
        }
    } while (++p < piece_count(&with->shape) && !starts_strip(&with->pattern, p));
    return sum;
}

ON_HOST_AND_DEVICE static inline void add_row(const energy_view *with, int32_t column, int32_t row,
                                              row_terms terms, energy_sums *sums)
{
    const solution_sizes *sizes = &with->sizes[result_of_row(with, column, row)];
    int64_t at = (int64_t)column * with->shape.columns.own_count + row_in_part(with, row);
    add_energy_of_row(terms, with->x[at], with->b[at], sizes, sums);
}

coppice_task_function energy_cuda;

#endif
