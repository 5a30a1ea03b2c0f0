/* Files mean the same in a host program that has set a locale with a decimal comma. */
#include "tests/formats/support.h"

#include <jansson.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void test_graph_file_and_its_results(void **state)
{
    (void)state;
    coppice_context *context = NULL;
    coppice_sparse *arcs = NULL;
    assert_ok(coppice_context_create(NULL, &context));
    /* Only a number as long as the second needs the C library. */
    const char *path = input_file("a;b;1234,5\nb;a;0,2500000000000000000000000001\n");
    assert_ok(coppice_read_graph(context, path, NULL, &arcs, NULL, NULL));
    assert_ok(coppice_write_graph("out.gr", COPPICE_DIMACS, arcs, NULL));
    assert_non_null(strstr(file_text("out.gr"), "a 1 2 1234.5\na 2 1 0.25\n"));
    coppice_sparse_free(arcs);
    assert_ok(coppice_read_graph(context, "out.gr", NULL, &arcs, NULL, NULL));
    assert_matrix(arcs, 2, 2, (double[]){0, 1234.5, 0.25, 0});
    coppice_context_free(context);
}

static coppice_status put_row(coppice_table *table, void *data)
{
    (void)data;
    coppice_table_put_integer(table, 1234567);
    return coppice_table_put_value(table, 1234.1);
}

static void test_table(void **state)
{
    (void)state;
    assert_ok(coppice_write_table("out.csv", "n,x", NULL, put_row, NULL));
    assert_string_equal(file_text("out.csv"), "n,x\n1234567,1234.1\n");
}

static void test_networks_and_scenarios(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "from,to,r_ohm,x_ohm,p_kw,q_kvar\n1,2,0.5,0.5,1062.5,0\n",
        "mpc.version = '2'; mpc.baseMVA = 10; mpc.gen = [1 0 0 0 0 1 10 1];\n"
        "mpc.bus = [1 3 0 0 0 0 1 1 0 11 1 2 0; 2,1,2.125/2,0,0,0,1,1,0,11,1,2,0];\n"
        "mpc.branch = [1 2 .5 .5 0 0 0 0 0 0 1];\n"};
    for (size_t k = 0; k < COUNT(texts); k++) {
        coppice_network_read_options options = {.size = sizeof options, .base_kv = k == 0 ? 11 : 0};
        coppice_network *network = NULL;
        assert_ok(coppice_read_network(input_file(texts[k]), &options, &network));
        assert_true(network->load_kw[1] == 1062.5);

        coppice_scenario_file *file = NULL;
        coppice_scenarios batch = {.size = sizeof batch};
        const char *const *labels = NULL;
        assert_ok(coppice_scenario_file_open(input_file("scale\n1.25\n"), network, &file));
        assert_ok(coppice_scenario_file_next(file, 1, &batch, &labels));
        assert_true(batch.count == 1 && batch.scale[0] == 1.25);
        coppice_scenario_file_close(file);
        coppice_network_free(network);
    }
}

static void test_trace_is_json(void **state)
{
    (void)state;
    coppice_context_options options = {.size = sizeof options, .trace = 1};
    coppice_context *context = NULL;
    coppice_graph *graph = NULL;
    assert_ok(coppice_context_create(&options, &context));
    assert_ok(coppice_graph_generate(context, "grid:3", NULL, &graph));
    assert_ok(coppice_write_trace(context, "trace.json"));
    coppice_graph_free(graph);
    coppice_context_free(context);
    json_t *trace = json_load_file("trace.json", 0, NULL);
    assert_true(json_array_size(json_object_get(trace, "traceEvents")) > 2);
    json_decref(trace);
}

static void test_locale_is_as_it_was(void **state)
{
    (void)state;
    assert_string_equal(localeconv()->decimal_point, ",");
}

int main(int argc, char **argv)
{
    if (argc != 2 || setlocale(LC_NUMERIC, argv[1]) == NULL) {
        fprintf(stderr, "usage: %s LOCALE\n", argv[0]);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_graph_file_and_its_results), cmocka_unit_test(test_table),
        cmocka_unit_test(test_networks_and_scenarios),     cmocka_unit_test(test_trace_is_json),
        cmocka_unit_test(test_locale_is_as_it_was),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
