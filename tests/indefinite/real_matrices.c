/* The public matrices of $COPPICE_TEST_DATA/indefinite against the answers in its expected.tsv. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/solved.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_NAME, LOG_DETERMINANT = 4, NEGATIVE = 7, ZERO, FIELDS };

static const char *find_data(void)
{
    return why_no_public_data("indefinite");
}

static entry_list read_entries(const char *file)
{
    coppice_sparse *triplets = NULL;
    EXPECT_OK(coppice_read_matrix(public_data_path("indefinite", file), &triplets));
    entry_list a = entries_of(triplets);
    coppice_sparse_free(triplets);
    return a;
}

static void expect_listed_answers(const factored *system, const entry_list *a, char *const *fields)
{
    int zero = (int)strtol(fields[ZERO], NULL, 10);
    expect_solves_in_range(system, a, 1);
    double found = expect_inertia(system, strtol(fields[NEGATIVE], NULL, 10), zero);
    double *b = draw_values(&(dice){(uint64_t)test_run()->first_seed}, 3 * (size_t)a->rows);
    if (zero > 0) {
        free(null_space_of(system, a, zero));
        EXPECT_STATUS(try_solve(system, (solve_request){.sides = 1}, b, b), COPPICE_SINGULAR);
    } else {
        double listed = strtod(fields[LOG_DETERMINANT], NULL);
        EXPECT_NEAR(found, listed, 1e-8 * fabs(listed));
        double *x = solution_of(system, b, 3, true);
        expect_accurate(a, b, x, 3);
        free(x);
    }
    free(b);
    EXPECT_NEAR(info_of(system).analyses, 1, 0);
}

static void check_matrix(char *const *fields, bool has_small_pieces)
{
    entry_list a = read_entries(fields[FILE_NAME]);
    input_style style = draw_style(&(dice){(uint64_t)test_run()->first_seed + a.count});
    describe_case("%s; %s", fields[FILE_NAME], style_text(&style));
    /* Larger matrices get larger pieces, to keep the tasks few. */
    const coppice_solver_options *small =
        OPTIONS(.tile_size = 25 + a.rows / 100, .subtree_bytes = 32768 + 64L * a.rows);
    factored system = solver_in(shared_context(), &a, &style, has_small_pieces ? small : NULL);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_listed_answers(&system, &a, fields);
    free_factored(&system);
    free_entries(&a);
}

static int check_by_default(char *const *fields)
{
    check_matrix(fields, false);
    return 1;
}

static int check_in_small_pieces(char *const *fields)
{
    check_matrix(fields, true);
    return 1;
}

static int check_after_earlier_iterate(char *const *fields)
{
    const char *name = fields[FILE_NAME];
    const char *file = strstr(name, "case1354pegase") != NULL ? "earlier/case1354pegase_5.mtx.gz"
                       : strstr(name, "cvxqp3_m") != NULL     ? "earlier/cvxqp3_m_iter0.mtx.gz"
                                                              : NULL;
    if (file == NULL) {
        return 0;
    }
    describe_case("%s after %s", name, file);
    entry_list earlier = read_entries(file);
    entry_list a = read_entries(name);
    factored system = solver_of(&earlier, NULL);
    expect_solves_in_range(&system, &earlier, 1);
    coppice_matrix_free(system.matrix);
    system.matrix = create_matrix(system.context, &a, &system.style);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_listed_answers(&system, &a, fields);
    free_factored(&system);
    free_entries(&earlier);
    free_entries(&a);
    return 1;
}

/* `check` returns how many matrices it has checked, and this the sum. */
static int check_each_line(int (*check)(char *const *fields))
{
    FILE *list = fopen(public_data_path("indefinite", "expected.tsv"), "r");
    EXPECT(list != NULL, "cannot open expected.tsv");
    char line[1024];
    int checked = 0;
    for (int number = 0; fgets(line, sizeof line, list) != NULL; number++) {
        char *fields[FIELDS];
        char *rest = line;
        for (int k = 0; k < FIELDS; k++) {
            fields[k] = strsep(&rest, "\t");
            EXPECT(fields[k] != NULL, "line %d of expected.tsv is too short", number + 1);
        }
        checked += number > 0 ? check(fields) : 0;
    }
    fclose(list);
    return checked;
}

static void with_default_settings(void **state)
{
    (void)state;
    assert_true(check_each_line(check_by_default) > 0);
}

static void with_small_pieces(void **state)
{
    (void)state;
    assert_true(check_each_line(check_in_small_pieces) > 0);
}

static void with_the_analysis_of_an_earlier_iterate(void **state)
{
    (void)state;
    assert_int_equal(check_each_line(check_after_earlier_iterate), 2);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(with_default_settings),
    cmocka_unit_test(with_the_analysis_of_an_earlier_iterate)};

const test_group real_matrices_group = {"real_matrices", tests, COUNT_OF(tests), find_data};

static const struct CMUnitTest in_pieces[] = {cmocka_unit_test(with_small_pieces)};

const test_group real_pieces_group = {"real_pieces", in_pieces, COUNT_OF(in_pieces), find_data};
