/* The loops have no CUDA form: the pieces' patterns are made on the host. */
#include "algorithms/matrix/fixed_rows.h"

#include "algorithms/vector/algebra.h"
#include "codelets/integers.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/loop.h"

#include <float.h>

/* Where index i has nonzero values: at (i, i), in the rest of row i, in that of column i, and in
 * the imaginary part of a complex diagonal entry, whose reciprocal would not be a diagonal. */
enum { ON_DIAGONAL = 1, LEFT = 2, RIGHT = 4, IN_COLUMN = 8, IMAGINARY = 16 };

typedef enum piece { CORE, ROW_COUPLING, COLUMN_COUPLING, ZEROS } piece;

typedef struct surveyor {
    const fixed_pattern *of;
    open_values values;
    atomic_uchar *own_marks;
    uint8_t *marks; /* of all ranks together */
} surveyor;

static void add_marks(atomic_uchar *marks, uint8_t more)
{
    if ((atomic_load_explicit(marks, memory_order_relaxed) & more) != more) {
        atomic_fetch_or_explicit(marks, more, memory_order_relaxed);
    }
}

static coppice_status mark_values(void *object, portion part)
{
    const surveyor *s = object;
    const fixed_pattern *of = s->of;
    int guess = 0;
    for (int64_t k = part.first; k < part.end; k++) {
        int64_t i = of->first_row + k;
        uint8_t marks = 0;
        for (int64_t e = of->offsets[k]; e < of->offsets[k + 1]; e++) {
            int32_t j = of->columns[e];
            if (local_value(&s->values, e, &guess) != 0) {
                marks |= j == i                      ? ON_DIAGONAL
                         : (i ^ j) < of->shape.width ? IMAGINARY
                         : j < i                     ? LEFT
                                                     : RIGHT;
                add_marks(&s->own_marks[j], j == i ? 0 : IN_COLUMN);
            }
        }
        add_marks(&s->own_marks[i], marks);
    }
    return COPPICE_OK;
}

/* An unknown that is joined to no other is left alone, so that later values may join it. */
static bool is_fixed(uint8_t marks, fixed_line line)
{
    bool has_row = (marks & (LEFT | RIGHT)) != 0;
    bool has_column = (marks & IN_COLUMN) != 0;
    return (marks & (ON_DIAGONAL | IMAGINARY)) == ON_DIAGONAL && has_row != has_column &&
           has_row == (line == FIXED_COLUMN);
}

static piece piece_at(const uint8_t *marks, int32_t i, int32_t j)
{
    return i == j                                                              ? CORE
           : is_fixed(marks[i], FIXED_ROW) || is_fixed(marks[j], FIXED_COLUMN) ? ZEROS
           : is_fixed(marks[j], FIXED_ROW)                                     ? ROW_COUPLING
           : is_fixed(marks[i], FIXED_COLUMN)                                  ? COLUMN_COUPLING
                                                                               : CORE;
}

/* Returns whether some line is fixed, in a matrix that is not triangular. */
static bool merge_marks(surveyor *s, parcels all)
{
    int64_t n = s->of->shape.rows;
    int ranks = coppice_context_ranks(s->of->home.context);
    bool has_fixed_line = false;
    unsigned seen = 0;
    s->marks = all.elements;
    for (int64_t i = 0; i < n; i++) {
        for (int r = 1; r < ranks; r++) {
            s->marks[i] |= s->marks[r * n + i];
        }
        seen |= s->marks[i];
        has_fixed_line |= is_fixed(s->marks[i], FIXED_ROW) || is_fixed(s->marks[i], FIXED_COLUMN);
    }
    return has_fixed_line && (seen & LEFT) != 0 && (seen & RIGHT) != 0;
}

/* In local row k. */
static double value_at(const surveyor *s, int64_t k, int64_t column)
{
    int64_t e = find_in_list(&s->of->offsets[k], s->of->columns, (int32_t)column);
    return e >= 0 ? local_value(&s->values, e, &(int){0}) : 0;
}

