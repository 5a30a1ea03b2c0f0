#include "tests/unsymmetric/models.h"

#include "tests/indefinite/spectrum.h"

#include <math.h>

entry_list drifting_grids(int side, int count, double drift, double shift)
{
    int n = side * side * count;
    entry_list a = {.rows = n, .columns = n};
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, shift);
    }
    for (int i = 0; i < n; i++) {
        for (int axis = 0, step = 1; axis < 2; axis++, step *= side) {
            if (i / step % side > 0) {
                add_entry(&a, i, i - step, -1 - drift);
                add_entry(&a, i - step, i, -1 + drift);
                a.entries[i].value += 1 + drift;
                a.entries[i - step].value += 1 - drift;
            }
        }
    }
    return a;
}

/* The ties to the border are weak enough for the matching to stay within the leaves. */
entry_list singular_leaves(int leaves)
{
    dice random = {(uint64_t)leaves};
    int border = 2 * leaves;
    entry_list a = {.rows = 3 * leaves, .columns = 3 * leaves};
    for (int k = 0; k < leaves; k++) {
        for (int e = 0; e < 4; e++) {
            add_entry(&a, 2 * k + e / 2, 2 * k + e % 2, 1);
        }
        add_entry(&a, 2 * k, border + k, draw_between(&random, 0.3, 0.6));
        add_entry(&a, border + k, 2 * k + 1, draw_between(&random, 0.3, 0.6));
        for (int j = 0; j < leaves; j++) {
            add_entry(&a, border + k, border + j,
                      j == k ? 1 : draw_between(&random, -1, 1) / leaves);
        }
    }
    return a;
}

/* It is similar to the symmetric stencil whose ties are the geometric mean of 1.5 and 0.5. */
double convection3d_log_determinant(int side)
{
    double angle = M_PI / (side + 1);
    long double sum = 0;
    for (int i = 1; i <= side; i++) {
        for (int j = 1; j <= side; j++) {
            for (int k = 1; k <= side; k++) {
                sum += log(6 - sqrt(3) * (cos(i * angle) + cos(j * angle) + cos(k * angle)));
            }
        }
    }
    return (double)sum;
}

void expect_dense_answers(const factored *system, const entry_list *a)
{
    expect_solves_both_ways(system, a, 2);
    spectrum truth = spectrum_of(a, NULL);
    coppice_inertia found = inertia_of(system);
    EXPECT_NEAR(found.zero, 0, 0);
    EXPECT_NEAR(found.determinant_sign, truth.determinant_sign, 0);
    EXPECT_NEAR(angle_between(found.determinant_argument, truth.determinant_argument), 0, 1e-8);
    EXPECT_NEAR(found.log_determinant, truth.log_determinant, 1e-8);
    free_spectrum(&truth);
}
