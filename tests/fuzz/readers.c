/* libFuzzer's entry to each reader; the program's name says which. Beyond the sanitizers' findings,
 * it stops at a failure without a cause and at a result that breaks its header's promises. */
#include "algorithms/caller/views.h"
#include "formats/graph/read.h"
#include "runtime/status.h"

#include <coppice.h>
#include <coppice/fortran.h>

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition)

typedef struct input {
    const char *path;
    const char *text;
    unsigned choice; /* of options. 0 unless the input ends in a byte that ASCII lacks */
} input;

static void require(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "broken: %s; last message: %s\n", condition, coppice_last_message());
        abort();
    }
}

static bool succeeded(coppice_status status)
{
    REQUIRE(status == COPPICE_OK || *coppice_last_message() != '\0');
    REQUIRE(status != COPPICE_RUNTIME_FAULT);
    return status == COPPICE_OK;
}

static void check_finite(const double *values, int64_t count)
{
    for (int64_t k = 0; values != NULL && k < count; k++) {
        REQUIRE(isfinite(values[k]));
    }
}

static void check_triplets(const coppice_sparse *matrix)
{
    const int32_t *row = matrix->row_index;
    const int32_t *column = matrix->column_index;
    for (int64_t k = 0; k < matrix->entries; k++) {
        REQUIRE(row[k] >= 1 && row[k] <= matrix->rows);
        REQUIRE(column[k] >= 1 && column[k] <= matrix->columns);
        REQUIRE(matrix->storage != COPPICE_LOWER || row[k] >= column[k]);
    }
    check_finite(matrix->values, matrix->entries * width_of_scalar(matrix->scalar));
}

/* `columns` are two ways to choose them. */
static coppice_table_options table_options(input in, const char *by_number, const char *by_heading)
{
    const char *const columns[] = {NULL, by_number, by_heading};
    return (coppice_table_options){
        sizeof(coppice_table_options), columns[in.choice % 3], in.choice / 3 % 3,
        "\0\0, \n"[in.choice / 9 % 5], "\0.,"[in.choice / 45], in.choice % 11 == 10};
}

static void try_matrix(input in)
{
    coppice_table_options options = table_options(in, "2,3,4", "row,col,value");
    coppice_sparse *matrix = NULL;
    if (succeeded(coppice_read_any_matrix(in.path, &options, &matrix, NULL))) {
        check_triplets(matrix);
    }
    coppice_sparse_free(matrix);
}

static void try_laplacian(input in)
{
    coppice_sparse *matrix = NULL;
    if (succeeded(coppice_read_laplacian(in.path, &matrix))) {
        check_triplets(matrix);
    }
    coppice_sparse_free(matrix);
}

static void try_vectors(input in)
{
    coppice_table_options options = table_options(in, "3,2", "load");
    coppice_dense *dense = NULL;
    if (succeeded(coppice_read_any_dense(in.path, in.choice % 8, &options, &dense, NULL))) {
        REQUIRE(in.choice % 8 == 0 || dense->rows == in.choice % 8);
        check_finite(dense->values, dense->rows * dense->columns * width_of_scalar(dense->scalar));
    }
    coppice_dense_free(dense);
}

static void try_ordering(input in)
{
    enum { ROWS = 5 };
    int64_t order[ROWS];
    if (succeeded(coppice_read_permutation(in.path, ROWS, 0, order))) {
        unsigned seen = 0;
        for (int k = 0; k < ROWS; k++) {
            seen |= 1U << order[k];
        }
        REQUIRE(seen == (1U << ROWS) - 1);
    }
}

static void try_chain(input in)
{
    int64_t matrices = 0;
    int64_t *dimensions = NULL;
    coppice_table_options options = table_options(in, "2", "m,n");
    if (succeeded(in.choice % 2
                      ? coppice_parse_chain(in.text, &matrices, &dimensions)
                      : coppice_read_chain_with(in.path, &options, &matrices, &dimensions, NULL))) {
        for (int64_t k = 0; k <= matrices; k++) {
            REQUIRE(dimensions[k] >= 1 && dimensions[k] <= UINT32_MAX);
        }
    }
    free(dimensions);
}

