#include "tests/cholesky/factored.h"

#include <coppice/task.h>

#include <stdlib.h>
#include <string.h>

factored analysed_in(coppice_context *context, const entry_list *a, const input_style *style,
                     const coppice_cholesky_options *options)
{
    factored system = {context, *style, create_matrix(context, a, style), NULL};
    EXPECT_OK(coppice_cholesky_analyse(system.matrix, options, &system.cholesky));
    return system;
}

factored factored_in(coppice_context *context, const entry_list *a, const input_style *style,
                     const coppice_cholesky_options *options)
{
    factored system = analysed_in(context, a, style, options);
    EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
    return system;
}

factored analysed_plainly(const entry_list *a, const coppice_cholesky_options *options)
{
    return analysed_in(shared_context(), a, &plain_style, options);
}

factored factored_plainly(const entry_list *a, const coppice_cholesky_options *options)
{
    return factored_in(shared_context(), a, &plain_style, options);
}

void free_factored(factored *system)
{
    coppice_cholesky_free(system->cholesky);
    coppice_matrix_free(system->matrix);
}

coppice_status refactor(const factored *system, const entry_list *a)
{
    coppice_status status = replace_values(system->matrix, a, &system->style);
    return status != COPPICE_OK ? status
                                : coppice_cholesky_factor(system->cholesky, system->matrix);
}

coppice_status first_failure(const matrix_input *input, const coppice_cholesky_options *options)
{
    factored system = {0};
    coppice_status status = create_from_input(shared_context(), input, &system.matrix);
    if (status == COPPICE_OK) {
        status = coppice_cholesky_analyse(system.matrix, options, &system.cholesky);
    }
    if (status == COPPICE_OK) {
        status = coppice_cholesky_factor(system.cholesky, system.matrix);
    }
    free_factored(&system);
    return status;
}

coppice_cholesky_info info_of(const factored *system)
{
    coppice_cholesky_info info = {.size = sizeof info};
    EXPECT_OK(coppice_cholesky_get_info(system->cholesky, &info));
    return info;
}

coppice_pivots pivots_of(const factored *system)
{
    coppice_pivots pivots = {.size = sizeof pivots};
    EXPECT_OK(coppice_cholesky_get_pivots(system->cholesky, &pivots));
    return pivots;
}

int system_width(const factored *system)
{
    return system->matrix != NULL ? scalar_width(coppice_matrix_scalar(system->matrix)) : 1;
}

coppice_vector *vector_for(const factored *system, int columns, double *values)
{
    return vector_of_width(system->context, system_width(system), (int)info_of(system).n, columns,
                           values);
}

int *permutation_of(const factored *system)
{
    int64_t n = coppice_matrix_rows(system->matrix);
    int64_t *given = job_allocate(n, sizeof *given);
    int *permutation = job_allocate(n, sizeof *permutation);
    bool *seen = job_allocate(n, sizeof *seen);
    EXPECT_OK(coppice_cholesky_get_permutation(system->cholesky, given));
    for (int64_t k = 0; k < n; k++) {
        int64_t row = given[k] - system->style.index_base;
        EXPECT(row >= 0 && row < n && !seen[row], "element %lld of the permutation is %lld",
               (long long)k, (long long)given[k]);
        seen[row] = true;
        permutation[k] = (int)row;
    }
    free(given);
    free(seen);
    return permutation;
}

entry_list exported_factor(const factored *system)
{
    coppice_sparse *triplets = NULL;
    EXPECT_OK(coppice_cholesky_export(system->cholesky, &triplets));
    int n = (int)coppice_matrix_rows(system->matrix);
    EXPECT(triplets->format == COPPICE_TRIPLETS && triplets->storage == COPPICE_GENERAL &&
               triplets->rows == n && triplets->columns == n &&
               triplets->index_base == system->style.index_base,
           "L is not described as general triplets in the matrix's shape and base");
    entry_list own = entries_of(triplets);
    coppice_sparse_free(triplets);

    entry_list factor = {own.rows, own.columns, .kind = own.kind};
    int width = value_width(&factor);
    size_t bytes = 0;
    factor.entries = job_gather(own.entries, own.count * sizeof(entry), &bytes);
    factor.count = (int)(bytes / sizeof(entry));
    factor.capacity = factor.count > 0 ? factor.count : 1;
    free_entries(&own);
    for (int k = 0; k < factor.count; k++) {
        entry at = factor.entries[k];
        EXPECT(at.column >= 0 && at.column / width <= at.row / width && at.row < factor.rows,
               "L has an entry (%d, %d)", at.row, at.column);
    }
    return factor;
}

