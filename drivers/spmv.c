/* coppice spmv: y = A x. */
#include "drivers/files.h"
#include "drivers/operands.h"
#include "drivers/product_check.h"
#include "drivers/terms.h"
#include "drivers/vectors.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *x_path;
static bool undirected;
static int kernel;
static int height_choice;

static const option_spec options[] = {
    {"x", 0, "FILE", "one or more vectors; default: ones", .text = &x_path,
     .names_second_file = true},
    {"undirected", .help = "add the reverse of each arc of a graph spec", .flag = &undirected},
    {"kernel", 0, "auto|regular|irregular", "how a GPU multiplies", .choice = &kernel},
    {"strip-height", 0, "auto|1|2|4|8|16|32", "rows in a strip", .choice = &height_choice},
    {0}};

typedef struct product {
    coppice_matrix *a;
    coppice_vector *x, *y;

    /* On rank 0. */
    coppice_sparse *entries;
    coppice_dense host_x, fetched_y;
} product;

static coppice_status prepare(command *run)
{
    if (is_standard_input(run->operands[0]) && is_standard_input(x_path)) {
        return USAGE_ERROR(&run->report, "only one input can be standard input");
    }
    if (undirected && !coppice_is_graph_spec(run->operands[0])) {
        return USAGE_ERROR(&run->report, "--undirected takes a graph spec, and %s is none",
                           input_name(run->operands[0]));
    }
    claim_input(run, x_path);
    return COPPICE_OK;
}

static coppice_status load_matrix(command *run, product *job)
{
    report *out = &run->report;
    coppice_matrix_options layout = {sizeof layout, (coppice_kernel)kernel,
                                     (1 << height_choice) / 2};
    TRY(read_matrix_operand(run, undirected ? READ_UNDIRECTED : READ_MATRIX, &job->entries));
    TRY(distribute_matrix(run, &layout, &job->entries, &job->a));
    int64_t rows = coppice_matrix_rows(job->a);
    int64_t columns = coppice_matrix_columns(job->a);
    int64_t entries = coppice_matrix_entries(job->a);
    report_integer(out, "rows", rows);
    report_integer(out, "columns", columns);
    report_integer(out, "entries", entries);
    report_line(out, "matrix    %s: %" PRId64 " rows, %" PRId64 " columns, %" PRId64 " %sentries",
                input_name(run->operands[0]), rows, columns, entries,
                coppice_matrix_scalar(job->a) == COPPICE_COMPLEX ? "complex " : "");
    coppice_matrix_info held = {.size = sizeof held};
    TRY(coppice_matrix_get_info(job->a, &held));
    if (held.rows > 0) {
        report_text(out, "kernel", held.kernel == COPPICE_KERNEL_REGULAR ? "regular" : "irregular");
        report_integer(out, "strip_height", held.strip_height);
    }
    return COPPICE_OK;
}

static coppice_status make_vectors(command *run, product *job)
{
    coppice_scalar scalar = coppice_matrix_scalar(job->a);
    if (x_path != NULL) {
        report_progress(&run->report, "reading x");
        TRY(read_vectors(run, job->a, &job->host_x));
        report_time(&run->report, "read_x");
        TRY(distribute_array(run, &job->host_x, &job->x));
    } else {
        TRY(make_vector(run, scalar, coppice_matrix_columns(job->a), 1, &job->x));
        TRY(coppice_vector_fill(job->x, 1));
    }
    report_integer(&run->report, "vectors", vector_count(run, job->x));
    return make_vector(run, scalar, coppice_matrix_rows(job->a), coppice_vector_columns(job->x),
                       &job->y);
}

static coppice_status multiply(command *run, product *job)
{
    for (int64_t round = 0; round < run->repeat; round++) {
        report_progress(&run->report, "multiplying");
        TRY(coppice_multiply(1, job->a, job->x, 0, job->y));
        report_time(&run->report, "multiply");
    }
    report_main_phase(&run->report, "multiply");
    return fetch_vector(run, job->y, &job->fetched_y);
}

