/* coppice solve: A x = b by sparse Cholesky or conjugate gradients. */
#include "drivers/files.h"
#include "drivers/operands.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A sound solve leaves 1e-14 or less; this allows for the rounding of long rows. */
static const double LARGEST_BACKWARD_ERROR = 1e-12;

enum { METHOD_CHOLESKY, METHOD_CG };
enum { ORDERING_UNSET = -1 };

/* In the order of the choices of --ordering. */
static const coppice_ordering orderings[] = {COPPICE_ORDERING_AUTO, COPPICE_ORDERING_DISSECTION,
                                             COPPICE_ORDERING_METIS, COPPICE_ORDERING_AMD,
                                             COPPICE_ORDERING_NATURAL};

static const char *const ordering_names[] = {
    [COPPICE_ORDERING_AUTO] = "auto",   [COPPICE_ORDERING_METIS] = "metis",
    [COPPICE_ORDERING_AMD] = "amd",     [COPPICE_ORDERING_NATURAL] = "natural",
    [COPPICE_ORDERING_GIVEN] = "given", [COPPICE_ORDERING_DISSECTION] = "dissection"};

static struct {
    const char *rhs, *load_ordering, *save_ordering, *tolerance;
    int method, ordering;
    bool laplacian, analyse_only, reproducible, allows_singular;
    int64_t gpu_memory, tile_size, subtree_memory, max_iterations;
} given = {.ordering = ORDERING_UNSET};

static const option_spec options[] = {
    {"rhs", 0, "FILE", "one or more right-hand sides; default: A times ones", .text = &given.rhs,
     .names_second_file = true},
    {"laplacian", .help = "MATRIX is a graph: take its Laplacian plus I", .flag = &given.laplacian},
    {"method", 0, "cholesky|cg", "cg is conjugate gradients, with the diagonal as preconditioner",
     .choice = &given.method},
    {"tolerance", 0, "T", "cg stops at |b - Ax| <= T |b|, also with rows scaled; default 1e-10",
     .text = &given.tolerance},
    {"max-iterations", 0, "N", "or gives up after N; default 10 n", .count = &given.max_iterations},
    {"ordering", 0, "auto|dissection|metis|amd|natural", "how to order the rows; default auto",
     .choice = &given.ordering},
    {"load-ordering", 0, "FILE", "eliminate the rows in this order", .text = &given.load_ordering},
    {"save-ordering", 0, "FILE", "write the order of elimination", .text = &given.save_ordering},
    {"analyse-only", .help = "report entries, flops and memory, and stop",
     .flag = &given.analyse_only},
    {"allow-singular", .help = "accept an x with no right digit, as inverse iteration does",
     .flag = &given.allows_singular},
    {"reproducible", .help = "the same bits on every run of one layout",
     .flag = &given.reproducible},
    {"gpu-memory", 0, "SIZE", "the budget of each GPU, such as 8G", .bytes = &given.gpu_memory},
    {"tile-size", 0, "N", "rows of a tile in the large fronts", .count = &given.tile_size},
    {"subtree-memory", 0, "SIZE", "the most memory for one subtree task",
     .bytes = &given.subtree_memory},
    {0}};

typedef struct problem {
    int64_t n;
    coppice_matrix *a;
    coppice_vector *b, *x;
    coppice_cholesky *cholesky;

    /* On rank 0, but for a share of generated entries. */
    coppice_sparse *entries;
    coppice_dense *read_b;
    coppice_dense fetched_b, fetched_x;
    int64_t *permutation;
} problem;

/* 0 if it is not a number. */
static double tolerance(void)
{
    char *end = NULL;
    double value = given.tolerance != NULL ? strtod(given.tolerance, &end) : 1e-10;
    return end == NULL || *end == '\0' ? value : 0;
}

static coppice_status check_method_options(report *out)
{
    if (given.method == METHOD_CHOLESKY && (given.tolerance != NULL || given.max_iterations > 0)) {
        return USAGE_ERROR(out, "--tolerance and --max-iterations need --method cg");
    }
    if (given.method == METHOD_CG &&
        (given.analyse_only || given.ordering != ORDERING_UNSET || given.load_ordering != NULL ||
         given.save_ordering != NULL || given.tile_size > 0 || given.subtree_memory > 0 ||
         given.allows_singular)) {
        return USAGE_ERROR(out, "--method cg makes no factor, so it takes no option for one");
    }
    if (!(tolerance() > 0 && tolerance() < 1)) {
        return USAGE_ERROR(out, "--tolerance takes a number between 0 and 1, such as 1e-8, not %s",
                           given.tolerance);
    }
    return COPPICE_OK;
}

