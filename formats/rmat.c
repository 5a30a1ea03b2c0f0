/* R-MAT graphs as matrices of weights. An arc depends only on the seed and its own number, so
 * shares need no shared state. */
#include "formats/decimal.h"
#include "formats/generators.h"

#include <math.h>
#include <string.h>

static const char PREFIX[] = "rmat:";

enum { DEFAULT_DEGREE = 16, LARGEST_SCALE = 30, LARGEST_WEIGHT = 255, SHUFFLE_ROUNDS = 4 };

/* An arc takes one word for every two levels, and one for its weight. */
enum { WORDS_PER_ARC = LARGEST_SCALE / 2 + 1 };

/* Keeps the words of all arcs distinct, and is far above any memory. */
static const double MOST_ARCS = 0x1p48;

/* Where the quadrants of 0.57, 0.19, 0.19 and 0.05 end among 32-bit numbers. */
static const uint32_t TOP_LEFT_END = (UINT64_C(57) << 32) / 100;
static const uint32_t TOP_RIGHT_END = (UINT64_C(76) << 32) / 100;
static const uint32_t BOTTOM_LEFT_END = (UINT64_C(95) << 32) / 100;

typedef struct recipe {
    int scale;
    uint64_t arc_key;
    uint64_t shuffle_keys[SHUFFLE_ROUNDS];
} recipe;

/* Word `counter` of the SplitMix64 sequence that starts at `key`. */
static uint64_t random_word(uint64_t key, uint64_t counter)
{
    uint64_t word = key + (counter + 1) * UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

static recipe make_recipe(uint64_t seed, int scale)
{
    recipe graph = {.scale = scale, .arc_key = random_word(seed, SHUFFLE_ROUNDS)};
    for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
        graph.shuffle_keys[round] = random_word(seed, (uint64_t)round);
    }
    return graph;
}

/* An odd multiple plus a constant, and a shifted xor, can each be undone modulo 2^scale. The first
 * carries low bits upwards and the second high bits downwards. */
static uint32_t shuffle(const recipe *graph, uint32_t id)
{
    uint32_t mask = (UINT32_C(1) << graph->scale) - 1;
    for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
        uint64_t key = graph->shuffle_keys[round];
        id = (uint32_t)(id * (key | 1) + (key >> 32)) & mask;
        id ^= id >> (graph->scale + 1) / 2;
    }
    return id;
}

uint32_t rmat_vertex(uint64_t seed, int scale, uint32_t id)
{
    recipe graph = make_recipe(seed, scale);
    return shuffle(&graph, id);
}

static void put_arc(const recipe *graph, int64_t arc, triplets *list)
{
    uint64_t counter = (uint64_t)arc * WORDS_PER_ARC;
    uint64_t weight = 1 + random_word(graph->arc_key, counter++) % LARGEST_WEIGHT;
    uint64_t word = 0;
    uint32_t from = 0;
    uint32_t to = 0;
    for (int level = 0; level < graph->scale; level++) {
        word = level % 2 == 0 ? random_word(graph->arc_key, counter++) : word >> 32;
        uint32_t draw = (uint32_t)word;
        uint32_t quadrant =
            (uint32_t)(draw >= TOP_LEFT_END) + (draw >= TOP_RIGHT_END) + (draw >= BOTTOM_LEFT_END);
        from = 2 * from + quadrant / 2;
        to = 2 * to + quadrant % 2;
    }
    if (from != to) {
        triplets_put(list, (int32_t)shuffle(graph, from) + 1, (int32_t)shuffle(graph, to) + 1,
                     (double)weight);
    }
}

/* Returns the end of a whole number of 1 or more, or NULL. */
static const char *scan_count(const char *text, double *count)
{
    decimal number;
    const char *end = scan_decimal(text, &number);
    *count = end != NULL ? decimal_value(&number) : 0;
    return *count >= 1 && *count == floor(*count) ? end : NULL;
}

static coppice_status parse_sizes(const char *spec, int *scale, int64_t *arcs)
{
    double levels = 0;
    double degree = DEFAULT_DEGREE;
    const char *end = scan_count(spec + strlen(PREFIX), &levels);
    if (end != NULL && *end == ':') {
        end = scan_count(end + 1, &degree);
    }
    if (end == NULL || *end != '\0') {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s: the S and D of rmat:S[:D] must be whole numbers of 1 or more", spec);
    }
    if (levels > LARGEST_SCALE) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s has 2^%.10g rows, above the limit of %d", spec,
                    levels, INT32_MAX);
    }
    *scale = (int)levels;
    double count = ldexp(degree, *scale);
    if (count > MOST_ARCS) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s has %.3g arcs, above the limit of 2^48", spec,
                    count);
    }
    *arcs = (int64_t)count;
    return COPPICE_OK;
}

/* arcs * part / parts, whose product could overflow. */
static int64_t share_start(int64_t arcs, int part, int parts)
{
    return arcs / parts * part + arcs % parts * part / parts;
}

bool is_rmat_spec(const char *spec)
{
    return starts_with_word(spec, PREFIX);
}

coppice_status generate_rmat(const char *spec, uint64_t seed, int part, int parts, triplets *list)
{
    int scale = 0;
    int64_t arcs = 0;
    TRY(parse_sizes(spec, &scale, &arcs));
    list->rows = list->columns = INT64_C(1) << scale;
    list->storage = COPPICE_GENERAL;
    int64_t first = share_start(arcs, part, parts);
    int64_t end = share_start(arcs, part + 1, parts);
    TRY(triplets_reserve(list, end - first));
    recipe graph = make_recipe(seed, scale);
    for (int64_t arc = first; arc < end; arc++) {
        put_arc(&graph, arc, list);
    }
    return COPPICE_OK;
}
