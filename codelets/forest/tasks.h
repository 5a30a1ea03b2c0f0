/* forest/ has the steps of a minimum spanning forest: Boruvka's rounds (pick.h, boruvka.h) on
 * batches of light edges (collect.h). edge.h gives the order that makes the forest unique.
 *
 * The tasks of a spanning forest. Each visits a range of indices, as a team on cores, and its first
 * block is its owner's ledger. The rules that both implementations share name the other blocks. */
#ifndef CODELETS_FOREST_TASKS_H
#define CODELETS_FOREST_TASKS_H

#include "codelets/forest/exact_sum.h"
#include "codelets/graph/part.h"

/* Never reset while a forest grows: the host takes differences. */
typedef struct forest_ledger {
    tally counts; /* the scans' */
    unsigned long long collected;
    unsigned long long joined;
    int32_t busy_round;         /* the latest in which an edge joined two components */
    unsigned long long weighed; /* edges of the forest */
    exact_sum weight;
} forest_ledger;

/* Those that apply a rule of rules.h to each index, with the indices worth a core's task. */
#define EACH_FOREST_RULE(DO)                                                                       \
    DO(FOREST_FILL, fill_with_number, 1 << 14)                                                     \
    DO(FOREST_SEPARATE, separate_vertex, 1 << 14)                                                  \
    DO(FOREST_NUMBER, number_picked, 1 << 14)                                                      \
    DO(FOREST_SAMPLE, sample_arc, 1 << 6)                                                          \
    DO(FOREST_MARK_GIANT, mark_giant, 1 << 11)                                                     \
    DO(FOREST_START, start_component, 1 << 14)                                                     \
    DO(FOREST_MARK_ROOTS, mark_roots, 1 << 11)                                                     \
    DO(FOREST_KEEP, keep_edge, 1 << 12)                                                            \
    DO(FOREST_RENUMBER, renumber_component, 1 << 12)                                               \
    DO(FOREST_RELABEL, relabel_vertex, 1 << 14)                                                    \
    DO(FOREST_FIND_FIRSTS, find_first_vertex, 1 << 14)                                             \
    DO(FOREST_NAME_TREES, name_tree, 1 << 14)                                                      \
    DO(FOREST_LIST_PICKS, list_pick, 1 << 14)                                                      \
    DO(FOREST_MARK_ENTRIES, mark_entry, 1 << 14)                                                   \
    DO(FOREST_COUNT_MARKS, count_marks, 1 << 14)                                                   \
    DO(FOREST_PLACE, place_edge, 1 << 14)

/* Those with loops of their own. */
#define EACH_FOREST_LOOP(DO)                                                                       \
    DO(FOREST_PICK, pick_edges, 1 << 12)                                                           \
    DO(FOREST_FOLLOW, follow_picks, 1 << 14)                                                       \
    DO(FOREST_COLLECT, collect_edges, 1 << 11)                                                     \
    DO(FOREST_OFFER, offer_edges, 1 << 5)                                                          \
    DO(FOREST_JOIN, join_components, 1 << 14)                                                      \
    DO(FOREST_WEIGH, weigh_edges, 1 << 14)

#define FOREST_NAME(kind, ...) kind,
typedef enum forest_step_kind {
    EACH_FOREST_RULE(FOREST_NAME) EACH_FOREST_LOOP(FOREST_NAME)
} forest_step_kind;

typedef struct part_form {
    part_shape shape;
    weight_type weights;
    int number_bytes;
    bool is_symmetric;
} part_form;

/* The edges that a stage takes, of those between components. */
typedef struct edge_filter {
    edge_key heaviest;
    int32_t giant;            /* a component that has many of the arcs, or -1 */
    bool expects_few_to_join; /* of the light arcs, though there is no giant */
} edge_filter;

typedef struct forest_step {
    forest_step_kind kind;
    index_range range;
    int32_t number; /* see the rule */
    int32_t round;
    part_form part; /* if the blocks after the ledger are a part's lists, numbers and weights */
    edge_filter filter;
    unsigned long long first_place; /* what the ledger had collected when the batch was empty */
    key_scale scale;
    team_member member;
} forest_step;

/* `operands` has MAX_OPERANDS elements. */
void submit_forest_step(coppice_context *context, forest_step given,
                        const coppice_operand *operands);

typedef struct forest_view {
    forest_step given;
    void *at[COPPICE_MAX_OPERANDS];
} forest_view;

static inline forest_view view_forest_step(const void *arguments, void *const *data)
{
    forest_view view;
    view.given = *(const forest_step *)arguments;
    memcpy(view.at, data, sizeof view.at);
    return view;
}

SHARED_RULE forest_ledger *ledger_of(const forest_view *view)
{
    return (forest_ledger *)view->at[0];
}

SHARED_RULE int32_t *words_at(const forest_view *view, int operand_index)
{
    return (int32_t *)view->at[operand_index];
}

SHARED_RULE forest_edge *edges_at(const forest_view *view, int operand_index)
{
    return (forest_edge *)view->at[operand_index];
}

#define FOREST_CPU(kind, name, ...) coppice_task_function name##_cpu;
#define FOREST_CUDA(kind, name, ...) coppice_task_function name##_cuda;
EACH_FOREST_LOOP(FOREST_CPU)
EACH_FOREST_LOOP(FOREST_CUDA)
coppice_task_function forest_rule_cuda;

#endif