static coppice_status prepare(command *run)
{
    report *out = &run->report;
    const char *matrix = run->operands[0];
    TRY(check_method_options(out));
    if (given.load_ordering != NULL && given.ordering != ORDERING_UNSET) {
        return USAGE_ERROR(out, "give --ordering or --load-ordering, not both");
    }
    if (given.analyse_only && (run->output_path != NULL || run->check || given.rhs != NULL)) {
        return USAGE_ERROR(out,
                           "--analyse-only finds no solution, so it takes no -o, --check or --rhs");
    }
    if (given.laplacian && coppice_is_matrix_spec(matrix) && !coppice_is_graph_spec(matrix)) {
        return USAGE_ERROR(out, "--laplacian takes a graph file or spec, and %s is a matrix",
                           matrix);
    }
    if (is_standard_input(matrix) + is_standard_input(given.rhs) +
            is_standard_input(given.load_ordering) >
        1) {
        return USAGE_ERROR(out, "only one input can be standard input");
    }
    run->context_options.reproducible = given.reproducible;
    run->context_options.gpu_memory = given.gpu_memory;
    claim_input(run, given.rhs);
    claim_input(run, given.load_ordering);
    return claim_output(run, given.save_ordering);
}

static coppice_status load_matrix(command *run, problem *job)
{
    report *out = &run->report;
    TRY(load_matrix_operand(run, given.laplacian ? READ_LAPLACIAN : READ_SYMMETRIC, NULL,
                            &job->entries, &job->a));
    job->n = coppice_matrix_rows(job->a);
    report_integer(out, "n", job->n);
    report_integer(out, "entries", coppice_matrix_entries(job->a));
    report_line(out, "matrix    %s: %" PRId64 " rows, %" PRId64 " entries",
                input_name(run->operands[0]), job->n, coppice_matrix_entries(job->a));
    return COPPICE_OK;
}

/* These come before the long work, so that a fault in one does not waste it. */
static coppice_status load_other_inputs(command *run, problem *job)
{
    if (job->n != coppice_matrix_columns(job->a)) {
        return COPPICE_OK; /* the analysis refuses it, which is the error to give */
    }
    if (given.rhs != NULL) {
        report_progress(&run->report, "reading the right-hand side");
        TRY(read_vectors(run, job->n, &job->read_b));
        report_time(&run->report, "read_rhs");
    }
    if (given.load_ordering != NULL || given.save_ordering != NULL) {
        job->permutation = run->rank == 0 ? calloc((size_t)job->n + 1, sizeof(int64_t)) : NULL;
        TRY(agree_on_memory(run, run->rank != 0 || job->permutation != NULL));
    }
    if (given.load_ordering != NULL) {
        TRY(ON_RANK_ZERO(
            run, coppice_read_permutation(given.load_ordering, job->n, 1, job->permutation)));
    }
    return COPPICE_OK;
}

static void report_analysis(report *out, const coppice_cholesky_info *info)
{
    const char *ordering = ordering_names[info->ordering];
    report_text(out, "ordering", ordering);
    report_integer(out, "factor_entries", info->factor_entries);
    report_json(out, "factor_flops",
                info->factor_flops < 1e18 ? json_integer((json_int_t)info->factor_flops)
                                          : json_real(info->factor_flops));
    report_integer(out, "factor_bytes", info->factor_bytes);
    report_integer(out, "peak_bytes", info->peak_bytes);
    report_integer(out, "supernodes", info->supernodes);
    report_integer(out, "subtrees", info->subtrees);
    report_integer(out, "tiled_fronts", info->tiled_fronts);
    report_integer(out, "owners", info->owners);
    report_number(out, "imbalance", info->imbalance);

    report_line(out,
                "analysis  %.3g s, ordering %s: L has %" PRId64 " entries and takes %.3g flops",
                reported_time(out, "analyse"), ordering, info->factor_entries, info->factor_flops);
    report_line(out, "memory    %s for L; about %s at the peak%s",
                readable_size(info->factor_bytes).text, readable_size(info->peak_bytes).text,
                info->owners > 1 ? " on the fullest GPU or rank" : "");
}

