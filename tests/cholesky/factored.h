/* A matrix with its Cholesky factor, and the checks that most tests make of them. All collective.
 */
#ifndef TESTS_CHOLESKY_FACTORED_H
#define TESTS_CHOLESKY_FACTORED_H

#include "tests/support/harness.h"
#include "tests/support/input.h"
#include "tests/support/spd.h"

#define REFINED_ERROR 1e-14
#define UNREFINED_ERROR 5e-14

#define OPTIONS(...)                                                                               \
    (&(coppice_cholesky_options){.size = sizeof(coppice_cholesky_options), __VA_ARGS__})
#define NATURAL_ORDER OPTIONS(.ordering = COPPICE_ORDERING_NATURAL)

/* Makes tiled fronts and many subtrees of a few hundred rows. */
#define SMALL_PIECES .tile_size = 24, .subtree_bytes = 32768

typedef struct factored {
    coppice_context *context;
    input_style style;
    coppice_matrix *matrix;
    coppice_cholesky *cholesky;
} factored;

/* Both expect success. */
factored analysed_in(coppice_context *context, const entry_list *a, const input_style *style,
                     const coppice_cholesky_options *options);
factored factored_in(coppice_context *context, const entry_list *a, const input_style *style,
                     const coppice_cholesky_options *options);

/* The same in the shared context and the plain style. */
factored analysed_plainly(const entry_list *a, const coppice_cholesky_options *options);
factored factored_plainly(const entry_list *a, const coppice_cholesky_options *options);

void free_factored(factored *system);

/* Replace the values by those of `a`, and factor. Returns the first failure. */
coppice_status refactor(const factored *system, const entry_list *a);

/* Create, analyse and factor in the shared context. Returns the first failure. */
coppice_status first_failure(const matrix_input *input, const coppice_cholesky_options *options);

coppice_cholesky_info info_of(const factored *system);
coppice_pivots pivots_of(const factored *system);

/* The doubles of one of its values. */
int system_width(const factored *system);

/* Of the system's rows and type; as create_vector. */
coppice_vector *vector_for(const factored *system, int columns, double *values);

/* From 0, to free(). It is checked to be one. */
int *permutation_of(const factored *system);

/* The whole of L on every rank. */
entry_list exported_factor(const factored *system);

/* x on every rank, to free(). */
double *solution_of(const factored *system, double *b, int sides, bool in_place);

/* The paths that a solve can take. */
typedef enum solve_manner {
    PLAINLY,
    UNREFINED,
    IN_A_GRAPH,
    UNREFINED_IN_A_GRAPH,
    AFTER_NEW_VALUES,  /* that are not factored */
    AFTER_LENT_VALUES, /* the same, once the program has taken the matrix's parts */
    SOLVE_MANNERS
} solve_manner;

/* Analyse, factor and solve in the shared context. Returns the first failure. x may be NULL. */
coppice_status solve_in_manner(const entry_list *a, double *b, int sides, solve_manner manner,
                               double *x);

/* Expects a singular matrix to fail, and returns whether it was the solve that did. Whether
 * rounding leaves it a positive last pivot is luck. */
bool is_refused(const entry_list *a, double *b, solve_manner manner);

void expect_backward_error(const entry_list *a, const double *b, const double *x, int sides,
                           double tolerance);

/* Solve for drawn right-hand sides. */
void expect_solves(const factored *system, const entry_list *a, int sides, double tolerance);

/* The shared context factors and solves. */
void expect_context_works(void);

#endif
