/* The R-MAT generator. */
#include "formats/generate/graph_specs.h"
#include "tests/formats/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static coppice_sparse *generate(const char *spec, uint64_t seed, int part, int parts)
{
    coppice_sparse *matrix = NULL;
    assert_ok(coppice_generate_seeded_matrix(spec, seed, part, parts, &matrix));
    return matrix;
}

static bool lies_at(const coppice_sparse *share, const coppice_sparse *whole, int64_t first)
{
    size_t count = (size_t)share->entries;
    return share->rows == whole->rows && first + share->entries <= whole->entries &&
           memcmp(share->row_index, (const int32_t *)whole->row_index + first,
                  count * sizeof(int32_t)) == 0 &&
           memcmp(share->column_index, (const int32_t *)whole->column_index + first,
                  count * sizeof(int32_t)) == 0 &&
           memcmp((const char *)share->values, (const char *)(whole->values + first),
                  count * sizeof(double)) == 0;
}

static void test_shares_make_up_the_whole(void **state)
{
    (void)state;
    static const int splits[] = {1, 2, 3, 7, 500};
    coppice_sparse *whole = generate("rmat:7:3", 5, 0, 1);
    for (size_t i = 0; i < COUNT(splits); i++) {
        int64_t first = 0;
        for (int part = 0; part < splits[i]; part++) {
            coppice_sparse *share = generate("rmat:7:3", 5, part, splits[i]);
            assert_true(lies_at(share, whole, first));
            first += share->entries;
            coppice_sparse_free(share);
        }
        assert_int_equal(first, whole->entries);
    }
    coppice_sparse_free(whole);
}

static void test_defaults_are_seed_1_and_degree_16(void **state)
{
    (void)state;
    coppice_sparse *plain = NULL;
    assert_ok(coppice_generate_matrix("rmat:6", 0, 1, &plain));
    for (uint64_t seed = 0; seed < 3; seed++) {
        coppice_sparse *seeded = generate("rmat:6:16", seed, 0, 1);
        assert_int_equal(seeded->entries == plain->entries && lies_at(seeded, plain, 0), seed == 1);
        coppice_sparse_free(seeded);
    }
    coppice_sparse_free(plain);
}

/* The id that each vertex was drawn as, plus 1. Fails unless the shuffle is a permutation. */
static uint32_t *unshuffle(uint64_t seed, int scale)
{
    char spec[24];
    snprintf(spec, sizeof spec, "rmat:%d", scale);
    graph_recipe graph;
    assert_ok(read_graph_spec(spec, seed, &graph));
    uint32_t *drawn_as = calloc((size_t)1 << scale, sizeof *drawn_as);
    assert_non_null(drawn_as);
    for (uint32_t id = 0; id >> scale == 0; id++) {
        uint32_t vertex = (uint32_t)shuffled(&graph, id);
        assert_int_equal(vertex >> scale, 0);
        assert_int_equal(drawn_as[vertex], 0);
        drawn_as[vertex] = id + 1;
    }
    return drawn_as;
}

static void test_shuffle_is_a_permutation_that_moves_ids(void **state)
{
    (void)state;
    for (int scale = 1; scale <= 18; scale++) {
        uint32_t *drawn_as = unshuffle((uint64_t)scale, scale);
        int unmoved = 0;
        for (uint32_t vertex = 0; vertex >> scale == 0; vertex++) {
            unmoved += drawn_as[vertex] == vertex + 1;
        }
        assert_true(unmoved <= 16);
        free(drawn_as);
    }
}

/* To five standard deviations. */
static void assert_frequency(int64_t count, double draws, double chance)
{
    assert_true(fabs((double)count - draws * chance) <= 5 * sqrt(draws * chance * (1 - chance)));
}

static void test_frequencies_of_quadrants_and_weights(void **state)
{
    (void)state;
    enum { SCALE = 9, ARCS = 400 << SCALE };
    static const double chances[] = {0.57, 0.19, 0.19, 0.05};
    int64_t quadrants[SCALE][4] = {{0}};
    int64_t weights[256] = {0};
    coppice_sparse *matrix = generate("rmat:9:400", 3, 0, 1);
    assert_int_equal(matrix->storage, COPPICE_GENERAL);
    uint32_t *drawn_as = unshuffle(3, SCALE);
    for (int64_t k = 0; k < matrix->entries; k++) {
        uint32_t from = drawn_as[((const int32_t *)matrix->row_index)[k] - 1] - 1;
        uint32_t to = drawn_as[((const int32_t *)matrix->column_index)[k] - 1] - 1;
        assert_int_not_equal(from, to);
        for (int level = 0; level < SCALE; level++) {
            quadrants[level][2 * (from >> level & 1) + (to >> level & 1)]++;
        }
        double weight = matrix->values[k];
        assert_true(weight >= 1 && weight <= 255 && weight == floor(weight));
        weights[(int)weight]++;
    }
    /* A loop falls in a diagonal quadrant at every level. */
    double diagonal = chances[0] + chances[3];
    assert_frequency(ARCS - matrix->entries, ARCS, pow(diagonal, SCALE));
    for (int k = 0; k < 4 * SCALE; k++) {
        double kept = k % 4 == 0 || k % 4 == 3 ? 1 - pow(diagonal, SCALE - 1) : 1;
        assert_frequency(quadrants[k / 4][k % 4], ARCS, chances[k % 4] * kept);
    }
    for (int weight = 1; weight <= 255; weight++) {
        assert_frequency(weights[weight], (double)matrix->entries, 1.0 / 255);
    }
    free(drawn_as);
    coppice_sparse_free(matrix);
}

static void test_last_share_of_the_largest_graph(void **state)
{
    (void)state;
    coppice_sparse *share = generate("rmat:30:262144", 1, INT32_MAX - 1, INT32_MAX);
    assert_int_equal(share->rows, 1 << 30);
    assert_in_range(share->entries, 131070, 131073);
    coppice_sparse_free(share);
}

static void test_bad_specs_are_refused(void **state)
{
    (void)state;
    const coppice_status invalid = COPPICE_INVALID_ARGUMENT;
    const refusal cases[] = {
        {"rmat:", invalid, "whole numbers"},
        {"rmat:0", invalid, "whole numbers"},
        {"rmat:4:", invalid, "whole numbers"},
        {"rmat:4:1.5", invalid, "whole numbers"},
        {"rmat:4:2:1", invalid, "whole numbers"},
        {"rmat:31", COPPICE_LIMIT_EXCEEDED, "2^31 vertices"},
        {"rmat:4:1e30", COPPICE_LIMIT_EXCEEDED, "arcs"},
        {"rmat:30:262144", COPPICE_OUT_OF_MEMORY, "rmat:30:262144"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        coppice_sparse *matrix = NULL;
        assert_failure(coppice_generate_matrix(cases[i].text, 0, 1, &matrix), cases[i].status,
                       cases[i].fragment);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shares_make_up_the_whole),
        cmocka_unit_test(test_defaults_are_seed_1_and_degree_16),
        cmocka_unit_test(test_shuffle_is_a_permutation_that_moves_ids),
        cmocka_unit_test(test_frequencies_of_quadrants_and_weights),
        cmocka_unit_test(test_last_share_of_the_largest_graph),
        cmocka_unit_test(test_bad_specs_are_refused),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
