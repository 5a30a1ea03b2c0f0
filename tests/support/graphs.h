/* Graphs as lists of entries: an entry is an arc from its row to its column, and may repeat. In a
 * symmetric list it stands for its reverse too. */
#ifndef TESTS_SUPPORT_GRAPHS_H
#define TESTS_SUPPORT_GRAPHS_H

#include "tests/support/input.h"

/* As in ARCS(3, {0, 1, 1}, {1, 2, 5}). */
#define ARCS(n, ...)                                                                               \
    ((entry_list){.rows = (n),                                                                     \
                  .columns = (n),                                                                  \
                  .count = sizeof((entry[]){__VA_ARGS__}) / sizeof(entry),                         \
                  .entries = (entry[]){__VA_ARGS__}})

typedef enum graph_shape {
    NO_ARCS,
    UNIFORM_ARCS, /* with loops and repeats */
    HUBS,
    ACYCLIC,
    LONG_CHAINS, /* consecutive vertices, with a few arcs back */
    SMALL_RINGS, /* joined by arcs that close no cycle */
    BOTH_DIRECTIONS,
    GRAPH_SHAPES
} graph_shape;

/* The weights are ones, bytes, integers of either sign or any doubles. */
entry_list draw_graph(dice *random, graph_shape shape, int vertices);

/* The arcs that the serial generator lists. */
entry_list generated_graph(const char *spec, uint64_t seed);

/* Collective. The style's `repeats` is ignored. */
coppice_graph *create_graph(coppice_context *context, const entry_list *arcs,
                            const input_style *style);

#endif
