#include "formats/matrix/symmetry.h"

#include "codelets/integers.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <math.h>

/* Mirrors may differ by the rounding of assembly, relative to sqrt(|aii ajj|). */
static const double MIRROR_TOLERANCE = 1e-12;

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
                       "the matrix is declared symmetric, but is %" PRId64 " x %" PRId64
                       ", not square",
                       rows, columns);
    }
    return COPPICE_OK;
}

coppice_status check_skew_entry(const source *input, int32_t row, int32_t column, double value)
{
    if (row == column && value != 0) {
        return MALFORMED(input, "the diagonal entry (%d,%d) of a skew-symmetric matrix is not zero",
                         row, column);
    }
    return COPPICE_OK;
}

/* An entry of the list, filed under its column in the lower triangle. */
typedef struct folded_entry {
    int32_t row;
    bool was_above;
    double value;
} folded_entry;

/* What the file lists at one position of the lower triangle [0], and at its mirror image [1]. */
typedef struct mirror_pair {
    int32_t row, column;
    bool listed[2];
    double sum[2];
} mirror_pair;

typedef struct mirror_search {
    int64_t *column_end; /* of each column in `entries`; all arrays are indexed from 1 */
    folded_entry *entries;
    double *diagonal;
    mirror_pair *pair_in_row;          /* of the column at hand */
    mirror_pair listed_twice, unequal; /* the first of each; row 0 if there is none */
} mirror_search;

static void sort_by_folded_column(const triplets *list, double mirror_sign, mirror_search *search)
{
    for (int64_t k = 0; k < list->count; k++) {
        search->column_end[smaller(list->row[k], list->column[k])]++;
    }
    counts_to_cursors(search->column_end, list->rows);
    for (int64_t k = 0; k < list->count; k++) {
        int32_t row = list->row[k];
        int32_t column = list->column[k];
        double value = list->value[k];
        search->entries[search->column_end[smaller(row, column)]++] =
            row < column ? (folded_entry){column, true, mirror_sign * value}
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
        double scale =
            sqrt(fabs(search->diagonal[pair->row])) * sqrt(fabs(search->diagonal[column]));
        if (search->unequal.row == 0 && pair->row != column &&
            fabs(pair->sum[0] - pair->sum[1]) > MIRROR_TOLERANCE * scale) {
            search->unequal = *pair;
        }
    }
}

/* For a list with entries on both sides of the diagonal: whether it is the full matrix. */
static coppice_status lists_full_matrix(const triplets *list, double mirror_sign, bool *full)
{
    const size_t row_bytes = sizeof(int64_t) + sizeof(double) + sizeof(mirror_pair);
    TRY(require_host_memory(list->name, (double)list->rows * (double)row_bytes +
                                            (double)list->count * sizeof(folded_entry)));
    arena memory = {0};
    mirror_search search = {.column_end = NEW(&memory, int64_t, list->rows + 1),
                            .entries = NEW(&memory, folded_entry, list->count),
                            .diagonal = NEW(&memory, double, list->rows + 1),
                            .pair_in_row = NEW(&memory, mirror_pair, list->rows + 1)};
    if (memory.failed) {
        arena_release(&memory);
        return COPPICE_OUT_OF_MEMORY;
    }
    sort_by_folded_column(list, mirror_sign, &search);
    for (int64_t column = 1; column <= list->rows; column++) {
        search_column(&search, (int32_t)column);
    }
    arena_release(&memory);

    const mirror_pair *twice = &search.listed_twice;
    const mirror_pair *unequal = &search.unequal;
    *full = twice->row != 0;
    if (*full && unequal->row != 0) {
        return FAIL(COPPICE_NOT_SYMMETRIC,
                    "%s is declared %ssymmetric and lists both (%d,%d) and (%d,%d), but is not a "
                    "full matrix of that kind: (%d,%d) is %.15g and (%d,%d) is %.15g; list one "
                    "triangle only",
                    list->name, mirror_sign < 0 ? "skew-" : "", twice->row, twice->column,
                    twice->column, twice->row, unequal->row, unequal->column, unequal->sum[0],
                    unequal->column, unequal->row, mirror_sign * unequal->sum[1]);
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

static void fold(triplets *list, double mirror_sign, bool full)
{
    int64_t listed = list->count;
    list->count = 0;
    for (int64_t k = 0; k < listed; k++) {
        if (list->row[k] >= list->column[k]) {
            triplets_put(list, list->row[k], list->column[k], list->value[k]);
        } else if (!full) {
            triplets_put(list, list->column[k], list->row[k], mirror_sign * list->value[k]);
        }
    }
}

static coppice_status fold_into_lower_triangle(triplets *list, double mirror_sign)
{
    bool full = false;
    TRY(has_both_sides(list) ? lists_full_matrix(list, mirror_sign, &full) : COPPICE_OK);
    fold(list, mirror_sign, full);
    return COPPICE_OK;
}

coppice_status mirror_if_half(triplets *list)
{
    bool full = false;
    coppice_status status = has_both_sides(list) ? lists_full_matrix(list, 1, &full) : COPPICE_OK;
    if (status == COPPICE_OK && !full) {
        list->storage = COPPICE_LOWER;
        fold(list, 1, false);
    }
    return full ? COPPICE_OK : status;
}

coppice_status apply_symmetry(triplets *list, symmetry kind)
{
    list->storage = kind == SYMMETRY_SYMMETRIC ? COPPICE_LOWER : COPPICE_GENERAL;
    if (kind != SYMMETRY_SKEW) {
        return kind == SYMMETRY_SYMMETRIC ? fold_into_lower_triangle(list, 1) : COPPICE_OK;
    }
    TRY(fold_into_lower_triangle(list, -1));
    int64_t lower = list->count;
    TRY(triplets_reserve(list, 2 * lower));
    for (int64_t k = 0; k < lower; k++) {
        if (list->row[k] != list->column[k]) {
            triplets_put(list, list->column[k], list->row[k], -list->value[k]);
        }
    }
    return COPPICE_OK;
}
