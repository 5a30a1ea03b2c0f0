/* Known answers, refusals, and what the checker must catch. */
#include "tests/chain/chains.h"

#include <stdlib.h>
#include <string.h>

static const int64_t TEXTBOOK[] = {30, 35, 15, 5, 10, 20, 25};

static void expect_cost(int matrices, const int64_t *dimensions, const char *least,
                        const char *in_turn)
{
    for (int method = COPPICE_CHAIN_AUTO; method <= COPPICE_CHAIN_POLYGON; method++) {
        coppice_chain *chain = ordered(shared_context(), matrices, dimensions, method);
        coppice_chain_info info = {.size = sizeof info};
        EXPECT_OK(coppice_chain_get_info(chain, &info));
        EXPECT(strcmp(info.cost.decimal, least) == 0, "%s, not %s", info.cost.decimal, least);
        EXPECT(strcmp(info.left_to_right.decimal, in_turn) == 0, "%s, not %s",
               info.left_to_right.decimal, in_turn);
        EXPECT((info.method == COPPICE_CHAIN_TABLE) == (method == COPPICE_CHAIN_TABLE),
               "another method ran");
        coppice_chain_free(chain);
    }
}

static void known_costs(void **state)
{
    (void)state;
    int64_t fifties[41];
    for (size_t v = 0; v < COUNT_OF(fifties); v++) {
        fifties[v] = 50;
    }
    expect_cost(6, TEXTBOOK, "15125", "40500");
    expect_cost(1, TEXTBOOK, "0", "0");
    expect_cost(40, fifties, "4875000", "4875000");
    expect_cost(3, (const int64_t[]){2000, 2000, 2000, 2000}, "16000000000", "16000000000");
    expect_cost(2, (const int64_t[]){3000000, 3000000, 3000000}, "27000000000000000000",
                "27000000000000000000");
}

static void expect_parentheses(coppice_chain *chain, int first, int count, const char *expected)
{
    answer found = answer_for(chain, first, count);
    char *text = NULL;
    EXPECT_OK(coppice_chain_parentheses(count, found.steps, first + 1, &text));
    EXPECT(strcmp(text, expected) == 0, "%s, not %s", text, expected);
    free(text);
    free(found.steps);
}

static void subchains_bring_the_table(void **state)
{
    (void)state;
    coppice_chain *chain = NULL;
    coppice_chain_options options = {.size = sizeof options, .wants_subchains = 1};
    bool is_root = job_rank() == 0;
    EXPECT_OK(coppice_chain_order(shared_context(), is_root ? 6 : 0, is_root ? TEXTBOOK : NULL,
                                  is_root ? &options : NULL, &chain));
    expect_parentheses(chain, 0, 6, "((A1 (A2 A3)) ((A4 A5) A6))");
    expect_parentheses(chain, 1, 4, "((A2 A3) (A4 A5))");
    expect_parentheses(chain, 5, 1, "A6");
    EXPECT_REFUSED(coppice_chain_get_order(chain, 3, 4, NULL, NULL));
    EXPECT_REFUSED(coppice_chain_get_order(chain, -1, 2, NULL, NULL));
    EXPECT_REFUSED(coppice_chain_get_order(chain, 2, 0, NULL, NULL));
    coppice_chain_free(chain);

    chain = ordered(shared_context(), 6, TEXTBOOK, COPPICE_CHAIN_POLYGON);
    EXPECT_REFUSED(coppice_chain_get_order(chain, 1, 4, NULL, NULL));
    coppice_chain_free(chain);
    options.method = COPPICE_CHAIN_POLYGON;
    EXPECT_REFUSED(coppice_chain_order(shared_context(), 6, TEXTBOOK, &options, &chain));
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    coppice_chain *chain = NULL;
    EXPECT_REFUSED(coppice_chain_order(context, 0, TEXTBOOK, NULL, &chain));
    EXPECT_REFUSED(coppice_chain_order(context, 6, NULL, NULL, &chain));
    EXPECT_REFUSED(coppice_chain_order(context, 6, TEXTBOOK, NULL, NULL));
    EXPECT_REFUSED(coppice_chain_order(
        context, 6, TEXTBOOK, &(coppice_chain_options){sizeof(coppice_chain_options), .method = 9},
        &chain));
    EXPECT_REFUSED(coppice_chain_order(context, 2, (const int64_t[]){4, -17, 4}, NULL, &chain));
    EXPECT(strstr(coppice_last_message(), "-17") != NULL, "%s", coppice_last_message());
    EXPECT_STATUS(coppice_chain_order(context, 1, (const int64_t[]){4, 1LL << 32}, NULL, &chain),
                  COPPICE_LIMIT_EXCEEDED);
    EXPECT(chain == NULL, "a refused call gave a chain");
}

static void a_table_beyond_memory_is_refused(void **state)
{
    (void)state;
    int64_t matrices = 0;
    int64_t *dimensions = NULL;
    coppice_chain *chain = NULL;
    EXPECT_OK(coppice_generate_chain("chain:3000000", 1, &matrices, &dimensions));
    coppice_chain_options options = {.size = sizeof options, .method = COPPICE_CHAIN_TABLE};
    EXPECT_STATUS(coppice_chain_order(shared_context(), matrices, dimensions, &options, &chain),
                  COPPICE_OUT_OF_MEMORY);
    EXPECT(strstr(coppice_last_message(), "polygon") != NULL, "%s", coppice_last_message());
    free(dimensions);
    expect_cost(6, TEXTBOOK, "15125", "40500");
}

static coppice_status check_three(const int64_t *dimensions, coppice_chain_step first,
                                  coppice_chain_step second, uint64_t claimed)
{
    return coppice_check_chain(3, dimensions, (const coppice_chain_step[]){first, second},
                               &(coppice_chain_cost){.low = claimed});
}

static void the_checker_catches_wrong_answers(void **state)
{
    (void)state;
    typedef coppice_chain_step step;
    const int64_t d[] = {10, 100, 5, 50};
    EXPECT_OK(check_three(d, (step){0, 1}, (step){3, 2}, 7500));
    EXPECT_STATUS(check_three(d, (step){0, 1}, (step){3, 2}, 7499), COPPICE_CHECK_FAILED);
    EXPECT_STATUS(check_three(d, (step){1, 2}, (step){0, 3}, 75000), COPPICE_CHECK_FAILED);
    EXPECT_STATUS(check_three(d, (step){0, 2}, (step){3, 1}, 7500), COPPICE_CHECK_FAILED);
    EXPECT_STATUS(check_three(d, (step){0, 1}, (step){1, 2}, 30000), COPPICE_CHECK_FAILED);
    EXPECT_STATUS(check_three(d, (step){0, 3}, (step){1, 2}, 7500), COPPICE_CHECK_FAILED);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(known_costs), cmocka_unit_test(subchains_bring_the_table),
    cmocka_unit_test(bad_arguments_are_refused), cmocka_unit_test(a_table_beyond_memory_is_refused),
    cmocka_unit_test(the_checker_catches_wrong_answers)};

const test_group interface_group = {"interface", tests, COUNT_OF(tests), NULL};
