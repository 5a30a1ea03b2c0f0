/* The steps between searches, which do one small thing for each index of a range. Each is written
 * once, as a rule that a core and a GPU both run. */
#ifndef CODELETS_TRAVERSAL_STEPS_H
#define CODELETS_TRAVERSAL_STEPS_H

#include "codelets/graph/batch.h"
#include "codelets/traversal/team.h"

#include <string.h>

/* Each with its rule below, which names its blocks. The first block is always a tally. */
#define EACH_STEP(DO)                                                                              \
    DO(STEP_FILL, fill_words, EVERY_INDEX)                                                         \
    DO(STEP_SHIFT, shift_words, EVERY_INDEX)                                                       \
    DO(STEP_CHOOSE_PIVOT, choose_pivot, EVERY_INDEX)                                               \
    DO(STEP_PLANT_PIVOT, plant_pivot, EVERY_INDEX)                                                 \
    DO(STEP_CLOSE_REACHED, close_reached, EVERY_INDEX)                                             \
    DO(STEP_START_LEADERS, start_leaders, EVERY_INDEX)                                             \
    DO(STEP_START_PIECES, start_pieces, EVERY_INDEX)                                               \
    DO(STEP_START_COLOURS, start_colours, MARKING)                                                 \
    DO(STEP_CLOSE_COLOURED, close_coloured, CLOSING)                                               \
    DO(STEP_START_SETS, start_sets, EVERY_INDEX)                                                   \
    DO(STEP_JOIN_MUTUAL, join_mutual, EVERY_INDEX)                                                 \
    DO(STEP_MERGE_SETS, merge_sets, EVERY_INDEX)                                                   \
    DO(STEP_FIND_ROOTS, find_roots, EVERY_INDEX)                                                   \
    DO(STEP_COUNT_FOLLOWERS, count_followers, EVERY_INDEX)                                         \
    DO(STEP_LABEL, label_vertex, EVERY_INDEX)                                                      \
    DO(STEP_FLAG_LABELS, flag_labels, EVERY_INDEX)                                                 \
    DO(STEP_PLACE_SIZES, place_sizes, EVERY_INDEX)                                                 \
    DO(STEP_PAIR_UP, pair_up, EVERY_INDEX)                                                         \
    DO(STEP_SCATTER, scatter_words, EVERY_INDEX)                                                   \
    DO(STEP_LOOK_UP, look_up, EVERY_INDEX)

#define STEP_NAME(kind, rule, reach) kind,
typedef enum step_kind { EACH_STEP(STEP_NAME) } step_kind;

/* The last two visit the open vertices, and set the bits of the second block where the rule says
 * true. That block is the bitmap of closed vertices, or for MARKING the third one is. */
typedef enum step_reach { EVERY_INDEX, CLOSING, MARKING } step_reach;

typedef struct step_arguments {
    step_kind kind;
    index_range range;
    index_range own; /* the owner's vertices */
    int32_t number;
    int blocks;
    team_member member;
} step_arguments;

/* `operands` has MAX_OPERANDS elements. */
void submit_step_task(coppice_context *context, step_arguments given, const operand *operands);

/* What one thread carries from index to index. */
typedef struct step_view {
    step_arguments given;
    int32_t *at[MAX_OPERANDS];
    tally counts;
    /* Followers of one leader that are not yet recorded: a giant component would otherwise queue
     * all its vertices at two words. */
    int32_t leader;
    int32_t followers;
    int32_t first_follower;
} step_view;

/* Blocks: the target. */
SHARED_RULE bool fill_words(step_view *step, int32_t index)
{
    step->at[1][index] = step->given.number;
    return false;
}

/* Blocks: the target. */
SHARED_RULE bool shift_words(step_view *step, int32_t index)
{
    step->at[1][index] += step->given.number;
    return false;
}

/* Blocks: a part's outgoing and incoming lists. The vertex with most paths through it wins. */
SHARED_RULE bool choose_pivot(step_view *step, int32_t vertex)
{
    const int32_t *out = &step->at[1][vertex - step->given.range.first];
    const int32_t *in = &step->at[2][vertex - step->given.range.first];
    /* The bits of a positive float order as it does, and leave the top one clear. */
    float paths = (float)(out[1] - out[0]) * (float)(in[1] - in[0]);
    uint32_t key = 0;
    memcpy(&key, &paths, sizeof key);
    note_best(&step->counts, (unsigned long long)key << 32 | ~(uint32_t)vertex);
    return false;
}

