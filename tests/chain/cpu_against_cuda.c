/* The CPU and CUDA implementations of the table, on chains that a GPU cuts into several tiles. */
#include "tests/chain/chains.h"

#include <stdlib.h>
#include <string.h>

enum { N = 2100, PARTS = 12, STRIDE = 83 };

static answer on_cores[ARITHMETICS][PARTS];

static int count_of_part(int part)
{
    return N - 2 * STRIDE * part;
}

static void answer_parts(coppice_context *context, int sample, answer *parts)
{
    dice random = {(uint64_t)sample};
    int64_t *dimensions = draw_chain(&random, N, largest_dimensions[sample]);
    coppice_chain *chain = ordered(context, N, dimensions, COPPICE_CHAIN_TABLE);
    for (int part = 0; part < PARTS; part++) {
        parts[part] = answer_for(chain, STRIDE * part, count_of_part(part));
    }
    coppice_chain_free(chain);
    free(dimensions);
}

static void answer_on_cores(coppice_context *cores)
{
    for (int sample = 0; sample < ARITHMETICS; sample++) {
        answer_parts(cores, sample, on_cores[sample]);
    }
}

static const char *compute_on_cores(void)
{
    return prepare_on_cores(answer_on_cores);
}

static void both_give_the_same_orders(void **state)
{
    (void)state;
    for (int sample = 0; sample < ARITHMETICS; sample++) {
        answer on_gpu[PARTS];
        answer_parts(shared_context(), sample, on_gpu);
        for (int part = 0; part < PARTS; part++) {
            answer expected = on_cores[sample][part];
            describe_case("dimensions up to %lld, part %d", (long long)largest_dimensions[sample],
                          part);
            EXPECT(strcmp(on_gpu[part].cost.decimal, expected.cost.decimal) == 0,
                   "the costs differ");
            EXPECT(memcmp(on_gpu[part].steps, expected.steps,
                          count_of_part(part) * sizeof *expected.steps) == 0,
                   "the orders differ");
            free(on_gpu[part].steps);
            free(expected.steps);
        }
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(both_give_the_same_orders)};

const test_group cpu_against_cuda_group = {"cpu_against_cuda", tests, COUNT_OF(tests),
                                           compute_on_cores};
