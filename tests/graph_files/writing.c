/* Graphs that are written read back the same, and names stay text in tables. */
#include "tests/graph_files/reading.h"

#include <stdio.h>
#include <unistd.h>

static coppice_sparse arcs_of(coppice_storage storage, int64_t count, const int32_t *from,
                              const int32_t *to, const double *weights)
{
    return (coppice_sparse){.size = sizeof(coppice_sparse),
                            .storage = storage,
                            .rows = 5,
                            .columns = 5,
                            .entries = count,
                            .row_index = from,
                            .column_index = to,
                            .values = weights};
}

static void each_format_reads_back(void **state)
{
    (void)state;
    static const char all[] = "3>1:0.5 1>3:0.5 4>1:-7 1>4:-7";
    static const struct {
        const char *path, *arcs;
        coppice_graph_format format;
        int64_t vertices;
    } files[] = {{"g.txt", all, COPPICE_EDGE_LIST, 3},
                 {"g.CSV.gz", all, COPPICE_CSV, 3},
                 {"g.tsv", all, COPPICE_TSV, 3},
                 {"g.gr", all, COPPICE_DIMACS, 5},
                 {"g.graph", "1>3:0.5 1>4:-7 3>1:0.5 4>1:-7", COPPICE_METIS, 5},
                 {"g", "3-1:0.5 4-1:-7", COPPICE_MATRIX_MARKET, 5},
                 {"g.tsort", "3>1 1>3 4>1 1>4", COPPICE_TSORT, 5}};
    coppice_sparse arcs =
        arcs_of(COPPICE_LOWER, 2, (int32_t[]){2, 3}, (int32_t[]){0, 0}, (double[]){0.5, -7});
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        describe_case("%s", files[i].path);
        coppice_graph_format used = COPPICE_ANY_GRAPH_FORMAT;
        EXPECT_OK(coppice_write_graph(files[i].path, COPPICE_ANY_GRAPH_FORMAT, &arcs, &used));
        reading got = read_graph_file(files[i].path, (coppice_graph_file_options){0}, 0);
        EXPECT(got.status == COPPICE_OK, "%s", got.message);
        expect_text(got.arc_list, files[i].arcs);
        assert_true(used == files[i].format && got.info.format == used &&
                    got.vertices == files[i].vertices);
        free_reading(&got);
    }
}

static void what_a_format_cannot_say_is_refused(void **state)
{
    (void)state;
    coppice_sparse arcs =
        arcs_of(COPPICE_GENERAL, 2, (int32_t[]){0, 1}, (int32_t[]){1, 0}, (double[]){1, 2});
    EXPECT_STATUS(coppice_write_graph("new", COPPICE_METIS, &arcs, NULL), COPPICE_NOT_SYMMETRIC);
    arcs.column_index = arcs.row_index;
    EXPECT_STATUS(coppice_write_graph("new", COPPICE_TSORT, &arcs, NULL), COPPICE_UNSUPPORTED);
    arcs.columns++;
    EXPECT_STATUS(coppice_write_graph("new", COPPICE_CSV, &arcs, NULL), COPPICE_NOT_SQUARE);
    assert_int_not_equal(access("new", F_OK), 0);
}

static coppice_status put_vertices(coppice_table *table, void *count)
{
    for (int64_t vertex = 1; vertex <= *(int64_t *)count; vertex++) {
        coppice_table_put_vertex(table, vertex);
        coppice_table_put_value(table, (double)vertex / 2);
    }
    return COPPICE_OK;
}

static void names_stay_text_in_tables(void **state)
{
    (void)state;
    coppice_sparse *arcs = NULL;
    coppice_names *names = NULL;
    save_text("g", "from,to\n=1+1,-5\n\"@a,b\",-x\n\"say \"\"hi\"\"\",\" =pad\"\n+1,007\n");
    EXPECT_OK(coppice_read_graph(shared_context(), "g", NULL, &arcs, &names, NULL));
    int64_t count = arcs->rows;
    if (job_rank() == 0) {
        EXPECT_OK(coppice_write_table("t", "vertex,half", names, put_vertices, &count));
        count++;
        EXPECT_STATUS(coppice_write_table("t", "vertex,half", names, put_vertices, &count),
                      COPPICE_INVALID_ARGUMENT);
        count = 1;
        EXPECT_STATUS(coppice_write_table("t", "a,b,c", NULL, put_vertices, &count),
                      COPPICE_INVALID_ARGUMENT);
        char written[256] = "";
        FILE *file = fopen("t", "rb");
        EXPECT(file != NULL && fread(written, 1, sizeof written - 1, file) > 0, "no table");
        fclose(file);
        expect_text(written, "vertex,half\n'=1+1,0.5\n-5,1\n\"'@a,b\",1.5\n'-x,2\n"
                             "\"say \"\"hi\"\"\",2.5\n\"' =pad\",3\n'+1,3.5\n007,4\n");
    }
    coppice_names_free(names);
    coppice_sparse_free(arcs);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(each_format_reads_back),
                                          cmocka_unit_test(what_a_format_cannot_say_is_refused),
                                          cmocka_unit_test(names_stay_text_in_tables)};
const test_group writing_tests = {"writing", tests, COUNT_OF(tests), NULL};
