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

static void read_vector(coppice_vector *vector, size_t count, double *values)
{
    double *found = vector_values(vector);
    memcpy(values, found, count * sizeof *values);
    free(found);
}

coppice_status try_solve(const factored *system, solve_request how, double *b, double *x)
{
    int n = (int)info_of(system).n;
    coppice_vector *right = create_vector(system->context, n, how.sides, b);
    coppice_vector *left =
        how.in_place ? right : create_vector(system->context, n, how.sides, NULL);
    if (how.in_graph) {
        EXPECT_OK(coppice_begin(system->context));
    }
    coppice_status status =
        how.factors_first ? coppice_solver_factor(system->cholesky, system->matrix) : COPPICE_OK;
    status = status == COPPICE_OK ? coppice_solver_solve(system->cholesky, right, left) : status;
    if (how.in_graph) {
        coppice_status of_graph = coppice_end(system->context);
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
    int n = (int)info_of(system).n;
    coppice_vector *vector = create_vector(system->context, n, nullity, NULL);
    coppice_status status = coppice_solver_get_null_space(system->cholesky, vector);
    if (status == COPPICE_OK) {
        read_vector(vector, (size_t)n * nullity, basis);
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
