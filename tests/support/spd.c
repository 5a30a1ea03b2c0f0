#include "tests/support/spd.h"

#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

const char *shape_name(shape kind)
{
    static const char *const names[] = {"scattered", "grid", "banded", "forest", "arrow", "dense"};
    return names[kind];
}

/* A Laplacian with random weights and a small shift, scaled on both sides by random factors. */
void draw_spd_values(dice *random, entry_list *a)
{
    double *scales = job_allocate(a->rows, sizeof *scales);
    double *degrees = job_allocate(a->rows, sizeof *degrees);
    for (int i = 0; i < a->rows; i++) {
        scales[i] = draw_between(random, 0.5, 2);
        scales[i] *= draw_one_in(random, 2) ? -1 : 1;
    }
    for (int k = 0; k < a->count; k++) {
        entry *at = &a->entries[k];
        if (at->row != at->column) {
            double weight = draw_between(random, 0.5, 1.5);
            degrees[at->row] += weight;
            degrees[at->column] += weight;
            at->value = -weight * scales[at->row] * scales[at->column];
        }
    }
    for (int k = 0; k < a->count; k++) {
        entry *at = &a->entries[k];
        if (at->row == at->column) {
            at->value = (1.002 * degrees[at->row] + 0.01) * scales[at->row] * scales[at->row];
        }
    }
    free(scales);
    free(degrees);
}

/* Each vertex takes a neighbour from each of a few disjoint ranges of the earlier ones. */
static void connect_scattered(dice *random, entry_list *a)
{
    int ranges = 1 + draw_below(random, 4);
    for (int i = 1; i < a->rows; i++) {
        for (int range = 0; range < ranges; range++) {
            int first = i * range / ranges;
            int size = i * (range + 1) / ranges - first;
            if (size > 0 && !draw_one_in(random, 4)) {
                add_entry(a, i, first + draw_below(random, size), 0);
            }
        }
    }
}

/* In two or three dimensions, and cut off after the last vertex. */
static void connect_grid(dice *random, entry_list *a)
{
    int dimensions = 2 + draw_below(random, 2);
    int side = 2;
    while (pow(side, dimensions) < a->rows) {
        side++;
    }
    for (int axis = 0, step = 1; axis < dimensions; axis++, step *= side) {
        for (int i = step; i < a->rows; i++) {
            if (i / step % side > 0) {
                add_entry(a, i, i - step, 0);
            }
        }
    }
}

static void connect_band(entry_list *a, int width)
{
    for (int i = 1; i < a->rows; i++) {
        for (int j = i > width ? i - width : 0; j < i; j++) {
            add_entry(a, i, j, 0);
        }
    }
}

/* From one tree to many lone vertices, and from bushy to deep. */
static void connect_forest(dice *random, entry_list *a)
{
    int tree_size = 2 << draw_below(random, 10);
    int reach = 4 << draw_below(random, 8);
    for (int i = 1; i < a->rows; i++) {
        if (!draw_one_in(random, tree_size)) {
            add_entry(a, i, i - 1 - draw_below(random, i < reach ? i : reach), 0);
        }
    }
}

static void connect_hubs(entry_list *a, int first_hub, int hubs)
{
    for (int hub = first_hub; hub < first_hub + hubs && hub < a->rows; hub++) {
        for (int i = 0; i < a->rows; i++) {
            if (i < first_hub || i > hub) {
                add_entry(a, i, hub, 0);
            }
        }
    }
}

static entry_list diagonal_pattern(int n)
{
    entry_list a = empty_symmetric(n);
    for (int i = 0; i < n; i++) {
        add_entry(&a, i, i, 0);
    }
    return a;
}

entry_list draw_spd(dice *random, shape kind, int n)
{
    entry_list a = diagonal_pattern(n);
    if (kind == SCATTERED) {
        connect_scattered(random, &a);
    } else if (kind == GRID) {
        connect_grid(random, &a);
    } else if (kind == FOREST) {
        connect_forest(random, &a);
    } else if (kind == ARROW) {
        int first_hub = draw_below(random, n);
        connect_hubs(&a, first_hub, 1 + draw_below(random, 3));
    } else {
        connect_band(&a, kind == DENSE ? n : 1 + draw_below(random, 40));
    }
    draw_spd_values(random, &a);
    return a;
}

entry_list arrow_spd(int n, int hub)
{
    entry_list a = diagonal_pattern(n);
    connect_hubs(&a, hub, 1);
    draw_spd_values(&(dice){(uint64_t)n}, &a);
    return a;
}

entry_list generated_spd(const char *spec)
{
    coppice_sparse *triplets = NULL;
    EXPECT_OK(coppice_generate_matrix(spec, 0, 1, &triplets));
    entry_list a = entries_of(triplets);
    coppice_sparse_free(triplets);
    return a;
}

double poisson3d_log_determinant(int side)
{
    double angle = M_PI / (side + 1);
    long double sum = 0;
    for (int i = 1; i <= side; i++) {
        for (int j = 1; j <= side; j++) {
            for (int k = 1; k <= side; k++) {
                sum += log(6 - 2 * (cos(i * angle) + cos(j * angle) + cos(k * angle)));
            }
        }
    }
    return (double)sum;
}
