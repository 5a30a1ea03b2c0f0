/* coppice generate: write a generated matrix, graph or chain to a file. */
#include "drivers/graph/generate.h"
#include "drivers/graph/input.h"
#include "drivers/operands.h"
#include "drivers/terms.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const option_spec options[] = {
    {"format", 0, GRAPH_FORMATS, "of a graph; default: by the file's name, else mtx",
     .choice = &graph_reading.format},
    {"undirected", .help = "add each arc's reverse", .flag = &graph_reading.undirected},
    {0}};

static coppice_status prepare(command *run)
{
    if (run->output_path == NULL) {
        return USAGE_ERROR(&run->report, "generate needs -o FILE; -o - writes to standard output");
    }
    const char *spec = run->operands[0];
    if (coppice_is_graph_spec(spec)) {
        return COPPICE_OK;
    }
    if (!coppice_is_matrix_spec(spec) && !coppice_is_chain_spec(spec)) {
        return USAGE_ERROR(
            &run->report,
            "\"%s\" is not a generator; there are " MATRIX_SPECS ", chain:N, " GRAPH_SPECS, spec);
    }
    if (graph_reading.undirected || (graph_reading.format != COPPICE_ANY_GRAPH_FORMAT &&
                                     graph_reading.format != COPPICE_MATRIX_MARKET)) {
        return USAGE_ERROR(&run->report, "%s is no graph; --format and --undirected are for graphs",
                           spec);
    }
    return COPPICE_OK;
}

static bool same_triplets(const coppice_sparse *a, const coppice_sparse *b)
{
    size_t count = (size_t)a->entries;
    return a->rows == b->rows && a->columns == b->columns && a->storage == b->storage &&
           a->entries == b->entries && a->scalar == b->scalar &&
           a->is_hermitian == b->is_hermitian &&
           memcmp(a->row_index, b->row_index, count * sizeof(int32_t)) == 0 &&
           memcmp(a->column_index, b->column_index, count * sizeof(int32_t)) == 0 &&
           memcmp((const char *)a->values, (const char *)b->values,
                  count * doubles_in(a->scalar) * sizeof(double)) == 0;
}

static coppice_status conclude_check(command *run, bool reads_back, const char *kind)
{
    report_time(&run->report, "check");
    if (!reads_back) {
        return COMMAND_ERROR(&run->report, COPPICE_CHECK_FAILED, "%s does not read back as %s",
                             run->output_path, run->operands[0]);
    }
    report_line(&run->report, "check passed: the file reads back as the same %s", kind);
    return COPPICE_OK;
}

static coppice_status check_file(command *run, const coppice_sparse *matrix)
{
    report_progress(&run->report, "checking");
    coppice_sparse *written = NULL;
    TRY(coppice_read_any_matrix(run->output_path, NULL, &written, NULL));
    bool same = same_triplets(matrix, written);
    coppice_sparse_free(written);
    return conclude_check(run, same, "matrix");
}

static coppice_status write_file(command *run, const coppice_sparse *matrix)
{
    report *out = &run->report;
    report_progress(out, "writing");
    TRY(coppice_write_matrix(run->output_path, matrix));
    report_time(out, "write");
    const int32_t *rows = matrix->row_index;
    const int32_t *columns = matrix->column_index;
    int64_t entries = matrix->entries;
    for (int64_t k = 0; matrix->storage == COPPICE_LOWER && k < matrix->entries; k++) {
        entries += rows[k] != columns[k];
    }
    report_integer(out, "rows", matrix->rows);
    report_integer(out, "columns", matrix->columns);
    report_integer(out, "entries", entries);
    report_line(out, "%s: %" PRId64 " rows, %" PRId64 " entries, written to %s", run->operands[0],
                matrix->rows, entries,
                run->summary_to_stderr ? "standard output" : run->output_path);
    return run->check ? check_file(run, matrix) : COPPICE_OK;
}

static coppice_status refuse_unreadable_output(command *run)
{
    struct stat file;
    if (run->check && (run->summary_to_stderr ||
                       (stat(run->output_path, &file) == 0 && !S_ISREG(file.st_mode)))) {
        return USAGE_ERROR(&run->report,
                           "--check reads the output back, so -o must name a regular file");
    }
    return COPPICE_OK;
}

