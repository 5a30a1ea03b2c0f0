#include "tests/indefinite/one_graph.h"

#include "tests/indefinite/solved.h"
#include "tests/support/gate.h"

#include <stdlib.h>

void expect_steps_form_one_graph(const entry_list *a, int negative)
{
    double *start = draw_values(&(dice){2}, a->rows);
    for (int is_warm = 0; is_warm < 2; is_warm++) {
        describe_case("%s", is_warm ? "after a factorisation" : "after the analysis");
        factored system = solver_in(shared_context(), a, &plain_style, NULL);
        coppice_vector *x = create_vector(system.context, a->rows, 1, start);
        coppice_vector *y = create_vector(system.context, a->rows, 1, NULL);
        if (is_warm) {
            EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
        }
        begin_behind_gate(system.matrix, x);
        for (int step = 1; step <= 4; step++) {
            EXPECT_OK(coppice_multiply(step, system.matrix, x, 0, y));
            EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
            EXPECT_OK(coppice_solver_solve(system.cholesky, y, x));
        }
        EXPECT_OK(end_behind_gate());
        double *found = vector_values(x);
        for (int i = 0; i < a->rows; i++) {
            EXPECT_NEAR(found[i], 24 * start[i], 1e-11);
        }
        EXPECT_NEAR(inertia_of(&system).negative, negative, 0);
        EXPECT_NEAR(inertia_of(&system).zero, 0, 0);
        free(found);
        coppice_vector_free(x);
        coppice_vector_free(y);
        free_factored(&system);
    }
    free(start);
}
