#include "tests/indefinite/families.h"

#include "tests/indefinite/draft.h"
#include "tests/support/job.h"
#include "tests/support/spd.h"

#include <math.h>
#include <stdlib.h>

static void add_saddle(const draft *a, family kind, int unknowns, int end)
{
    if (kind == INDEFINITE_SADDLE) {
        add_values(a, 0, unknowns, draw_signed);
    } else if (!draw_one_in(a->random, 3)) {
        add_laplacian(a, 0, unknowns, 1);
    }
    if (kind == DEFINITE_SADDLE) {
        add_to_diagonal(a, 0, unknowns, 1);
    } else if (kind == SEMIDEFINITE_SADDLE) {
        add_to_diagonal(a, 0, unknowns - draw_below(a->random, end - unknowns + 1), 1);
    }
    add_constraints(a, unknowns, end);
}

static void add_quasi_definite(const draft *a)
{
    int unknowns = draw_unknowns(a->random, a->n);
    add_saddle(a, draw_one_in(a->random, 2) ? DEFINITE_SADDLE : SEMIDEFINITE_SADDLE, unknowns,
               a->n);
    double regularisation = pow(10, -draw_between(a->random, 4, 11));
    add_to_diagonal(a, 0, unknowns, regularisation);
    add_to_diagonal(a, unknowns, a->n, -regularisation);
}

/* A whole shift often is an eigenvalue, of the mesh or of a piece of it. */
static void add_shifted_mesh(const draft *a)
{
    entry_list mesh = draw_spd(a->random, GRID, a->n);
    double diagonal =
        draw_one_in(a->random, 3) ? draw_below(a->random, 4) : draw_between(a->random, -1, 4);
    for (const entry *e = mesh.entries; e < mesh.entries + mesh.count; e++) {
        *at(a, e->row, e->column) = e->row == e->column ? diagonal : -1;
    }
    free_entries(&mesh);
}

static void add_redundant_constraints(const draft *a)
{
    int rank = a->n > 2 ? a->n - draw_deficit(a->random, a->n) : a->n;
    int unknowns = draw_unknowns(a->random, rank);
    add_saddle(a, (family)draw_below(a->random, INDEFINITE_SADDLE + 1), unknowns, rank);
    for (int i = rank; i < a->n; i++) {
        for (int terms = 1 + draw_below(a->random, 3); terms > 0; terms--) {
            int other = unknowns + draw_below(a->random, rank - unknowns);
            double weight = draw_signed(a->random);
            for (int j = 0; j < unknowns; j++) {
                *at(a, i, j) += weight * *at(a, other, j);
            }
        }
    }
}

/* sign v v^T, for a v that is `values` in `rows`. These may repeat. */
static void add_square(const draft *a, double sign, int count, const int *rows,
                       const double *values)
{
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            *at(a, rows[i], rows[j]) += rows[i] >= rows[j] ? sign * values[i] * values[j] : 0;
        }
    }
}

static void add_normal_equations(const draft *a)
{
    enum { MOST = 24 };
    int count = 2 + draw_below(a->random, draw_one_in(a->random, 3) ? MOST - 1 : 3);
    bool has_signs = draw_one_in(a->random, 2);
    for (int k = a->n - draw_deficit(a->random, a->n) - 1; k >= 0; k--) {
        int rows[MOST];
        double values[MOST];
        for (int i = 0; i < count; i++) {
            rows[i] = i == 0 ? k : draw_below(a->random, a->n);
            values[i] = (i == 0 ? 2 : 1) * draw_signed(a->random);
        }
        add_square(a, has_signs ? draw_sign(a->random) : 1, count, rows, values);
    }
}

/* Some of the parts are held, and in some matrices some are negative. */
static void add_floating_parts(const draft *a)
{
    int most = 2 * a->n / draw_deficit(a->random, a->n);
    bool has_signs = draw_one_in(a->random, 3);
    for (int first = 0, end; first < a->n; first = end) {
        end = first + 1 + draw_below(a->random, most);
        end = end < a->n ? end : a->n;
        double sign = has_signs ? draw_sign(a->random) : 1;
        add_laplacian(a, first, end, sign);
        add_to_diagonal(a, first, first + draw_one_in(a->random, 5), sign);
    }
}

/* Trusses in space. Each joint has bars to five before it, and rows that are left over are held. */
static void add_free_bodies(const draft *a)
{
    int joints = a->n / 3;
    int body = draw_one_in(a->random, 2) ? joints : 4 + draw_below(a->random, 12);
    double *places = job_allocate(a->n, sizeof *places);
    for (int i = 0; i < a->n; i++) {
        places[i] = draw_signed(a->random);
    }
    for (int joint = 0; joint < joints; joint++) {
        for (int back = 1; back <= 5 && back <= joint % body; back++) {
            int rows[6];
            double values[6];
            for (int axis = 0; axis < 3; axis++) {
                rows[axis] = 3 * joint + axis;
                rows[3 + axis] = 3 * (joint - back) + axis;
                values[axis] = places[rows[axis]] - places[rows[3 + axis]];
                values[3 + axis] = -values[axis];
            }
            add_square(a, 1, 6, rows, values);
        }
    }
    add_to_diagonal(a, 3 * joints, a->n, 1);
    free(places);
}

static void fill(const draft *a, family kind)
{
    int n = a->n;
    switch (kind) {
    case ZERO_DIAGONAL:
        add_values(a, 0, n, draw_signed);
        for (int i = 0; i < n; i++) {
            *at(a, i, i) = 0;
        }
        break;
    case QUASI_DEFINITE:
        add_quasi_definite(a);
        break;
    case SHIFTED_MESH:
        add_shifted_mesh(a);
        break;
    case SMALL_INTEGERS:
        add_values(a, 0, n, draw_integer);
        break;
    case ANY_VALUES:
        add_values(a, 0, n, draw_signed);
        break;
    case REDUNDANT_CONSTRAINTS:
        add_redundant_constraints(a);
        break;
    case NORMAL_EQUATIONS:
        add_normal_equations(a);
        break;
    case FLOATING_PARTS:
        add_floating_parts(a);
        break;
    case FREE_BODIES:
        add_free_bodies(a);
        break;
    case EMPTY_ROWS:
        add_values(a, 0, n - draw_deficit(a->random, n), draw_signed);
        break;
    default:
        add_saddle(a, kind, draw_unknowns(a->random, n), n);
    }
}

entry_list draw_member(dice *random, family kind, int n)
{
    draft dense = start_draft(random, n, true);
    fill(&dense, kind);
    return finish_draft(&dense);
}

const char *family_name(family kind)
{
    static const char *const names[FAMILIES] = {"saddle with definite H",
                                                "saddle with semidefinite H",
                                                "saddle with indefinite H",
                                                "zero diagonal",
                                                "quasi-definite",
                                                "shifted mesh",
                                                "small integers",
                                                "any values",
                                                "redundant constraints",
                                                "normal equations",
                                                "floating parts",
                                                "free bodies",
                                                "empty rows"};
    return names[kind];
}
