#include "tests/unsymmetric/families.h"

#include "tests/support/spd.h"

#include <math.h>
#include <stdlib.h>

/* Central differences on a mesh, with no flux through its boundary. A drift above 1 outweighs the
 * diffusion. */
static void add_flow(const draft *a, double drift)
{
    entry_list mesh = draw_spd(a->random, GRID, a->n);
    for (const entry *e = mesh.entries; e < mesh.entries + mesh.count; e++) {
        if (e->row != e->column) {
            *at(a, e->row, e->column) = -1 - drift;
            *at(a, e->row, e->row) += 1 + drift;
            *at(a, e->column, e->row) = -1 + drift;
            *at(a, e->column, e->column) += 1 - drift;
        }
    }
    free_entries(&mesh);
}

static void neumann_convection(const draft *a)
{
    add_flow(a, (1 + draw_below(a->random, 15)) / 16.0);
}

static void convection(const draft *a)
{
    add_flow(a, ldexp(1, draw_below(a->random, 9) - 3));
    double diagonal = draw_one_in(a->random, 4) ? 4 * draw_weight(a->random) : 6;
    for (int i = 0; i < a->n; i++) {
        *at(a, i, i) = diagonal;
    }
}

static void sparse_values(const draft *a)
{
    add_values(a, 0, a->n, draw_signed);
}

static void dense_values(const draft *a)
{
    for (int e = 0; e < a->n * a->n; e++) {
        a->values[e] = draw_between(a->random, -1, 1);
    }
}

static void small_integers(const draft *a)
{
    add_values(a, 0, a->n, draw_integer);
}

/* A cycle through all rows keeps the pattern regular. */
static void zero_diagonal(const draft *a)
{
    sparse_values(a);
    int *cycle = draw_permutation(a->random, a->n);
    for (int i = 0; i < a->n; i++) {
        *at(a, i, i) = 0;
        *at(a, cycle[i], cycle[(i + 1) % a->n]) = draw_signed(a->random);
    }
    free(cycle);
}

/* Ties those rows to the columns before them. Long rows get small values, or the inverse would grow
 * exponentially. */
static void add_coupling(const draft *a, int first, int end, int most)
{
    for (int i = first; i < end && first > 0; i++) {
        int count = draw_below(a->random, most + 1);
        for (int k = 0; k < count; k++) {
            int column = draw_below(a->random, first);
            *at(a, i, column) = ldexp(draw_signed(a->random), -ilogb(count) / 2);
        }
    }
}

static int draw_most_couplings(const draft *a)
{
    return draw_one_in(a->random, 5) ? a->n : 1 + draw_below(a->random, 4);
}

static void triangular(const draft *a)
{
    int most = draw_most_couplings(a);
    for (int i = 0; i < a->n; i++) {
        *at(a, i, i) = draw_signed(a->random);
        add_coupling(a, i, i + 1, most);
    }
}

/* Regular and well-conditioned, so that a chain of such blocks is too. */
static void add_held_block(const draft *a, int first, int end)
{
    double sign = draw_sign(a->random);
    add_laplacian(a, first, end, sign);
    add_to_diagonal(a, first, end, sign);
}

/* Of the block triangle, the diagonal block that holds `singular_row` is singular. */
static void add_blocks(const draft *a, int singular_row)
{
    int most = draw_most_couplings(a);
    int longest = 2 * a->n / draw_deficit(a->random, a->n);
    for (int first = 0, end; first < a->n; first = end) {
        end = first + 1 + draw_below(a->random, longest);
        end = end < a->n ? end : a->n;
        if (first <= singular_row && singular_row < end) {
            /* A cycle makes its rank fall short by just one, and its pattern hide that. */
            add_laplacian(a, first, end, 1);
            for (int i = first; i < end; i++) {
                *at(a, i, i) += 1;
                *at(a, i, i + 1 < end ? i + 1 : first) -= 1;
            }
        } else if (singular_row < 0 && draw_one_in(a->random, 1 + a->n / longest)) {
            add_values(a, first, end, draw_signed);
        } else {
            add_held_block(a, first, end);
        }
        add_coupling(a, first, end, most);
    }
}

static void block_triangular(const draft *a)
{
    add_blocks(a, -1);
}

static void hidden_singular_block(const draft *a)
{
    add_blocks(a, draw_below(a->random, a->n));
}

static void add_conductance(const draft *a, int from, int to, int sensed_from, int sensed_to)
{
    double value = draw_weight(a->random);
    value = ldexp(value, -draw_below(a->random, 14));
    *at(a, from, sensed_from) += value;
    *at(a, from, sensed_to) -= value;
    *at(a, to, sensed_from) -= value;
    *at(a, to, sensed_to) += value;
}

/* Modified nodal analysis: resistors, of which half end at a hub; currents that a voltage elsewhere
 * controls; and voltage sources, whose rows have no diagonal entry. */
