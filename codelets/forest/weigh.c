#include "codelets/forest/weigh.h"

enum { PIECE = 1 << 12 };

/* Integers of 32 bits need no digits: the sum of a piece of them is an exact double. */
SHARED_RULE int weigh_picks(weight_type type, const forest_view *view, index_range piece,
                            exact_sum *sum)
{
    int32_t arcs[PIECE];
    int count = 0;
    for (int32_t vertex = piece.first; vertex < piece.end; vertex++) {
        arcs[count] = words_at(view, PICKED_ARCS)[vertex];
        count += arcs[count] >= 0;
    }
    double integers = 0;
    for (int k = 0; k < count; k++) {
        double weight = weight_at(view->at[PART_WEIGHTS], type, arcs[k]);
        if (type == WEIGHTS_DOUBLE) {
            add_exactly(sum, weight);
        } else {
            integers += weight;
        }
    }
    add_exactly(sum, integers);
    return count;
}

void weigh_edges_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const forest_view view = view_forest_step(arguments, data);
    exact_sum sum = {{0}};
    unsigned long long edges = 0;
    for (index_range piece = {0}; next_piece(view.given.range, view.given.member, PIECE, &piece);) {
        if (view.at[PICKED_ARCS] != NULL) {
            edges += FOR_WEIGHT_TYPE(view.given.part.weights, weigh_picks, &view, piece, &sum);
            continue;
        }
        for (int32_t index = piece.first; index < piece.end; index++) {
            edges += weigh_edge(&view, index, &sum);
        }
    }
    __atomic_fetch_add(&ledger_of(&view)->weighed, edges, __ATOMIC_RELAXED);
    add_sums(&ledger_of(&view)->weight, &sum);
}
