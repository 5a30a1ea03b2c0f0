/* The trials of tests/indefinite/trial.h, on the real families with phases. */
#include "tests/complex/groups.h"
#include "tests/indefinite/families.h"
#include "tests/indefinite/trial.h"
#include "tests/support/phases.h"
#include "tests/unsymmetric/families.h"

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

/* By rows, to free(). Frees the list. */
static double complex *dense_rows(entry_list *a)
{
    size_t n = a->rows / 2;
    double complex *dense = job_allocate(n * n, sizeof *dense);
    entry_list whole = general_form(a);
    for (const entry *e = whole.entries; e < whole.entries + whole.count; e++) {
        if (e->column % 2 == 0) {
            dense[e->row / 2 * n + e->column / 2] += e->row % 2 == 0 ? e->value : e->value * I;
        }
    }
    free_entries(&whole);
    free_entries(a);
    return dense;
}

/* Frees the array. */
static entry_list nonzeros_of(double complex *dense, int n, complex_kind kind)
{
    entry_list a = empty_complex(n, n, kind);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < (kind == GENERAL_VALUES ? n : i + 1); j++) {
            double complex value = dense[i * n + j];
            if (value != 0) {
                add_complex_entry(&a, i, j, i == j && a.symmetric ? creal(value) : value);
            }
        }
    }
    free(dense);
    return a;
}

/* Adds multiples of some rows to others, and so for the columns. That keeps the rank and the
 * inertia, while no scaling makes the result real. */
static entry_list mixed(dice *random, entry_list a)
{
    int n = a.rows / 2;
    double complex *dense = dense_rows(&a);
    int *order = draw_permutation(random, n);
    for (int k = 0; k + 1 < n; k += 4) {
        int to = order[k];
        int from = order[k + 1];
        double complex factor = drawn_gaussian(random) / 2;
        for (int j = 0; j < n; j++) {
            dense[to * n + j] += factor * dense[from * n + j];
        }
        for (int i = 0; i < n; i++) {
            dense[i * n + to] += (a.symmetric ? conj(factor) : factor) * dense[i * n + from];
        }
    }
    free(order);
    return nonzeros_of(dense, n, a.kind);
}

/* Some rows keep only a diagonal entry, which in some matrices is not real. */
static entry_list with_fixed_rows(dice *random, entry_list a)
{
    int n = a.rows / 2;
    double complex *dense = dense_rows(&a);
    double complex diagonal = draw_one_in(random, 3) ? drawn_gaussian(random) : draw_signed(random);
    int odds = 2 + draw_below(random, 8);
    for (int i = 0; i < n; i++) {
        bool is_fixed = draw_one_in(random, odds);
        for (int j = 0; j < n && is_fixed; j++) {
            dense[i * n + j] = i == j ? diagonal : 0;
        }
    }
    return nonzeros_of(dense, n, GENERAL_VALUES);
}

static entry_list draw_real(dice *random, complex_kind kind, int n, const char **name)
{
    if (kind == GENERAL_VALUES) {
        const unsymmetric_family *drawn =
            &unsymmetric_families[draw_below(random, UNSYMMETRIC_FAMILIES)];
        draft dense = start_draft(random, n, false);
        drawn->fill(&dense);
        *name = drawn->name;
        return finish_draft(&dense);
    }
    if (draw_one_in(random, 5)) {
        *name = "dominant diagonal";
        return draw_spd(random, (shape)draw_below(random, SHAPES), n);
    }
    family drawn = (family)draw_below(random, FAMILIES);
    *name = family_name(drawn);
    return draw_member(random, drawn, n);
}

static void draw_method(trial *t)
{
    dice *random = &t->random;
    if (t->a.kind == GENERAL_VALUES || (!t->a.symmetric && draw_one_in(random, 10))) {
        draw_lu_or_auto(t);
        return;
    }
    t->options.method = draw_one_in(random, 2) ? COPPICE_METHOD_AUTO : COPPICE_METHOD_LDLT;
    if (t->a.symmetric && draw_one_in(random, t->truth.negative > 0 ? 25 : 3)) {
        t->options.method = COPPICE_METHOD_CHOLESKY;
    }
    /* A false claim leaves pivots to be perturbed. */
    t->options.is_quasi_definite = draw_one_in(random, 10);
}

static void draw_trial(trial *t)
{
    static const char *const kinds[] = {NULL, "Hermitian", "symmetric", "general"};
    static const char *const phasings[PHASINGS] = {"congruent", "free phases",
                                                   "imaginary couplings", "imaginary diagonal"};
    dice *random = &t->random;
    complex_kind kind = (complex_kind)(HERMITIAN_VALUES + t->seed % 3);
    phasing how = draw_one_in(random, 3) ? CONGRUENT : (phasing)draw_below(random, PHASINGS);
    bool is_mixed = how == CONGRUENT && !draw_one_in(random, 3);
    bool fixes_rows = kind != GENERAL_VALUES && draw_one_in(random, 8);
    const char *name = NULL;
    entry_list a = draw_real(random, kind, draw_order(t), &name);
    give_phases(random, &a, kind, how);
    a = is_mixed ? mixed(random, a) : a;
    a = fixes_rows ? with_fixed_rows(random, a) : a;
    snprintf(t->family, sizeof t->family, "%s, %s, %s%s", kinds[kind], name,
             is_mixed ? "mixed" : phasings[how], fixes_rows ? ", fixed rows" : "");
    draw_input(t, a);
    draw_method(t);
    draw_plan(t);
    draw_solve(t);
    t->how.is_transposed = draw_one_in(random, 2);
    t->how.is_adjoint = draw_one_in(random, 2);
}

static void drawn_matrices(void **state)
{
    (void)state;
    run_trials(draw_trial);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_matrices)};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
