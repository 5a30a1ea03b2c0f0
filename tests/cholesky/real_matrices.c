/* The public matrices of $COPPICE_TEST_DATA/spd against the answers in its expected.tsv. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct listed_matrix {
    const char *file;
    double n;
    double entries;
    double log_determinant;
} listed_matrix;

/* Valid until the next call. */
static const char *find_data(void)
{
    return why_no_public_data("spd");
}

static listed_matrix parse_line(char *line)
{
    listed_matrix listed = {.file = strsep(&line, "\t")};
    EXPECT(line != NULL, "expected.tsv has no figures for %s", listed.file);
    listed.n = strtod(line, &line);
    listed.entries = strtod(line, &line);
    listed.log_determinant = strtod(line, &line);
    return listed;
}

/* For b = ones, a drawn b, and x = ones; call by call, and in a graph. */
static void expect_solves_for_loads(dice *random, const factored *system, const entry_list *a)
{
    enum { SIDES = 3 };
    double *b = draw_values(random, (size_t)SIDES * a->rows);
    for (int i = 0; i < a->rows; i++) {
        b[i] = 1;
    }
    double *product = product_of(a, b, 1);
    memcpy(b + 2L * a->rows, product, a->rows * sizeof *b);
    double *x = solution_of(system, b, SIDES, false);
    expect_backward_error(a, b, x, SIDES, REFINED_ERROR);
    coppice_vector *vector = create_vector(system->context, a->rows, SIDES, b);
    EXPECT_OK(coppice_begin(system->context));
    EXPECT_OK(coppice_cholesky_solve(system->cholesky, vector, vector));
    EXPECT_OK(coppice_end(system->context));
    coppice_vector_free(vector);
    free(product);
    free(b);
    free(x);
}

static void check_matrix(dice *random, const listed_matrix *listed)
{
    input_style style = draw_style(random);
    describe_case("%s; %s", listed->file, style_text(&style));
    coppice_sparse *triplets = NULL;
    EXPECT_OK(coppice_read_matrix(public_data_path("spd", listed->file), &triplets));
    entry_list a = entries_of(triplets);
    coppice_sparse_free(triplets);

    factored system = factored_in(shared_context(), &a, &style, NULL);
    EXPECT_NEAR(coppice_matrix_rows(system.matrix), listed->n, 0);
    EXPECT_NEAR(coppice_matrix_entries(system.matrix), listed->entries, 0);
    coppice_pivots pivots = pivots_of(&system);
    bool is_nearly_singular = strstr(listed->file, "bloweybq") != NULL;
    EXPECT_NEAR(pivots.log_determinant, listed->log_determinant,
                (is_nearly_singular ? 1e-4 : 1e-9) * fabs(listed->log_determinant));
    /* Its pivots are about 1e-13, and sound. */
    if (strstr(listed->file, "crystm01") != NULL) {
        EXPECT(!pivots.nearly_singular, "a pivot ratio of %g is warned about", pivots.min_ratio);
    }
    expect_solves_for_loads(random, &system, &a);
    free_factored(&system);
    free_entries(&a);
}

static void every_listed_matrix_is_solved(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    FILE *list = fopen(public_data_path("spd", "expected.tsv"), "r");
    EXPECT(list != NULL, "cannot open %s", public_data_path("spd", "expected.tsv"));
    char line[512];
    int lines = 0;
    while (fgets(line, sizeof line, list) != NULL) {
        if (lines++ > 0) {
            listed_matrix listed = parse_line(line);
            check_matrix(&random, &listed);
        }
    }
    fclose(list);
    EXPECT(lines > 1, "expected.tsv lists no matrix");
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(every_listed_matrix_is_solved)};

const test_group real_matrices_group = {"real_matrices", tests, COUNT_OF(tests), find_data};
