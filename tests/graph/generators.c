/* Tasks draw the arcs that the serial generator lists, on any layout. */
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

static const struct CMUnitTest tests[] = {cmocka_unit_test(tasks_draw_the_serial_arcs)};

const test_group generators_group = {"generators", tests, COUNT_OF(tests), NULL};
