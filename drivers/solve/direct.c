/* The phases of the direct solver, and what is reported of each. */
#include "drivers/solve/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* In the order of the choices of --ordering. */
static const coppice_ordering orderings[] = {COPPICE_ORDERING_AUTO, COPPICE_ORDERING_DISSECTION,
                                             COPPICE_ORDERING_METIS, COPPICE_ORDERING_AMD,
                                             COPPICE_ORDERING_NATURAL};

static const char *const ordering_names[] = {
    [COPPICE_ORDERING_AUTO] = "auto",   [COPPICE_ORDERING_METIS] = "metis",
    [COPPICE_ORDERING_AMD] = "amd",     [COPPICE_ORDERING_NATURAL] = "natural",
    [COPPICE_ORDERING_GIVEN] = "given", [COPPICE_ORDERING_DISSECTION] = "dissection"};

/* A later phase may change the method and analyse again, and then replaces these. */
static void report_plan(report *out, const coppice_solver_info *info)
{
    report_text(out, "method", method_name((int)info->method));
    report_text(out, "precision", info->precision == COPPICE_PRECISION_MIXED ? "mixed" : "double");
    report_integer(out, "analyses", info->analyses);
    report_text(out, "ordering", ordering_names[info->ordering]);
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
}

static void report_analysis(report *out, const coppice_solver_info *info)
{
    report_plan(out, info);
    const char *factor = info->method == COPPICE_METHOD_LU ? "L + U" : "L";
    report_line(out,
                "analysis  %.3g s, ordering %s: %s has %" PRId64 " entries and takes %.3g flops",
                reported_time(out, "analyse"), ordering_names[info->ordering], factor,
                info->factor_entries, info->factor_flops);
    report_line(out, "memory    %s for %s; about %s at the peak%s",
                readable_size(info->factor_bytes).text, factor,
                readable_size(info->peak_bytes).text,
                info->owners > 1 ? " on the fullest GPU or rank" : "");
}

static coppice_status save_ordering(const problem *job)
{
    TRY(coppice_solver_get_permutation(job->solver, job->permutation));
    return coppice_write_permutation(job->asked->save_ordering, job->n, 1, job->permutation);
}

coppice_status analyse_matrix(command *run, problem *job)
{
    const solve_options *asked = job->asked;
    coppice_solver_options choices = {.size = sizeof choices,
                                      .tile_size = (int)asked->tile_size,
                                      .subtree_bytes = asked->subtree_memory,
                                      .allows_singular = asked->allows_singular,
                                      .method = (coppice_method)asked->method,
                                      .is_quasi_definite = asked->is_quasi_definite,
                                      .projects = asked->projects,
                                      .expected_factorisations = asked->factorisations};
    choices.precision = asked->precision == PRECISION_UNSET ? COPPICE_PRECISION_DOUBLE
                                                            : (coppice_precision)asked->precision;
    if (asked->load_ordering != NULL) {
        choices.ordering = COPPICE_ORDERING_GIVEN;
        choices.permutation = job->permutation;
        choices.permutation_bits = 64;
    } else if (asked->ordering != ORDERING_UNSET) {
        choices.ordering = orderings[asked->ordering];
    }
    for (int64_t round = 0; round < (asked->analyse_only ? run->repeat : 1); round++) {
        coppice_solver_free(job->solver);
        report_progress(&run->report, "analysing");
        TRY(about_matrix(run, coppice_solver_analyse(job->factored, &choices, &job->solver)));
        report_time(&run->report, "analyse");
    }
    coppice_solver_info info = {.size = sizeof info};
    TRY(coppice_solver_get_info(job->solver, &info));
    report_analysis(&run->report, &info);
    return asked->save_ordering != NULL ? ON_RANK_ZERO(run, save_ordering(job)) : COPPICE_OK;
}

static coppice_status factor(command *run, const problem *job)
{
    coppice_status status = COPPICE_OK;
    for (int64_t round = 0; round < run->repeat && status == COPPICE_OK; round++) {
        report_progress(&run->report, "factoring");
        status = about_matrix(run, coppice_solver_factor(job->solver, job->factored));
        report_time(&run->report, "factor");
    }
    report_main_phase(&run->report, "factor");
    return status;
}

/* What the factor tells of A. */
typedef struct findings {
    bool is_known, is_in_doubt, is_skipped;
    coppice_pivots pivots;
    coppice_inertia inertia;
} findings;