static coppice_status generate_matrix(command *run)
{
    coppice_sparse *matrix = NULL;
    int64_t round = 0;
    do {
        coppice_sparse_free(matrix);
        report_progress(&run->report, "generating");
        TRY(coppice_generate_seeded_matrix(run->operands[0], run->seed, 0, 1, &matrix));
        report_time(&run->report, "generate");
    } while (++round < run->repeat);
    report_main_phase(&run->report, "generate");
    coppice_status status = write_file(run, matrix);
    coppice_sparse_free(matrix);
    return status;
}

static coppice_status write_chain(command *run, int64_t matrices, const int64_t *dimensions)
{
    report *out = &run->report;
    report_time(out, "generate");
    report_main_phase(out, "generate");
    TRY(coppice_write_chain(run->output_path, matrices, dimensions));
    report_time(out, "write");
    report_integer(out, "matrices", matrices);
    report_line(out, "%s: %" PRId64 " dimensions, written to %s", run->operands[0], matrices + 1,
                run->summary_to_stderr ? "standard output" : run->output_path);
    if (!run->check) {
        return COPPICE_OK;
    }
    int64_t count = 0;
    int64_t *written = NULL;
    TRY(coppice_read_chain(run->output_path, &count, &written));
    bool same = count == matrices &&
                memcmp(written, dimensions, (size_t)(count + 1) * sizeof *written) == 0;
    free(written);
    return conclude_check(run, same, "chain");
}

static coppice_status generate_chain(command *run)
{
    int64_t matrices = 0;
    int64_t *dimensions = NULL;
    TRY(coppice_generate_chain(run->operands[0], run->seed, &matrices, &dimensions));
    coppice_status status = write_chain(run, matrices, dimensions);
    free(dimensions);
    return status;
}

static coppice_status execute(command *run)
{
    report_text(&run->report, "input", run->operands[0]);
    TRY(ON_RANK_ZERO(run, refuse_unreadable_output(run)));
    if (coppice_is_chain_spec(run->operands[0])) {
        return ON_RANK_ZERO(run, generate_chain(run));
    }
    return coppice_is_graph_spec(run->operands[0]) ? write_generated_graph(run)
                                                   : ON_RANK_ZERO(run, generate_matrix(run));
}

const subcommand generate_subcommand = {
    .name = "generate",
    .operands = "SPEC",
    .most_operands = 1,
    .purpose = "write a generated matrix, graph or chain",
    .details =
        "Write to the file that -o names, gzipped if that ends in .gz.\n"
        "A matrix is written as Matrix Market:\n\n"
        "  poisson2d:N     the 5-point Laplacian on N^2 points\n"
        "  poisson3d:N     the 7-point Laplacian on N^3 points\n"
        "  solid3d:N       N^3 points of 3 unknowns, each coupled to the 27 points around it\n"
        "  shifted3d:N     poisson3d:N less 0.5 I, which is indefinite\n"
        "  kkt3d:N         the saddle point of an optimal control problem, with 3 N^3 rows\n"
        "  stokes3d:N      the saddle point of Stokes flow, with 4 N^3 rows\n"
        "  convection3d:N  poisson3d:N with a flow along each axis, which is unsymmetric\n"
        "  helmholtz3d:N   poisson3d:N less (0.4 - 0.04i) I, which is complex symmetric\n\n"
        "A graph's format follows the ending .txt, .csv, .tsv, .gr, .graph, .mtx or .tsort:\n\n"
        "  rmat:S[:D]      a power-law graph: 2^S vertices, D (16) arcs a vertex\n"
        "  random:S[:D]    2^S vertices, D (8) uniform arcs a vertex\n"
        "  ssca2:S         2^S vertices in linked cliques\n"
        "  grid:N          an N x N grid, each edge pointing one way at random\n"
        "  dag:S[:D]       as random, with each arc turned to follow a hidden order\n"
        "  feeder:N        a random tree of N vertices, with arcs away from its root\n\n"
        "A chain of matrices is written as a dimension a line:\n\n"
        "  chain:N         N matrices with dimensions from 1 to 1000",
    .options = options,
    .prepare = prepare,
    .execute = execute};