static inline int32_t best_vertex(unsigned long long best)
{
    return (int32_t) ~(uint32_t)best;
}

/* Blocks: the closed and the pending bitmap of each direction, and the bitmap of settled vertices.
 * The number is the pivot. */
SHARED_RULE bool plant_pivot(step_view *step, int32_t word)
{
    int32_t pivot = step->given.number;
    int32_t bit = word == pivot / 32 ? (int32_t)bit_of(pivot) : 0;
    step->at[1][word] = step->at[3][word] = bit;
    step->at[2][word] = step->at[4][word] = is_within(step->given.own, pivot) ? bit : 0;
    step->at[5][word] = 0;
    return false;
}

/* Blocks: settled, and the closed bitmap of each direction. It finds the pivot's component, and the
 * best is its first vertex, above any pivot. */
SHARED_RULE bool close_reached(step_view *step, int32_t word)
{
    uint32_t both = (uint32_t)(step->at[2][word] & step->at[3][word]);
    step->at[1][word] = (int32_t)both;
    if (both != 0) {
        int32_t first = 32 * word + BY_DEVICE(__ffs(both) - 1, __builtin_ctz(both));
        step->counts.found += (unsigned)count_bits(both);
        note_best(&step->counts, 1ULL << 63 | ~(uint32_t)first);
    }
    return false;
}

/* Blocks: the leaders, the bitmap of the pivot's component. The number leads that, and every other
 * vertex itself. */
SHARED_RULE bool start_leaders(step_view *step, int32_t vertex)
{
    int32_t follows = -(int32_t)has_bit((uint32_t *)step->at[2], vertex);
    step->at[1][vertex] = vertex ^ ((vertex ^ step->given.number) & follows);
    return false;
}

/* Vertices of one component lie in one piece. */
enum { SETTLED_PIECE = -1 };

/* Blocks: the pieces, settled. */
SHARED_RULE bool start_pieces(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = has_bit((uint32_t *)step->at[2], vertex) ? SETTLED_PIECE : 0;
    return false;
}

/* A permutation of the 31-bit numbers, which the inverse multiplier undoes. With colours in random
 * order, a vertex changes its own some ln n times and the pieces shrink fast. */
#define COLOUR_MULTIPLIER 0x9e3779b1U
#define COLOUR_INVERSE 0x0e8b2f51U

SHARED_RULE int32_t scramble(int32_t number, uint32_t multiplier)
{
    uint32_t bits = (uint32_t)number * multiplier & INT32_MAX;
    return (int32_t)((bits ^ bits >> 16) * multiplier & INT32_MAX);
}

/* Blocks: one direction's pending, settled, its colours. */
SHARED_RULE bool start_colours(step_view *step, int32_t vertex)
{
    step->at[3][vertex] = scramble(vertex, COLOUR_MULTIPLIER);
    return is_within(step->given.own, vertex);
}

/* Blocks: settled; the colours of each direction; the pieces; the leaders. A vertex that both
 * reaches and is reached by the owner of one colour is in its component. */
SHARED_RULE bool close_coloured(step_view *step, int32_t vertex)
{
    int32_t forward = step->at[2][vertex];
    int32_t backward = step->at[3][vertex];
    /* Two pieces that get one number by chance merely take longer. */
    step->at[4][vertex] =
        forward == backward ? SETTLED_PIECE : scramble(forward, COLOUR_MULTIPLIER) ^ backward;
    step->at[5][vertex] = scramble(forward, COLOUR_INVERSE);
    return forward == backward;
}

/* Blocks: the parents. */
SHARED_RULE bool start_sets(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = vertex;
    return false;
}

SHARED_RULE index_range first_arcs(arc_lists lists, int32_t index, int32_t most)
{
    index_range arcs = {lists.offsets[index], lists.offsets[index + 1]};
    arcs.end = arcs.end - arcs.first > most ? arcs.first + most : arcs.end;
    return arcs;
}

/* A few arcs of each vertex are enough to hold a clique together. */
enum { MUTUAL_CANDIDATES = 4, MUTUAL_SEARCH = 256 };