static void circuit(const draft *a)
{
    int nodes = a->n - draw_below(a->random, a->n / 4 + 1);
    int hubs = 1 + draw_below(a->random, nodes < 3 ? nodes : 3);
    for (int i = 0; i < nodes; i++) {
        int hub = draw_below(a->random, hubs);
        int other = draw_below(a->random, nodes);
        add_conductance(a, i, hub, i, hub);
        add_conductance(a, i, other, i, other);
        if (draw_one_in(a->random, 3)) {
            add_conductance(a, i, other, draw_below(a->random, nodes), other);
        }
    }
    add_to_diagonal(a, 0, nodes, 0x1p-12);
    for (int source = nodes; source < a->n; source++) {
        int node = source - nodes;
        *at(a, source, node) = *at(a, node, source) = 1;
        if (draw_one_in(a->random, 2)) {
            int sensed = node + 1 + draw_below(a->random, nodes - node - 1);
            *at(a, source, sensed) = 4 * draw_signed(a->random);
        }
    }
}

/* [H B^T; C 0], where C has B's pattern and signs. */
static void saddle_point(const draft *a)
{
    int unknowns = draw_unknowns(a->random, a->n);
    if (draw_one_in(a->random, 3)) {
        add_values(a, 0, unknowns, draw_signed);
    } else {
        add_held_block(a, 0, unknowns);
    }
    add_constraints(a, unknowns, a->n);
    bool is_skew = draw_one_in(a->random, 2);
    for (int i = unknowns; i < a->n; i++) {
        for (int j = 0; j < unknowns; j++) {
            *at(a, j, i) = *at(a, i, j) * (is_skew ? -1 : draw_weight(a->random));
        }
    }
}

/* Well-conditioned, yet partial pivoting makes the last columns grow exponentially: Wilkinson's
 * matrix, or Wright's from multiple shooting. */
static void growing(const draft *a)
{
    bool is_wilkinsons = draw_one_in(a->random, 2);
    double step = draw_weight(a->random) / 2;
    for (int i = 0; i < a->n; i++) {
        if (is_wilkinsons) {
            for (int j = 0; j < i; j++) {
                *at(a, i, j) = -1;
            }
            *at(a, i, a->n - 1) = 1;
        } else if (i >= 2) {
            *at(a, i, i - 2) = -1;
            *at(a, i, (i - 2) ^ 1) = -step;
        } else if (a->n > 2) {
            *at(a, i, a->n - 2 + i) = 1;
        }
        *at(a, i, i) = 1;
    }
}

/* A symmetric matrix in which some rows were replaced by the identity's. */
static void fixed_rows(const draft *a)
{
    draft whole = start_draft(a->random, a->n, true);
    if (draw_one_in(a->random, 3)) {
        sparse_values(&whole);
    } else {
        add_held_block(&whole, 0, a->n);
    }
    int odds = 2 + draw_below(a->random, 8);
    for (int i = 0; i < a->n; i++) {
        bool is_fixed = draw_one_in(a->random, odds);
        for (int j = 0; j < a->n; j++) {
            *at(a, i, j) = is_fixed ? i == j : *at(&whole, i, j);
        }
    }
    free(whole.values);
}

/* Its generator, with a null vector for each set of states that none leaves. */
static void markov_chain(const draft *a)
{
    add_laplacian(a, 0, a->n, -1);
}

/* The last rows are sums of others. */
static void deficient_rank(const draft *a)
{
    sparse_values(a);
    int rank = a->n > 1 ? a->n - draw_deficit(a->random, a->n) : 1;
    for (int i = rank; i < a->n; i++) {
        for (int j = 0; j < a->n; j++) {
            *at(a, i, j) = 0;
        }
    }
    for (int i = rank; i < a->n; i++) {
        *at(a, i - rank, i) = draw_signed(a->random);
    }
    for (int i = rank; i < a->n; i++) {
        for (int term = draw_below(a->random, 3); term >= 0; term--) {
            int other = term == 0 ? i - rank : draw_below(a->random, rank);
            double weight = draw_signed(a->random);
            for (int j = 0; j < a->n; j++) {
                *at(a, i, j) += weight * *at(a, other, j);
            }
        }
    }
}

const unsymmetric_family unsymmetric_families[UNSYMMETRIC_FAMILIES] = {
    {"convection", convection},
    {"sparse values", sparse_values},
    {"dense values", dense_values},
    {"small integers", small_integers},
    {"zero diagonal", zero_diagonal},
    {"triangular", triangular},
    {"block triangular", block_triangular},
    {"circuit", circuit},
    {"saddle point", saddle_point},
    {"growing", growing},
    {"fixed rows", fixed_rows},
    {"Markov chain", markov_chain},
    {"Neumann convection", neumann_convection},
    {"deficient rank", deficient_rank},
    {"hidden singular block", hidden_singular_block},
};
