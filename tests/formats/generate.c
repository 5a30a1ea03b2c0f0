/* Matrices that are made rather than listed: stencils, and the Laplacians of graphs. */
#include "tests/formats/support.h"

#include <stdlib.h>

static coppice_sparse *generate(const char *spec, int part, int parts)
{
    coppice_sparse *matrix = NULL;
    assert_ok(coppice_generate_matrix(spec, part, parts, &matrix));
    return matrix;
}

/* Entry by entry, from the distances between points. */
static void assert_stencil(const char *spec, int side, int n, int unknowns, double diagonal)
{
    double *expected = calloc((size_t)n * (size_t)n, sizeof *expected);
    assert_non_null(expected);
    for (int k = 0; k < n * n; k++) {
        int p = k / n / unknowns;
        int q = k % n / unknowns;
        int dx = abs(p % side - q % side);
        int dy = abs(p / side % side - q / side % side);
        int dz = abs(p / side / side - q / side / side);
        if (k / n == k % n) {
            expected[k] = diagonal;
        } else if (unknowns == 1 ? dx + dy + dz == 1 : dx <= 1 && dy <= 1 && dz <= 1) {
            expected[k] = -1;
        }
    }
    assert_matrix(generate(spec, 0, 1), n, n, expected);
    free(expected);
}

static void test_stencils_match_their_definitions(void **state)
{
    (void)state;
    assert_stencil("poisson2d:1", 1, 1, 1, 4);
    assert_stencil("Poisson2D:5", 5, 25, 1, 4);
    assert_stencil("poisson3d:4", 4, 64, 1, 6);
    assert_stencil("solid3d:1", 1, 3, 3, 81);
    assert_stencil("solid3d:4", 4, 192, 3, 81);
}

/* Entry (p, q) of the block with this letter, on a grid of side^3 points. */
static double block_entry(char letter, int side, int p, int q)
{
    int dx = p % side - q % side;
    int dy = p / side % side - q / side % side;
    int dz = p / side / side - q / side / side;
    int distance = abs(dx) + abs(dy) + abs(dz);
    double identity = distance == 0;
    switch (letter) {
    case 'I':
        return identity;
    case '-':
        return distance == 0 ? -1 : 0;
    case 'e':
        return 1e-4 * identity;
    case 'K':
        return 6 * identity - (distance == 1);
    case 'S':
        return 5.5 * identity - (distance == 1);
    case 'x':
    case 'y':
    case 'z':
        return identity - (distance == 1 && (int[]){dx, dy, dz}[letter - 'x'] == 1);
    default:
        return 0;
    }
}

/* `letters` names the blocks of the lower triangle, by rows. */
static void assert_blocks(const char *spec, int side, int fields, const char *letters)
{
    int points = side * side * side;
    int n = fields * points;
    double *expected = calloc((size_t)n * (size_t)n, sizeof *expected);
    assert_non_null(expected);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            char letter = letters[i / points * (i / points + 1) / 2 + j / points];
            expected[i * n + j] = block_entry(letter, side, i % points, j % points);
            expected[j * n + i] = expected[i * n + j];
        }
    }
    assert_matrix(generate(spec, 0, 1), n, n, expected);
    free(expected);
}

static void test_indefinite_stencils_match_their_definitions(void **state)
{
    (void)state;
    assert_blocks("shifted3d:4", 4, 1, "S");
    assert_blocks("kkt3d:1", 1, 3, "I0eK-0");
    assert_blocks("kkt3d:4", 4, 3, "I0eK-0");
    assert_blocks("stokes3d:1", 1, 4, "K0K00Kxyz0");
    assert_blocks("stokes3d:4", 4, 4, "K0K00Kxyz0");
}

static void test_convection_matches_its_definition(void **state)
{
    (void)state;
    enum { SIDE = 4, N = SIDE * SIDE * SIDE };
    double expected[N * N];
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            expected[i * N + j] = block_entry('K', SIDE, i, j) * (j < i ? 1.5 : j > i ? 0.5 : 1);
        }
    }
    assert_matrix(generate("convection3d:4", 0, 1), N, N, expected);
    assert_matrix(generate("convection3d:1", 0, 1), 1, 1, expected);
}

static void assert_shares_make_up(const char *spec)
{
    coppice_sparse *whole = generate(spec, 0, 1);
    for (int parts = 2; parts < 200; parts *= 7) {
        int64_t done = 0;
        for (int part = 0; part < parts; part++) {
            coppice_sparse *share = generate(spec, part, parts);
            size_t count = (size_t)share->entries;
            assert_int_equal(share->rows, whole->rows);
            assert_in_range(done + share->entries, 0, whole->entries);
            assert_memory_equal(share->row_index, (const int32_t *)whole->row_index + done,
                                count * sizeof(int32_t));
            assert_memory_equal(share->column_index, (const int32_t *)whole->column_index + done,
                                count * sizeof(int32_t));
            assert_memory_equal(share->values, whole->values + done, count * sizeof(double));
            done += share->entries;
            coppice_sparse_free(share);
        }
        assert_int_equal(done, whole->entries);
    }
    coppice_sparse_free(whole);
}

