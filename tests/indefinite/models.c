#include "tests/indefinite/models.h"

#include "tests/cholesky/structures.h"

#include <math.h>

/* Entry i of the list is then (i, i). */
static entry_list zero_diagonal(int n)
{
    entry_list a = empty_symmetric(n);
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, 0);
    }
    return a;
}

entry_list floating_grids(dice *random, int side, int count)
{
    entry_list a = zero_diagonal(side * side * count);
    for (int i = 0; i < a.rows; i++) {
        for (int axis = 0, step = 1; axis < 2; axis++, step *= side) {
            if (i / step % side > 0) {
                add_spring(&a, i, i - step, random != NULL ? draw_between(random, 0.5, 2) : 1);
            }
        }
    }
    return a;
}

/* The edge that leaves the node with those coordinates along an axis. */
static int edge_at(int side, const int *place, int along)
{
    int across = (along * side + place[(along + 1) % 3]) * side + place[(along + 2) % 3];
    return across * (side - 1) + place[along];
}

/* The square of the circulation round a face. No two faces share two edges. */
static void add_face(entry_list *a, int side, int *corner, int u, int v)
{
    int edges[4] = {edge_at(side, corner, u), 0, 0, edge_at(side, corner, v)};
    corner[u]++;
    edges[1] = edge_at(side, corner, v);
    corner[u]--;
    corner[v]++;
    edges[2] = edge_at(side, corner, u);
    corner[v]--;
    for (int i = 0; i < 4; i++) {
        a->entries[edges[i]].value += 1;
        for (int j = 0; j < i; j++) {
            add_entry(a, edges[i], edges[j], i / 2 == j / 2 ? 1 : -1);
        }
    }
}

entry_list curl_curl(int side)
{
    entry_list a = zero_diagonal(3 * side * side * (side - 1));
    for (int node = 0; node < side * side * side; node++) {
        int corner[3] = {node % side, node / side % side, node / side / side};
        for (int u = 0; u < 3; u++) {
            if (corner[u] + 1 < side && corner[(u + 1) % 3] + 1 < side) {
                add_face(&a, side, corner, u, (u + 1) % 3);
            }
        }
    }
    return a;
}

/* The list starts with the lower triangle of each joint's block, by rows. */
static void add_bar(entry_list *a, const double *places, int i, int j)
{
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++) {
            double value =
                (places[3 * i + r] - places[3 * j + r]) * (places[3 * i + c] - places[3 * j + c]);
            add_entry(a, 3 * i + r, 3 * j + c, -value);
            if (r >= c) {
                a->entries[6 * i + r * (r + 1) / 2 + c].value += value;
                a->entries[6 * j + r * (r + 1) / 2 + c].value += value;
            }
        }
    }
}

entry_list free_body(int side, double *places)
{
    dice random = {(uint64_t)side};
    int joints = side * side * side;
    const int steps[3] = {1, side, side * side};
    entry_list a = empty_symmetric(3 * joints);
    for (int row = 0; row < a.rows; row++) {
        int place = row / 3 / steps[row % 3] % side;
        places[row] = place + draw_between(&random, -0.2, 0.2);
        for (int column = row - row % 3; column <= row; column++) {
            add_entry(&a, row, column, 0);
        }
    }
    /* To the seven other corners of the cell before each joint. */
    for (int joint = 0; joint < joints; joint++) {
        for (int axes = 1; axes < 8; axes++) {
            int other = joint;
            bool exists = true;
            for (int axis = 0; axis < 3; axis++) {
                int moves = axes >> axis & 1;
                exists = exists && joint / steps[axis] % side >= moves;
                other -= moves * steps[axis];
            }
            if (exists) {
                add_bar(&a, places, joint, other);
            }
        }
    }
    return a;
}

/* Constraint i is led by unknown 2 i, which outweighs the rest of the basis in its row. All have
 * the first unknown, so that in natural order few of them can share a front with it. */
entry_list saddle_point(dice *random, int constraints, double gap, double c)
{
    static const int offsets[] = {1, 2, 3, 18};
    int unknowns = 2 * constraints;
    entry_list a = empty_symmetric(constraints + unknowns);
    for (int j = 0; j < unknowns; j++) {
        double size = draw_between(random, 0.5, 2);
        add_entry(&a, constraints + j, constraints + j, j % 2 == 0 ? size * gap : size / gap);
    }
    for (int i = 0; i < constraints; i++) {
        add_entry(&a, constraints + 2 * i, i, 3);
        for (int k = 0; k < 4 && 2 * i + offsets[k] < unknowns; k++) {
            add_entry(&a, constraints + 2 * i + offsets[k], i, draw_between(random, -1, 1));
        }
        if (i > 0) {
            add_entry(&a, constraints, i, draw_between(random, -0.1, 0.1));
        }
        if (c != 0) {
            add_entry(&a, i, i, -c);
        }
    }
    return a;
}

/* H is a chain of springs that is barely held, and each constraint ties two neighbours. */
entry_list soft_saddle_point(int constraints, double c)
{
    dice random = {1};
    entry_list a = zero_diagonal(3 * constraints);
    for (int j = constraints + 1; j < a.rows; j++) {
        add_spring(&a, j, j - 1, draw_between(&random, 0.5, 2));
    }
    a.entries[constraints].value += 1e-6;
    for (int i = 0; i < constraints; i++) {
        double weight = draw_between(&random, 0.5, 2);
        add_entry(&a, constraints + 2 * i, i, weight);
        add_entry(&a, constraints + 2 * i + 1, i, -weight);
        a.entries[i].value = -c;
    }
    return a;
}

entry_list hidden_null_vectors(int order, int count, bool has_signs)
{
    entry_list a = zero_diagonal(order * count);
    for (int i = 0; i < a.rows; i++) {
        double sign = has_signs && i % order % 3 == 1 ? -1 : 1;
        a.entries[i].value += sign;
        if ((i + 1) % order > 0) {
            add_entry(&a, i + 1, i, -2 * sign);
            a.entries[i + 1].value += 4 * sign;
        }
    }
    return a;
}

coppice_inertia shifted3d_inertia(int side)
{
    double angle = M_PI / (side + 1);
    coppice_inertia known = {.size = sizeof known};
    for (int i = 1; i <= side; i++) {
        for (int j = 1; j <= side; j++) {
            for (int k = 1; k <= side; k++) {
                double value = 5.5 - 2 * (cos(i * angle) + cos(j * angle) + cos(k * angle));
                known.positive += value > 0;
                known.negative += value < 0;
                known.log_determinant += log(fabs(value));
            }
        }
    }
    return known;
}
