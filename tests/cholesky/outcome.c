#include "tests/cholesky/outcome.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One column alone and the others together, as the two take different kernels. */
enum { SIDES = 1 + 5 };

static void store_by_columns(outcome *computed, const entry_list *factor)
{
    int *starts = job_allocate((size_t)computed->n + 2, sizeof *starts);
    for (int k = 0; k < factor->count; k++) {
        starts[factor->entries[k].column + 2]++;
    }
    for (int j = 0; j < computed->n; j++) {
        starts[j + 2] += starts[j + 1];
    }
    computed->factor = job_allocate(factor->count, sizeof(entry));
    for (int k = 0; k < factor->count; k++) {
        computed->factor[starts[factor->entries[k].column + 1]++] = factor->entries[k];
    }
    computed->column_starts = starts;
}

static void solve_and_multiply(outcome *computed, const factored *system, double *b, int first,
                               int sides)
{
    size_t offset = (size_t)first * computed->n;
    size_t bytes = (size_t)sides * computed->n * sizeof *b;
    double *x = solution_of(system, b + offset, sides, false);
    memcpy(computed->solutions + offset, x, bytes);
    free(x);

    coppice_vector *in = create_vector(system->context, computed->n, sides, b + offset);
    coppice_vector *out = create_vector(system->context, computed->n, sides, NULL);
    EXPECT_OK(coppice_multiply(1, system->matrix, in, 0, out));
    double *y = vector_values(out);
    memcpy(computed->products + offset, y, bytes);
    free(y);
    coppice_vector_free(in);
    coppice_vector_free(out);
}

outcome compute_outcome(coppice_context *context, const entry_list *a,
                        const coppice_cholesky_options *options, const outcome *earlier)
{
    coppice_cholesky_options unrefined = *options;
    unrefined.max_refinements = COPPICE_NONE;
    if (earlier != NULL) {
        unrefined.ordering = COPPICE_ORDERING_GIVEN;
        unrefined.permutation = earlier->permutation;
    }
    input_style from_zero = plain_style;
    from_zero.index_base = 0;
    factored system = factored_in(context, a, &from_zero, &unrefined);

    size_t count = (size_t)a->rows * SIDES;
    outcome computed = {.n = a->rows,
                        .solutions = job_allocate(count, sizeof(double)),
                        .products = job_allocate(count, sizeof(double))};
    computed.permutation = permutation_of(&system);
    computed.info = info_of(&system);
    computed.pivots = pivots_of(&system);
    entry_list factor = exported_factor(&system);
    store_by_columns(&computed, &factor);
    free_entries(&factor);

    double *b = draw_values(&(dice){1}, count);
    solve_and_multiply(&computed, &system, b, 0, 1);
    solve_and_multiply(&computed, &system, b, 1, SIDES - 1);
    free(b);
    free_factored(&system);
    return computed;
}

void free_outcome(outcome *computed)
{
    free(computed->permutation);
    free(computed->column_starts);
    free(computed->factor);
    free(computed->solutions);
    free(computed->products);
}

/* To free(). */
static int *positions_of_rows(const outcome *computed)
{
    int *positions = job_allocate(computed->n, sizeof *positions);
    for (int k = 0; k < computed->n; k++) {
        positions[computed->permutation[k]] = k;
    }
    return positions;
}

static bool differ(double actual, double expected, double tolerance)
{
    return !(fabs(actual - expected) <= tolerance);
}

/* One column of both factors, by the rows of the actual one. */
typedef struct column_pair {
    double (*values)[2];
    int *rows; /* that either has; some twice */
    int row_count;
} column_pair;

static void scatter_column(column_pair *pair, int which, const outcome *from, int column,
                           const int *positions)
{
    for (int k = from->column_starts[column]; k < from->column_starts[column + 1]; k++) {
        int row = positions[from->permutation[from->factor[k].row]];
        pair->values[row][which] += from->factor[k].value;
        pair->rows[pair->row_count++] = row;
    }
}

/* Counts the differences and clears the pair. `first` becomes the topmost difference. */
static int compare_column(column_pair *pair, double tolerance, entry first[2])
{
    int differences = 0;
    for (int k = 0; k < pair->row_count; k++) {
        int row = pair->rows[k];
        double *both = pair->values[row];
        if (differ(both[0], both[1], tolerance) && (differences++ == 0 || row < first[0].row)) {
            first[0] = (entry){.row = row, .value = both[0]};
            first[1] = (entry){.row = row, .value = both[1]};
        }
        both[0] = both[1] = 0;
    }
    pair->row_count = 0;
    return differences;
}

