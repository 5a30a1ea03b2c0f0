/* Running either method on whole host arrays, and the inputs and checks that the tests share. */
#ifndef TESTS_CG_RUNS_H
#define TESTS_CG_RUNS_H

#include "tests/cholesky/factored.h"

/* Conjugate gradients get the fields that they have. */
#define ITERATING(...)                                                                             \
    (&(coppice_gmres_options){.size = sizeof(coppice_gmres_options), __VA_ARGS__})

/* For a group's `prepare`. They choose the method of the calls below. */
const char *use_cg(void);
const char *use_gmres(void);
bool uses_gmres(void);

coppice_status iterate(coppice_matrix *a, coppice_vector *b, coppice_vector *x,
                       const coppice_gmres_options *options, coppice_cg_result *result);

typedef struct outcome {
    coppice_status status;
    coppice_cg_result result;
    double *x; /* to free() */
} outcome;

outcome run_method(coppice_context *context, const entry_list *a, const input_style *style,
                   double *b, double *guess, int sides, const coppice_gmres_options *options);
outcome run_plainly(const entry_list *a, double *b, const coppice_gmres_options *options);

/* Expects success and a residual within the default tolerance. Returns the iterations. */
int64_t expect_convergence(const entry_list *a, double *b, const coppice_gmres_options *options);
void expect_failure(const entry_list *a, double *b, const coppice_gmres_options *options,
                    coppice_status expected, const char *words);

/* |b - Ax| / |b| in the 2-norm, for the worst column. */
double worst_residual(const entry_list *a, const double *b, const double *x, int sides);

/* As factored_plainly, by any method. */
factored factored_by(const entry_list *a, const coppice_solver_options *options);

/* To free(). */
double *wavy_values(int count);

/* A square grid of springs, with stiffnesses from 1 to `stiffest` and no support. */
entry_list springs(dice *random, int side, double stiffest);

/* The general form of a symmetric matrix, with `wind` of each entry moved to its mirror image. */
entry_list blown(const entry_list *symmetric, double wind);

/* Through a list of cases. Slow runs try a sample: those of one draw, and those of several ranks,
 * where each step waits for messages. */
int stride(void);

extern const test_group cg_group, gmres_group, cg_systems_group, gmres_systems_group,
    cg_functions_group, gmres_functions_group, cg_complex_group, gmres_complex_group;

#endif