/* For local row k of the core, as far as its own sum and the local mirror images tell. */
static bool row_is_unsymmetric(const surveyor *s, int64_t k)
{
    const fixed_pattern *of = s->of;
    int32_t i = (int32_t)(of->first_row + k);
    int guess = 0;
    mirror_pair pair = {.row_sums[1] = INFINITY, .diagonal[0] = value_at(s, k, i)};
    for (int64_t e = of->offsets[k]; e < of->offsets[k + 1]; e++) {
        pair.row_sums[0] += fabs(local_value(&s->values, e, &guess));
    }
    for (int64_t e = of->offsets[k]; e < of->offsets[k + 1]; e++) {
        int32_t j = of->columns[e];
        int64_t other = j - of->first_row;
        if (other >= 0 && other < of->local_rows && piece_at(s->marks, i, j) == CORE) {
            pair.value = local_value(&s->values, e, &guess);
            pair.mirrored = value_at(s, other, i);
            pair.diagonal[1] = value_at(s, other, j);
            if (pair_differs(pair)) {
                return true;
            }
        }
    }
    return false;
}

/* Most real cores that are not symmetric show it in a few rows, and need not be built. */
static bool sample_is_symmetric(const surveyor *s)
{
    int64_t rows = s->of->local_rows;
    int64_t samples = s->of->shape.width == 1 ? smaller(rows, 61) : 0;
    bool is_symmetric = true;
    for (int64_t k = 0; k < samples && is_symmetric; k++) {
        is_symmetric = !row_is_unsymmetric(s, k * rows / samples);
    }
    return is_symmetric;
}

static coppice_status survey(surveyor *s, coppice_block *const *entries, arena *memory,
                             bool *is_promising)
{
    static const host_loop marking = HOST_LOOP("mark nonzero values", mark_values);
    const fixed_pattern *of = s->of;
    coppice_context *context = of->home.context;
    s->own_marks = NEW(memory, atomic_uchar, of->shape.rows);
    coppice_status status = open_local_values(of, entries, memory, &s->values);
    if (status == COPPICE_OK) {
        status = run_loop(context, &marking, s, of->local_rows,
                          loop_grain(context, of->local_rows, of->offsets[of->local_rows]));
    }
    parcels all;
    status = exchange_with_all(context, status, (void *)s->own_marks, of->shape.rows,
                               sizeof *s->own_marks, memory, &all);
    bool is_own_promising = status == COPPICE_OK && merge_marks(s, all) && sample_is_symmetric(s);
    close_local_values(&s->values);
    *is_promising = lowest_of_all(context, is_own_promising) != 0;
    return status;
}

typedef struct chosen_piece {
    const uint8_t *marks;
    piece which;
    int width;
} chosen_piece;

static bool is_fixed_diagonal(const void *marks, int32_t i, int32_t j)
{
    const uint8_t *of = marks;
    return i == j && (is_fixed(of[i], FIXED_ROW) || is_fixed(of[i], FIXED_COLUMN));
}

static bool is_in_piece(const void *chosen, int32_t i, int32_t j)
{
    const chosen_piece *c = chosen;
    /* The core of a real form needs whole blocks. */
    if (i != j && (i ^ j) < c->width) {
        return c->which == CORE || (c->which == ZEROS && is_fixed_diagonal(c->marks, i, i));
    }
    return piece_at(c->marks, i, j) == c->which;
}

static coppice_status derive_piece(const surveyor *s, piece which, bool is_transposed,
                                   derived_matrix *made)
{
    chosen_piece chosen = {s->marks, which, s->of->shape.width};
    return derive_matrix(s->of, (entry_choice){is_in_piece, &chosen, is_transposed}, made);
}

static coppice_status guard_outcome(void *guarded, int64_t position)
{
    fixed_rows *fixed = guarded;
    if (position == STAGE_SKIPPED) {
        return COPPICE_OK;
    }
    fixed->is_spoilt = true;
    return FAIL(COPPICE_NOT_SYMMETRIC,
                "the matrix is no longer symmetric but for the rows or columns that had just a "
                "diagonal entry: factor it again, which takes LU");
}

static slab slab_of_entries(const matrix_values *values)
{
    return (slab){&values->matrix->entry_parts, values->entries, 1, 0};
}

/* Each guard turns the values that it must refuse into infinities. */
static coppice_status submit_guards(fixed_rows *fixed, coppice_block *const *entries)
{
    coppice_matrix *reciprocals = fixed->reciprocals.matrix;
    coppice_context *context = reciprocals->home.context;
    TRY(submit_derived_values(&fixed->reciprocals, entries));
    slab own = slab_of_entries(reciprocals->values);
    slab spare = slab_of_entries(spare_values(reciprocals));
    submit_slab_sum(context, spare, GATHER_REPLACE, own);
    submit_slab_fill(context, own, 1);
    submit_slab_map(context, own, MAP_OVER, own, spare.blocks);
    submit_test_of_finiteness(reciprocals, guard_outcome, fixed);
    coppice_matrix *zeros = fixed->zeros.matrix;
    if (zeros == NULL) {
        return COPPICE_OK;
    }
    TRY(submit_derived_values(&fixed->zeros, entries));
    own = slab_of_entries(zeros->values);
    spare = slab_of_entries(spare_values(zeros));
    submit_slab_fill(context, spare, DBL_MAX);
    for (int factor = 0; factor < 3; factor++) { /* what the least double takes to overflow */
        submit_slab_map(context, own, MAP_TIMES, own, spare.blocks);
    }
    submit_test_of_finiteness(zeros, guard_outcome, fixed);
    return COPPICE_OK;
}

