/* Threshold pivoting in one window, written once for a core and for a whole thread block.
 *
 * Pivots are taken in order while they pass the rule. One that does not gives way to the best that
 * is left, 1 x 1 or 2 x 2, as Bunch and Parlett choose it. If all that is left is tiny, the pivot
 * is perturbed. Rows below the window follow along, but have no say. */
#ifndef CODELETS_PIVOTING_WINDOW_H
#define CODELETS_PIVOTING_WINDOW_H

#include "codelets/pivoting/turns.h"

#include <string.h>

/* The threads that share the work. COLUMN_THREADS of them take one column. */
#define OWN_THREAD BY_DEVICE((int)threadIdx.x, 0)
#define ALL_THREADS BY_DEVICE((int)blockDim.x, 1)
#define WARP_THREADS BY_DEVICE(32, 1)
#define COLUMN_THREADS BY_DEVICE(16, 1)
#define MEET() BY_DEVICE(__syncthreads(), (void)0)

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared. */
#define FOR_OWN(i, first, end) for (int i = (first) + OWN_THREAD; (i) < (end); (i) += ALL_THREADS)
#define FOR_OWN_COLUMNS(j, first, end)                                                             \
    for (int j = (first) + OWN_THREAD / COLUMN_THREADS; (j) < (end);                               \
         (j) += ALL_THREADS / COLUMN_THREADS)
#define FOR_OWN_ROWS(i, first, end)                                                                \
    for (int i = (first) + OWN_THREAD % COLUMN_THREADS; (i) < (end); (i) += COLUMN_THREADS)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The first `width` columns of a lower triangle with `rows` rows. */
typedef struct window {
    scalar *values;
    int stride;
    int rows;
    int width;
} window;

/* Of the symmetric matrix: (i, j) and (j, i) are one element, as it lies under the diagonal. */
SHARED_RULE scalar *element_of(window a, int i, int j)
{
    return i > j ? &a.values[(int64_t)j * a.stride + i] : &a.values[(int64_t)i * a.stride + j];
}

SHARED_RULE double grounding(pivoting how, int row)
{
    return scale_of(how, row) < 0 ? how.rule.boost : 0;
}

/* Element (i, j) of a front with that many pivots, once they are scaled and grounded. */
SHARED_RULE scalar scaled_element(pivoting how, int pivots, scalar value, int i, int j)
{
    value = (i == j ? as_pivot(value, 1) : value) * fabs(scale_of(how, j));
    return i >= pivots ? value : value * fabs(scale_of(how, i)) + (i == j ? grounding(how, i) : 0);
}

/* The record of a column that keeps its place, and has no pivot yet. */
SHARED_RULE column_turn plain_turn(pivoting how, int column, int width)
{
    double scale = fabs(scale_of(how, column));
    column_turn made = {0,
                        0,
                        grounding(how, column),
                        {{scale, 0}, {scale, 0}},
                        {{0, 0}, {0, 0}},
                        {0, 0},
                        (uint8_t)column,
                        (uint8_t)width,
                        false};
    return made;
}

SHARED_RULE void note_pivot(column_turn *record, scalar pivot, int planes)
{
    record->pivot = signed_size(pivot, planes);
    if (!has_real_pivots(ARITHMETIC, planes)) {
        record->angle = atan2(imaginary_part(pivot), real_part(pivot));
    }
}

/* False for a NaN. */
SHARED_RULE bool passes(pivot_rule rule, scalar pivot, scalar below)
{
    return size_of(pivot) >= rule.tiny && size_of(pivot) >= rule.threshold * size_of(below);
}

/* Every warp reads all of the column, so none need wait for another. */
SHARED_RULE bool passes_in_order(window a, pivot_rule rule, int k)
{
    const scalar *column = element_of(a, k, k);
    bool is_good = true;
    for (int i = OWN_THREAD % WARP_THREADS; i < a.width - k; i += WARP_THREADS) {
        is_good &= passes(rule, column[0], column[i]);
    }
    return BY_DEVICE(__all_sync(~0U, is_good) != 0, is_good);
}

/* The largest, of all the threads'. They gather it in the record of a column that has no pivot yet,
 * which all of them reach and which starts at zero. */
SHARED_RULE unsigned long long largest_key(unsigned long long own, column_turn *record)
{
#ifdef __CUDA_ARCH__
    unsigned long long *largest = (unsigned long long *)&record->pivot;
    for (int step = 16; step > 0; step /= 2) {
        own = max(own, __shfl_xor_sync(~0U, own, step));
    }
    if (threadIdx.x % 32 == 0) {
        atomicMax(largest, own);
    }
    __syncthreads();
    own = *(volatile unsigned long long *)largest;
#endif
    (void)record;
    return own;
}

typedef struct pivot_choice {
    int row; /* the column itself for a 1 x 1 pivot */
    int column;
} pivot_choice;

enum { PLACES_IN_KEY = WIDEST_WINDOW * WIDEST_WINDOW - 1 };

