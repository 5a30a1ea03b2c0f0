#include "drivers/operands.h"

#include "drivers/graph/input.h"
#include "drivers/table_input.h"
#include "drivers/terms.h"

#include <string.h>

static bool mirrors;

const option_spec matrix_options[] = {
    {"mirror", .help = "the file holds one triangle of a symmetric matrix", .flag = &mirrors}, {0}};

bool is_standard_input(const char *path)
{
    return path != NULL && strcmp(path, "-") == 0;
}

const char *input_name(const char *path)
{
    return is_standard_input(path) ? "standard input" : path;
}

coppice_status about_matrix(command *run, coppice_status status)
{
    return status == COPPICE_OK
               ? status
               : COMMAND_ERROR(&run->report, status, "%s%s: %s", input_name(run->operands[0]),
                               run->is_transposed ? ", transposed" : "", coppice_last_message());
}

static coppice_status generate_entries(command *run, matrix_reading reading,
                                       coppice_sparse **entries)
{
    const char *spec = run->operands[0];
    TRY(ON_RANK_ZERO(run, finish_reading(run, OPERAND_FILE, COPPICE_OK, &(coppice_file_info){0})));
    if (reading == READ_LAPLACIAN) {
        return ON_RANK_ZERO(run, coppice_generate_laplacian(spec, run->seed, entries));
    }
    if (run->check) {
        return ON_RANK_ZERO(run, coppice_generate_seeded_matrix(spec, run->seed, 0, 1, entries));
    }
    return coppice_agree(run->context, coppice_generate_seeded_matrix(spec, run->seed, run->rank,
                                                                      run->ranks, entries));
}

/* A file that states no symmetry and fills one side of the diagonal may hold a triangular matrix or
 * half of a symmetric one. Only the user knows which. Stored zeros fill no side. */
static coppice_status settle_triangle(command *run, matrix_reading reading, coppice_sparse *entries)
{
    if (entries->storage != COPPICE_GENERAL || !(mirrors || reading == READ_TWO_SIDED)) {
        return COPPICE_OK;
    }
    const char *name = input_name(run->operands[0]);
    if (entries->rows != entries->columns) {
        return mirrors
                   ? COMMAND_ERROR(&run->report, COPPICE_NOT_SQUARE,
                                   "%s is not square, so --mirror cannot make it symmetric", name)
                   : COPPICE_OK;
    }
    static const char *const complex_advice =
        "say in its header whether it is symmetric or Hermitian";
    int width = doubles_in(entries->scalar);
    if (mirrors && width == 2) {
        return USAGE_ERROR(&run->report, "%s is complex, so --mirror would be ambiguous; %s", name,
                           complex_advice);
    }
    const int32_t *rows = entries->row_index;
    const int32_t *columns = entries->column_index;
    bool above = false;
    bool below = false;
    for (int64_t k = 0; k < entries->entries && !(above && below); k++) {
        bool fills = entries->values[k * width] != 0 || entries->values[(k + 1) * width - 1] != 0;
        above |= rows[k] < columns[k] && fills;
        below |= rows[k] > columns[k] && fills;
    }
    if (mirrors && above && below) {
        return USAGE_ERROR(&run->report,
                           "%s has entries on both sides of the diagonal, and --mirror is for a "
                           "file with one triangle",
                           name);
    }
    if (!mirrors && above != below) {
        return COMMAND_ERROR(&run->report, COPPICE_NOT_SYMMETRIC,
                             "%s: the matrix is not symmetric: the file states no symmetry, and "
                             "has no entry %s the diagonal; if it holds half of a symmetric "
                             "matrix, %s; if it is triangular, give --method lu",
                             name, below ? "above" : "below",
                             width == 2 ? complex_advice : "give --mirror");
    }
    entries->storage = mirrors ? COPPICE_EITHER_TRIANGLE : COPPICE_GENERAL;
    return COPPICE_OK;
}

static bool reads_system(matrix_reading reading)
{
    return reading == READ_SYSTEM || reading == READ_TWO_SIDED;
}

/* A Harwell-Boeing or PETSc file may hold the right-hand side too. */
static coppice_status report_matrix_file(command *run, matrix_reading reading,
                                         coppice_status status, coppice_file_info *info)
{
    const char *path = run->operands[0];
    bool holds_vector = reads_system(reading) && info->unused_vectors > 0;
    if (holds_vector && run->second_file != NULL && strcmp(*run->second_file->text, path) == 0) {
        *info->unused = '\0';
    }
    TRY(finish_reading(run, OPERAND_FILE, status, info));
    if (holds_vector && run->second_file == NULL) {
        report_line(&run->report, "          --rhs %s would take b from the file",
                    is_standard_input(path) ? "FILE" : path);
    }
    return COPPICE_OK;
}

/* On rank 0. */
static coppice_status read_entries(command *run, matrix_reading reading, coppice_sparse **entries)
{
    const char *path = run->operands[0];
    coppice_file_info info = {.size = sizeof info};
    coppice_status status =
        reading == READ_LAPLACIAN
            ? coppice_read_laplacian(path, entries)
            : coppice_read_any_matrix(path, options_for(OPERAND_FILE), entries, &info);
    const char *hint = "";
    if (status == COPPICE_READ_FAILED && strchr(path, ':') != NULL) {
        hint = "; the generators are " MATRIX_SPECS ", " GRAPH_SPECS;
    } else if (status == COPPICE_MALFORMED_INPUT && reads_system(reading) &&
               strstr(path, ".graph") != NULL) {
        hint = "; a graph needs --laplacian";
    } else if (status == COPPICE_MALFORMED_INPUT && reading == READ_LAPLACIAN) {
        hint = "; --laplacian reads METIS and matrix files";
    }
    if (*hint != '\0') {
        return COMMAND_ERROR(&run->report, status, "%s%s", coppice_last_message(), hint);
    }
    TRY(report_matrix_file(run, reading, status, &info));
    return settle_triangle(run, reading, *entries);
}

coppice_status read_matrix_operand(command *run, matrix_reading reading, coppice_sparse **entries)
{
    report *out = &run->report;
    if (mirrors && (reading == READ_LAPLACIAN || coppice_is_graph_spec(run->operands[0]))) {
        return USAGE_ERROR(out, "--mirror is for a matrix file, not for a graph");
    }
    report_progress(out, "reading");
    TRY(coppice_is_matrix_spec(run->operands[0])
            ? generate_entries(run, reading, entries)
            : ON_RANK_ZERO(run, read_entries(run, reading, entries)));
    report_time(out, "read");
    if (reading == READ_UNDIRECTED && *entries != NULL) {
        (*entries)->storage = COPPICE_EITHER_TRIANGLE;
    }
    return COPPICE_OK;
}

coppice_status distribute_matrix(command *run, const coppice_matrix_options *layout,
                                 coppice_sparse **entries, coppice_matrix **matrix)
{
    report *out = &run->report;
    report_progress(out, "distributing the matrix");
    TRY(about_matrix(run, coppice_matrix_create_with(run->context, *entries, layout, matrix)));
    report_time(out, "distribute");
    if (!run->check) {
        coppice_sparse_free(*entries);
        *entries = NULL;
    }
    return COPPICE_OK;
}