/* The link puts it in the place of cpu_worker_count, so that the calling thread does the parsing:
 * that is far quicker for small inputs, and gives repeatable coverage. */
int no_workers(void);
int no_workers(void)
{
    return 0;
}

/* In the place of require_host_memory: a short file may rightly describe a huge matrix. */
coppice_status little_memory(const char *purpose, double bytes);
coppice_status little_memory(const char *purpose, double bytes)
{
    return bytes <= 256 << 20 ? COPPICE_OK
                              : FAIL(COPPICE_OUT_OF_MEMORY, "%s is too large", purpose);
}

static coppice_context *the_context(void)
{
    static coppice_context *context;
    coppice_context_options options = {
        .size = sizeof options, .cpu_workers = 1, .gpus = COPPICE_NONE};
    REQUIRE(context != NULL || coppice_context_create(&options, &context) == COPPICE_OK);
    return context;
}

static bool same_array(const void *a, const void *b, int64_t count, size_t size)
{
    return count == 0 || a == b || memcmp(a, b, (size_t)count * size) == 0;
}

/* How the text is cut into tasks must make no difference. */
static void try_graph(input in, coppice_graph_file_options options)
{
    enum { LARGE_PIECE = 4096, SMALL_PIECE = 64 };
    options.size = sizeof options;
    coppice_sparse *whole = NULL;
    coppice_sparse *cut = NULL;
    coppice_names *names = NULL;
    bool read = succeeded(
        read_graph_in_pieces(the_context(), in.path, &options, LARGE_PIECE, &whole, &names, NULL));
    REQUIRE(read == succeeded(read_graph_in_pieces(the_context(), in.path, &options, SMALL_PIECE,
                                                   &cut, NULL, NULL)));
    if (read) {
        check_triplets(whole);
        REQUIRE(whole->rows == cut->rows && whole->entries == cut->entries);
        REQUIRE(same_array(whole->row_index, cut->row_index, cut->entries, sizeof(int32_t)));
        REQUIRE(same_array(whole->column_index, cut->column_index, cut->entries, sizeof(int32_t)));
        REQUIRE(same_array(whole->values, cut->values, cut->entries, sizeof(double)));
        for (int64_t vertex = 1; names != NULL && vertex <= whole->rows; vertex++) {
            REQUIRE(*coppice_names_get(names, vertex) != '\0');
        }
    }
    coppice_sparse_free(whole);
    coppice_sparse_free(cut);
    coppice_names_free(names);
}

static void try_edges(input in)
{
    coppice_table_options table = table_options(in, "2,1", "from,to,km");
    try_graph(in, (coppice_graph_file_options){.format = in.choice % 4,
                                               .columns = table.columns,
                                               .header = table.header,
                                               .separator = table.separator,
                                               .weights = in.choice % 7 % 3,
                                               .decimal = table.decimal,
                                               .skip = table.skip});
}

static void try_numbered(input in)
{
    try_graph(in, (coppice_graph_file_options){
                      .format = in.choice > 0 ? COPPICE_DIMACS + in.choice % 4 : 0,
                      .weights = in.choice / 4 % 3});
}

static void try_network(input in)
{
    coppice_table_options table = table_options(in, "2,1,3,4,5,6", "from,to,r,x,p,q,status");
    coppice_network_read_options options = {.size = sizeof options,
                                            .base_kv = 11,
                                            .slack = in.choice % 2 ? "mill" : NULL,
                                            .table = &table};
    coppice_network *network = NULL;
    if (succeeded(coppice_read_network(in.path, &options, &network))) {
        for (int64_t k = 0; k < network->branches; k++) {
            REQUIRE(network->from[k] >= 0 && network->from[k] < network->buses);
            REQUIRE(network->to[k] >= 0 && network->to[k] < network->buses);
        }
        for (int64_t bus = 0; network->name != NULL && bus < network->buses; bus++) {
            REQUIRE(*network->name[bus] != '\0');
        }
    }
    coppice_network_free(network);
}