static void test_shares_make_up_the_whole(void **state)
{
    (void)state;
    assert_shares_make_up("solid3d:3");
    assert_shares_make_up("kkt3d:4");
    assert_shares_make_up("stokes3d:3");
    assert_shares_make_up("convection3d:4");

    coppice_sparse *last = generate("poisson2d:46340", 999999, 1000000);
    assert_int_equal(((const int32_t *)last->row_index)[last->entries - 1], 46340 * 46340);
    coppice_sparse_free(last);
}

static void test_bad_specs_are_refused(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"poisson4d:3", COPPICE_INVALID_ARGUMENT, "not a matrix generator"},
        {"poisson2d:", COPPICE_INVALID_ARGUMENT, "whole number"},
        {"poisson2d:0", COPPICE_INVALID_ARGUMENT, "whole number"},
        {"poisson2d:2.5", COPPICE_INVALID_ARGUMENT, "whole number"},
        {"poisson2d:3x3", COPPICE_INVALID_ARGUMENT, "whole number"},
        {"poisson2d:46341", COPPICE_LIMIT_EXCEEDED, "2147488281 rows"},
        {"kkt3d:895", COPPICE_LIMIT_EXCEEDED, "2150752125 rows"},
        {"stokes3d:813", COPPICE_LIMIT_EXCEEDED, "2149471188 rows"},
        {"solid3d:99999999999999999999999", COPPICE_LIMIT_EXCEEDED, "limit"},
    };
    coppice_sparse *matrix = NULL;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_failure(coppice_generate_matrix(cases[i].text, 0, 1, &matrix), cases[i].status,
                       cases[i].fragment);
    }
    assert_failure(coppice_generate_matrix("solid3d:2", 2, 2, &matrix), COPPICE_INVALID_ARGUMENT,
                   "part 2");
    assert_true(coppice_is_matrix_spec("solid3d:x"));
    assert_false(coppice_is_matrix_spec("./solid3d:4"));
}

/* A path 1-2-4, and the lone vertices 3 and 5. */
static void test_spellings_of_one_graph(void **state)
{
    (void)state;
    static const char *const files[] = {
        "5 2\n2\n1 4\n\n2\n\n",
        "A title\r\n% note\r\n5 2 0\r\n2\r\n% note\r\n1,4 \r\n\r\n2",
        "5 2 1\n2 9\n1 9 4 7\n\n2 7\n\n\n\n",
        "5 2 111 2\n1 5 5 2 9\n1 5 5 1 9 4 7\n1 5 5\n1 5 5 2 7\n1 5 5\n",
        "5 2 010\n3 2\n3 1 4\n3\n3 2\n3\n",
        "5 4\n2 2 1 1\n1 1 4\n\n2\n\n",
        (GENERAL "5 5 4\n1 2 9\n4 2 -3\n2 4 1\n3 3 8\n"),
    };
    static const double expected[] = {2, -1, 0, 0,  0, -1, 3, 0, -1, 0, 0, 0, 1,
                                      0, 0,  0, -1, 0, 2,  0, 0, 0,  0, 0, 1};
    for (size_t i = 0; i < COUNT(files); i++) {
        coppice_sparse *matrix = NULL;
        assert_ok(coppice_read_laplacian(input_file(files[i]), &matrix));
        assert_int_equal(matrix->entries, 7);
        assert_matrix(matrix, 5, 5, expected);
    }
}

static void test_bad_graphs_are_refused(void **state)
{
    (void)state;
    const coppice_status malformed = COPPICE_MALFORMED_INPUT;
    const refusal cases[] = {
        {"3\n", malformed, "number of edges is missing"},
        {"3 2 2\n", malformed, "format 2"},
        {"3 2\n2\n1 3\n", malformed, "line 3: the file is truncated"},
        {"3 2\n2\n1 4\n2\n", malformed, "line 3: the neighbour 4 is out of range 1..3"},
        {"3 1\n2\n1 3\n2\n", malformed, "line 3: more than the 1 edges"},
        {"3 2\n2\n\n1 3\n2\n", malformed, "line 5: more lines than the 3 vertices"},
        {"2 1 1\n2 5\n1\n", malformed, "line 3: a value is missing"},
        {"2000000000 1000000000000\n2\n", malformed, "truncated"},
        {GENERAL "2 3 0\n", COPPICE_NOT_SQUARE, "not a graph"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        coppice_sparse *matrix = NULL;
        assert_failure(coppice_read_laplacian(input_file(cases[i].text), &matrix), cases[i].status,
                       cases[i].fragment);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stencils_match_their_definitions),
        cmocka_unit_test(test_indefinite_stencils_match_their_definitions),
        cmocka_unit_test(test_convection_matches_its_definition),
        cmocka_unit_test(test_shares_make_up_the_whole),
        cmocka_unit_test(test_bad_specs_are_refused),
        cmocka_unit_test(test_spellings_of_one_graph),
        cmocka_unit_test(test_bad_graphs_are_refused),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
