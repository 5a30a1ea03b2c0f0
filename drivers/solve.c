/* coppice solve: A x = b by a sparse factorisation, conjugate gradients or GMRES. */
#include "drivers/files.h"
#include "drivers/solve/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static solve_options given = {.ordering = ORDERING_UNSET, .precision = PRECISION_UNSET};

static const option_spec options[] = {
    {"rhs", 0, "FILE", "right-hand sides; default: A times ones, or sines if A is singular",
     .text = &given.rhs, .names_second_file = true},
    {"laplacian", .help = "MATRIX is a graph: take its Laplacian plus I", .flag = &given.laplacian},
    {"method", 0, "auto|cholesky|ldlt|lu|cg|gmres",
     "default auto: Cholesky where it works, else LDL^T, else LU", .choice = &given.method},
    {"precision", 0, "auto|double|mixed",
     "of the factor; default double, as float gives no determinant", .choice = &given.precision},
    {"transpose", .help = "solve with A^T in place of A", .flag = &given.transposes},
    {"null-space", 0, "FILE", "write an orthonormal basis of the null space",
     .text = &given.null_space},
    {"project", .help = "for a singular A, give the shortest least-squares x",
     .flag = &given.projects},
    {"quasi-definite", .help = "A is [H B'; B -C] with H and C definite: do not pivot",
     .flag = &given.is_quasi_definite},
    {"tolerance", 0, "T", "iterate until |b - Ax| <= T |b|, also with rows scaled; default 1e-10",
     .text = &given.tolerance},
    {"max-iterations", 0, "N", "or give up after N; default 10 n", .count = &given.max_iterations},
    {"restart", 0, "N", "iterations in a cycle of gmres; default 30", .count = &given.restart},
    {"ordering", 0, "auto|dissection|metis|amd|natural", "how to order the rows; default auto",
     .choice = &given.ordering},
    {"factorisations", 0, "N", "search for an order that is to serve N of them; default 1",
     .count = &given.factorisations},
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

/* 0 if it is not a number. */
static double tolerance(void)
{
    char *end = NULL;
    double value = given.tolerance != NULL ? strtod(given.tolerance, &end) : 1e-10;
    return end == NULL || *end == '\0' ? value : 0;
}

static bool is_direct(void)
{
    return given.method != METHOD_CG && given.method != METHOD_GMRES;
}

static coppice_status check_method_options(report *out)
{
    if (is_direct() && (given.tolerance != NULL || given.max_iterations > 0)) {
        return USAGE_ERROR(out, "--tolerance and --max-iterations need --method cg or gmres");
    }
    if (given.method != METHOD_GMRES && given.restart > 0) {
        return USAGE_ERROR(out, "--restart needs --method gmres");
    }
    if (!is_direct() &&
        (given.analyse_only || given.ordering != ORDERING_UNSET || given.load_ordering != NULL ||
         given.save_ordering != NULL || given.factorisations > 0 || given.tile_size > 0 ||
         given.subtree_memory > 0 || given.allows_singular || given.null_space != NULL ||
         given.projects || given.is_quasi_definite || given.precision != PRECISION_UNSET)) {
        return USAGE_ERROR(out, "--method %s makes no factor, so it takes no option for one",
                           method_name(given.method));
    }
    if ((given.method == METHOD_CHOLESKY || given.method == METHOD_LU) && given.is_quasi_definite) {
        return USAGE_ERROR(out, "--quasi-definite is for LDL^T, not for --method %s",
                           method_name(given.method));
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
    if (given.analyse_only &&
        (run->output_path != NULL || run->check || given.rhs != NULL || given.null_space != NULL)) {
        return USAGE_ERROR(
            out,
            "--analyse-only finds no solution, so it takes no -o, --check, --rhs or --null-space");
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
    TRY(claim_output(run, given.null_space));
    return claim_output(run, given.save_ordering);
}

static matrix_reading reading(void)
{
    bool takes_triangle = given.method == METHOD_LU || given.method == METHOD_GMRES;
    return given.laplacian ? READ_LAPLACIAN : takes_triangle ? READ_SYSTEM : READ_TWO_SIDED;
}

/* Of triplets. A Hermitian matrix has the conjugate as its transpose. */
static void transpose(coppice_sparse *a)
{
    const coppice_sparse before = *a;
    if (a->storage == COPPICE_GENERAL || a->is_hermitian) {
        a->rows = before.columns;
        a->columns = before.rows;
        a->row_index = before.column_index;
        a->column_index = before.row_index;
        a->storage = a->is_hermitian ? COPPICE_UPPER : COPPICE_GENERAL;
    }
}

/* The factor of A serves for solves with A^T, but the null space needs that of A^T itself. */
static coppice_status make_matrices(command *run, problem *job)
{
    if (given.transposes && is_direct() && given.null_space == NULL) {
        TRY(about_matrix(run, coppice_matrix_create(run->context, job->entries, &job->factored)));
    }
    if (given.transposes && job->entries != NULL) {
        transpose(job->entries);
    }
    TRY(distribute_matrix(run, NULL, &job->entries, &job->system));
    run->is_transposed = given.transposes && job->factored == NULL;
    job->factored = job->factored != NULL ? job->factored : job->system;
    return COPPICE_OK;
}

static coppice_status load_matrix(command *run, problem *job)
{
    report *out = &run->report;
    TRY(read_matrix_operand(run, reading(), &job->entries));
    TRY(make_matrices(run, job));
    job->n = coppice_matrix_rows(job->system);
    job->scalar = coppice_matrix_scalar(job->system);
    report_integer(out, "n", job->n);
    report_integer(out, "entries", coppice_matrix_entries(job->system));
    report_line(out, "matrix    %s: %" PRId64 " rows, %" PRId64 " %sentries",
                input_name(run->operands[0]), job->n, coppice_matrix_entries(job->system),
                job->scalar == COPPICE_COMPLEX ? "complex " : "");
    return COPPICE_OK;
}

/* These come before the long work, so that a fault in one does not waste it. */
static coppice_status load_other_inputs(command *run, problem *job)
{
    if (job->n != coppice_matrix_columns(job->system)) {
        return COPPICE_OK; /* the analysis refuses it, which is the error to give */
    }
    if (given.rhs != NULL) {
        report_progress(&run->report, "reading the right-hand side");
        TRY(read_vectors(run, job->system, &job->host_b));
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

static coppice_status make_vectors(command *run, problem *job)
{
    TRY(given.rhs != NULL && job->n == coppice_matrix_columns(job->system)
            ? distribute_array(run, &job->host_b, &job->b)
            : make_vector(run, job->scalar, job->n, 1, &job->b));
    TRY(make_vector(run, job->scalar, job->n, coppice_vector_columns(job->b), &job->x));
    report_integer(&run->report, "right_hand_sides", vector_count(run, job->b));
    if (given.rhs != NULL || job->n != coppice_matrix_columns(job->system)) {
        return COPPICE_OK;
    }
    TRY(coppice_vector_fill(job->x, 1));
    TRY(coppice_multiply(1, job->system, job->x, 0, job->b));
    /* So that a solve that did nothing would not leave the right answer. */
    return coppice_vector_fill(job->x, 0);
}

static coppice_status iterate_once(const problem *job, coppice_cg_result *result)
{
    if (given.method == METHOD_GMRES) {
        coppice_gmres_options choices = {.size = sizeof choices,
                                         .tolerance = tolerance(),
                                         .max_iterations = given.max_iterations,
                                         .restart = (int)given.restart};
        return coppice_gmres(job->system, job->b, job->x, &choices, result);
    }
    coppice_cg_options choices = {
        .size = sizeof choices, .tolerance = tolerance(), .max_iterations = given.max_iterations};
    return coppice_cg(job->system, job->b, job->x, &choices, result);
}

static coppice_status iterate(command *run, problem *job)
{
    report *out = &run->report;
    coppice_cg_result result = {.size = sizeof result};
    coppice_status status = COPPICE_OK;
    for (int64_t round = 0; round < run->repeat && status == COPPICE_OK; round++) {
        report_progress(out, "iterating");
        status = about_matrix(run, iterate_once(job, &result));
        report_time(out, "solve");
    }
    report_main_phase(out, "solve");
    if (status == COPPICE_OK || status == COPPICE_NO_CONVERGENCE ||
        status == COPPICE_NOT_POSITIVE_DEFINITE || status == COPPICE_SINGULAR) {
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

static coppice_status take_steps(command *run, problem *job)
{
    TRY(load_matrix(run, job));
    TRY(load_other_inputs(run, job));
    if (is_direct()) {
        TRY(analyse_matrix(run, job));
    }
    if (given.analyse_only) {
        report_main_phase(&run->report, "analyse");
        return COPPICE_OK;
    }
    TRY(make_vectors(run, job));
    TRY(is_direct() ? factor_and_solve(run, job) : iterate(run, job));
    if (run->check || run->output_path != NULL) {
        TRY(fetch_vector(run, job->x, &job->fetched_x));
    }
    if (run->check) {
        /* The tolerance is in the 2-norm, and the check in the infinity norm. */
        TRY(check_answer(run, job, is_direct() ? 0 : tolerance() * sqrt((double)job->n)));
    }
    return write_output_array(run, &job->fetched_x);
}

static coppice_status execute(command *run)
{
    problem job = {.asked = &given};
    report_text(&run->report, "input", run->operands[0]);
    report_text(&run->report, "method", method_name(given.method));
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    coppice_solver_free(job.solver);
    coppice_vector_free(job.x);
    coppice_vector_free(job.b);
    coppice_matrix_free(job.factored != job.system ? job.factored : NULL);
    coppice_matrix_free(job.system);
    coppice_sparse_free(job.entries);
    free(job.host_b.values);
    free(job.fetched_x.values);
    free(job.permutation);
    return status;
}

const subcommand solve_subcommand = {
    .name = "solve",
    .operands = "MATRIX",
    .most_operands = 1,
    .purpose = "solve a linear system",
    .details = "Solve A x = b for a square A, which may be singular if b is in its range.\n"
               "-o writes x as a Matrix Market array. ldlt needs a symmetric A, and cholesky\n"
               "also refuses a negative eigenvalue. cg (conjugate gradients) and gmres iterate,\n"
               "with the diagonal as preconditioner. Only lu and gmres take a triangular A.\n"
               "A and b may be complex. Then cholesky and cg need a Hermitian A, and --transpose\n"
               "does not conjugate.\n"
               "\n" MATRIX_OPERAND_HELP
               "poisson2d:N, poisson3d:N, solid3d:N, shifted3d:N, kkt3d:N, stokes3d:N,\n"
               "convection3d:N and helmholtz3d:N.\n" TWO_TABLES_HELP,
    .options = options,
    .shared_options = matrix_options,
    .reads_tables = true,
    .prepare = prepare,
    .execute = execute};
