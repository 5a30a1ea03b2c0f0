#include "codelets/forest/pick.h"

enum { PIECE = 1 << 10, AHEAD = 16 };

/* Fixed loops over that many weights of a byte become vector instructions. */
enum { LANES = 16 };

/* It reads up to 15 bytes past the list, in place of a loop whose end no branch could foresee. */
static inline int32_t first_least_byte(const uint8_t *weights, index_range arcs)
{
    static const int16_t places[LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int64_t best = INT64_MAX;
    for (int32_t first = arcs.first; first < arcs.end; first += LANES) {
        int16_t count = (int16_t)(arcs.end - first < LANES ? arcs.end - first : LANES);
        int16_t least = INT16_MAX;
#pragma GCC unroll 1
        for (int64_t k = 0; k < LANES; k++) {
            /* The weight above the lane, so the least key is the first of the lightest. A lane past
             * the list has the greatest. */
            int16_t key = (int16_t)(weights[first + k] * LANES | places[k] |
                                    (places[k] < count ? 0 : INT16_MAX));
            least = (int16_t)(key < least ? key : least);
        }
        int64_t found = (int64_t)(least >> 4) << 32 | (first + (least & (LANES - 1)));
        best = found < best ? found : best;
    }
    return (int32_t)best;
}

/* Loops included, so that the neighbours need not be read. The list has an arc. */
SHARED_RULE int32_t first_least(weight_type type, const forest_view *view, index_range arcs)
{
    const void *weights = view->at[PART_WEIGHTS];
    if (type == WEIGHTS_UINT8 && arcs.end <= view->given.part.shape.out_arcs - LANES) {
        return first_least_byte(weights, arcs);
    }
    int32_t best = arcs.first;
    double least = weight_at(weights, type, best);
    for (int32_t arc = best + 1; arc < arcs.end && type != WEIGHTS_ONE; arc++) {
        double weight = weight_at(weights, type, arc);
        best += (arc - best) & -(int32_t)(weight < least);
        least = weight < least ? weight : least;
    }
    return best;
}

SHARED_RULE void pick_piece(weight_type type, const forest_view *view, index_range piece)
{
    int32_t vertices[PIECE] = {0};
    int32_t arcs[PIECE];
    int count = 0;
    for (int32_t vertex = piece.first; vertex < piece.end; vertex++) {
        index_range list = list_of(view, vertex);
        record_pick(view, vertex, -1);
        vertices[count] = vertex;
        count += list.first < list.end;
    }
    const int32_t *neighbours = lists_of(view).neighbours;
    for (int k = 0; k < count; k++) {
        arcs[k] = first_least(type, view, list_of(view, vertices[k]));
        __builtin_prefetch(&neighbours[arcs[k]]);
    }
    for (int k = 0; k < count; k++) {
        int32_t vertex = vertices[k];
        record_pick(view, vertex,
                    neighbours[arcs[k]] != vertex
                        ? arcs[k]
                        : lightest_arc(type, view, vertex, list_of(view, vertex), 1).arc);
    }
}

void pick_edges_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    for (index_range piece = {0}; next_piece(view.given.range, view.given.member, PIECE, &piece);) {
        FOR_WEIGHT_TYPE(view.given.part.weights, pick_piece, &view, piece);
    }
}

/* Returns the root, and leads the whole way straight to it, so that a core walks a path once. */
static int32_t follow_far(int32_t *targets, int32_t vertex)
{
    int32_t at = vertex;
    int32_t next = load_word(&targets[at]);
    for (int32_t beyond; (beyond = load_word(&targets[next])) != at; next = beyond) {
        at = next;
    }
    int32_t root = at < next ? at : next;
    while (vertex != at && vertex != next) {
        int32_t following = load_word(&targets[vertex]);
        store_word(&targets[vertex], root);
        vertex = following;
    }
    return root;
}

/* All the walks of a piece advance together and without branches, so their misses overlap. */
static void follow_piece(const forest_view *view, index_range piece)
{
    enum { STEPS_TOGETHER = 8 };
    typedef struct walk {
        int32_t vertex, at, next;
    } walk;
    walk walks[PIECE];
    int32_t *roots = words_at(view, FOLLOWED_ROOTS);
    int32_t *targets = words_at(view, FOLLOWED_TARGETS);
    int count = 0;
    for (int32_t vertex = piece.first; vertex < piece.end; vertex++) {
        roots[vertex] = -1;
        walks[count] = (walk){vertex, vertex, load_word(&targets[vertex])};
        count += walks[count].next >= 0;
    }
    for (int step = 0; step < STEPS_TOGETHER; step++) {
        int left = 0;
        for (int k = 0; k < count; k++) {
            __builtin_prefetch(&targets[walks[k + AHEAD < count ? k + AHEAD : k].next]);
            walk here = walks[k];
            int32_t beyond = load_word(&targets[here.next]);
            roots[here.vertex] = here.at < here.next ? here.at : here.next;
            walks[left] = (walk){here.vertex, here.next, beyond};
            left += beyond != here.at;
        }
        count = left;
    }
    for (int k = 0; k < count; k++) {
        roots[walks[k].vertex] = follow_far(targets, walks[k].vertex);
    }
}

void follow_picks_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    for (index_range piece = {0}; next_piece(view.given.range, view.given.member, PIECE, &piece);) {
        follow_piece(&view, piece);
    }
}
