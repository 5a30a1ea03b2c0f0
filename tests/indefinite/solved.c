#include "tests/indefinite/solved.h"

#include "tests/indefinite/spectrum.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

factored solver_in(coppice_context *context, const entry_list *a, const input_style *style,
                   const coppice_solver_options *options)
{
    factored system = {context, *style, create_matrix(context, a, style), NULL};
    EXPECT_OK(coppice_solver_analyse(system.matrix, options, &system.cholesky));
    return system;
}

factored solver_of(const entry_list *a, const coppice_solver_options *options)
{
    factored system = solver_in(shared_context(), a, &plain_style, options);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    return system;
}

coppice_inertia inertia_of(const factored *system)
{
    coppice_inertia inertia = {.size = sizeof inertia};
    EXPECT_OK(coppice_solver_get_inertia(system->cholesky, &inertia));
    return inertia;
}

static double checked_log_determinant(coppice_inertia inertia, int sign)
{
    EXPECT_NEAR(inertia.determinant_sign, sign, 0);
    EXPECT(sign == 0 ? inertia.log_determinant == -INFINITY : isfinite(inertia.log_determinant),
           "the log determinant is %g", inertia.log_determinant);
    return inertia.log_determinant;
}

double expect_inertia(const factored *system, int64_t negative, int64_t zero)
{
    coppice_inertia inertia = inertia_of(system);
    EXPECT_NEAR(inertia.zero, zero, 0);
    EXPECT_NEAR(inertia.negative, negative, 0);
    EXPECT_NEAR(inertia.positive, info_of(system).n - negative - zero, 0);
    return checked_log_determinant(inertia, zero > 0 ? 0 : negative % 2 == 0 ? 1 : -1);
}

double expect_determinant(const factored *system, int sign, int64_t zero)
{
    coppice_inertia inertia = inertia_of(system);
    EXPECT_NEAR(inertia.zero, zero, 0);
    EXPECT_NEAR(inertia.negative, -1, 0);
    EXPECT_NEAR(inertia.positive, -1, 0);
    return checked_log_determinant(inertia, sign);
}

double angle_between(double one, double other)
{
    return fabs(remainder(one - other, 2 * M_PI));
}

double *load_in_range(const entry_list *a, int sides)
{
    size_t count = (size_t)a->rows * sides;
    scaling scales = equilibration_of(a);
    double *x = draw_values(&(dice){(uint64_t)a->count}, count);
    for (size_t e = 0; e < count; e++) {
        x[e] *= scales.columns[e % a->rows];
    }
    double *b = product_of(a, x, sides);
    free(x);
    free_scaling(&scales);
    return b;
}

void expect_accurate(const entry_list *a, const double *b, const double *x, int sides)
{
    expect_backward_error(a, b, x, sides, REFINED_ERROR);
    scaling scales = equilibration_of(a);
    double error = scaled_backward_error(a, scales, b, x, sides);
    free_scaling(&scales);
    EXPECT(error <= REFINED_ERROR, "the backward error is %.2e after equilibration", error);
}

void expect_solves_in_range(const factored *system, const entry_list *a, int sides)
{
    double *b = load_in_range(a, sides);
    double *x = solution_of(system, b, sides, false);
    expect_accurate(a, b, x, sides);
    free(b);
    free(x);
}

void expect_solves_both_ways(const factored *system, const entry_list *a, int sides)
{
    expect_solves_in_range(system, a, sides);
    for (int way = 0; way < value_width(a); way++) {
        solve_request how = {sides, .is_transposed = true, .is_adjoint = way == 1};
        entry_list transpose = oriented(a, how);
        double *b = load_in_range(&transpose, sides);
        double *x = job_allocate((size_t)a->rows * sides, sizeof *x);
        EXPECT_OK(try_solve(system, how, b, x));
        expect_accurate(&transpose, b, x, sides);
        free(x);
        free(b);
        free_entries(&transpose);
    }
}

double *null_space_of(const factored *system, const entry_list *a, int nullity)
{
    int columns = value_width(a) * nullity;
    double *basis = job_allocate((size_t)a->rows * columns, sizeof *basis);
    double *zeros = job_allocate((size_t)a->rows * columns, sizeof *zeros);
    EXPECT_OK(try_null_space(system, nullity, basis));
    EXPECT_NEAR(orthonormality_error(a->rows, columns, basis), 0, 1e-13);
    EXPECT_NEAR(backward_error_of(a, zeros, basis, columns), 0, NULL_ERROR);
    free(zeros);
    return basis;
}

static void read_vector(coppice_vector *vector, size_t count, double *values)
{
    double *found = vector_values(vector);
    memcpy(values, found, count * sizeof *values);
    free(found);
}

entry_list oriented(const entry_list *a, solve_request how)
{
    return !how.is_transposed ? copy_entries(a) : how.is_adjoint ? adjoint_of(a) : transpose_of(a);
}

coppice_status try_solve(const factored *system, solve_request how, double *b, double *x)
{
    int n = system_width(system) * (int)info_of(system).n;
    coppice_vector *right = vector_for(system, how.sides, b);
    coppice_vector *left = how.in_place ? right : vector_for(system, how.sides, NULL);
    if (how.in_graph) {
        EXPECT_OK(coppice_begin(system->context));
    }
    coppice_status status =
        how.factors_first ? coppice_solver_factor(system->cholesky, system->matrix) : COPPICE_OK;
    if (status == COPPICE_OK) {
        status =
            (!how.is_transposed ? coppice_solver_solve
             : how.is_adjoint   ? coppice_solver_solve_adjoint
                                : coppice_solver_solve_transposed)(system->cholesky, right, left);
    }
    if (how.in_graph) {
        coppice_status of_graph = coppice_end(system->context);
        EXPECT(status != COPPICE_SINGULAR || of_graph == status, "the graph's end hides a failure");
        status = status == COPPICE_OK ? of_graph : status;
    }
    if (status == COPPICE_OK) {
        read_vector(left, (size_t)n * how.sides, x);
    }
    coppice_vector_free(how.in_place ? NULL : left);
    coppice_vector_free(right);
    return status;
}

coppice_status try_null_space(const factored *system, int nullity, double *basis)
{
    size_t count = (size_t)system_width(system) * info_of(system).n * nullity;
    coppice_vector *vector = vector_for(system, nullity, NULL);
    coppice_status status = coppice_solver_get_null_space(system->cholesky, vector);
    if (status == COPPICE_OK) {
        read_vector(vector, count, basis);
        if (system_width(system) == 2) {
            multiply_by_i(count, basis, basis + count);
        }
    }
    coppice_vector_free(vector);
    return status;
}

double orthonormality_error(int n, int columns, const double *basis)
{
    double worst = 0;
    for (size_t j = 0; j < (size_t)columns; j++) {
        for (size_t k = 0; k <= j; k++) {
            double error = fabs(dot(n, basis + j * n, basis + k * n) - (j == k));
            worst = error > worst || isnan(error) ? error : worst;
        }
    }
    return worst;
}