/* The two may be postordered differently, so rows and columns are matched through A's. */
static bool same_factor(const outcome *actual, const outcome *expected, double tolerance)
{
    int n = actual->n;
    int *in_actual = positions_of_rows(actual);
    int *in_expected = positions_of_rows(expected);
    size_t most_rows = (size_t)actual->column_starts[n] + expected->column_starts[n];
    column_pair pair = {job_allocate(n, sizeof *pair.values), job_allocate(most_rows, sizeof(int)),
                        0};
    int wrong_columns = 0;
    for (int j = 0; j < n; j++) {
        int other = in_expected[actual->permutation[j]];
        scatter_column(&pair, 0, actual, j, in_actual);
        scatter_column(&pair, 1, expected, other, in_actual);
        entry first[2] = {0};
        int differences = compare_column(&pair, tolerance, first);
        if (differences > 0 && wrong_columns++ == 0) {
            fprintf(stderr,
                    "L first differs at (%d, %d), from 0: %.17g, not %.17g; %d of the column's %d "
                    "entries differ\n",
                    first[0].row, j, first[0].value, first[1].value, differences,
                    expected->column_starts[other + 1] - expected->column_starts[other]);
        }
    }
    if (wrong_columns > 0) {
        fprintf(stderr, "L differs in %d of %d columns\n", wrong_columns, n);
    }
    free(pair.values);
    free(pair.rows);
    free(in_actual);
    free(in_expected);
    return wrong_columns == 0;
}

/* The last difference in the order of elimination is the first that a backward solve made. */
static bool same_column(const char *name, const double *actual, const double *expected,
                        const outcome *order, double tolerance)
{
    double norm = 0;
    for (int i = 0; i < order->n; i++) {
        norm = fmax(norm, fabs(expected[i]));
    }
    int differences = 0;
    int ends[2] = {0, 0};
    for (int k = 0; k < order->n; k++) {
        int row = order->permutation[k];
        if (differ(actual[row], expected[row], tolerance * norm)) {
            ends[0] = differences++ == 0 ? k : ends[0];
            ends[1] = k;
        }
    }
    for (int end = 0; end < 2 && differences > 0; end++) {
        int row = order->permutation[ends[end]];
        fprintf(stderr,
                "%s differs in %d of %d rows, %s in row %d of L (%d of A): %.17g, not %.17g\n",
                name, differences, order->n, end == 0 ? "first" : "last", ends[end], row,
                actual[row], expected[row]);
    }
    return differences == 0;
}

static bool same_columns(const char *name, const double *actual, const double *expected,
                         const outcome *order, double tolerance)
{
    char label[64];
    snprintf(label, sizeof label, "%s of one column", name);
    bool same_alone = same_column(label, actual, expected, order, tolerance);
    for (size_t side = 1; side < SIDES; side++) {
        snprintf(label, sizeof label, "column %zu of %s of %d columns", side - 1, name, SIDES - 1);
        if (!same_column(label, actual + side * order->n, expected + side * order->n, order,
                         tolerance)) {
            return false;
        }
    }
    return same_alone;
}

static bool same_pivots(const coppice_pivots *actual, const coppice_pivots *expected,
                        double tolerance)
{
    if (!differ(actual->log_determinant, expected->log_determinant,
                tolerance * (1 + fabs(expected->log_determinant))) &&
        !differ(actual->min_ratio, expected->min_ratio, tolerance) &&
        actual->min_column == expected->min_column) {
        return true;
    }
    fprintf(stderr,
            "ln det is %.17g for %.17g; the smallest pivot ratio %.17g in column %lld for %.17g in "
            "%lld\n",
            actual->log_determinant, expected->log_determinant, actual->min_ratio,
            (long long)actual->min_column, expected->min_ratio, (long long)expected->min_column);
    return false;
}

void expect_same_outcome(const outcome *actual, const outcome *expected, double tolerance)
{
    bool same = same_factor(actual, expected, tolerance);
    same &= same_pivots(&actual->pivots, &expected->pivots, tolerance);
    same &= same_columns("x", actual->solutions, expected->solutions, actual, tolerance);
    same &= same_columns("A x", actual->products, expected->products, actual, tolerance);
    EXPECT(same,
           "the results differ; the plan has %lld supernodes, %lld subtrees, %lld tiled fronts",
           (long long)actual->info.supernodes, (long long)actual->info.subtrees,
           (long long)actual->info.tiled_fronts);
}
