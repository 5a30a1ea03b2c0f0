/* The steps that do one small thing for each index.
 *
 * Components are numbered from 1 without gaps, and again after each stage, so that their arrays
 * shrink into the caches. The label 0 is for vertices that are known to have no edge. A *ranking*
 * is two blocks: a bitmap, and for each of its words the number of bits before it. */
#ifndef CODELETS_FOREST_RULES_H
#define CODELETS_FOREST_RULES_H

#include "codelets/forest/boruvka.h"
#include "codelets/forest/pick.h"
#include "codelets/hashes.h"

SHARED_RULE int32_t rank_of(const forest_view *view, int bitmap, uint64_t bit)
{
    uint32_t word = (uint32_t)words_at(view, bitmap)[bit / 32];
    return words_at(view, bitmap + 1)[bit / 32] + count_bits(word & ((1U << bit % 32) - 1));
}

/* Blocks: the words. */
SHARED_RULE void fill_with_number(const forest_view *view, int32_t index)
{
    words_at(view, 1)[index] = view->given.number;
}

/* Blocks: the labels. */
SHARED_RULE void separate_vertex(const forest_view *view, int32_t vertex)
{
    words_at(view, 1)[vertex] = vertex + 1;
}

/* Blocks: the roots of FOREST_FOLLOW, which become labels; the picked arcs; the ranking of the
 * roots. A root gives up its pick, which its partner has too. */
SHARED_RULE void number_picked(const forest_view *view, int32_t vertex)
{
    int32_t root = words_at(view, 1)[vertex];
    int32_t has_tree = -(int32_t)(root >= 0); /* a mask, since no branch could foresee it */
    words_at(view, 1)[vertex] = (1 + rank_of(view, 3, (uint32_t)(root & has_tree))) & has_tree;
    if (root == vertex) {
        words_at(view, 2)[vertex] = -1;
    }
}

/* Blocks: a part, the labels, the samples. One from every `number` arcs, by the seed `round`. */
SHARED_RULE void sample_arc(const forest_view *view, int32_t index)
{
    part_shape shape = view->given.part.shape;
    int64_t first = (int64_t)index * view->given.number;
    int64_t arc = first + (int64_t)(hash_of_place(first + shape.first, view->given.round) %
                                    (uint32_t)view->given.number);
    forest_edge sample = {{0, NO_ENTRY}, {0, 0}, {0, 0}};
    if (arc < shape.out_arcs) {
        sample = labelled_edge(view, words_at(view, AFTER_PART),
                               search_tail(view, shape.first, (int32_t)arc), (int32_t)arc);
    }
    edges_at(view, AFTER_PART + 1)[index] = sample;
}

/* Blocks: the parents, the offers. */
SHARED_RULE void start_component(const forest_view *view, int32_t component)
{
    words_at(view, ROUND_PARENTS)[component] = component;
    offers_of(view)[component] = NO_OFFER;
}

/* Blocks: a bitmap, `number` words. A bit says whether word k is `first + step * k`. */
SHARED_RULE void mark_equals(const forest_view *view, int32_t word, int32_t first, int32_t step)
{
    const int32_t *values = words_at(view, 2) + 32 * (int64_t)word;
    int32_t rest = view->given.number - 32 * word;
    uint32_t marks = 0;
    for (int32_t k = 0; k < (rest < 32 ? rest : 32); k++) {
        marks |= (uint32_t)(values[k] == first + step * (32 * word + k)) << k;
    }
    words_at(view, 1)[word] = (int32_t)marks;
}

/* Of parents. */
SHARED_RULE void mark_roots(const forest_view *view, int32_t word)
{
    mark_equals(view, word, 0, 1);
}

/* Of labels. */
SHARED_RULE void mark_giant(const forest_view *view, int32_t word)
{
    mark_equals(view, word, view->given.filter.giant, 0);
}

