#include "tests/cg/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_gmres;

const char *use_cg(void)
{
    is_gmres = false;
    return NULL;
}

const char *use_gmres(void)
{
    is_gmres = true;
    return NULL;
}

bool uses_gmres(void)
{
    return is_gmres;
}

coppice_status iterate(coppice_matrix *a, coppice_vector *b, coppice_vector *x,
                       const coppice_gmres_options *options, coppice_cg_result *result)
{
    if (is_gmres) {
        return coppice_gmres(a, b, x, options, result);
    }
    if (options == NULL) {
        return coppice_cg(a, b, x, NULL, result);
    }
    coppice_cg_options same = {sizeof same,
                               options->tolerance,
                               options->max_iterations,
                               options->x_is_guess,
                               options->preconditioner,
                               options->precondition,
                               options->precondition_data};
    return coppice_cg(a, b, x, &same, result);
}

outcome run_method(coppice_context *context, const entry_list *a, const input_style *style,
                   double *b, double *guess, int sides, const coppice_gmres_options *options)
{
    coppice_matrix *matrix = create_matrix(context, a, style);
    coppice_vector *right = create_vector(context, a->rows, sides, b);
    coppice_vector *left = create_vector(context, a->rows, sides, guess);
    outcome got = {.result = {.size = sizeof got.result}};
    got.status = iterate(matrix, right, left, options, &got.result);
    got.x = vector_values(left);
    coppice_vector_free(left);
    coppice_vector_free(right);
    coppice_matrix_free(matrix);
    return got;
}

outcome run_plainly(const entry_list *a, double *b, const coppice_gmres_options *options)
{
    return run_method(shared_context(), a, &plain_style, b, NULL, 1, options);
}

double *wavy_values(int count)
{
    double *values = job_allocate(count, sizeof *values);
    for (int i = 0; i < count; i++) {
        values[i] = 0.3 + sin(1.7 * i * i);
    }
    return values;
}

double worst_residual(const entry_list *a, const double *b, const double *x, int sides)
{
    double *product = product_of(a, x, sides);
    double worst = 0;
    for (int64_t c = 0; c < sides; c++) {
        double squares = 0;
        double given = 0;
        for (int64_t i = c * a->rows; i < (c + 1) * a->rows; i++) {
            squares += (b[i] - product[i]) * (b[i] - product[i]);
            given += b[i] * b[i];
        }
        worst = sqrt(squares / given) <= worst ? worst : sqrt(squares / given);
    }
    free(product);
    return worst;
}

int stride(void)
{
    return job_ranks() > 1 || test_run()->draws == 1 ? 11 : 1;
}

entry_list springs(dice *random, int side, double stiffest)
{
    entry_list a = {.rows = side * side, .columns = side * side, .symmetric = true};
    for (int i = 0; i < a.rows; i++) {
        add_entry(&a, i, i, 0);
    }
    for (int i = 0; i < a.rows; i++) {
        int neighbours[] = {i % side > 0 ? i - 1 : -1, i - side};
        for (int k = 0; k < 2; k++) {
            if (neighbours[k] >= 0) {
                double stiffness = pow(stiffest, draw_between(random, 0, 1));
                add_entry(&a, i, neighbours[k], -stiffness);
                a.entries[i].value += stiffness;
                a.entries[neighbours[k]].value += stiffness;
            }
        }
    }
    return a;
}

entry_list blown(const entry_list *symmetric, double wind)
{
    entry_list a = general_form(symmetric);
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value *= e->row > e->column ? 1 + wind : e->row < e->column ? 1 - wind : 1;
    }
    return a;
}

int64_t expect_convergence(const entry_list *a, double *b, const coppice_gmres_options *options)
{
    outcome got = run_plainly(a, b, options);
    EXPECT_OK(got.status);
    double residual = worst_residual(a, b, got.x, 1);
    EXPECT(residual <= 1.01e-10, "the residual is %g", residual);
    free(got.x);
    return got.result.iterations;
}

void expect_failure(const entry_list *a, double *b, const coppice_gmres_options *options,
                    coppice_status expected, const char *words)
{
    outcome got = run_plainly(a, b, options);
    EXPECT_STATUS(got.status, expected);
    EXPECT(strstr(coppice_last_message(), words) != NULL, "\"%s\" lacks \"%s\"",
           coppice_last_message(), words);
    free(got.x);
}

factored factored_by(const entry_list *a, const coppice_solver_options *options)
{
    factored made = {shared_context(), plain_style,
                     .matrix = create_matrix(shared_context(), a, &plain_style)};
    EXPECT_OK(coppice_solver_analyse(made.matrix, options, &made.cholesky));
    EXPECT_OK(coppice_solver_factor(made.cholesky, made.matrix));
    return made;
}
