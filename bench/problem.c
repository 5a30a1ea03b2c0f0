#include "bench/problem.h"

#include "tests/support/job.h"

#include <complex.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool succeeded(const problem *system, coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "%s: %s\n", system->name, coppice_last_message());
    }
    return status == COPPICE_OK;
}

static bool succeeded_on_all_ranks(const problem *system, coppice_status status)
{
    return job_max(!succeeded(system, status)) == 0;
}

static char *joined_path(const char *folder, const char *name, const char *suffix)
{
    size_t size = strlen(folder) + strlen(name) + strlen(suffix) + sizeof "/";
    char *path = job_allocate(size, 1);
    snprintf(path, size, "%s/%s%s", folder, name, suffix);
    return path;
}

char *problem_path(const problem *system, const char *folder, const char *suffix)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        job_abort("cannot make %s: %s", folder, strerror(errno));
    }
    char *path = joined_path(folder, system->name, suffix);
    /* Many tools take a colon for the end of a host's name. */
    char *colon = strchr(path + strlen(folder), ':');
    if (colon != NULL) {
        *colon = '-';
    }
    return path;
}

size_t problem_dense_count(const problem *system)
{
    return (size_t)system->n * system->width * system->settings->right_hand_sides;
}

static coppice_status read_file(const problem *system, coppice_sparse **matrix)
{
    if (system->settings->kind != DEFINITE) {
        return coppice_read_any_matrix(system->source, NULL, matrix, NULL);
    }
    if (strpbrk(system->source, "/.") != NULL) {
        return coppice_read_laplacian(system->source, matrix);
    }
    char *path = joined_path(system->settings->graph_folder, system->source, ".graph");
    coppice_status status = coppice_read_laplacian(path, matrix);
    free(path);
    return status;
}

/* Every rank reads the whole of a file, and passes on a slice of its entries. */
static coppice_sparse slice_of(const coppice_sparse *whole, int width)
{
    int64_t first = job_first_row(whole->entries, job_rank());
    coppice_sparse slice = *whole;
    slice.entries = job_first_row(whole->entries, job_rank() + 1) - first;
    slice.row_index = (const int32_t *)whole->row_index + first;
    slice.column_index = (const int32_t *)whole->column_index + first;
    slice.values += first * width;
    return slice;
}

static bool load_matrix(problem *system)
{
    bool generated = coppice_is_matrix_spec(system->source);
    coppice_status status = generated ? coppice_generate_matrix(system->source, job_rank(),
                                                                job_ranks(), &system->loaded)
                                      : read_file(system, &system->loaded);
    if (!succeeded_on_all_ranks(system, status)) {
        return false;
    }
    bool is_unsymmetric = system->settings->kind == UNSYMMETRIC;
    if (system->loaded->storage != (is_unsymmetric ? COPPICE_GENERAL : COPPICE_LOWER) ||
        system->loaded->rows != system->loaded->columns) {
        fprintf(stderr, "%s: the matrix is not stored as %s\n", system->name,
                is_unsymmetric ? "square and general" : "symmetric");
        return false;
    }
    system->width = system->loaded->scalar == COPPICE_COMPLEX ? 2 : 1;
    if (system->width == 2 && system->settings->kind == DEFINITE) {
        fprintf(stderr, "%s: the matrix is complex; see --complex\n", system->name);
        return false;
    }
    system->share = generated ? *system->loaded : slice_of(system->loaded, system->width);
    system->n = system->share.rows;
    return true;
}

static double exact_solution(int64_t row, int64_t column)
{
    return 1 + (double)(row * column % 11) / 8;
}

static void add_term(const problem *system, double *b, int64_t row, double complex term)
{
    b[row * system->width] += creal(term);
    if (system->width == 2) {
        b[2 * row + 1] += cimag(term);
    }
}

static void make_right_hand_sides(problem *system)
{
    const int32_t *rows = system->share.row_index;
    const int32_t *columns = system->share.column_index;
    bool mirrors = system->share.storage != COPPICE_GENERAL;
    system->b = job_allocate(problem_dense_count(system), sizeof *system->b);
    for (int side = 0; side < system->settings->right_hand_sides; side++) {
        double *b = system->b + side * system->n * system->width;
        for (int64_t k = 0; k < system->share.entries; k++) {
            int32_t i = rows[k] - 1;
            int32_t j = columns[k] - 1;
            const double *parts = system->share.values + k * system->width;
            double complex a = parts[0] + (system->width == 2 ? parts[1] * I : 0);
            add_term(system, b, i, a * exact_solution(j, side));
            if (mirrors && i != j) {
                a = system->share.is_hermitian ? conj(a) : a;
                add_term(system, b, j, a * exact_solution(i, side));
            }
        }
        job_sum(b, system->n * system->width);
    }
}

