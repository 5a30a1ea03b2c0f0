/* Matrix chains and load flow. */
#include "tests/faults/countdown.h"

#include "tests/loadflow/networks.h"

#include <stdlib.h>

enum { MATRICES = 70 };

static void chain_steps(const void *options)
{
    dice random = {1};
    int64_t dimensions[MATRICES + 1];
    for (int m = 0; m <= MATRICES; m++) {
        dimensions[m] = 1 + draw_below(&random, 100);
    }
    coppice_chain *chain = NULL;
    coppice_chain_cost cost;
    coppice_chain_step order[MATRICES - 1];
    STEP(coppice_chain_order(shared_context(), MATRICES, dimensions, options, &chain));
    STEP(coppice_chain_get_order(chain, 0, MATRICES, &cost, order));
    SERIAL_STEP(coppice_check_chain(MATRICES, dimensions, order, &cost));
    char *text = NULL;
    SERIAL_STEP(text != NULL ? COPPICE_OK : coppice_chain_parentheses(MATRICES, order, 1, &text));
    free(text);
    coppice_chain_free(chain);
}

static void chains(void **state)
{
    (void)state;
    coppice_chain_options table = {sizeof table, .method = COPPICE_CHAIN_TABLE};
    fail_each_allocation("polygon", chain_steps, NULL);
    fail_each_allocation("table", chain_steps, &table);
}

typedef struct study {
    coppice_network network;
    coppice_scenarios scenarios;
    coppice_flows results;
} study;

static void flow_steps(const void *input)
{
    const study *given = input;
    coppice_loadflow *flow = NULL;
    for (int64_t k = 0; k < 2 * given->network.buses * given->scenarios.count; k++) {
        given->results.voltage_pu[k] = 0;
    }
    STEP(coppice_loadflow_create(shared_context(), &given->network, NULL, &flow));
    STEP(coppice_loadflow_solve(flow, &given->scenarios, &given->results));
    SERIAL_STEP(job_rank() > 0 ? COPPICE_OK
                               : coppice_check_loadflow(&given->network, NULL, &given->scenarios,
                                                        &given->results));
    coppice_loadflow_free(flow);
}

static void try_network(const char *name, int buses, int scenarios, bool plain)
{
    dice random = {1};
    study given = {.network = draw_network(&random, buses, plain)};
    if (!plain) {
        add_generators(&random, &given.network, 5, 0.01);
    }
    given.scenarios = draw_scenarios(&random, &given.network, scenarios, false);
    given.results = new_results(&given.network, scenarios);
    fail_each_allocation(name, flow_steps, &given);
    forget_arrays();
}

static void load_flow(void **state)
{
    (void)state;
    try_network("load flow", 60, 40, false);
}

static void load_flow_by_levels(void **state)
{
    (void)state;
    try_network("load flow by levels", 70000, 1, true);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(chains), cmocka_unit_test(load_flow),
                                          cmocka_unit_test(load_flow_by_levels)};

const test_group others_group = {"others", tests, COUNT_OF(tests), NULL};
