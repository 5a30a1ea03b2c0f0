/* The steps of a dissection against their definitions. A wrong separator only costs fill, so no
 * solution would show it. */
#include "codelets/dissection/attempts.h"
#include "codelets/dissection/flow.h"
#include "codelets/dissection/strip.h"
#include "tests/dissection/groups.h"
#include "tests/dissection/patterns.h"

#include <stdlib.h>

enum { MOST_VERTICES = 11 };

typedef struct small_network {
    int count;
    unsigned neighbours[MOST_VERTICES];
    uint8_t roles[MOST_VERTICES];
} small_network;

static small_network draw_network(dice *random)
{
    small_network net = {.count = 1 + draw_below(random, MOST_VERTICES)};
    int odds = 2 + draw_below(random, 3);
    for (int v = 0; v < net.count; v++) {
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

/* The size of the set, or INT32_MAX if a source still reaches a sink without it. */
static int32_t size_if_cut(const small_network *net, unsigned cut)
{
    unsigned reached = 0;
    for (int turn = 0; turn < net->count; turn++) {
        for (int v = 0; v < net->count; v++) {
            bool is_fed = (net->roles[v] & IS_SOURCE) || (net->neighbours[v] & reached);
            reached |= ((unsigned)is_fed << v) & ~cut;
        }
    }
    for (int v = 0; v < net->count; v++) {
        if ((reached >> v & 1) && (net->roles[v] & IS_SINK)) {
            return INT32_MAX;
        }
    }
    return count_bits(cut);
}

static void cut_by_flow(small_network *net, uint8_t *cuts)
{
    int32_t firsts[MOST_VERTICES + 1] = {0};
    int32_t heads[MOST_VERTICES * MOST_VERTICES];
    for (int v = 0, arc = 0; v < net->count; firsts[++v] = arc) {
        for (int u = 0; u < net->count; u++) {
            if (u == v || net->neighbours[v] >> u & 1) {
                heads[arc++] = u;
            }
        }
    }
    EXPECT_OK(find_smallest_cuts((flow_network){net->count, firsts, heads, net->roles}, cuts));
}

static void a_flow_finds_the_smallest_of_all_cuts(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        describe_case("seed %d", seed);
        small_network net = draw_network(&(dice){(uint64_t)seed});
        int32_t smallest = INT32_MAX;
        for (unsigned cut = 0; cut < 1U << net.count; cut++) {
            int32_t size = size_if_cut(&net, cut);
            smallest = size < smallest ? size : smallest;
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
            EXPECT_NEAR(size_if_cut(&net, members[MIDDLE]), smallest, 0);
        }
    }
}

static level level_of_pattern(dice *random, const entry_list *a, arena *memory)
{
    level whole = level_for(a->rows, 2 * a->count, true, memory);
    level *graph = &whole;
    assert_false(memory->failed);
    int32_t *filled = job_allocate(a->rows, sizeof *filled);
    for (const entry *e = a->entries; e < a->entries + a->count; e++) {
        filled[e->row] += e->row != e->column;
        filled[e->column] += e->row != e->column;
    }
    for (int v = 0; v < a->rows; v++) {
        graph->firsts[v] = v > 0 ? graph->ends[v - 1] : 0;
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
    return whole;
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

static bool has_arc(const level *graph, int32_t from, int32_t to)
{
    int32_t arc = graph->firsts[from];
    while (arc < graph->ends[from] && graph->heads[arc] != to) {
        arc++;
    }
    return arc < graph->ends[from];
}

/* The finest is what the whole graph has on the piece's names. */
static void expect_levels(const level *whole, const graph_piece *piece)
{
    const hierarchy *images = &piece->images;
    int32_t *numbers = job_allocate(whole->count, sizeof *numbers);
    for (int32_t v = 0; v < piece_size(piece); v++) {
        numbers[piece->names[v]] = v + 1;
    }
    for (int32_t v = 0; v < piece_size(piece); v++) {
        int32_t name = piece->names[v];
        int32_t degree = 0;
        for (int32_t arc = whole->firsts[name]; arc < whole->ends[name]; arc++) {
            int32_t head = numbers[whole->heads[arc]] - 1;
            EXPECT(head < 0 || has_arc(images->levels, v, head), "an arc is lost");
            degree += head >= 0;
        }
        assert_int_equal(degree_of(images->levels, v), degree);
        assert_int_equal(images->levels[0].weights[v], whole->weights[name]);
    }
    for (int depth = 0; depth < images->depth; depth++) {
        const level *fine = &images->levels[depth];
        const int32_t *cluster_of = images->clusters[depth];
        int32_t *weights = memset(numbers, 0, fine[1].count * sizeof *numbers);
        for (int32_t v = 0; v < fine->count; v++) {
            weights[cluster_of[v]] += fine->weights[v];
            for (int32_t arc = fine->firsts[v]; arc < fine->ends[v]; arc++) {
                int32_t head = cluster_of[fine->heads[arc]];
                EXPECT(head == cluster_of[v] || has_arc(fine + 1, cluster_of[v], head),
                       "level %d lacks an arc", depth + 1);
            }
        }
        assert_memory_equal(weights, fine[1].weights, fine[1].count * sizeof *weights);
    }
    free(numbers);
}

/* Returns how many of the parts under it inherited a level. */
static int expect_halvings(dice *random, const dissection *job, graph_piece piece)
{
    halving *part = job_allocate(1, sizeof *part);
    part->piece = piece;
    int heirs = piece.images.depth > 0;
    if (!is_leaf(&piece)) {
        EXPECT_OK(prepare_attempts(NULL, job, part));
        expect_levels(&job->whole, &part->piece);
        for (int number = 0; number < part->count; number++) {
            EXPECT_OK(make_attempt(job, part, number));
            expect_separator(piece_graph(&piece), &part->attempts[number]);
        }
        EXPECT_OK(settle_attempts(job, part, 1 + draw_below(random, 5)));
    }
    for (int share = 0; share < part->parting.shares; share++) {
        copy_share(&part->parting, share, job->order);
    }
    for (int side = 0; side < 2 && part->parting.shares > 0; side++) {
        heirs += expect_halvings(random, job, part->children[side]);
    }
    release_halving(part);
    free(part);
    return heirs;
}

static void every_attempt_parts_a_true_image_of_its_graph(void **state)
{
    (void)state;
    int heirs = 0;
    for (int k = 0; k < 4 * PATTERN_KINDS; k++) {
        int seed = test_run()->first_seed + k;
        describe_case("seed %d", seed);
        dice random = {(uint64_t)seed};
        entry_list a = draw_pattern(&random, seed % PATTERN_KINDS, 30 + draw_below(&random, 4000));
        arena memory = {0};
        dissection job = {level_of_pattern(&random, &a, &memory), NEW(&memory, int32_t, a.rows),
                          .factorisations = k % 2 == 0 ? 1 : 1e9, .kind = k % 3};
        graph_piece piece = {.images.levels[0] = job.whole, .names = NEW(&memory, int32_t, a.rows)};
        for (int32_t v = 0; v < a.rows; v++) {
            piece.names[v] = v;
        }
        heirs += expect_halvings(&random, &job, piece);
        arena_release(&memory);
        free_entries(&a);
    }
    assert_true(heirs > 0);
}

static void only_a_strip_is_ordered_as_one(void **state)
{
    (void)state;
    for (int kind = 0; kind < PATTERN_KINDS; kind++) {
        describe_case("pattern %d", kind);
        dice random = {(uint64_t)test_run()->first_seed};
        entry_list a = draw_pattern(&random, kind, 15000);
        arena memory = {0};
        int32_t first = draw_below(&random, a.rows / 2);
        dissection job = {level_of_pattern(&random, &a, &memory), NEW(&memory, int32_t, a.rows),
                          .wanted = {first, first + a.rows / 2}};
        for (int32_t v = 0; v < a.rows; v++) {
            job.whole.weights[v] = 1;
        }
        bool is_strip = false;
        EXPECT_OK(order_if_strip(NULL, &job, &is_strip));
        assert_int_equal(is_strip, kind == STRIP);
        bool *is_named = NEW(&memory, bool, a.rows);
        for (int32_t k = job.wanted.first; k < job.wanted.end && is_strip; k++) {
            assert_false(is_named[job.order[k]]);
            is_named[job.order[k]] = true;
        }
        arena_release(&memory);
        free_entries(&a);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(only_a_strip_is_ordered_as_one),
    cmocka_unit_test(a_flow_finds_the_smallest_of_all_cuts),
    cmocka_unit_test(every_attempt_parts_a_true_image_of_its_graph)};

const test_group separators_group = {"separators", tests, COUNT_OF(tests), NULL};
