/* Tasks draw the arcs that the serial generator lists, on any layout. */
#include "algorithms/graph/build.h"
#include "codelets/graph/draw.h"
#include "formats/generate/graph_specs.h"
#include "tests/graph/groups.h"
#include "tests/graph/reference.h"

static void tasks_draw_the_serial_arcs(void **state)
{
    (void)state;
    static const char *const specs[] = {"rmat:1",   "rmat:13",     "random:13:5", "ssca2:1",
                                        "ssca2:12", "grid:1",      "grid:150",    "dag:13",
                                        "feeder:1", "feeder:70000"};
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        for (int undirected = 0; undirected < 2; undirected++) {
            describe_case("%s%s", specs[s], undirected ? ", undirected" : "");
            coppice_generator_options options = {sizeof options, .seed = s - 1, .undirected = 1};
            coppice_graph *graph = NULL;
            EXPECT_OK(coppice_graph_generate(shared_context(), specs[s],
                                             undirected ? &options : NULL, &graph));
            entry_list arcs = generated_graph(specs[s], undirected ? options.seed : 1);
            assert_int_equal(coppice_graph_index_base(graph), 1);
            expect_graph(graph, &arcs, undirected);
            free_entries(&arcs);
            coppice_graph_free(graph);
        }
    }
}

/* Each rank draws its share as one batch. */
static coppice_status supply_with_wide_numbers(void *given, coppice_graph *graph, batch_list *list)
{
    const graph_recipe *recipe = given;
    graph->vertices = recipe->vertices;
    graph->number_bytes = 8;
    int64_t first = job_first_row(recipe->slots, job_rank());
    reserve_batches(list, 1);
    add_batch(list, (int32_t)(job_first_row(recipe->slots, job_rank() + 1) - first), WEIGHTS_UINT8);
    submit_draw(graph->home.context, list->batches, local_scratch(list->home, DRAW_SCRATCH_BYTES),
                block_create_filled(list->home, EVERY_RANK, NULL, 0), recipe, first);
    return COPPICE_OK;
}

/* As a graph of over 2^32 arcs has them. */
static void arc_numbers_can_be_wide(void **state)
{
    (void)state;
    graph_recipe recipe;
    EXPECT_OK(read_graph_spec("rmat:12", 1, &recipe));
    coppice_graph *graph = NULL;
    EXPECT_OK(build_graph(shared_context(), supply_with_wide_numbers, &recipe, &graph));
    assert_int_equal(graph->number_bytes, 8);
    entry_list arcs = generated_graph("rmat:12", 1);
    expect_graph(graph, &arcs, false);
    free_entries(&arcs);
    coppice_graph_free(graph);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(tasks_draw_the_serial_arcs),
    cmocka_unit_test(arc_numbers_can_be_wide),
};

const test_group generators_group = {"generators", tests, COUNT_OF(tests), NULL};
