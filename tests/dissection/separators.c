/* The steps of a dissection against their definitions. A wrong separator only costs fill, so no
 * solution would show it. */
#include "algorithms/dissection/bands.h"
#include "codelets/dissection/flow.h"
#include "runtime/call.h"
#include "tests/dissection/groups.h"
#include "tests/dissection/patterns.h"

#include <stdlib.h>

enum { MOST_VERTICES = 11 };

typedef struct small_network {
    int count;
    unsigned neighbours[MOST_VERTICES];
    int32_t weights[MOST_VERTICES];
    int32_t roles[MOST_VERTICES];
} small_network;

static small_network draw_network(dice *random)
{
    small_network net = {.count = 1 + draw_below(random, MOST_VERTICES)};
    int odds = 2 + draw_below(random, 3);
    for (int v = 0; v < net.count; v++) {
        net.weights[v] = 1 + draw_below(random, 4);
        net.roles[v] = draw_one_in(random, 3) ? IS_SOURCE : 0;
        net.roles[v] |= draw_one_in(random, 3) ? IS_SINK : 0;
        for (int u = 0; u < v; u++) {
            unsigned is_edge = draw_one_in(random, odds);
            net.neighbours[v] |= is_edge << u;
            net.neighbours[u] |= is_edge << v;
        }
    }
    return net;
}

/* The weight of the set, or INT32_MAX if a source still reaches a sink without it. */
static int32_t weight_if_cut(const small_network *net, unsigned cut)
{
    unsigned reached = 0;
    for (int turn = 0; turn < net->count; turn++) {
        for (int v = 0; v < net->count; v++) {
            bool is_fed = (net->roles[v] & IS_SOURCE) || (net->neighbours[v] & reached);
            reached |= ((unsigned)is_fed << v) & ~cut;
        }
    }
    int32_t weight = 0;
    for (int v = 0; v < net->count; v++) {
        if ((reached >> v & 1) && (net->roles[v] & IS_SINK)) {
            return INT32_MAX;
        }
        weight += cut >> v & 1 ? net->weights[v] : 0;
    }
    return weight;
}

static void cut_by_flow(small_network *net, uint8_t *cuts)
{
    int32_t firsts[MOST_VERTICES + 1] = {0};
    int32_t heads[MOST_VERTICES * MOST_VERTICES];
    int32_t twins[MOST_VERTICES * MOST_VERTICES];
    int32_t arc_between[MOST_VERTICES][MOST_VERTICES] = {0};
    for (int v = 0, arc = 0; v < net->count; firsts[++v] = arc) {
        for (int u = 0; u < net->count; u++) {
            if (net->neighbours[v] >> u & 1) {
                heads[arc] = u;
                arc_between[v][u] = arc;
                if (u < v) {
                    twins[arc] = arc_between[u][v];
                    twins[arc_between[u][v]] = arc;
                }
                arc++;
            }
        }
    }
    int32_t *work =
        job_allocate(preflow_words((network_shape){net->count, firsts[net->count]}), sizeof *work);
    find_lightest_cuts((flow_network){net->count, firsts, net->weights, net->roles, heads, twins},
                       work, cuts);
    free(work);
}

static void a_flow_finds_the_lightest_of_all_cuts(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        describe_case("seed %d", seed);
        small_network net = draw_network(&(dice){(uint64_t)seed});
        int32_t lightest = INT32_MAX;
        for (unsigned cut = 0; cut < 1U << net.count; cut++) {
            int32_t weight = weight_if_cut(&net, cut);
            lightest = weight < lightest ? weight : lightest;
        }
        uint8_t cuts[2 * MOST_VERTICES];
        const uint8_t *sides[2] = {cuts, cuts + net.count};
        cut_by_flow(&net, cuts);
        for (int k = 0; k < 2; k++) {
            unsigned members[3] = {0};
            for (int v = 0; v < net.count; v++) {
                members[sides[k][v]] |= 1U << v;
            }
            for (int v = 0; v < net.count; v++) {
                EXPECT(sides[k][v] != 0 ||
                           !((net.neighbours[v] & members[1]) || (net.roles[v] & IS_SINK)),
                       "vertex %d of side 0 touches side 1", v);
                EXPECT(sides[k][v] != 1 || !(net.roles[v] & IS_SOURCE), "source %d is on side 1",
                       v);
            }
            EXPECT_NEAR(weight_if_cut(&net, members[MIDDLE]), lightest, 0);
        }
    }
}