/* Blocks: a part's outgoing and incoming lists, the parents. It finds a vertex for each union. */
SHARED_RULE bool join_mutual(step_view *step, int32_t vertex)
{
    index_range part = step->given.range;
    arc_lists out = lists_in(step->at[1], part.end - part.first);
    arc_lists in = lists_in(step->at[2], part.end - part.first);
    index_range heads = first_arcs(out, vertex - part.first, MUTUAL_CANDIDATES);
    index_range tails = first_arcs(in, vertex - part.first, MUTUAL_SEARCH);
    for (int32_t arc = heads.first; arc < heads.end; arc++) {
        int32_t back = tails.first;
        while (back < tails.end && in.neighbours[back] != out.neighbours[arc]) {
            back++;
        }
        step->counts.found += back < tails.end && unite(step->at[3], vertex, out.neighbours[arc]);
    }
    return false;
}

/* Blocks: the parents, and another owner's. */
SHARED_RULE bool merge_sets(step_view *step, int32_t vertex)
{
    if (step->at[2][vertex] != vertex) {
        unite(step->at[1], vertex, step->at[2][vertex]);
    }
    return false;
}

/* Blocks: the leaders, the parents. */
SHARED_RULE bool find_roots(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = find_root(step->at[2], vertex);
    return false;
}

SHARED_RULE void record_followers(step_view *step)
{
    int32_t followers = step->followers;
    int32_t first = step->first_follower;
    step->followers = 0;
    step->first_follower = INT32_MAX;
    if (followers == 0) {
        return;
    }
#ifdef __CUDA_ARCH__
    if (!pool_followers(step->leader, &followers, &first)) {
        return;
    }
#endif
    add_to(&step->at[1][step->leader], followers);
    /* Counted from the leader, so that both arrays start as zeros. */
    int32_t *lowest = &step->at[2][step->leader];
    lower_from(lowest, load_word(lowest), first - step->leader);
}

/* Blocks: for each leader the number of its followers, and how far below it the first one is; the
 * leaders. */
SHARED_RULE bool count_followers(step_view *step, int32_t vertex)
{
    int32_t leader = step->at[3][vertex];
    /* A mask, since no branch could foresee it. */
    int32_t follows = -(int32_t)(leader != vertex);
    if (((leader ^ step->leader) & follows) != 0) {
        record_followers(step);
        step->leader = leader;
    }
    int32_t candidate = (vertex | ~follows) & INT32_MAX;
    step->followers -= follows;
    step->first_follower = candidate < step->first_follower ? candidate : step->first_follower;
    return false;
}

/* Blocks: the leaders, which become labels; the two results of count_followers. It finds the
 * components, and the best is the size of the largest. */
SHARED_RULE bool label_vertex(step_view *step, int32_t vertex)
{
    int32_t leader = step->at[1][vertex];
    step->at[1][vertex] = leader + step->at[3][leader];
    step->counts.found += leader == vertex;
    note_best(&step->counts, (unsigned)step->at[2][leader] + 1ULL);
    return false;
}

/* Blocks: the flags, the labels. */
SHARED_RULE bool flag_labels(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = step->at[2][vertex] == vertex;
    return false;
}

/* Blocks: the sizes; the labels; each label's place; its followers. */
SHARED_RULE bool place_sizes(step_view *step, int32_t vertex)
{
    if (step->at[2][vertex] == vertex) {
        step->at[1][step->at[3][vertex]] = step->at[4][vertex] + 1;
    }
    return false;
}

/* Blocks: a batch's ends; tails and heads, of which it takes those from the number on. */
SHARED_RULE bool pair_up(step_view *step, int32_t index)
{
    arc_ends arc = {step->at[2][step->given.number + index],
                    step->at[3][step->given.number + index]};
    arcs_in(step->at[1])[index] = arc;
    if (index == 0) {
        *step->at[1] = step->given.range.end;
    }
    return false;
}

/* Blocks: the table, the keys, the words. Those of one key are alike. */
SHARED_RULE bool scatter_words(step_view *step, int32_t index)
{
    store_word(&step->at[1][step->at[2][index]], step->at[3][index]);
    return false;
}

/* Blocks: the results, the keys, the table. */
SHARED_RULE bool look_up(step_view *step, int32_t index)
{
    step->at[1][index] = step->at[3][step->at[2][index]];
    return false;
}

static inline step_view view_step(const step_arguments *given, void *const *data)
{
    step_view step = {*given, {NULL}, {0, 0, 0, 0}, 0, 0, INT32_MAX};
    for (int i = 0; i < given->blocks; i++) {
        step.at[i] = (int32_t *)data[i];
    }
    return step;
}

codelet_function step_cuda;

#endif
