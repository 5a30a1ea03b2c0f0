#include "tests/traversal/answers.h"

#include <stdlib.h>

/* Every rank asks for everything, as 32-bit host integers in the graph's base. */
typedef struct inquiry {
    coppice_graph *graph;
    const coppice_sparse *arcs; /* on rank 0 */
    int vertices;
    answers all;
} inquiry;

static coppice_integers room_for(inquiry *asked, answer_kind kind, int64_t count)
{
    asked->all.of[kind] = new_list((int)count);
    return (coppice_integers){sizeof(coppice_integers), .count = count,
                              .values = asked->all.of[kind].values};
}

static int largest_in(int_list list, int least)
{
    for (int i = 0; i < list.count; i++) {
        least = list.values[i] > least ? list.values[i] : least;
    }
    return least;
}

static void ask_for_graph(inquiry *asked, coppice_components *found, int64_t count)
{
    coppice_graph *condensed = NULL;
    coppice_sparse *arcs = NULL;
    coppice_integers numbers = room_for(asked, NUMBERS, asked->vertices);
    EXPECT_OK(coppice_components_get_graph(found, &numbers, &condensed));
    EXPECT(coppice_graph_vertices(condensed) == count,
           "the graph of components has other vertices");
    EXPECT_OK(coppice_graph_get_arcs(condensed, &arcs));
    int *ends = room_for(asked, CONDENSED_ARCS, arcs != NULL ? 2 * arcs->entries : 0).values;
    for (int64_t k = 0; arcs != NULL && k < arcs->entries; k++) {
        *ends++ = ((const int32_t *)arcs->row_index)[k];
        *ends++ = ((const int32_t *)arcs->column_index)[k];
    }
    coppice_sparse_free(arcs);
    coppice_graph_free(condensed);
}

static void ask_for_components(inquiry *asked, bool is_weak)
{
    coppice_components_options options = {sizeof options, is_weak};
    coppice_components_info info = {.size = sizeof info};
    coppice_components *found = NULL;
    EXPECT_OK(coppice_components_find(asked->graph, &options, &found));
    EXPECT_OK(coppice_components_get_info(found, &info));
    answer_kind sizes_kind = is_weak ? WEAK_SIZES : STRONG_SIZES;
    coppice_integers labels =
        room_for(asked, is_weak ? WEAK_LABELS : STRONG_LABELS, asked->vertices);
    coppice_integers sizes = room_for(asked, sizes_kind, info.count);
    EXPECT_OK(coppice_components_get_labels(found, &labels));
    EXPECT_OK(coppice_components_get_sizes(found, &sizes));
    EXPECT(info.largest == largest_in(asked->all.of[sizes_kind], 0), "the largest is not %lld",
           (long long)info.largest);
    if (asked->arcs != NULL) {
        EXPECT_OK(coppice_check_components(asked->arcs, &options, &labels, &info));
    }
    if (!is_weak) {
        ask_for_graph(asked, found, info.count);
    }
    coppice_components_free(found);
}

static void ask_for_sort(inquiry *asked, bool condenses)
{
    coppice_toposort_options options = {sizeof options, condenses};
    coppice_toposort_info info = {.size = sizeof info};
    coppice_toposort *sort = NULL;
    coppice_status status = coppice_toposort_find(asked->graph, &options, &sort);
    EXPECT(status == COPPICE_OK || (status == COPPICE_CYCLE && !condenses), "%s",
           coppice_last_message());
    EXPECT_OK(coppice_toposort_get_info(sort, &info));
    answer_kind levels_kind = condenses ? CONDENSED_LEVELS : LEVELS;
    int count = status == COPPICE_OK ? asked->vertices : 0;
    coppice_integers order = room_for(asked, condenses ? CONDENSED_ORDER : ORDER, count);
    coppice_integers levels = room_for(asked, levels_kind, count);
    EXPECT_STATUS(coppice_toposort_get_order(sort, &order), status);
    EXPECT_STATUS(coppice_toposort_get_levels(sort, &levels), status);
    EXPECT(info.levels == largest_in(asked->all.of[levels_kind], -1) + 1, "not %lld levels",
           (long long)info.levels);
    coppice_integers cycle = {0};
    if (!condenses) {
        cycle = room_for(asked, CYCLE, info.cycle_length);
        EXPECT_OK(coppice_toposort_get_cycle(sort, &cycle));
    }
    if (asked->arcs != NULL) {
        EXPECT_OK(status == COPPICE_OK
                      ? coppice_check_toposort(asked->arcs, &options, &order, &levels)
                      : coppice_check_cycle(asked->arcs, &cycle));
    }
    coppice_toposort_free(sort);
}

answers library_answers(coppice_context *context, const entry_list *arcs, const input_style *style)
{
    coppice_sparse *whole = NULL;
    inquiry asked = {create_graph(context, arcs, style), .vertices = arcs->rows};
    EXPECT_OK(coppice_graph_get_arcs(asked.graph, &whole));
    asked.arcs = whole;
    for (int option = 0; option < 2; option++) {
        ask_for_components(&asked, option);
        ask_for_sort(&asked, option);
    }
    static const answer_kind of_vertices[] = {
        STRONG_LABELS, WEAK_LABELS, NUMBERS, CONDENSED_ARCS, ORDER, CYCLE, CONDENSED_ORDER};
    for (size_t k = 0; k < COUNT_OF(of_vertices); k++) {
        for (int i = 0; i < asked.all.of[of_vertices[k]].count; i++) {
            asked.all.of[of_vertices[k]].values[i] -= style->index_base;
        }
    }
    coppice_sparse_free(whole);
    coppice_graph_free(asked.graph);
    return asked.all;
}

void expect_same_answers(const answers *actual, const answers *expected)
{
    for (int kind = 0; kind < ANSWER_KINDS; kind++) {
        int_list got = actual->of[kind];
        int_list due = expected->of[kind];
        EXPECT(got.count == due.count, "answer %d has %d elements, not %d", kind, got.count,
               due.count);
        for (int i = 0; i < due.count; i++) {
            EXPECT(got.values[i] == due.values[i], "element %d of answer %d is %d, not %d", i, kind,
                   got.values[i], due.values[i]);
        }
    }
}

void free_answers(answers *all)
{
    for (int kind = 0; kind < ANSWER_KINDS; kind++) {
        free(all->of[kind].values);
    }
}

void expect_right_answers(const entry_list *arcs, const input_style *style)
{
    answers expected = expected_answers(arcs);
    answers actual = library_answers(shared_context(), arcs, style);
    expect_same_answers(&actual, &expected);
    free_answers(&expected);
    free_answers(&actual);
}

void finish_serially(const char *when)
{
    setenv("COPPICE_SERIAL_REMAINDER", when, 1);
}
