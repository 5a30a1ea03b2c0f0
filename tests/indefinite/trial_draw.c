/* What a trial draws, and how a report describes that. */
#include "tests/indefinite/trial.h"

#include <stdio.h>

int draw_order(trial *t)
{
    dice *random = &t->random;
    int choice = draw_below(random, 100);
    return choice < 20   ? 1 + draw_below(random, 8)
           : choice < 65 ? 9 + draw_below(random, 24)
           : choice < 92 ? 33 + draw_below(random, 64)
                         : 97 + draw_below(random, 204);
}

void draw_input(trial *t, entry_list a)
{
    static const double decades[] = {0, 0, 0.3, 3, 12, 12};
    static const double wild[COUNT_OF(decades)] = {12, 16, 16, 16, 19, 19};
    t->a = a;
    t->decades = (t->is_wild ? wild : decades)[draw_below(&t->random, COUNT_OF(decades))];
    scaling drawn = draw_scaling(&t->random, &t->a, t->decades);
    apply_scaling(&t->a, drawn);
    t->truth = spectrum_of(&t->a, &drawn);
    t->own_scales = equilibration_of(&t->a);
    t->style = draw_style(&t->random);
    free_scaling(&drawn);
}

/* `auto` refuses a matrix that fills just one side of its diagonal. */
void draw_lu_or_auto(trial *t)
{
    int width = value_width(&t->a);
    bool has_side[2] = {false, false};
    for (const entry *e = t->a.entries; e < t->a.entries + t->a.count; e++) {
        has_side[e->row < e->column] |= e->row / width != e->column / width && e->value != 0;
    }
    bool is_lu = draw_one_in(&t->random, 2) || has_side[0] != has_side[1];
    t->options.method = is_lu ? COPPICE_METHOD_LU : COPPICE_METHOD_AUTO;
}

void draw_plan(trial *t)
{
    dice *random = &t->random;
    int width = value_width(&t->a);
    int n = t->a.rows / width;
    coppice_solver_options *options = &t->options;
    options->ordering = (coppice_ordering)draw_below(random, COPPICE_ORDERING_DISSECTION + 1);
    t->given = draw_permutation(random, n);
    for (int k = 0; k < n; k++) {
        t->given[k] += t->style.index_base;
    }
    options->permutation = options->ordering == COPPICE_ORDERING_GIVEN ? t->given : NULL;
    /* At most five tiles a side, or the tasks would take most of the time. */
    if (draw_one_in(random, 3)) {
        options->tile_size = 8 + n / 5 + draw_below(random, n / 2);
        options->subtree_bytes = (int64_t)width * (1024 + n * n / 4) << draw_below(random, 4);
    }
}

void draw_solve(trial *t)
{
    static const int side_counts[] = {1, 1, 1, 1, 1, 2, 3, 9, 17, 40};
    dice *random = &t->random;
    t->options.projects = draw_one_in(random, 5);
    t->how.sides = side_counts[draw_below(random, COUNT_OF(side_counts))];
    t->how.in_place = draw_one_in(random, 3);
    t->how.in_graph = draw_one_in(random, 5);
    t->how.factors_first = draw_one_in(random, 2);
    t->asks_inertia_first = !t->how.factors_first && draw_one_in(random, 2);
}

static void print_matrix(const trial *t)
{
    static const char *const complex_symmetries[] = {NULL, "hermitian", "symmetric", "general"};
    entry_list a = oriented(&t->a, t->how);
    bool is_real = a.kind == NOT_COMPLEX;
    entry_list real = is_real ? copy_entries(&a) : complex_parts(&a, 0);
    entry_list imaginary = is_real ? empty_symmetric(0) : complex_parts(&a, 1);
    printf("%%%%MatrixMarket matrix coordinate %s %s\n%d %d %d\n", is_real ? "real" : "complex",
           !is_real      ? complex_symmetries[a.kind]
           : a.symmetric ? "symmetric"
                         : "general",
           real.rows, real.rows, real.count);
    for (int k = 0; k < real.count; k++) {
        entry e = real.entries[k];
        printf("%d %d %.17g", e.row + 1, e.column + 1, e.value);
        if (k < imaginary.count) {
            printf(" %.17g", imaginary.entries[k].value);
        }
        printf("\n");
    }
    free_entries(&imaginary);
    free_entries(&real);
    free_entries(&a);
}

void describe_trial(trial *t)
{
    const coppice_solver_options *options = &t->options;
    int width = value_width(&t->a);
    snprintf(
        t->text, sizeof t->text,
        "%s, n %d, scales 1e+-%g, inertia %d %d %d with %d unclear, smallest %.0e; method %d, "
        "ordering %d, tile_size %d, subtree_bytes %lld%s%s; %d sides%s%s%s%s%s",
        t->family, t->a.rows / width, t->decades, t->truth.positive / width,
        t->truth.negative / width, t->truth.zero / width, t->truth.unclear / width,
        t->truth.smallest, options->method, options->ordering, options->tile_size,
        (long long)options->subtree_bytes, options->is_quasi_definite ? ", is_quasi_definite" : "",
        options->projects ? ", projects" : "", t->how.sides, t->how.in_place ? " in place" : "",
        !t->how.is_transposed ? ""
        : t->how.is_adjoint   ? ", adjoint"
                              : ", transposed",
        !t->how.in_graph       ? ""
        : t->how.factors_first ? ", factor and solve in a graph"
                               : ", solve in a graph",
        t->asks_inertia_first ? ", inertia first" : "",
        sees_other_values(t) ? ", analysed with other values" : "");
    describe_case("seed %d: %s; %s", t->seed, t->text, style_text(&t->style));
    if (test_run()->verbose && test_run()->draws == 1) {
        print_matrix(t);
    }
}
