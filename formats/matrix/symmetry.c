#include "formats/matrix/symmetry.h"

#include "codelets/integers.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Mirrors may differ by the rounding of assembly, relative to sqrt(|aii ajj|). */
static const double MIRROR_TOLERANCE = 1e-12;

static const char *const SYMMETRY_NAMES[] = {[SYMMETRY_SYMMETRIC] = "symmetric",
                                             [SYMMETRY_SKEW] = "skew-symmetric",
                                             [SYMMETRY_HERMITIAN] = "Hermitian"};

static double complex mirror_image(symmetry kind, double complex value)
{
    return kind == SYMMETRY_SKEW ? -value : kind == SYMMETRY_HERMITIAN ? conj(value) : value;
}

coppice_status require_graph_shape(const char *name, int64_t rows, int64_t columns)
{
    return rows == columns ? COPPICE_OK
                           : FAIL(COPPICE_NOT_SQUARE,
                                  "%s is %" PRId64 " x %" PRId64 ", not square, so not a graph",
                                  name, rows, columns);
}

coppice_status check_symmetric_shape(const source *input, symmetry kind, int64_t rows,
                                     int64_t columns)
{
    if (kind != SYMMETRY_GENERAL && rows != columns) {
        return FAIL_AT(input, COPPICE_NOT_SQUARE,
                       "the matrix is declared %s, but is %" PRId64 " x %" PRId64 ", not square",
                       SYMMETRY_NAMES[kind], rows, columns);
    }
    return COPPICE_OK;
}

bool is_nearly_real(double complex value)
{
    return fabs(cimag(value)) <= MIRROR_TOLERANCE * fabs(creal(value));
}

coppice_status check_diagonal_entry(const source *input, symmetry kind, int32_t row, int32_t column,
                                    double complex value)
{
    if (row == column && kind == SYMMETRY_HERMITIAN && !is_nearly_real(value)) {
        return MALFORMED(input,
                         "the diagonal entry (%d,%d) of a Hermitian matrix is not real; one that "
                         "equals its plain transpose is called symmetric",
                         row, column);
    }
    if (row == column && kind == SYMMETRY_SKEW && value != 0) {
        return MALFORMED(input, "the diagonal entry (%d,%d) of a skew-symmetric matrix is not zero",
                         row, column);
    }
    return COPPICE_OK;
}

/* An entry of the list, filed under its column in the lower triangle. */
typedef struct folded_entry {
    int32_t row;
    bool was_above;
    double complex value;
} folded_entry;

/* What the file lists at one position of the lower triangle [0], and at its mirror image [1]. */
typedef struct mirror_pair {
    int32_t row, column;
    bool listed[2];
    double complex sum[2];
} mirror_pair;

typedef struct mirror_search {
    int64_t *column_end; /* of each column in `entries`; all arrays are indexed from 1 */
    folded_entry *entries;
    double complex *diagonal;
    mirror_pair *pair_in_row;          /* of the column at hand */
    mirror_pair listed_twice, unequal; /* the first of each; row 0 if there is none */
} mirror_search;

static void sort_by_folded_column(const triplets *list, symmetry kind, mirror_search *search)
{
    for (int64_t k = 0; k < list->count; k++) {
        search->column_end[smaller(list->row[k], list->column[k])]++;
    }
    counts_to_cursors(search->column_end, list->rows);
    for (int64_t k = 0; k < list->count; k++) {
        int32_t row = list->row[k];
        int32_t column = list->column[k];
        double complex value = triplets_value(list, k);
        search->entries[search->column_end[smaller(row, column)]++] =
            row < column ? (folded_entry){column, true, mirror_image(kind, value)}
                         : (folded_entry){row, false, value};
        search->diagonal[row] += row == column ? value : 0;
    }
}

static void search_column(mirror_search *search, int32_t column)
{
    const folded_entry *first = search->entries + search->column_end[column - 1];
    const folded_entry *end = search->entries + search->column_end[column];
    for (const folded_entry *entry = first; entry < end; entry++) {
        mirror_pair *pair = &search->pair_in_row[entry->row];
        if (pair->column != column) {
            *pair = (mirror_pair){.row = entry->row, .column = column};
        }
        pair->listed[entry->was_above] = true;
        pair->sum[entry->was_above] += entry->value;
    }
    for (const folded_entry *entry = first; entry < end; entry++) {
        const mirror_pair *pair = &search->pair_in_row[entry->row];
        if (search->listed_twice.row == 0 && pair->listed[0] && pair->listed[1]) {
            search->listed_twice = *pair;
        }
        double complex gap = pair->sum[0] - pair->sum[1];
        if (search->unequal.row == 0 && pair->row != column && gap != 0 &&
            cabs(gap) > MIRROR_TOLERANCE * sqrt(cabs(search->diagonal[pair->row])) *
                            sqrt(cabs(search->diagonal[column]))) {
            search->unequal = *pair;
        }
    }
}

