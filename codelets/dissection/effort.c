#include "codelets/dissection/effort.h"

#include "codelets/dissection/coarsen.h"

#include <math.h>

/* Parts by their share of the whole: over a third, a sixth, a twelfth, a fiftieth and a two
 * hundredth, and the rest. The first separators decide most of the flops, and are sought while
 * cores would be idle. */
enum { SIZES = 6 };
static const int32_t PARTS_OF_SIZE[SIZES - 1] = {3, 6, 12, 50, 200};

typedef struct grade {
    double least_stake;
    int attempts[SIZES];
    int patience; /* times the least */
    int bands;
    double band_share;
    int band_layers;
} grade;

enum { CHAINS_AND_TREES, SURFACES, SMALL_SOLIDS, LARGE_SOLIDS, FACTORED_VERY_OFTEN };

static const grade GRADES[] = {
    [CHAINS_AND_TREES] = {0, {2, 2, 2, 2, 2, 2}, 1, 0, 0, 0},
    [SURFACES] = {1, {5, 3, 2, 2, 2, 2}, 1, 1, 1.0 / 14, 5},
    [SMALL_SOLIDS] = {2e3, {5, 3, 2, 2, 2, 2}, 1, 1, 1.0 / 14, 8},
    [LARGE_SOLIDS] = {1e4, {MOST_ATTEMPTS, 4, 3, 2, 2, 2}, 1, 2, 1.0 / 14, 8},
    [FACTORED_VERY_OFTEN] = {1e6, {MOST_ATTEMPTS, MOST_ATTEMPTS, 5, 4, 3, 2}, 3, 4, 1.0 / 6, 8}};

/* Moves soon get stuck in an irregular mesh, and a band does more in less time. In a lattice they
 * find flat separators if they may cross wide plateaus, and leave a band nothing to gain. In a
 * tangle the coarse separators are poor, and have far to go. */
static const int32_t PATIENCE[][SIZES] = {[MESH] = {200, 200, 200, 80, 50, 10},
                                          [LATTICE] = {800, 800, 800, 300, 100, 20},
                                          [TANGLE] = {800, 800, 800, 100, 100, 30}};

double stake_with(const dissection *job, const graph_piece *piece, int32_t middle)
{
    double items = (double)piece_size(piece) + piece_graph(piece)->arcs;
    return fmax(piece->stake, job->factorisations * pow(middle, 3) / items);
}

effort effort_for(const dissection *job, const graph_piece *piece, double stake)
{
    int size = 0;
    while (size + 1 < SIZES && job->whole.count / piece_size(piece) >= PARTS_OF_SIZE[size]) {
        size++;
    }
    const grade *own = &GRADES[FACTORED_VERY_OFTEN];
    while (stake < own->least_stake) {
        own--;
    }
    /* In a tangle the attempts differ so much that more of them pay. */
    if (job->kind == TANGLE && own < &GRADES[LARGE_SOLIDS]) {
        own = &GRADES[LARGE_SOLIDS];
    }
    /* Nothing is known of the whole graph's stake. */
    return (effort){piece->depth == 0 ? MOST_ATTEMPTS : own->attempts[size],
                    size < 3 ? 4 : 2,
                    own->patience * PATIENCE[job->kind][size],
                    job->kind == LATTICE || size + 1 == SIZES ? 0 : own->bands,
                    own->band_share,
                    own->band_layers};
}

void spare_first_level(const dissection *job, graph_piece *piece)
{
    enum { MANY_FACTORISATIONS = 10 };
    /* Without it an irregular solid takes up to 7% more flops, and a lattice 1%. */
    bool is_light_mesh =
        job->kind == MESH && piece->stake > 0 && piece->stake < GRADES[SMALL_SOLIDS].least_stake;
    if ((job->kind == LATTICE || is_light_mesh) && job->factorisations < MANY_FACTORISATIONS) {
        drop_first_level(&piece->images);
    }
}

enum { SAMPLES = 256 };

static bool follows_vertex_before(const level *graph, int32_t v)
{
    int32_t degree = degree_of(graph, v);
    const int32_t *heads = graph->heads + graph->firsts[v];
    const int32_t *before = graph->heads + graph->firsts[v - 1];
    bool follows = degree == degree_of(graph, v - 1);
    for (int32_t k = 0; k < degree && follows; k++) {
        follows = heads[k] == before[k] + 1;
    }
    return follows;
}

/* Multiples of the golden ratio spread evenly, and fall in step with no grid. It is never 0. */
static int32_t sampled_vertex(const level *graph, uint32_t k)
{
    return 1 + (int32_t)((uint64_t)(k * 0x9e3779b1U) * (uint32_t)(graph->count - 1) >> 32U);
}

/* Whether most vertices have the neighbours of the one before, moved on by one. */
static bool is_lattice(const level *graph)
{
    int following = 0;
    for (uint32_t k = 0; k < SAMPLES; k++) {
        following += follows_vertex_before(graph, sampled_vertex(graph, k));
    }
    return 4 * following > 3 * SAMPLES;
}

bool has_uneven_degrees(const level *graph)
{
    enum { PAIRS_OVER_EQUAL = 7 };
    int equal = 0;
    for (uint32_t k = 0; k < SAMPLES; k++) {
        equal += degree_of(graph, sampled_vertex(graph, k)) ==
                 degree_of(graph, sampled_vertex(graph, scramble(k + 1)));
    }
    return PAIRS_OVER_EQUAL * equal < SAMPLES;
}

/* The clusters of a mesh soon stop gaining neighbours, whereas long edges survive every level. */
static bool is_tangle(const hierarchy *images)
{
    enum { FIRST_SETTLED = 2, MOST_IN_A_PLANE = 6 };
    static const double MOST_GAIN = 1.1;
    bool gains = false;
    for (const level *fine = images->levels + FIRST_SETTLED; fine < images->levels + images->depth;
         fine++) {
        double degree = (double)fine[1].arcs / fine[1].count;
        gains |= degree > MOST_IN_A_PLANE && degree > MOST_GAIN * fine->arcs / fine->count;
    }
    return gains || has_long_edges(&images->levels[images->depth]);
}

coppice_status find_kind(coppice_context *context, const hierarchy *whole, graph_kind *kind)
{
    arena memory = {0};
    hierarchy images = *whole;
    coppice_status status = coarsen(context, &images, COARSEST, 0, &memory);
    *kind = is_tangle(&images) ? TANGLE : is_lattice(images.levels) ? LATTICE : MESH;
    arena_release(&memory);
    return status;
}