static coppice_status derive_pieces(const surveyor *s, coppice_block *const *entries,
                                    fixed_rows *found)
{
    TRY(derive_piece(s, CORE, false, &found->core));
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        TRY(derive_piece(s, ROW_COUPLING, is_transposed,
                         &found->couplings[FIXED_ROW][is_transposed]));
        TRY(derive_piece(s, COLUMN_COUPLING, is_transposed,
                         &found->couplings[FIXED_COLUMN][is_transposed]));
    }
    TRY(derive_piece(s, ZEROS, false, &found->zeros));
    TRY(derive_matrix(s->of, (entry_choice){is_fixed_diagonal, s->marks, false},
                      &found->reciprocals));
    TRY(submit_fixed_values(found, entries));
    return submit_inspection(found->core.matrix);
}

coppice_status find_fixed_rows(const fixed_pattern *of, coppice_block *const *entries,
                               fixed_rows *found)
{
    arena memory = {0};
    surveyor s = {.of = of};
    bool is_promising = false;
    coppice_status status = survey(&s, entries, &memory, &is_promising);
    if (status == COPPICE_OK && is_promising) {
        status = derive_pieces(&s, entries, found);
        coppice_status settled = settle(of->home.context);
        status = status == COPPICE_OK ? settled : status;
    }
    arena_release(&memory);
    if (status == COPPICE_NOT_SYMMETRIC) {
        release_fixed_rows(found);
        return COPPICE_OK;
    }
    return status;
}

void release_fixed_rows(fixed_rows *fixed)
{
    for (int k = 0; k < 4; k++) {
        release_derived(&fixed->couplings[k / 2][k % 2]);
    }
    release_derived(&fixed->zeros);
    release_derived(&fixed->reciprocals);
    release_derived(&fixed->core);
}

coppice_status submit_fixed_values(fixed_rows *fixed, coppice_block *const *entries)
{
    fixed->is_spoilt = false;
    for (int k = 0; k < 4; k++) {
        derived_matrix *coupling = &fixed->couplings[k / 2][k % 2];
        TRY(coupling->matrix != NULL ? submit_derived_values(coupling, entries) : COPPICE_OK);
    }
    TRY(submit_derived_values(&fixed->core, entries));
    return submit_guards(fixed, entries);
}

coppice_status prepare_fixed_steps(fixed_rows *fixed, int32_t columns)
{
    coppice_status status = prepare_product(fixed->reciprocals.matrix, columns);
    for (int k = 0; k < 4 && status == COPPICE_OK; k++) {
        coppice_matrix *coupling = fixed->couplings[k / 2][k % 2].matrix;
        status = coupling != NULL ? prepare_product(coupling, columns) : COPPICE_OK;
    }
    return agree(fixed->core.matrix->home.context, status);
}

const coppice_matrix *coupling_of(const fixed_rows *fixed, fixed_line line, bool is_transposed)
{
    return fixed->couplings[(line == FIXED_COLUMN) != is_transposed][is_transposed].matrix;
}

slab submit_core_load(const fixed_rows *fixed, bool is_transposed, slab b, step_room room)
{
    const coppice_matrix *coupling = coupling_of(fixed, FIXED_ROW, is_transposed);
    if (coupling == NULL) {
        return b;
    }
    submit_matrix_product(1, fixed->reciprocals.matrix->values, b, 0, room.quotient, room.quotient);
    submit_matrix_product(-1, coupling->values, room.quotient, 1, b, room.load);
    return room.load;
}

bool submit_fixed_unknowns(const fixed_rows *fixed, bool is_transposed, slab x, step_room room)
{
    const coppice_matrix *coupling = coupling_of(fixed, FIXED_COLUMN, is_transposed);
    if (coupling != NULL) {
        submit_matrix_product(1, coupling->values, x, 0, room.load, room.load);
        submit_matrix_product(-1, fixed->reciprocals.matrix->values, room.load, 1, x, x);
    }
    return coupling != NULL;
}
