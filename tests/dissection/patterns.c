#include "tests/dissection/patterns.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void join(entry_list *a, int i, int j)
{
    add_entry(a, i > j ? i : j, i > j ? j : i, 1);
}

static int add_grid(entry_list *a, int rows)
{
    int side = (int)sqrt(rows);
    for (int v = 0; v < side * side; v++) {
        if (v % side > 0) {
            join(a, v, v - 1);
        }
        if (v >= side) {
            join(a, v, v - side);
        }
    }
    return side * side;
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
    default:
        add_grid(&a, rows);
    }
    int *shuffled = draw_permutation(random, rows);
    entry_list result = empty_symmetric(rows);
    for (int k = 0; k < a.count; k++) {
        join(&result, shuffled[a.entries[k].row], shuffled[a.entries[k].column]);
    }
    for (int v = 0; v < rows; v++) {
        join(&result, v, v);
    }
    free(shuffled);
    free_entries(&a);
    return result;
}