/* Counts that are in doubt stop only --null-space, since the solve judges itself. */
static coppice_status examine(command *run, problem *job, findings *found)
{
    report *out = &run->report;
    report_progress(out, "finding the inertia");
    coppice_status status = coppice_solver_get_inertia(job->solver, &found->inertia);
    report_time(out, "inertia");
    found->is_in_doubt = status == COPPICE_LIMIT_EXCEEDED || status == COPPICE_NO_CONVERGENCE;
    job->may_be_singular = found->is_in_doubt || found->inertia.zero > 0;
    if (found->is_in_doubt && job->asked->null_space == NULL) {
        report_warning(coppice_last_message(), out);
        return COPPICE_OK;
    }
    TRY(about_matrix(run, status));
    TRY(coppice_solver_get_pivots(job->solver, &found->pivots));
    found->is_known = true;
    return COPPICE_OK;
}

static coppice_status write_basis(command *run, const problem *job, coppice_vector *basis,
                                  coppice_dense *fetched)
{
    TRY(about_matrix(run, coppice_solver_get_null_space(job->solver, basis)));
    TRY(fetch_vector(run, basis, fetched));
    return ON_RANK_ZERO(run, coppice_write_dense(job->asked->null_space, fetched));
}

static coppice_status write_null_space(command *run, const problem *job, int64_t columns)
{
    /* A coppice_dense cannot be without columns. */
    if (columns == 0) {
        char text[80];
        snprintf(text, sizeof text, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " 0\n",
                 job->scalar == COPPICE_COMPLEX ? "complex" : "real", job->n);
        return ON_RANK_ZERO(run, coppice_write_text(job->asked->null_space, text));
    }
    report_progress(&run->report, "finding the null space");
    coppice_vector *basis = NULL;
    coppice_dense fetched = {0};
    TRY(make_vector(run, job->scalar, job->n, columns, &basis));
    coppice_status status = report_status(&run->report, write_basis(run, job, basis, &fetched));
    report_time(&run->report, "null_space");
    coppice_vector_free(basis);
    free(fetched.values);
    return status;
}

/* Ones are often a null vector. A times them is then all rounding, and so outside the range. */
static coppice_status replace_default_load(command *run, const problem *job)
{
    coppice_dense sines;
    coppice_status status = make_host_array(run, job->scalar, job->n, 1, &sines);
    for (int64_t row = 0; sines.values != NULL && row < job->n; row++) {
        sines.values[row * doubles_in(job->scalar)] = sin((double)(row + 1));
    }
    if (status == COPPICE_OK) {
        status = coppice_vector_set(job->x, run->rank == 0 ? &sines : NULL);
    }
    free(sines.values);
    TRY(status);
    TRY(coppice_multiply(1, job->system, job->x, 0, job->b));
    return coppice_vector_fill(job->x, 0);
}

static coppice_status take_phases(command *run, problem *job, findings *found)
{
    TRY(factor(run, job));
    /* A float factor would be made again in double. Its matrix is known to be regular. */
    coppice_solver_info info = {.size = sizeof info};
    TRY(coppice_solver_get_info(job->solver, &info));
    found->is_skipped = info.precision == COPPICE_PRECISION_MIXED;
    TRY(found->is_skipped ? COPPICE_OK : examine(run, job, found));
    if (job->asked->null_space != NULL) {
        TRY(write_null_space(run, job, found->inertia.zero));
    }
    if (job->asked->rhs == NULL && found->is_known && found->inertia.zero > 0) {
        TRY(replace_default_load(run, job));
    }
    for (int64_t round = 0; round < run->repeat; round++) {
        report_progress(&run->report, "solving");
        TRY(about_matrix(run, job->factored == job->system
                                  ? coppice_solver_solve(job->solver, job->b, job->x)
                                  : coppice_solver_solve_transposed(job->solver, job->b, job->x)));
        report_time(&run->report, "solve");
    }
    return COPPICE_OK;
}

static void report_factor(report *out, const coppice_solver_info *info, bool is_hermitian)
{
    static const char *const titles[] = {[COPPICE_METHOD_CHOLESKY] = "Cholesky",
                                         [COPPICE_METHOD_LDLT] = "LDL^T",
                                         [COPPICE_METHOD_LU] = "LU"};
    report_integer(out, "perturbed_pivots", info->perturbed_pivots);
    double seconds = reported_time(out, "factor");
    report_line(out, "factor    %.3g s, %.3g Gflop/s, by %s%s", seconds,
                1e-9 * info->factor_flops / seconds,
                is_hermitian && info->method == COPPICE_METHOD_LDLT ? "LDL^H"
                                                                    : titles[info->method],
                info->precision == COPPICE_PRECISION_MIXED ? " in float" : "");
    if (info->perturbed_pivots > 0 || info->analyses > 1) {
        report_line(out, "          %" PRId64 " perturbed pivot%s, %" PRId64 " analys%s",
                    info->perturbed_pivots, plural(info->perturbed_pivots, "s"), info->analyses,
                    info->analyses > 1 ? "es" : "is");
    }
}

