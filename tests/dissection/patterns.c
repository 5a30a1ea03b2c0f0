#include "tests/dissection/patterns.h"

#include "tests/cholesky/factored.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void join(entry_list *a, int i, int j)
{
    add_entry(a, i > j ? i : j, i > j ? j : i, 1);
}

static int add_rectangle(entry_list *a, int width, int height)
{
    for (int v = 0; v < width * height; v++) {
        if (v % width > 0) {
            join(a, v, v - 1);
        }
        if (v >= width) {
            join(a, v, v - width);
        }
    }
    return width * height;
}

static int add_grid(entry_list *a, int rows)
{
    return add_rectangle(a, (int)sqrt(rows), (int)sqrt(rows));
}

/* To the rows from `first` on, in a grid of that width. Scattered ties take one of each stretch. */
static void add_constraints(dice *random, entry_list *a, int width, int first, constraints added)
{
    for (int k = 0; k < added.count; k++) {
        tie_form form = added.form == TIE_FORMS ? (tie_form)(k % TIE_FORMS) : added.form;
        int pieces = form == SCATTERED_TIES ? added.ties : form == TWO_PATCHES ? 2 : 1;
        int size = added.ties / pieces;
        int across = form == ALONG_A_LINE ? size : (int)ceil(sqrt(size));
        int extent = (size - 1) / across * width + across;
        for (int piece = 0; piece < pieces; piece++) {
            int corner = first / pieces * piece + draw_below(random, first / pieces - extent + 1);
            for (int tie = 0; tie < size; tie++) {
                join(a, first + k, corner + tie / across * width + tie % across);
            }
        }
    }
}

static void add_constrained_grid(dice *random, entry_list *a, constraints added)
{
    int first = add_grid(a, a->rows - added.count);
    if (first >= 16 * added.ties) {
        add_constraints(random, a, (int)sqrt(first), first, added);
    }
}

static void add_diagonal(entry_list *a)
{
    for (int v = 0; v < a->rows; v++) {
        join(a, v, v);
    }
}

static void add_rough_solid(dice *random, entry_list *a)
{
    int side = (int)cbrt(a->rows);
    for (int v = 0; v < side * side * side; v++) {
        for (int k = 0; k < 13; k++) {
            int x = v % side + k % 3 - 1;
            int y = v / side % side + k / 3 % 3 - 1;
            int z = v / side / side + k / 9 - 1;
            if (x >= 0 && x < side && y >= 0 && y < side && z >= 0 && !draw_one_in(random, 3)) {
                join(a, v, (z * side + y) * side + x);
            }
        }
    }
}

static void add_strip(dice *random, entry_list *a)
{
    for (int v = 1; v < a->rows; v++) {
        for (int back = 1; back <= 5 && back <= v; back++) {
            if (back == 1 || !draw_one_in(random, 3)) {
                join(a, v, v - back);
            }
        }
    }
}

static void add_islands(dice *random, entry_list *a)
{
    for (int v = add_grid(a, a->rows * 3 / 4) + 1; v < a->rows; v++) {
        if (!draw_one_in(random, 4)) {
            join(a, v, v - 1);
        }
    }
}

static void add_border(entry_list *a)
{
    for (int row = add_grid(a, a->rows - 3); row < a->rows && row >= 0; row++) {
        for (int v = row % 2; v < row && row >= a->rows - 3; v += 2) {
            join(a, row, v);
        }
    }
}

/* Each row joins distinct earlier ones; the first rows are likelier by the power `skew`. */
static void add_growth(dice *random, entry_list *a, int links, double skew)
{
    for (int v = links; v < a->rows; v++) {
        for (int k = 0; k < links; k++) {
            int earlier = v / links;
            join(a, v,
                 (int)(earlier * pow(draw_between(random, 0, 1), skew)) % earlier * links + k);
        }
    }
}

entry_list draw_pattern(dice *random, pattern_kind kind, int rows)
{
    entry_list a = empty_symmetric(rows);
    switch (kind) {
    case ROUGH_SOLID:
        add_rough_solid(random, &a);
        break;
    case EQUAL_ROWS: {
        char spec[32];
        snprintf(spec, sizeof spec, "solid3d:%d", (int)ceil(cbrt(rows / 3.0)));
        return generated_spd(spec);
    }
    case ISLANDS:
        add_islands(random, &a);
        break;
    case BORDERED:
        add_border(&a);
        break;
    case RANDOM_TREE:
        add_growth(random, &a, 1, 1);
        break;
    case WITH_HUBS:
        add_growth(random, &a, 2, 3);
        break;
    case CONSTRAINED:
        add_constrained_grid(random, &a, (constraints){rows / 100, 60, TIE_FORMS});
        break;
    case LONG_EDGES:
        add_constrained_grid(random, &a, (constraints){rows / 100, 6, SCATTERED_TIES});
        break;
    case STRIP:
        add_strip(random, &a);
        break;
    default:
        add_grid(&a, rows);
    }
    int *shuffled = draw_permutation(random, rows);
    entry_list result = empty_symmetric(rows);
    for (int k = 0; k < a.count; k++) {
        join(&result, shuffled[a.entries[k].row], shuffled[a.entries[k].column]);
    }
    add_diagonal(&result);
    free(shuffled);
    free_entries(&a);
    return result;
}

entry_list draw_constrained_grid(dice *random, int width, int height, constraints added)
{
    entry_list a = empty_symmetric(width * height + added.count);
    add_constraints(random, &a, width, add_rectangle(&a, width, height), added);
    add_diagonal(&a);
    return a;
}

entry_list draw_tree_with_loops(dice *random, int rows, int loops)
{
    entry_list a = empty_symmetric(rows);
    add_growth(random, &a, 1, 1);
    for (int v = rows - loops; v < rows; v++) {
        int parent = a.entries[v - 1].column;
        join(&a, v, (parent + 1 + draw_below(random, v - 1)) % v);
    }
    add_diagonal(&a);
    return a;
}

double flops_for(const entry_list *a, coppice_ordering ordering, int64_t factorisations)
{
    factored system = analysed_plainly(
        a, OPTIONS(.ordering = ordering, .expected_factorisations = factorisations));
    double flops = info_of(&system).factor_flops;
    free_factored(&system);
    return flops;
}

double flops_under(const entry_list *a, coppice_ordering ordering)
{
    return flops_for(a, ordering, 1);
}