/* Scaled by the largest element, as the squares may overflow or vanish where the norm does not. */
static double two_norm(const double *values, int64_t count)
{
    double largest = 0;
    for (int64_t k = 0; k < count; k++) {
        largest = fmax(largest, fabs(values[k]));
    }
    long double sum = 0;
    for (int64_t k = 0; k < count && largest > 0; k++) {
        long double scaled = (long double)values[k] / largest;
        sum += scaled * scaled;
    }
    return (double)(largest * sqrtl(sum));
}

static coppice_status report_product(report *out, const coppice_dense *y, int64_t vectors)
{
    int width = doubles_in(y->scalar);
    int64_t count = y->rows * y->columns * width;
    for (int64_t k = 0; k < count; k++) {
        if (!isfinite(y->values[k])) {
            return COMMAND_ERROR(out, COPPICE_LIMIT_EXCEEDED,
                                 "row %" PRId64 " of the product overflows double precision",
                                 k / width % y->rows + 1);
        }
    }
    double norm = two_norm(y->values, count);
    report_number(out, "norm", norm);
    report_line(out, "product   %.3g s for %" PRId64 " vector%s: norm %.15g",
                reported_time(out, "multiply"), vectors, plural(vectors, "s"), norm);
    if (isinf(norm)) {
        report_warning("y is finite, but its norm overflows double precision", out);
    }
    return COPPICE_OK;
}

static coppice_status check_on_host(report *out, product *job)
{
    for (int64_t row = 0; x_path == NULL && row < job->host_x.rows; row++) {
        job->host_x.values[row * doubles_in(job->host_x.scalar)] = 1;
    }
    product_verdict verdict;
    coppice_status status = check_product(job->entries, &job->host_x, &job->fetched_y, &verdict);
    if (status == COPPICE_OUT_OF_MEMORY) {
        return COMMAND_ERROR(out, status, "out of host memory for the check");
    }
    report_time(out, "check");
    report_number(out, "checked_error", verdict.error);
    if (status != COPPICE_OK) {
        return COMMAND_ERROR(out, status,
                             "the check failed: row %" PRId64 " of y is off by more than rounding",
                             verdict.wrong_row);
    }
    report_line(out, "check     passed: relative error %.2g", verdict.error);
    return COPPICE_OK;
}

static coppice_status check(command *run, product *job)
{
    report_progress(&run->report, "checking");
    if (x_path == NULL) {
        TRY(make_host_array(run, coppice_matrix_scalar(job->a), coppice_matrix_columns(job->a), 1,
                            &job->host_x));
    }
    return ON_RANK_ZERO(run, check_on_host(&run->report, job));
}

static coppice_status take_steps(command *run, product *job)
{
    TRY(load_matrix(run, job));
    TRY(make_vectors(run, job));
    TRY(multiply(run, job));
    TRY(ON_RANK_ZERO(run,
                     report_product(&run->report, &job->fetched_y, vector_count(run, job->y))));
    if (run->check) {
        TRY(check(run, job));
    }
    return write_output_array(run, &job->fetched_y);
}

static coppice_status execute(command *run)
{
    product job = {0};
    report_text(&run->report, "input", run->operands[0]);
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    coppice_vector_free(job.y);
    coppice_vector_free(job.x);
    coppice_matrix_free(job.a);
    coppice_sparse_free(job.entries);
    free(job.host_x.values);
    free(job.fetched_y.values);
    return status;
}

const subcommand spmv_subcommand = {
    .name = "spmv",
    .operands = "MATRIX",
    .most_operands = 1,
    .purpose = "multiply a sparse matrix by a vector",
    .details =
        "Compute y = A x, where A and x may be real or complex.\n-o writes y as a Matrix Market "
        "array.\n\n" MATRIX_OPERAND_HELP
        "the specs of \"coppice generate\", such as poisson3d:N or rmat:S.\n" TWO_TABLES_HELP,
    .options = options,
    .shared_options = matrix_options,
    .reads_tables = true,
    .prepare = prepare,
    .execute = execute};
