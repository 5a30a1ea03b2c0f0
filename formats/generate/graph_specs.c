#include "formats/generate/graph_specs.h"

#include "formats/text/decimal.h"

#include <math.h>
#include <string.h>

static const struct family_spelling {
    const char *prefix;
    const char *rule;
    int default_degree; /* 0 if it takes none */
} FAMILIES[] = {
    [RMAT] = {"rmat:", "the S and D of rmat:S[:D] must be whole numbers", 16},
    [RANDOM] = {"random:", "the S and D of random:S[:D] must be whole numbers", 8},
    [SSCA2] = {"ssca2:", "the S of ssca2:S must be a whole number", 0},
    [GRID] = {"grid:", "the N of grid:N must be a whole number", 0},
    [DAG] = {"dag:", "the S and D of dag:S[:D] must be whole numbers", 8},
    [FEEDER] = {"feeder:", "the N of feeder:N must be a whole number", 0},
};

enum { FAMILY_COUNT = sizeof FAMILIES / sizeof *FAMILIES };

/* Keeps the words of all arcs distinct, and is far above any memory. */
static const double MOST_ARCS = 0x1p48;

/* Of the seed's own sequence, after the keys of the shuffle. */
enum { ARC_WORD = SHUFFLE_ROUNDS, WEIGHT_WORD };

/* FAMILY_COUNT if there is none. */
static int family_of(const char *spec)
{
    int family = 0;
    while (family < FAMILY_COUNT && !starts_with_word(spec, FAMILIES[family].prefix)) {
        family++;
    }
    return family;
}

int coppice_is_graph_spec(const char *text)
{
    return text != NULL && family_of(text) < FAMILY_COUNT;
}

/* Returns the end of a whole number of 1 or more, or NULL. */
static const char *scan_count(const char *text, double *count)
{
    const char *end = scan_number(text, text + strlen(text), count);
    return end != NULL && *count >= 1 && *count == floor(*count) ? end : NULL;
}

static coppice_status count_vertices(const char *spec, double size, graph_recipe *graph)
{
    bool is_power = graph->family != GRID && graph->family != FEEDER;
    double vertices = is_power ? exp2(size) : graph->family == GRID ? size * size : size;
    if (vertices >= INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s has %s%.10g vertices, above the limit of %d", spec,
                    is_power ? "2^" : "", is_power ? size : vertices, INT32_MAX - 1);
    }
    graph->size = (int32_t)size;
    graph->vertices = is_power ? 1 << graph->size : (int32_t)vertices;
    return COPPICE_OK;
}

static coppice_status count_slots(const char *spec, double degree, graph_recipe *graph)
{
    if (graph->family == SSCA2) {
        /* 2^(S/3), rounded down. */
        for (int64_t size = 1; size * size * size <= graph->vertices; size++) {
            graph->largest_clique = (int32_t)size;
        }
        degree = graph->largest_clique + graph->size;
    }
    double slots = graph->family == FEEDER ? graph->vertices - 1
                                           : graph->vertices * (graph->family == GRID ? 2 : degree);
    if (slots > MOST_ARCS) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s has %.3g arcs, above the limit of 2^48", spec,
                    slots);
    }
    graph->slots = (int64_t)slots;
    return COPPICE_OK;
}

coppice_status read_graph_spec(const char *spec, uint64_t seed, graph_recipe *graph)
{
    if (!coppice_is_graph_spec(spec)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "\"%s\" is not a graph generator; there are " GRAPH_SPECS,
                    spec != NULL ? spec : "");
    }
    *graph = (graph_recipe){.family = (graph_family)family_of(spec),
                            .arc_key = random_word(seed, ARC_WORD),
                            .weight_key = random_word(seed, WEIGHT_WORD)};
    for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
        graph->shuffle_keys[round] = random_word(seed, (uint64_t)round);
    }
    const struct family_spelling *spelling = &FAMILIES[graph->family];
    double size = 0;
    double degree = spelling->default_degree;
    const char *end = scan_count(spec + strlen(spelling->prefix), &size);
    if (end != NULL && *end == ':' && degree > 0) {
        end = scan_count(end + 1, &degree);
    }
    if (end == NULL || *end != '\0') {
        return FAIL(COPPICE_INVALID_ARGUMENT, "%s: %s of 1 or more", spec, spelling->rule);
    }
    TRY(count_vertices(spec, size, graph));
    return count_slots(spec, degree, graph);
}

/* slots * part / parts, whose product could overflow. */
static int64_t share_start(int64_t slots, int part, int parts)
{
    return slots / parts * part + slots % parts * part / parts;
}

static coppice_status list_arcs(const graph_recipe *graph, clique_finder cliques, int64_t first,
                                int64_t end, triplets *list)
{
    for (int64_t slot = first; slot < end; slot++) {
        arc_ends arc = draw_arc(graph, &cliques, slot);
        if (arc.from != arc.to) {
            TRY(triplets_add(list, arc.from + 1, arc.to + 1, draw_weight(graph, slot)));
        }
    }
    return COPPICE_OK;
}

coppice_status generate_graph_matrix(const char *spec, uint64_t seed, int part, int parts,
                                     triplets *list)
{
    graph_recipe graph;
    TRY(read_graph_spec(spec, seed, &graph));
    list->rows = list->columns = graph.vertices;
    list->storage = COPPICE_GENERAL;
    TRY(triplets_reserve(list, (int64_t)(expected_arcs(&graph) / parts) + 1));
    arena memory = {0};
    clique_finder cliques = {draw_cliques(&graph, &memory), 0};
    coppice_status status = cliques.starts == NULL
                                ? COPPICE_OUT_OF_MEMORY
                                : list_arcs(&graph, cliques, share_start(graph.slots, part, parts),
                                            share_start(graph.slots, part + 1, parts), list);
    arena_release(&memory);
    return status;
}

coppice_status coppice_graph_generate(coppice_context *context, const char *spec,
                                      const coppice_generator_options *options,
                                      coppice_graph **graph)
{
    coppice_generator_options chosen = {0};
    graph_recipe recipe;
    coppice_status status =
        read_sized(&chosen, sizeof chosen, options, "coppice_generator_options");
    status = status == COPPICE_OK
                 ? read_graph_spec(spec, options != NULL ? chosen.seed : 1, &recipe)
                 : status;
    return generate_graph(context, status, &recipe, chosen.undirected != 0, graph);
}
