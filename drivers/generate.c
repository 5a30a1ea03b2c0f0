/* coppice generate: write a generated matrix to a file. */
#include "drivers/command.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static coppice_status prepare(command *run)
{
    if (run->output_path == NULL) {
        return USAGE_ERROR(&run->report, "generate needs -o FILE; -o - writes to standard output");
    }
    return COPPICE_OK;
}

static bool same_triplets(const coppice_sparse *a, const coppice_sparse *b)
{
    size_t count = (size_t)a->entries;
    return a->rows == b->rows && a->columns == b->columns && a->storage == b->storage &&
           a->entries == b->entries &&
           memcmp(a->row_index, b->row_index, count * sizeof(int32_t)) == 0 &&
           memcmp(a->column_index, b->column_index, count * sizeof(int32_t)) == 0 &&
           memcmp((const char *)a->values, (const char *)b->values, count * sizeof(double)) == 0;
}

static coppice_status check_file(command *run, const coppice_sparse *matrix)
{
    report_progress(&run->report, "checking");
    coppice_sparse *written = NULL;
    TRY(coppice_read_matrix(run->output_path, &written));
    bool same = same_triplets(matrix, written);
    coppice_sparse_free(written);
    report_time(&run->report, "check");
    if (!same) {
        return COMMAND_ERROR(&run->report, COPPICE_CHECK_FAILED, "%s does not read back as %s",
                             run->output_path, run->operands[0]);
    }
    report_line(&run->report, "check passed: the file reads back as the same matrix");
    return COPPICE_OK;
}

static coppice_status write_file(command *run, const coppice_sparse *matrix)
{
    report *out = &run->report;
    report_progress(out, "writing");
    TRY(coppice_write_matrix(run->output_path, matrix));
    report_time(out, "write");
    /* A stencil's lower triangle is stored, with the whole diagonal. */
    int64_t entries =
        matrix->storage == COPPICE_LOWER ? 2 * matrix->entries - matrix->rows : matrix->entries;
    report_integer(out, "rows", matrix->rows);
    report_integer(out, "columns", matrix->columns);
    report_integer(out, "entries", entries);
    report_line(out, "%s: %" PRId64 " rows, %" PRId64 " entries, written to %s", run->operands[0],
                matrix->rows, entries,
                run->summary_to_stderr ? "standard output" : run->output_path);
    return run->check ? check_file(run, matrix) : COPPICE_OK;
}

static coppice_status generate(command *run)
{
    struct stat file;
    if (run->check && (run->summary_to_stderr ||
                       (stat(run->output_path, &file) == 0 && !S_ISREG(file.st_mode)))) {
        return USAGE_ERROR(&run->report,
                           "--check reads the output back, so -o must name a regular file");
    }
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

static coppice_status execute(command *run)
{
    report_text(&run->report, "input", run->operands[0]);
    return ON_RANK_ZERO(run, generate(run));
}

const subcommand generate_subcommand = {
    .name = "generate",
    .operands = "SPEC",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "write a generated matrix",
    .details =
        "Write a matrix to the Matrix Market file that -o names, gzipped if that ends in .gz.\n"
        "SPEC is one of:\n\n"
        "  poisson2d:N   the 5-point Laplacian on N^2 points\n"
        "  poisson3d:N   the 7-point Laplacian on N^3 points\n"
        "  solid3d:N     N^3 points of 3 unknowns, each coupled to the 27 points around it\n"
        "  rmat:S[:D]    the weights of a power-law graph: 2^S vertices, D (16) arcs a vertex",
    .prepare = prepare,
    .execute = execute};