static coppice_status save_ordering(const problem *job)
{
    TRY(coppice_cholesky_get_permutation(job->cholesky, job->permutation));
    return coppice_write_permutation(given.save_ordering, job->n, 1, job->permutation);
}

static coppice_status analyse(command *run, problem *job)
{
    coppice_cholesky_options choices = {.size = sizeof choices,
                                        .tile_size = (int)given.tile_size,
                                        .subtree_bytes = given.subtree_memory,
                                        .allows_singular = given.allows_singular};
    if (given.load_ordering != NULL) {
        choices.ordering = COPPICE_ORDERING_GIVEN;
        choices.permutation = job->permutation;
        choices.permutation_bits = 64;
    } else if (given.ordering != ORDERING_UNSET) {
        choices.ordering = orderings[given.ordering];
    }
    for (int64_t round = 0; round < (given.analyse_only ? run->repeat : 1); round++) {
        coppice_cholesky_free(job->cholesky);
        report_progress(&run->report, "analysing");
        TRY(about_matrix(run, coppice_cholesky_analyse(job->a, &choices, &job->cholesky)));
        report_time(&run->report, "analyse");
    }
    coppice_cholesky_info info = {.size = sizeof info};
    TRY(coppice_cholesky_get_info(job->cholesky, &info));
    report_analysis(&run->report, &info);
    return given.save_ordering != NULL ? ON_RANK_ZERO(run, save_ordering(job)) : COPPICE_OK;
}

static coppice_status factor(command *run, problem *job)
{
    report *out = &run->report;
    coppice_status status = COPPICE_OK;
    for (int64_t round = 0; round < run->repeat && status == COPPICE_OK; round++) {
        report_progress(out, "factoring");
        status = about_matrix(run, coppice_cholesky_factor(job->cholesky, job->a));
        report_time(out, "factor");
    }
    report_main_phase(out, "factor");
    coppice_cholesky_info info = {.size = sizeof info};
    TRY(coppice_cholesky_get_info(job->cholesky, &info));
    if (status == COPPICE_NOT_POSITIVE_DEFINITE) {
        report_integer(out, "column", info.failed_column);
    }
    TRY(status);

    coppice_pivots pivots = {.size = sizeof pivots};
    TRY(coppice_cholesky_get_pivots(job->cholesky, &pivots));
    report_number(out, "log_determinant", pivots.log_determinant);
    report_number(out, "min_pivot_ratio", pivots.min_ratio);
    report_integer(out, "min_pivot_column", pivots.min_column);
    report_json(out, "nearly_singular", json_boolean(pivots.nearly_singular));
    double seconds = reported_time(out, "factor");
    report_line(out, "factor    %.3g s, %.3g Gflop/s: ln det %.12g, smallest pivot ratio %.2g",
                seconds, 1e-9 * info.factor_flops / seconds, pivots.log_determinant,
                pivots.min_ratio);
    return COPPICE_OK;
}

static coppice_status make_vectors(command *run, problem *job)
{
    TRY(given.rhs != NULL && job->n == coppice_matrix_columns(job->a)
            ? distribute_array(run, job->n, job->read_b, &job->b)
            : coppice_vector_create(run->context, job->n, 1, &job->b));
    int64_t columns = coppice_vector_columns(job->b);
    TRY(coppice_vector_create(run->context, job->n, columns, &job->x));
    report_integer(&run->report, "right_hand_sides", columns);
    if (given.rhs != NULL || job->n != coppice_matrix_columns(job->a)) {
        return COPPICE_OK;
    }
    TRY(coppice_vector_fill(job->x, 1));
    TRY(coppice_multiply(1, job->a, job->x, 0, job->b));
    /* So that a solve that did nothing would not leave the right answer. */
    return coppice_vector_fill(job->x, 0);
}

static coppice_status solve(command *run, problem *job)
{
    report *out = &run->report;
    TRY(make_vectors(run, job));
    for (int64_t round = 0; round < run->repeat; round++) {
        report_progress(out, "solving");
        TRY(about_matrix(run, coppice_cholesky_solve(job->cholesky, job->b, job->x)));
        report_time(out, "solve");
    }
    coppice_cholesky_info info = {.size = sizeof info};
    TRY(coppice_cholesky_get_info(job->cholesky, &info));
    report_number(out, "backward_error", info.backward_error);
    report_integer(out, "refinements", info.refinements);
    int64_t columns = coppice_vector_columns(job->x);
    report_line(out, "solve     %.3g s for %" PRId64 " right-hand side%s: backward error %.2g",
                reported_time(out, "solve"), columns, plural(columns, "s"), info.backward_error);
    return COPPICE_OK;
}

