/* Both methods against the textbook's recurrence, on drawn chains. */
#include "tests/chain/chains.h"

#include <stdlib.h>

__extension__ typedef unsigned __int128 wide;

/* For matrices i to j: the least cost, and the first matrix after which a cheapest order splits. */
typedef struct cell {
    wide least;
    int split;
} cell;

static cell *recurrence(int n, const int64_t *d)
{
    cell *table = job_allocate((size_t)n * n, sizeof *table);
    for (int i = n - 1; i >= 0; i--) {
        for (int j = i + 1; j < n; j++) {
            cell best = {~(wide)0, 0};
            for (int k = i; k < j; k++) {
                wide tried = table[i * n + k].least + table[j * n + k + 1].least +
                             (wide)d[i] * d[k + 1] * d[j + 1];
                best = tried < best.least ? (cell){tried, k} : best;
            }
            table[i * n + j] = table[j * n + i] = best;
        }
    }
    return table;
}

typedef struct run {
    int first;
    int last;
} run;

/* Multiplies the order out. Of equal splits the table promises the first. */
static void expect_cheapest(coppice_chain *chain, int n, const int64_t *d, const cell *table,
                            run asked, bool by_table)
{
    int count = asked.last - asked.first + 1;
    answer found = answer_for(chain, asked.first, count);
    run *operands = job_allocate(2 * (size_t)count, sizeof *operands);
    for (int m = 0; m < count; m++) {
        operands[m] = (run){asked.first + m, asked.first + m};
    }
    wide spent = 0;
    for (int s = 0; s < count - 1; s++) {
        run left = operands[found.steps[s].left];
        run right = operands[found.steps[s].right];
        EXPECT(left.last + 1 == right.first, "step %d joins no neighbours", s);
        EXPECT(!by_table || table[left.first * n + right.last].split == left.last,
               "step %d has another split", s);
        spent += (wide)d[left.first] * d[right.first] * d[right.last + 1];
        operands[count + s] = (run){left.first, right.last};
    }
    run all = operands[2 * count - 2];
    EXPECT(all.first == asked.first && all.last == asked.last, "the order leaves matrices out");
    EXPECT(spent == table[asked.first * n + asked.last].least, "the order is not the cheapest");
    EXPECT(spent == ((wide)found.cost.high << 64U | found.cost.low), "the order does not cost %s",
           found.cost.decimal);
    free(operands);
    free(found.steps);
}

static void compare(dice *random, int n, int64_t largest)
{
    int64_t *d = draw_chain(random, n, largest);
    cell *table = recurrence(n, d);
    for (int by_table = 0; by_table < 2; by_table++) {
        coppice_chain *chain =
            ordered(shared_context(), n, d, by_table ? COPPICE_CHAIN_TABLE : COPPICE_CHAIN_POLYGON);
        expect_cheapest(chain, n, d, table, (run){0, n - 1}, by_table);
        for (int part = 0; by_table && part <= n / 100; part++) {
            int first = draw_below(random, n);
            expect_cheapest(chain, n, d, table, (run){first, first + draw_below(random, n - first)},
                            true);
        }
        coppice_chain_free(chain);
    }
    free(table);
    free(d);
}

static void short_chains(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        dice random = {(uint64_t)seed};
        int n = 1 + draw_below(&random, draw_one_in(&random, 8) ? 130 : 34);
        int64_t largest = draw_one_in(&random, 3) ? 1 + draw_below(&random, 6)
                                                  : largest_dimensions[seed % ARITHMETICS];
        describe_case("seed %d: %d matrices up to %lld", seed, n, (long long)largest);
        compare(&random, n, largest);
    }
}

static void chains_of_many_tiles(void **state)
{
    (void)state;
    static const int lengths[ARITHMETICS] = {640, 543, 512, 520};
    for (int a = 0; a < ARITHMETICS; a++) {
        dice random = {(uint64_t)(test_run()->first_seed + job_ranks() * ARITHMETICS + a)};
        describe_case("%d matrices up to %lld", lengths[a], (long long)largest_dimensions[a]);
        compare(&random, lengths[a], largest_dimensions[a]);
    }
}

/* Equal dimensions cost the most that their size allows, so they come nearest to overflowing. */
static void equal_dimensions_of_every_size(void **state)
{
    (void)state;
    enum { N = 37 };
    int64_t d[N + 1];
    for (int64_t size = 1; size <= UINT32_MAX && job_ranks() == 1; size += size / 16 + 1) {
        for (int v = 0; v <= N; v++) {
            d[v] = size;
        }
        describe_case("dimensions of %lld", (long long)size);
        cell *table = recurrence(N, d);
        coppice_chain *chain = ordered(shared_context(), N, d, COPPICE_CHAIN_TABLE);
        expect_cheapest(chain, N, d, table, (run){0, N - 1}, true);
        coppice_chain_free(chain);
        free(table);
    }
}

static void long_chains_pass_the_checker(void **state)
{
    (void)state;
    enum { N = 30000 };
    for (int seed = 0; seed < 12; seed++) {
        dice random = {(uint64_t)seed};
        describe_case("seed %d", seed);
        int64_t *d = draw_chain(&random, N, largest_dimensions[seed % ARITHMETICS]);
        coppice_chain *chain = ordered(shared_context(), N, d, COPPICE_CHAIN_AUTO);
        answer found = answer_for(chain, 0, N);
        EXPECT_OK(coppice_check_chain(N, d, found.steps, &found.cost));
        coppice_chain_free(chain);
        free(found.steps);
        free(d);
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(short_chains),
                                          cmocka_unit_test(chains_of_many_tiles),
                                          cmocka_unit_test(equal_dimensions_of_every_size),
                                          cmocka_unit_test(long_chains_pass_the_checker)};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