/* Blocks: the forest of a batch; the ranking of the roots; the batch; the chosen places. */
SHARED_RULE void keep_edge(const forest_view *view, int32_t component)
{
    if (!has_bit((const uint32_t *)view->at[2], component)) {
        /* Its place is the number of components before it that are no roots. */
        edges_at(view, 1)[component - rank_of(view, 2, (uint32_t)component)] =
            edges_at(view, 4)[words_at(view, 5)[component]];
    }
}

/* Blocks: the new numbers; the ranking of the roots; the parents. */
SHARED_RULE void renumber_component(const forest_view *view, int32_t component)
{
    words_at(view, 1)[component] =
        rank_of(view, 2, (uint32_t)find_root(words_at(view, 4), component));
}

/* Blocks: the labels, the new numbers. */
SHARED_RULE void relabel_vertex(const forest_view *view, int32_t vertex)
{
    words_at(view, 1)[vertex] = words_at(view, 2)[words_at(view, 1)[vertex]];
}

/* Blocks: the first vertex of each component, the labels. */
SHARED_RULE void find_first_vertex(const forest_view *view, int32_t vertex)
{
    const int32_t *labels = words_at(view, 2);
    int32_t *first = &words_at(view, 1)[labels[vertex]];
    /* A warp would else queue its threads at the giant's word. */
    if (BY_DEVICE((__match_any_sync(__activemask(), labels[vertex]) & (bit_of(vertex) - 1)) == 0,
                  true)) {
        lower_from(first, load_word(first), vertex);
    }
}

/* Blocks: the labels, the first vertices. */
SHARED_RULE void name_tree(const forest_view *view, int32_t vertex)
{
    int32_t label = words_at(view, 1)[vertex];
    int32_t first = words_at(view, 2)[label];
    /* All vertices without an edge share the label 0, and each is a tree of its own. */
    words_at(view, 1)[vertex] = first + ((vertex - first) & -(int32_t)(label == 0));
}

/* Blocks: a part, the picked arcs, an edge or NO_ENTRY for each vertex of the range. */
SHARED_RULE void list_pick(const forest_view *view, int32_t vertex)
{
    int32_t arc = words_at(view, PICKED_ARCS)[vertex];
    forest_edge none = {{0, NO_ENTRY}, {0, 0}, {0, 0}};
    edges_at(view, PICKED_ARCS + 1)[vertex - view->given.range.first] =
        arc >= 0 ? edge_of(view, vertex, arc) : none;
}

/* Blocks: a bitmap of entries, some edges. */
SHARED_RULE void mark_entry(const forest_view *view, int32_t index)
{
    int64_t entry = edges_at(view, 2)[index].key.entry;
    if (entry != NO_ENTRY) {
        set_bit((uint32_t *)view->at[1] + entry / 32, (int32_t)(entry % 32));
    }
}

/* Blocks: the counts, a bitmap. */
SHARED_RULE void count_marks(const forest_view *view, int32_t word)
{
    words_at(view, 1)[word] = count_bits((uint32_t)words_at(view, 2)[word]);
}

/* The last two have 8 bytes an edge. */
typedef enum edge_column { FROM_ENDS, TO_ENDS, ENTRIES, WIDE_ENTRIES, EDGE_WEIGHTS } edge_column;

/* Blocks: the edge_column `number`; the ranking of the entries; some edges. `round` is the index
 * base. */
SHARED_RULE void place_edge(const forest_view *view, int32_t index)
{
    const forest_edge *edge = &edges_at(view, 4)[index];
    if (edge->key.entry == NO_ENTRY) {
        return;
    }
    int32_t place = rank_of(view, 2, (uint64_t)edge->key.entry);
    int column = view->given.number;
    int64_t integer = view->given.round + (column < ENTRIES ? edge->ends[column] : edge->key.entry);
    if (column == EDGE_WEIGHTS) {
        ((double *)view->at[1])[place] = edge->key.weight;
    } else if (column == WIDE_ENTRIES) {
        ((int64_t *)view->at[1])[place] = integer;
    } else {
        words_at(view, 1)[place] = (int32_t)integer;
    }
}

#endif