/* An element's place replaces the last bits of its magnitude, so that ties go to the earliest. */
SHARED_RULE unsigned long long better_key(unsigned long long best, scalar element, int i, int j)
{
    double size = size_of(element);
    unsigned long long key = 0;
    memcpy(&key, &size, sizeof key);
    key = (key | PLACES_IN_KEY) - (unsigned)(j * WIDEST_WINDOW + i);
    return key > best ? key : best;
}

SHARED_RULE pivot_choice choice_of(unsigned long long key)
{
    int place = (int)(~key & PLACES_IN_KEY);
    pivot_choice found = {place % WIDEST_WINDOW, place / WIDEST_WINDOW};
    return found;
}

/* The largest element from column k on, where those off the diagonal count half. So a 2 x 2 pivot
 * has no eigenvalue under half its largest element. */
SHARED_RULE pivot_choice best_pivot(window a, column_turn *turns, int k)
{
    unsigned long long best = 0;
    FOR_OWN_COLUMNS (j, k, a.width) {
        FOR_OWN_ROWS (i, j, a.width) {
            best = better_key(best, a.values[(int64_t)j * a.stride + i] * (i == j ? 1 : 0.5), i, j);
        }
    }
    return choice_of(largest_key(best, &turns[k]));
}

/* They `cross` if just one of them is kept as its mirror image. */
SHARED_RULE void exchange_values(scalar *a, scalar *b, bool cross)
{
    scalar kept = *a;
    *a = cross ? mirrored(*b) : *b;
    *b = cross ? mirrored(kept) : kept;
}

SHARED_RULE void exchange_turns(column_turn *turns, int k, int p)
{
    if (OWN_THREAD == ALL_THREADS - 1) {
        int from_k = k + turns[k].offsets[FORWARD][0];
        int from_p = p + turns[p].offsets[FORWARD][0];
        turns[k].offsets[FORWARD][0] = (int8_t)(from_p - k);
        turns[p].offsets[FORWARD][0] = (int8_t)(from_k - p);
        double weight = turns[k].weights[FORWARD][0];
        turns[k].weights[FORWARD][0] = turns[p].weights[FORWARD][0];
        turns[p].weights[FORWARD][0] = weight;
    }
}

/* Rows and columns k and a later p, neither of which has been rotated. */
SHARED_RULE void interchange(window a, column_turn *turns, int k, int p)
{
    if (k == p) {
        return;
    }
    FOR_OWN (i, 0, a.rows) {
        if (i != p) {
            exchange_values(element_of(a, i, k), element_of(a, i == k ? p : i, p), k < i && i < p);
        } else {
            *element_of(a, p, k) = mirrored(*element_of(a, p, k));
        }
    }
    exchange_turns(turns, k, p);
    MEET();
}

/* Rotations are real, so a Hermitian pair whose coupling is mostly imaginary first has its second
 * row multiplied by i. */
SHARED_RULE void turn_quarter(window a, column_turn *turns, int k)
{
    scalar coupling = *element_of(a, k + 1, k);
    if (fabs(imaginary_part(coupling)) <= fabs(real_part(coupling)) || !CONJUGATES) {
        return;
    }
    MEET();
    FOR_OWN (i, 0, a.rows) {
        if (i != k + 1) {
            *element_of(a, i, k + 1) *= SCALAR(0, i <= k ? 1 : -1);
        }
    }
    if (OWN_THREAD == ALL_THREADS - 1) {
        turns[k].imaginary[FORWARD] = 2;
        turns[k + 1].imaginary[FORWARD] = 1;
    }
    MEET();
}

/* The 2 x 2 pivot itself. */
SHARED_RULE void rotate_pair(window a, int k, double tangent, double c, double s)
{
    scalar *first = element_of(a, k, k);
    scalar *second = element_of(a, k + 1, k + 1);
    scalar coupling = *element_of(a, k + 1, k);
    scalar moved = tangent * coupling;
    scalar left = 0;
    if (IS_COMPLEX) {
        scalar gap = *first - *second;
        moved = s * s * gap + c * s * (coupling + mirrored(coupling));
        left = c * s * gap + c * c * coupling - s * s * mirrored(coupling);
    }
    *first -= moved;
    *second += moved;
    *element_of(a, k + 1, k) = left;
}

/* Jacobi's rotation, which makes a real element (k + 1, k) zero. Complex values are seen by their
 * parts in one direction of the plane, which is enough to leave two large pivots. */
