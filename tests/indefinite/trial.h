/* Drawn matrices and options against dense LAPACK. A call may fail, but not give a wrong answer.
 * Every draw that differs is listed. `--seed S --draws 1 --verbose` repeats one, and prints its
 * matrix as a Matrix Market file. */
#ifndef TESTS_INDEFINITE_TRIAL_H
#define TESTS_INDEFINITE_TRIAL_H

#include "tests/indefinite/solved.h"
#include "tests/indefinite/spectrum.h"

typedef struct trial {
    int seed;
    dice random;
    char family[96];
    bool is_wild;       /* so that they go beyond 1e+-12 */
    double decades;     /* of the scales, either way */
    entry_list a;       /* of the system; for a transposed solve, the library gets its transpose */
    spectrum truth;     /* counts the rows of `a`, which are two for each complex one */
    scaling own_scales; /* found from A alone, while the truth knows the drawn ones */
    input_style style;
    coppice_solver_options options;
    int *given;
    solve_request how;
    bool asks_inertia_first;
    factored system;

    char text[448];
    bool has_failed; /* with a status, where an answer exists */
    bool is_wrong;
} trial;

/* The analysis does. */
static inline bool sees_other_values(const trial *t)
{
    return t->seed % 7 == 0;
}

/* In trial_draw.c. The steps of a draw, in their order. The suite adds the family, the method and
 * what else is its own. */
int draw_order(trial *t);
void draw_input(trial *t, entry_list a); /* scales `a`, and keeps it */
void draw_lu_or_auto(trial *t);
void draw_plan(trial *t);
void draw_solve(trial *t);
void describe_trial(trial *t);

/* Of a trial with a seed and dice. */
void run_trials(void (*draw)(trial *t));

#endif