static void report_unknown(report *out, bool is_complex)
{
    static const char *const keys[] = {"log_determinant", "determinant_sign", "inertia",
                                       "null_pivots",     "min_pivot_ratio",  "min_pivot_column",
                                       "nearly_singular"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        report_json(out, keys[i], json_null());
    }
    if (is_complex) {
        report_json(out, "determinant_argument", json_null());
    }
}

static void report_pivots(report *out, const coppice_pivots *pivots)
{
    report_number(out, "min_pivot_ratio", pivots->min_ratio);
    report_integer(out, "min_pivot_column", pivots->min_column);
    report_json(out, "nearly_singular", json_boolean(pivots->nearly_singular));
    report_line(out, "          smallest pivot ratio %.2g", pivots->min_ratio);
}

static void report_inertia(report *out, const coppice_inertia *inertia, bool is_complex)
{
    report_number(out, "log_determinant", inertia->log_determinant);
    bool has_signs = inertia->positive >= 0;
    bool has_real_determinant = !is_complex || has_signs || inertia->zero > 0;
    report_json(out, "determinant_sign",
                has_real_determinant ? json_integer(inertia->determinant_sign) : json_null());
    if (is_complex) {
        report_number(out, "determinant_argument",
                      inertia->zero > 0 ? NAN : inertia->determinant_argument);
    }
    report_json(out, "inertia",
                has_signs ? json_pack("[III]", (json_int_t)inertia->positive,
                                      (json_int_t)inertia->negative, (json_int_t)inertia->zero)
                          : json_null());
    report_integer(out, "null_pivots", inertia->zero);
    char determinant[80];
    if (inertia->zero > 0) {
        snprintf(determinant, sizeof determinant, "singular, with %" PRId64 " null pivot%s",
                 inertia->zero, plural(inertia->zero, "s"));
    } else if (!has_real_determinant) {
        snprintf(determinant, sizeof determinant, "ln |det| %.12g, argument %.10g",
                 inertia->log_determinant, inertia->determinant_argument);
    } else {
        snprintf(determinant, sizeof determinant, "ln %s %.12g",
                 inertia->determinant_sign > 0 ? "det" : "-det", inertia->log_determinant);
    }
    if (!has_signs) {
        report_line(out, "det       %.3g s: %s", reported_time(out, "inertia"), determinant);
        return;
    }
    report_line(
        out, "inertia   %.3g s: %" PRId64 " positive, %" PRId64 " negative, %" PRId64 " zero; %s",
        reported_time(out, "inertia"), inertia->positive, inertia->negative, inertia->zero,
        determinant);
}

static void report_solve(report *out, const coppice_solver_info *info, int64_t columns)
{
    report_number(out, "backward_error", info->backward_error);
    report_integer(out, "refinements", info->refinements);
    report_line(out, "solve     %.3g s for %" PRId64 " right-hand side%s: backward error %.2g",
                reported_time(out, "solve"), columns, plural(columns, "s"), info->backward_error);
}

/* Even the solve may factor again by another method, so all is reported after it. */
coppice_status factor_and_solve(command *run, problem *job)
{
    report *out = &run->report;
    findings found = {.pivots.size = sizeof found.pivots, .inertia.size = sizeof found.inertia};
    coppice_status status = report_status(out, take_phases(run, job, &found));
    coppice_solver_info info = {.size = sizeof info};
    TRY(coppice_solver_get_info(job->solver, &info));
    report_plan(out, &info);
    if (status == COPPICE_NOT_POSITIVE_DEFINITE) {
        report_integer(out, "column", info.failed_column);
    }
    bool is_complex = job->scalar == COPPICE_COMPLEX;
    if (found.is_known) {
        report_factor(out, &info, is_complex && found.inertia.positive >= 0);
        report_pivots(out, &found.pivots);
        report_inertia(out, &found.inertia, is_complex);
    } else if (found.is_in_doubt || found.is_skipped) {
        report_factor(out, &info, false);
        report_unknown(out, is_complex);
    }
    if (found.is_in_doubt) {
        report_line(out, "inertia   %.3g s: unknown", reported_time(out, "inertia"));
    }
    if (status == COPPICE_OK) {
        report_solve(out, &info, vector_count(run, job->x));
    }
    return status;
}
