#include "codelets/forest/pick.h"

enum { PIECE = 1 << 10, AHEAD = 16 };

/* Sixteen weights of a byte. The compiler maps them to whatever vectors the processor has. */
typedef uint8_t byte_vector __attribute__((vector_size(16)));

static inline byte_vector lower_bytes(byte_vector a, byte_vector b)
{
    for (int i = 0; i < 16; i++) {
        a[i] = b[i] < a[i] ? b[i] : a[i];
    }
    return a;
}

/* It reads up to 15 bytes past the list, in place of a loop whose end no branch could foresee. */
static inline int32_t first_least_byte(const uint8_t *weights, index_range arcs)
{
    static const uint8_t padding[32] = {[16] = 255, 255, 255, 255, 255, 255, 255, 255,
                                        255,        255, 255, 255, 255, 255, 255, 255};
    int32_t last = arcs.end - 1 - (arcs.end - 1 - arcs.first) % 16;
    byte_vector least;
    byte_vector next;
    memcpy(&least, &weights[last], sizeof least);
    memcpy(&next, &padding[16 - (arcs.end - last)], sizeof next);
    least |= next;
    for (int32_t arc = arcs.first; arc < last; arc += 16) {
        memcpy(&next, &weights[arc], sizeof next);
        least = lower_bytes(least, next);
    }
    uint8_t weight = UINT8_MAX;
    for (int i = 0; i < 16; i++) {
        weight = least[i] < weight ? least[i] : weight;
    }
    const uint8_t *found = memchr(&weights[arcs.first], weight, (size_t)(arcs.end - arcs.first));
    return (int32_t)(found - weights);
}

/* Loops included, so that the neighbours need not be read. The list has an arc. */
SHARED_RULE int32_t first_least(weight_type type, const forest_view *view, index_range arcs)
{
    const void *weights = view->at[PART_WEIGHTS];
    if (type == WEIGHTS_UINT8 && arcs.end <= view->given.part.shape.out_arcs - 16) {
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
    int32_t vertices[PIECE];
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

void pick_edges_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    for (index_range piece = {0}; next_piece(view.given.range, view.given.member, PIECE, &piece);) {
        FOR_WEIGHT_TYPE(view.given.part.weights, pick_piece, &view, piece);
    }
}

/* All the walks of a piece advance together and without branches, so their misses overlap. */
static void follow_piece(const forest_view *view, index_range piece)
{
    enum { STEPS_TOGETHER = 8 };
    typedef struct walk {
        int32_t vertex, at, next;
    } walk;
    walk walks[PIECE];
    int32_t *roots = words_at(view, 1);
    const int32_t *targets = words_at(view, 2);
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
        follow_pick(view, walks[k].vertex);
    }
}

void follow_picks_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    for (index_range piece = {0}; next_piece(view.given.range, view.given.member, PIECE, &piece);) {
        follow_piece(&view, piece);
    }
}