typedef struct value_text {
    char text[64];
} value_text;

static value_text text_of(double complex value)
{
    value_text shown;
    snprintf(shown.text, sizeof shown.text, cimag(value) != 0 ? "%.15g%+.15gi" : "%.15g",
             creal(value), cimag(value));
    return shown;
}

/* For a list with entries on both sides of the diagonal: whether it is the full matrix. */
static coppice_status lists_full_matrix(const triplets *list, symmetry kind, bool *full)
{
    const size_t row_bytes = sizeof(int64_t) + sizeof(double complex) + sizeof(mirror_pair);
    TRY(require_host_memory(list->name, (double)list->rows * (double)row_bytes +
                                            (double)list->count * sizeof(folded_entry)));
    arena memory = {0};
    mirror_search search = {.column_end = NEW(&memory, int64_t, list->rows + 1),
                            .entries = NEW(&memory, folded_entry, list->count),
                            .diagonal = NEW(&memory, double complex, list->rows + 1),
                            .pair_in_row = NEW(&memory, mirror_pair, list->rows + 1)};
    if (memory.failed) {
        arena_release(&memory);
        return COPPICE_OUT_OF_MEMORY;
    }
    sort_by_folded_column(list, kind, &search);
    for (int64_t column = 1; column <= list->rows; column++) {
        search_column(&search, (int32_t)column);
    }
    arena_release(&memory);

    const mirror_pair *twice = &search.listed_twice;
    const mirror_pair *unequal = &search.unequal;
    *full = twice->row != 0;
    if (*full && unequal->row != 0) {
        return FAIL(COPPICE_NOT_SYMMETRIC,
                    "%s is declared %s and lists both (%d,%d) and (%d,%d), but is not a "
                    "full matrix of that kind: (%d,%d) is %s and (%d,%d) is %s; list one "
                    "triangle only",
                    list->name, SYMMETRY_NAMES[kind], twice->row, twice->column, twice->column,
                    twice->row, unequal->row, unequal->column, text_of(unequal->sum[0]).text,
                    unequal->column, unequal->row,
                    text_of(mirror_image(kind, unequal->sum[1])).text);
    }
    return COPPICE_OK;
}

static bool has_both_sides(const triplets *list)
{
    bool any_above = false;
    bool any_below = false;
    for (int64_t k = 0; k < list->count; k++) {
        any_above |= list->row[k] < list->column[k];
        any_below |= list->row[k] > list->column[k];
    }
    return any_above && any_below;
}

static void fold(triplets *list, symmetry kind, bool full)
{
    int64_t listed = list->count;
    list->count = 0;
    for (int64_t k = 0; k < listed; k++) {
        if (list->row[k] >= list->column[k]) {
            triplets_put(list, list->row[k], list->column[k], triplets_value(list, k));
        } else if (!full) {
            triplets_put(list, list->column[k], list->row[k],
                         mirror_image(kind, triplets_value(list, k)));
        }
    }
}

static coppice_status fold_into_lower_triangle(triplets *list, symmetry kind)
{
    bool full = false;
    TRY(has_both_sides(list) ? lists_full_matrix(list, kind, &full) : COPPICE_OK);
    fold(list, kind, full);
    return COPPICE_OK;
}

coppice_status mirror_if_half(triplets *list)
{
    bool full = false;
    coppice_status status =
        has_both_sides(list) ? lists_full_matrix(list, SYMMETRY_SYMMETRIC, &full) : COPPICE_OK;
    if (status == COPPICE_OK && !full) {
        list->storage = COPPICE_LOWER;
        fold(list, SYMMETRY_SYMMETRIC, false);
    }
    return full ? COPPICE_OK : status;
}

coppice_status apply_symmetry(triplets *list, symmetry kind)
{
    list->is_hermitian = kind == SYMMETRY_HERMITIAN;
    list->storage =
        kind == SYMMETRY_SYMMETRIC || list->is_hermitian ? COPPICE_LOWER : COPPICE_GENERAL;
    TRY(kind != SYMMETRY_GENERAL ? fold_into_lower_triangle(list, kind) : COPPICE_OK);
    if (kind != SYMMETRY_SKEW) {
        return COPPICE_OK;
    }
    int64_t lower = list->count;
    TRY(triplets_reserve(list, 2 * lower));
    for (int64_t k = 0; k < lower; k++) {
        if (list->row[k] != list->column[k]) {
            triplets_put(list, list->column[k], list->row[k], -triplets_value(list, k));
        }
    }
    return COPPICE_OK;
}
