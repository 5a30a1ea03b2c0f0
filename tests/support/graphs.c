#include "tests/support/graphs.h"

#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

static int draw_hub(dice *random, int vertices)
{
    return (int)(pow(draw_between(random, 0, 1), 8) * (vertices - 1));
}

static void draw_scattered(dice *random, graph_shape shape, entry_list *arcs)
{
    int n = arcs->rows;
    for (int k = draw_below(random, 4 * n + 1); k > 0; k--) {
        int from = shape == HUBS && k % 3 != 0 ? draw_hub(random, n) : draw_below(random, n);
        int to = shape == HUBS && k % 3 != 1 ? draw_hub(random, n) : draw_below(random, n);
        if (shape != ACYCLIC || from < to) {
            add_entry(arcs, from, to, 1);
        }
    }
}

static void draw_chains(dice *random, entry_list *arcs)
{
    for (int v = 1; v < arcs->rows; v++) {
        if (!draw_one_in(random, 500)) {
            add_entry(arcs, v - 1, v, 1);
        }
        if (draw_one_in(random, 200)) {
            add_entry(arcs, v, v - draw_below(random, v < 300 ? v : 300), 1);
        }
    }
}

static void draw_rings(dice *random, entry_list *arcs)
{
    for (int first = 0, size = 0; first < arcs->rows; first += size) {
        size = 1 + draw_below(random, arcs->rows - first < 5 ? arcs->rows - first : 5);
        for (int k = 0; k < size && size > 1; k++) {
            add_entry(arcs, first + k, first + (k + 1) % size, 1);
        }
        for (int k = draw_below(random, 3); k > 0 && first > 0; k--) {
            add_entry(arcs, draw_below(random, first), first + draw_below(random, size), 1);
        }
    }
}

static double draw_weight_of_kind(dice *random, int kind)
{
    switch (kind) {
    case 0:
        return 1;
    case 1:
        return draw_below(random, 256);
    case 2:
        return draw_below(random, 2000001) - 1000000;
    default:
        return draw_between(random, -10, 10);
    }
}

entry_list draw_graph(dice *random, graph_shape shape, int vertices)
{
    entry_list arcs = {
        .rows = vertices, .columns = vertices, .symmetric = shape == BOTH_DIRECTIONS};
    if (shape == LONG_CHAINS) {
        draw_chains(random, &arcs);
    } else if (shape == SMALL_RINGS) {
        draw_rings(random, &arcs);
    } else if (shape != NO_ARCS) {
        draw_scattered(random, shape, &arcs);
    }
    int *names =
        !arcs.symmetric && draw_one_in(random, 2) ? draw_permutation(random, vertices) : NULL;
    int kind = draw_below(random, 4);
    for (entry *arc = arcs.entries; arc < arcs.entries + arcs.count; arc++) {
        *arc = (entry){names != NULL ? names[arc->row] : arc->row,
                       names != NULL ? names[arc->column] : arc->column,
                       draw_weight_of_kind(random, kind)};
    }
    free(names);
    return arcs;
}

entry_list generated_graph(const char *spec, uint64_t seed)
{
    coppice_sparse *matrix = NULL;
    EXPECT_OK(coppice_generate_seeded_matrix(spec, seed, 0, 1, &matrix));
    entry_list arcs = entries_of(matrix);
    coppice_sparse_free(matrix);
    return arcs;
}

coppice_graph *create_graph(coppice_context *context, const entry_list *arcs,
                            const input_style *style)
{
    input_style plain = *style;
    plain.repeats = false;
    matrix_input input = make_input(arcs, &plain);
    coppice_graph *graph = NULL;
    EXPECT_OK(coppice_graph_create(context, input.passes_null ? NULL : &input.sparse, &graph));
    free_input(&input);
    return graph;
}