SHARED_RULE void rotate(window a, column_turn *turns, int k)
{
    scalar off = *element_of(a, k + 1, k);
    scalar to_real = ARITHMETIC == SYMMETRIC_ARITHMETIC ? conjugate(off) : 1;
    scalar gap = *element_of(a, k + 1, k + 1) - *element_of(a, k, k);
    double slope = real_part(gap * to_real) / (2 * real_part(off * to_real));
    double tangent = copysign(1.0, slope) / (fabs(slope) + sqrt(1 + slope * slope));
    double c = 1 / sqrt(1 + tangent * tangent);
    double s = tangent * c;
    MEET();
    FOR_OWN (i, 0, a.rows) {
        if (i != k && i != k + 1) {
            scalar first = *element_of(a, i, k);
            scalar second = *element_of(a, i, k + 1);
            *element_of(a, i, k) = c * first - s * second;
            *element_of(a, i, k + 1) = s * first + c * second;
        }
    }
    if (OWN_THREAD == ALL_THREADS - 1) {
        rotate_pair(a, k, tangent, c, s);
        double *first = turns[k].weights[FORWARD];
        double *second = turns[k + 1].weights[FORWARD];
        first[1] = -s * second[0];
        second[1] = s * first[0];
        first[0] *= c;
        second[0] *= c;
        turns[k].offsets[FORWARD][1] = (int8_t)(turns[k + 1].offsets[FORWARD][0] + 1);
        turns[k + 1].offsets[FORWARD][1] = (int8_t)(turns[k].offsets[FORWARD][0] - 1);
    }
    MEET();
}

/* Makes column k that of L, with `added` on its diagonal first. */
SHARED_RULE void eliminate_column(window a, column_turn *turns, int k, double added)
{
    scalar *column = &a.values[(int64_t)k * a.stride];
    scalar pivot = as_pivot(column[k] + added, 1);
    scalar root = root_of(pivot, 1);
    scalar inverse = reciprocal_of(pivot);
    FOR_OWN_COLUMNS (j, k + 1, a.width) {
        scalar *__restrict__ later = &a.values[(int64_t)j * a.stride];
        scalar multiple = mirrored(column[j]) * inverse;
        FOR_OWN_ROWS (i, j, a.rows) {
            later[i] -= column[i] * multiple;
        }
    }
    MEET();
    /* The next column's steps read nothing of this one before they meet. */
    FOR_OWN (i, k, a.rows) {
        column[i] = i == k ? root : column[i] * (root * inverse);
    }
    if (OWN_THREAD == ALL_THREADS - 1) {
        note_pivot(&turns[k], pivot, 1);
        if (added != 0) {
            turns[k + turns[k].offsets[FORWARD][0]].added += added;
        }
    }
}

/* Returns how many columns it eliminated. */
SHARED_RULE int eliminate_best(window a, pivoting how, int k)
{
    pivot_choice best = best_pivot(a, how.turns, k);
    bool is_tiny = !(size_of(*element_of(a, best.row, best.column)) >= how.rule.tiny);
    double added = is_tiny ? copysign(how.rule.boost, real_part(*element_of(a, k, k))) : 0;
    bool is_pair = !is_tiny && best.row != best.column;
    MEET();
    interchange(a, how.turns, k, is_tiny ? k : best.column);
    if (is_pair) {
        interchange(a, how.turns, k + 1, best.row);
        turn_quarter(a, how.turns, k);
        rotate(a, how.turns, k);
    }
    for (int p = 0; p <= (int)is_pair; p++) {
        eliminate_column(a, how.turns, k + p, added);
    }
    return 1 + is_pair;
}

/* Each row of the window went into one column, or into both of a pair. */
SHARED_RULE void transpose_turns(column_turn *turns, int width)
{
    FOR_OWN (k, 0, width) {
        const column_turn *own = &turns[k];
        bool is_rotated = own->weights[FORWARD][1] != 0;
        int from = k + own->offsets[FORWARD][0];
        bool is_first = k + 1 < width && turns[k + 1].weights[FORWARD][1] != 0 &&
                        k + 1 + turns[k + 1].offsets[FORWARD][1] == from;
        int mate = !is_rotated ? k : is_first ? k + 1 : k - 1;
        turns[from].weights[BACKWARD][0] = own->weights[FORWARD][0];
        turns[from].weights[BACKWARD][1] = turns[mate].weights[FORWARD][1];
        turns[from].offsets[BACKWARD][0] = (int8_t)(k - from);
        turns[from].offsets[BACKWARD][1] = (int8_t)(mate - from);
        turns[from].imaginary[BACKWARD] = own->imaginary[FORWARD] == 1 ? 3 : 0;
    }
}

/* The window's columns, as assembled, become those of L. The threads meet before and after. */
SHARED_RULE void pivot_window(window a, pivoting how)
{
    MEET();
    FOR_OWN (k, 0, a.width) {
        how.turns[k] = plain_turn(how, k, a.width);
    }
    FOR_OWN_COLUMNS (j, 0, a.width) {
        FOR_OWN_ROWS (i, j, a.rows) {
            scalar *value = &a.values[(int64_t)j * a.stride + i];
            *value = scaled_element(how, a.width, *value, i, j);
        }
    }
    MEET();
    for (int k = 0; k < a.width;) {
        if (passes_in_order(a, how.rule, k)) {
            eliminate_column(a, how.turns, k++, 0);
        } else {
            k += eliminate_best(a, how, k);
        }
    }
    MEET();
    transpose_turns(how.turns, a.width);
    MEET();
}

/* A perturbed pivot was tiny, whatever its sign. */
SHARED_RULE bool is_too_low(pivoting how, int k)
{
    const column_turn *own = &how.turns[k];
    return own->pivot - own[own->offsets[FORWARD][0]].added < how.rule.lowest;
}

#endif
