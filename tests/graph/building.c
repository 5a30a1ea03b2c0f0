/* Graphs from arrays of every style. */
#include "algorithms/graph/graph.h"
#include "runtime/machine/owners.h"
#include "tests/graph/groups.h"
#include "tests/graph/reference.h"
#include "tests/support/parts.h"

#include <stdlib.h>

static coppice_graph *checked_graph(const entry_list *arcs, input_style style, bool uses_device,
                                    bool has_values)
{
    matrix_input input = make_input(arcs, &style);
    input.sparse.values = has_values ? input.values : NULL;
    entry_list given = entries_as_given(&input);
    coppice_sparse passed = uses_device ? on_device(&input) : input.sparse;
    coppice_graph *graph = NULL;
    EXPECT_OK(coppice_graph_create(shared_context(), input.passes_null ? NULL : &passed, &graph));
    free_device_arrays(&passed);
    free_input(&input);
    assert_int_equal(coppice_graph_index_base(graph), style.index_base);
    expect_graph(graph, &given, passed.storage != COPPICE_GENERAL);
    free_entries(&given);
    return graph;
}

static void drawn_graphs_are_stored_exactly(void **state)
{
    (void)state;
    static const int sizes[] = {3, 200, 2000, 70000};
    for (int draw = 0; draw < test_run()->draws; draw++) {
        dice random = {test_run()->first_seed + draw};
        int n = 1 + draw_below(&random, sizes[draw % COUNT_OF(sizes)]);
        entry_list arcs = draw_graph(&random, draw % GRAPH_SHAPES, n);
        input_style style = draw_style(&random);
        limit_parts(draw_one_in(&random, 2) ? 1 + arcs.count / 7 : 0);
        bool uses_device = draw_one_in(&random, 2) && test_run()->needs_gpu;
        describe_case("seed %d: %d vertices, %s", test_run()->first_seed + draw, n,
                      style_text(&style));
        /* Only some ranks may have values. */
        bool has_values = draw_below(&random, 6) != job_rank();
        coppice_graph_free(checked_graph(&arcs, style, uses_device, has_values));
        free_entries(&arcs);
    }
    limit_parts(0);
}

static void empty_graphs_are_graphs(void **state)
{
    (void)state;
    for (int vertices = 0; vertices <= 1000; vertices += 1000) {
        entry_list none = {.rows = vertices, .columns = vertices};
        coppice_graph_free(checked_graph(&none, plain_style, false, true));
    }
}

static void weights_take_the_narrowest_type(void **state)
{
    (void)state;
    static const struct {
        double weight;
        weight_type type;
    } cases[] = {
        {1, WEIGHTS_ONE},           {0, WEIGHTS_UINT8},        {255, WEIGHTS_UINT8},
        {256, WEIGHTS_INT32},       {-1, WEIGHTS_INT32},       {INT32_MAX, WEIGHTS_INT32},
        {INT32_MIN, WEIGHTS_INT32}, {0x1p31, WEIGHTS_DOUBLE},  {1 + 0x1p-52, WEIGHTS_DOUBLE},
        {5e-324, WEIGHTS_DOUBLE},   {-1.7e308, WEIGHTS_DOUBLE}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        describe_case("the weight %g", cases[c].weight);
        entry_list arcs = ARCS(3, {0, 1, 1}, {1, 2, cases[c].weight}, {1, 2, 1});
        coppice_graph *graph = checked_graph(&arcs, plain_style, false, true);
        assert_int_equal(graph->weights.type, cases[c].type);
        coppice_graph_free(graph);
    }
}

/* One row takes many batches, and one batch many empty rows. */
static void a_hub_among_isolated_vertices(void **state)
{
    (void)state;
    enum { VERTICES = 300000, HUB = 123456 };
    entry_list star = {.rows = VERTICES, .columns = VERTICES};
    for (int k = 0; k < 50000; k++) {
        add_entry(&star, k % 5000 == 0 ? 5 * k : HUB, 6 * k, k + 0.5);
    }
    for (int format = COPPICE_CSR; format <= COPPICE_CSC; format++) {
        input_style style = {.format = format, .spread = ON_LAST_RANK, .index_bits = 64};
        coppice_graph_free(checked_graph(&star, style, test_run()->needs_gpu, true));
    }
    free_entries(&star);
}

static void owners_get_their_share_of_the_arcs(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    coppice_graph *graph = NULL;
    EXPECT_OK(coppice_graph_generate(context, "rmat:14", NULL, &graph));
    for (int owner = 0; owner < coppice_owner_count(context); owner++) {
        double arcs = 0;
        int parts = 0;
        for (int p = 0; p < graph->part_count; p++) {
            part_shape shape = graph->parts[p].shape;
            arcs += graph->parts[p].owner == owner ? shape.out_arcs + shape.in_arcs : 0;
            parts += graph->parts[p].owner == owner;
        }
        EXPECT_NEAR(arcs / 2 / (double)graph->arcs, owner_at(context, owner)->share, 0.03);
        assert_int_equal(parts, owner_at(context, owner)->share > 0);
    }
    /* A head, a tail, a number and a byte for each arc, and two offsets for each vertex. */
    EXPECT_NEAR((double)coppice_graph_bytes(graph), 13.0 * (double)graph->arcs + 8 * 16384, 2000);
    coppice_graph_free(graph);

    limit_parts(20000);
    EXPECT_OK(coppice_graph_generate(context, "rmat:14", NULL, &graph));
    limit_parts(0);
    for (int p = 0; p < graph->part_count; p++) {
        assert_in_range(graph->parts[p].shape.out_arcs, 0, 20000);
    }
    coppice_graph_free(graph);
}

static void a_graph_is_made_between_begin_and_end(void **state)
{
    (void)state;
    EXPECT_OK(coppice_begin(shared_context()));
    coppice_graph *graph = checked_graph(&ARCS(2, {0, 1, 3}), plain_style, false, true);
    EXPECT_OK(coppice_end(shared_context()));
    coppice_graph_free(graph);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(drawn_graphs_are_stored_exactly),
    cmocka_unit_test(empty_graphs_are_graphs),
    cmocka_unit_test(weights_take_the_narrowest_type),
    cmocka_unit_test(a_hub_among_isolated_vertices),
    cmocka_unit_test(owners_get_their_share_of_the_arcs),
    cmocka_unit_test(a_graph_is_made_between_begin_and_end),
};

const test_group building_group = {"building", tests, COUNT_OF(tests), NULL};