static graph_piece piece_of(dice *random, const entry_list *a)
{
    graph_piece piece;
    EXPECT_OK(allocate_piece(a->rows, 2 * a->count, &piece));
    level *graph = &piece.graph;
    int32_t *filled = job_allocate(a->rows, sizeof *filled);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        filled[e->row] += e->row != e->column;
        filled[e->column] += e->row != e->column;
    }
    for (int v = 0; v < a->rows; v++) {
        graph->arcs = graph->ends[v] = graph->firsts[v] + filled[v];
        graph->weights[v] = 1 + draw_below(random, 3);
        filled[v] = graph->firsts[v];
    }
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        if (e->row != e->column) {
            graph->heads[filled[e->row]++] = e->column;
            graph->heads[filled[e->column]++] = e->row;
        }
    }
    free(filled);
    return piece;
}

static void expect_separator(const level *graph, const attempt *made)
{
    const uint8_t *sides = made->state.cut.sides;
    int32_t weights[3] = {0};
    for (int32_t v = 0; v < graph->count; v++) {
        EXPECT(sides[v] <= MIDDLE, "vertex %d has no side", v);
        weights[sides[v]] += graph->weights[v];
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            EXPECT(sides[v] + sides[graph->heads[arc]] != 1, "an edge joins the sides");
        }
    }
    EXPECT(memcmp(weights, made->state.cut.weights, sizeof weights) == 0,
           "the weights are not those of the sides");
}

static void every_attempt_parts_the_graph_as_it_states(void **state)
{
    (void)state;
    for (int k = 0; k < 4 * PATTERN_KINDS; k++) {
        int seed = test_run()->first_seed + k;
        describe_case("seed %d", seed);
        dice random = {(uint64_t)seed};
        entry_list a = draw_pattern(&random, seed % PATTERN_KINDS, 30 + draw_below(&random, 4000));
        graph_piece piece = piece_of(&random, &a);
        hierarchy shared = {.levels = {piece.graph}};
        attempt attempts[MOST_ATTEMPTS] = {0};
        for (int number = 0; number < 3; number++) {
            EXPECT_OK(start_attempt(&(dissection){.whole = piece.graph}, &piece, &shared, number,
                                    &attempts[number]));
            EXPECT_OK(finish_attempt(&attempts[number]));
            expect_separator(&piece.graph, &attempts[number]);
        }
        EXPECT(separator_cost(attempts[0].state.cut.weights) < INFINITY,
               "a search found no separator");
        free_attempts(attempts);
        free_piece(&piece);
        free_entries(&a);
    }
}

static void a_task_moves_a_band_as_its_own_core_does(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = draw_pattern(&random, SHUFFLED_GRID, 20000);
    graph_piece piece = piece_of(&random, &a);
    hierarchy shared = {.levels = {piece.graph}};
    attempt attempts[MOST_ATTEMPTS] = {0};
    for (int k = 0; k < 4; k++) {
        EXPECT_OK(start_attempt(&(dissection){.whole = piece.graph}, &piece, &shared, 1 + k % 2,
                                &attempts[k]));
        EXPECT(attempts[k].around.shape.count > 0, "there is no band");
    }
    coppice_status status = cut_bands_together(shared_context(), attempts, 2);
    EXPECT_OK(finish_call(shared_context(), status));
    for (int k = 0; k < 2; k++) {
        EXPECT_OK(finish_attempt(&attempts[k + 2]));
        assert_memory_equal(attempts[k].state.cut.sides, attempts[k + 2].state.cut.sides, a.rows);
    }
    free_attempts(attempts);
    free_piece(&piece);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_task_moves_a_band_as_its_own_core_does),
    cmocka_unit_test(a_flow_finds_the_lightest_of_all_cuts),
    cmocka_unit_test(every_attempt_parts_the_graph_as_it_states)};

const test_group separators_group = {"separators", tests, COUNT_OF(tests), NULL};