static bool load_ordering(problem *system)
{
    static const char *const suffixes[] = {".txt", ".txt.gz"};
    coppice_status status = COPPICE_OK;
    for (int i = 0; i < 2 && system->ordering == NULL; i++) {
        char *path = problem_path(system, system->settings->ordering_folder, suffixes[i]);
        if (job_max(access(path, F_OK) != 0) == 0) {
            system->ordering = job_allocate(system->n, sizeof *system->ordering);
            status = coppice_read_permutation(path, system->n, 1, system->ordering);
        }
        free(path);
    }
    return succeeded_on_all_ranks(system, status);
}

void problem_keep_ordering(problem *system, int64_t *ordering)
{
    system->ordering = ordering;
    if (system->settings->ordering_folder != NULL && job_rank() == 0) {
        char *path = problem_path(system, system->settings->ordering_folder, ".txt");
        succeeded(system, coppice_write_permutation(path, system->n, 1, ordering));
        free(path);
    }
}

problem *problem_load(const settings *chosen, const char *source)
{
    problem *system = job_allocate(1, sizeof *system);
    system->settings = chosen;
    system->source = source;
    const char *file = basename(source);
    snprintf(system->name, sizeof system->name, "%.*s", (int)strcspn(file, "."), file);
    if (!load_matrix(system) || (chosen->ordering_folder != NULL && !load_ordering(system))) {
        problem_free(system);
        return NULL;
    }
    make_right_hand_sides(system);
    return system;
}

void problem_free(problem *system)
{
    coppice_sparse_free(system->loaded);
    free(system->rows.offsets);
    free(system->rows.columns);
    free(system->rows.values);
    free(system->b);
    free(system->ordering);
    free(system);
}

/* Insertion costs nothing here, as the entries of a row come sorted or nearly so. */
static void insert_in_row(compressed_rows *rows, int32_t row, int32_t end, int32_t column,
                          const double *value, size_t width)
{
    for (; end > rows->offsets[row] && rows->columns[end - 1] > column; end--) {
        rows->columns[end] = rows->columns[end - 1];
        memcpy(rows->values + end * width, rows->values + (end - 1) * width, width * sizeof *value);
    }
    rows->columns[end] = column;
    memcpy(rows->values + end * width, value, width * sizeof *value);
}

const compressed_rows *problem_rows(problem *system)
{
    compressed_rows *rows = &system->rows;
    if (rows->offsets != NULL) {
        return rows;
    }
    const coppice_sparse *a = &system->share;
    if (a->entries > INT32_MAX) {
        job_abort("%s has too many entries for 32-bit offsets", system->name);
    }
    const int32_t *row_of = a->row_index;
    const int32_t *column_of = a->column_index;
    rows->offsets = job_allocate(system->n + 1, sizeof *rows->offsets);
    rows->columns = job_allocate(a->entries, sizeof *rows->columns);
    rows->values = job_allocate(a->entries * system->width, sizeof *rows->values);
    for (int64_t k = 0; k < a->entries; k++) {
        rows->offsets[row_of[k]]++;
    }
    int32_t *ends = job_allocate(system->n, sizeof *ends);
    for (int64_t row = 0; row < system->n; row++) {
        ends[row] = rows->offsets[row];
        rows->offsets[row + 1] += rows->offsets[row];
    }
    for (int64_t k = 0; k < a->entries; k++) {
        int32_t row = row_of[k] - 1;
        insert_in_row(rows, row, ends[row]++, column_of[k] - 1, a->values + k * system->width,
                      system->width);
    }
    free(ends);
    return rows;
}

static coppice_status check_whole(const problem *system, double *x, double tolerance, double *error)
{
    coppice_sparse *whole = NULL;
    if (job_ranks() > 1 && coppice_is_matrix_spec(system->source)) {
        coppice_status status = coppice_generate_matrix(system->source, 0, 1, &whole);
        if (status != COPPICE_OK) {
            return status;
        }
    }
    coppice_dense b = {.size = sizeof b,
                       .rows = system->n,
                       .columns = system->settings->right_hand_sides,
                       .values = system->b,
                       .scalar = system->share.scalar};
    coppice_dense solution = b;
    solution.values = x;
    coppice_status status =
        coppice_check_solution(whole ? whole : system->loaded, &b, &solution, tolerance, error);
    coppice_sparse_free(whole);
    return status;
}

bool problem_check(const problem *system, double *x, double tolerance, double *backward_error)
{
    return succeeded_on_all_ranks(
        system, job_rank() == 0 ? check_whole(system, x, tolerance, backward_error) : COPPICE_OK);
}