static coppice_status iterate(command *run, problem *job)
{
    report *out = &run->report;
    TRY(make_vectors(run, job));
    coppice_cg_options choices = {
        .size = sizeof choices, .tolerance = tolerance(), .max_iterations = given.max_iterations};
    coppice_cg_result result = {.size = sizeof result};
    coppice_status status = COPPICE_OK;
    for (int64_t round = 0; round < run->repeat && status == COPPICE_OK; round++) {
        report_progress(out, "iterating");
        status = about_matrix(run, coppice_cg(job->a, job->b, job->x, &choices, &result));
        report_time(out, "solve");
    }
    report_main_phase(out, "solve");
    if (status == COPPICE_OK || status == COPPICE_NO_CONVERGENCE ||
        status == COPPICE_NOT_POSITIVE_DEFINITE) {
        report_integer(out, "iterations", result.iterations);
        report_number(out, "residual", result.residual);
        report_number(out, "backward_error", result.backward_error);
    }
    TRY(status);
    report_line(out, "solve     %.3g s, %" PRId64 " iterations: residual %.2g, backward error %.2g",
                reported_time(out, "solve"), result.iterations, result.residual,
                result.backward_error);
    return COPPICE_OK;
}

static coppice_status check(command *run, problem *job)
{
    report_progress(&run->report, "checking");
    if (given.rhs == NULL) {
        TRY(fetch_vector(run, job->b, &job->fetched_b));
    }
    const coppice_dense *b = given.rhs != NULL ? job->read_b : &job->fetched_b;
    /* The tolerance is in the 2-norm, and the check in the infinity norm. */
    double allowed = LARGEST_BACKWARD_ERROR +
                     (given.method == METHOD_CG ? tolerance() * sqrt((double)job->n) : 0);
    double error = NAN;
    coppice_status status = ON_RANK_ZERO(
        run, coppice_check_solution(job->entries, b, &job->fetched_x, allowed, &error));
    report_time(&run->report, "check");
    report_number(&run->report, "checked_backward_error", error);
    TRY(status);
    report_line(&run->report, "check     passed: backward error %.2g", error);
    return COPPICE_OK;
}

static coppice_status take_steps(command *run, problem *job)
{
    TRY(load_matrix(run, job));
    TRY(load_other_inputs(run, job));
    TRY(given.method == METHOD_CG ? iterate(run, job) : analyse(run, job));
    if (given.analyse_only) {
        report_main_phase(&run->report, "analyse");
        return COPPICE_OK;
    }
    if (given.method == METHOD_CHOLESKY) {
        TRY(factor(run, job));
        TRY(solve(run, job));
    }
    if (run->check || run->output_path != NULL) {
        TRY(fetch_vector(run, job->x, &job->fetched_x));
    }
    if (run->check) {
        TRY(check(run, job));
    }
    return write_output_array(run, &job->fetched_x);
}

static coppice_status execute(command *run)
{
    problem job = {0};
    report_text(&run->report, "input", run->operands[0]);
    report_text(&run->report, "method", given.method == METHOD_CG ? "cg" : "cholesky");
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    coppice_cholesky_free(job.cholesky);
    coppice_vector_free(job.x);
    coppice_vector_free(job.b);
    coppice_matrix_free(job.a);
    coppice_sparse_free(job.entries);
    coppice_dense_free(job.read_b);
    free(job.fetched_b.values);
    free(job.fetched_x.values);
    free(job.permutation);
    return status;
}

const subcommand solve_subcommand = {
    .name = "solve",
    .operands = "MATRIX",
    .most_operands = 1,
    .purpose = "solve a symmetric positive definite system",
    .details =
        "Solve A x = b by sparse Cholesky or conjugate gradients. -o writes x as a Matrix Market\n"
        "array.\n\n" MATRIX_OPERAND_HELP
        "poisson2d:N, poisson3d:N and solid3d:N.\n" TWO_TABLES_HELP,
    .options = options,
    .shared_options = matrix_options,
    .reads_tables = true,
    .prepare = prepare,
    .execute = execute};