static void check_loads(coppice_load_table loads, int64_t scenarios, int64_t buses)
{
    check_finite(loads.values, scenarios * loads.columns);
    for (int64_t k = 0; loads.buses != NULL && k < loads.columns; k++) {
        REQUIRE(loads.buses[k] >= 0 && loads.buses[k] < buses);
    }
}

static void try_scenarios(input in)
{
    static coppice_network *network;
    REQUIRE(network != NULL || coppice_generate_network("feeder:5", 1, &network) == COPPICE_OK);
    coppice_scenario_file *file = NULL;
    coppice_scenarios batch = {.size = sizeof batch};
    const char *const *labels = NULL;
    coppice_table_options options = table_options(in, "2,3", "time,scale");
    bool is_open =
        succeeded(coppice_scenario_file_open_with(in.path, network, &options, &file, NULL));
    while (is_open && succeeded(coppice_scenario_file_next(file, 2, &batch, &labels)) &&
           batch.count > 0) {
        check_loads(batch.kw, batch.count, network->buses);
        check_loads(batch.kvar, batch.count, network->buses);
        check_finite(batch.scale, batch.count);
        check_finite(batch.slack_pu, batch.count);
        REQUIRE(strlen(labels[batch.count - 1]) < SIZE_MAX);
    }
    coppice_scenario_file_close(file);
}

/* A list of vertices, and a generator's spec; only the last of very many shares is made. */
static void try_arguments(input in)
{
    static coppice_graph *graph;
    REQUIRE(graph != NULL ||
            coppice_graph_generate(the_context(), "grid:3", NULL, &graph) == COPPICE_OK);
    int64_t *vertices = NULL;
    int64_t count = 0;
    char file[64];
    snprintf(file, sizeof file, "@%s", in.path);
    const char *list = in.choice % 2 || *in.text == '@' ? file : in.text;
    if (succeeded(coppice_read_vertices(list, graph, NULL, &vertices, &count))) {
        for (int64_t k = 0; k < count; k++) {
            REQUIRE(vertices[k] >= 1 && vertices[k] <= coppice_graph_vertices(graph));
        }
    }
    free(vertices);
    coppice_sparse *share = NULL;
    if (succeeded(coppice_generate_matrix(in.text, INT32_MAX - 1, INT32_MAX, &share))) {
        check_triplets(share);
    }
    coppice_sparse_free(share);
}

static void (*named_reader(const char *name))(input)
{
    static const struct {
        const char *name;
        void (*attempt)(input);
    } readers[] = {
        {"matrix", try_matrix},       {"laplacian", try_laplacian}, {"vectors", try_vectors},
        {"ordering", try_ordering},   {"chain", try_chain},         {"edges", try_edges},
        {"numbered", try_numbered},   {"matpower", try_network},    {"branches", try_network},
        {"scenarios", try_scenarios}, {"arguments", try_arguments}};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        if (strcmp(name, readers[i].name) == 0) {
            return readers[i].attempt;
        }
    }
    fprintf(stderr, "%s is not the name of a folder in tests/fuzz/samples\n", name);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data,
                           size_t size); // NOLINT(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data,
                           size_t size) // NOLINT(readability-identifier-naming)
{
    unsigned choice = size > 0 && data[size - 1] >= 0x80 ? data[--size] - 0x80U : 0;
    int file = memfd_create("input", 0);
    REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    char *text = strndup((const char *)data, size);
    coppice_set_last_message("");
    named_reader(program_invocation_short_name)((input){path, text, choice});
    free(text);
    close(file);
    return 0;
}