double *solution_of(const factored *system, double *b, int sides, bool in_place)
{
    int n = system_width(system) * (int)info_of(system).n;
    coppice_vector *right = vector_for(system, sides, b);
    coppice_vector *left = in_place ? right : vector_for(system, sides, NULL);
    EXPECT_OK(coppice_cholesky_solve(system->cholesky, right, left));
    double *x = vector_values(left);
    if (!in_place) {
        double *kept = vector_values(right);
        assert_memory_equal(kept, b, (size_t)n * sides * sizeof *b);
        free(kept);
        coppice_vector_free(left);
    }
    coppice_vector_free(right);
    return x;
}

static void replace_by_identity(const factored *system, const entry_list *a)
{
    entry_list identity = copy_entries(a);
    for (entry *at = identity.entries; at < identity.entries + identity.count; at++) {
        at->value = at->row == at->column;
    }
    EXPECT_OK(replace_values(system->matrix, &identity, &system->style));
    free_entries(&identity);
}

coppice_status solve_in_manner(const entry_list *a, double *b, int sides, solve_manner manner,
                               double *x)
{
    bool refines = manner != UNREFINED && manner != UNREFINED_IN_A_GRAPH;
    bool in_graph = manner == IN_A_GRAPH || manner == UNREFINED_IN_A_GRAPH;
    /* Whether a tiny singular matrix factors depends on its order. */
    coppice_ordering ordering = a->rows < 10 ? COPPICE_ORDERING_NATURAL : COPPICE_ORDERING_AUTO;
    factored system = analysed_plainly(
        a, OPTIONS(.ordering = ordering, .max_refinements = refines ? 0 : COPPICE_NONE));
    coppice_vector *vector = create_vector(system.context, a->rows, sides, b);
    if (in_graph) {
        EXPECT_OK(coppice_begin(system.context));
    }
    coppice_status status = coppice_cholesky_factor(system.cholesky, system.matrix);
    if (manner == AFTER_LENT_VALUES) {
        const coppice_part *parts = NULL;
        EXPECT_OK(coppice_matrix_get_parts(system.matrix, &parts, &(int){0}));
    }
    if (manner >= AFTER_NEW_VALUES) {
        replace_by_identity(&system, a);
    }
    status =
        status == COPPICE_OK ? coppice_cholesky_solve(system.cholesky, vector, vector) : status;
    if (in_graph) {
        EXPECT_OK(status);
        status = coppice_end(system.context);
    }
    if (status == COPPICE_OK && x != NULL) {
        double *found = vector_values(vector);
        memcpy(x, found, (size_t)a->rows * sides * sizeof *x);
        free(found);
    }
    coppice_vector_free(vector);
    free_factored(&system);
    return status;
}

bool is_refused(const entry_list *a, double *b, solve_manner manner)
{
    coppice_status status = solve_in_manner(a, b, 1, manner, NULL);
    EXPECT(status == COPPICE_SINGULAR || status == COPPICE_NOT_POSITIVE_DEFINITE,
           "an unsupported structure gave \"%s\"", coppice_status_name(status));
    return status == COPPICE_SINGULAR;
}

void expect_backward_error(const entry_list *a, const double *b, const double *x, int sides,
                           double tolerance)
{
    double error = backward_error_of(a, b, x, sides);
    EXPECT(error <= tolerance, "the backward error of %d right-hand sides is %.2e, above %.0e",
           sides, error, tolerance);
}

void expect_solves(const factored *system, const entry_list *a, int sides, double tolerance)
{
    double *b = draw_values(&(dice){(uint64_t)a->count}, (size_t)a->rows * sides);
    double *x = solution_of(system, b, sides, false);
    expect_backward_error(a, b, x, sides, tolerance);
    free(b);
    free(x);
}

void expect_context_works(void)
{
    entry_list a = SYMMETRIC(3, {0, 0, 4}, {1, 0, 1}, {1, 1, 3}, {2, 1, -1}, {2, 2, 2});
    factored system = factored_plainly(&a, OPTIONS(.max_refinements = COPPICE_NONE));
    expect_solves(&system, &a, 1, UNREFINED_ERROR);
    free_factored(&system);
}
