/* One call: from the caller's arrays to a plan, and the choice of how to run it. */
#include "algorithms/loadflow/arguments.h"
#include "algorithms/loadflow/batches.h"
#include "algorithms/loadflow/levels.h"
#include "runtime/machine/device.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <string.h>

/* Work that takes a core no longer is not worth a trip to a GPU or another rank. */
static const double SMALL_MICROSECONDS = 100;

static flow_array array_of(const void *rows, int64_t row_bytes, coppice_memory memory)
{
    return (flow_array){rows != NULL ? row_bytes : 0, (char *)rows, memory, -1};
}

/* Whether an owner reaches all that the caller has; the summaries are small, and may be staged. */
static bool reaches_arrays(const coppice_context *context, int owner, const flow_batch *all)
{
    bool reaches = true;
    bool has_any = false;
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        const flow_array *array = &all->arrays[a];
        if (a != SUMMARIES && array->row_bytes > 0) {
            has_any = true;
            reaches &= owner_reaches(context, owner, array->caller, array->memory);
        }
    }
    return reaches && has_any;
}

static bool is_all_on_host(const flow_batch *all)
{
    bool on_host = true;
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        on_host &= all->arrays[a].row_bytes == 0 || all->arrays[a].memory == COPPICE_HOST;
    }
    return on_host;
}

/* Moving a scenario takes longer than solving it on a GPU, so device arrays stay with theirs. */
static void choose_owner(const coppice_context *context, flow_plan *plan)
{
    feeder_shape shape = plan->all.shape;
    coppice_cost work = flow_cost(shape, plan->count);
    bool on_host = is_all_on_host(&plan->all);
    const owner_info *first = owner_at(context, 0);
    double on_core = core_microseconds(first->core, work);
    bool is_quick = on_core < SMALL_MICROSECONDS ||
                    on_core < gpu_microseconds(first->gpu >= 0 ? first->speed : TYPICAL_GPU, work);
    plan->on_host = on_host;
    plan->method = IN_BATCHES;
    plan->only_owner = -1;
    if (on_host && is_quick && cpu_worker_count() > 0) {
        plan->method = ON_ONE_CORE;
        plan->only_owner = 0;
    } else if (on_host && is_wide(shape) && first->share_of_flops > 0 && first->gpu < 0 &&
               2 * plan->count <= first->workers) {
        plan->method = BY_LEVELS;
    }
    for (int p = 0; !on_host && p < coppice_owner_count(context) && owner_is_local(context, p);
         p++) {
        plan->only_owner = reaches_arrays(context, p, &plan->all) ? p : plan->only_owner;
    }
}

static coppice_status make_plan(flow_call *call, const coppice_scenarios *given,
                                coppice_scenarios *scenarios, coppice_flows *results)
{
    const coppice_loadflow *flow = call->flow;
    feeder_shape shape = flow->shape;
    TRY(accept_scenarios(given, shape.buses, scenarios));
    if (results->summaries == NULL) {
        results->summaries = NEW(&call->temporary.memory, coppice_flow_summary, scenarios->count);
        TRY(store_status(&call->temporary));
    }
    flow_plan *plan = &call->plan;
    plan->count = scenarios->count;
    plan->all = (flow_batch){
        shape,
        flow->options.tolerance_pu,
        flow->options.most_iterations,
        .arrays = {[LOADS_KW] =
                       array_of(scenarios->kw.values, 8 * scenarios->kw.columns, scenarios->memory),
                   [LOADS_KVAR] = array_of(scenarios->kvar.values, 8 * scenarios->kvar.columns,
                                           scenarios->memory),
                   [SCALES] = array_of(scenarios->scale, 8, scenarios->memory),
                   [SLACK_VOLTAGES] = array_of(scenarios->slack_pu, 8, scenarios->memory),
                   [START_VOLTAGES] =
                       array_of(scenarios->start, 16L * shape.buses, scenarios->memory),
                   [VOLTAGES] = array_of(results->voltage_pu, 16L * shape.buses, results->memory),
                   [CURRENTS] = array_of(results->current_pu, 8L * shape.branches, results->memory),
                   [LOSSES] = array_of(results->loss_kw, 8L * shape.branches, results->memory),
                   [GENERATOR_KVAR] =
                       array_of(results->generator_kvar, 8L * shape.generators, results->memory),
                   [GENERATOR_SIDES] = array_of(results->generator_at_limit, 4L * shape.generators,
                                                results->memory),
                   [SUMMARIES] =
                       array_of(results->summaries, sizeof *results->summaries, COPPICE_HOST)},
        .has_columns = scenarios->kw.buses != NULL || scenarios->kvar.buses != NULL,
        .has_extremes = results->bus_extremes != NULL || results->branch_extremes != NULL};
    for (int a = 0; a < FLOW_ARRAYS && plan->count > 0; a++) {
        const flow_array *array = &plan->all.arrays[a];
        TRY(array->row_bytes == 0
                ? COPPICE_OK
                : device_accept_array(array->caller, array->memory,
                                      a < FIRST_RESULT ? scenarios->stream : results->stream));
    }
    choose_owner(flow->home.context, plan);
    return COPPICE_OK;
}

/* `by_bus` has both tables' columns for each bus. */
static coppice_status note_columns(const coppice_load_table *table, int32_t buses, int32_t *by_bus)
{
    for (int64_t bus = 0; bus < buses; bus++) {
        by_bus[2 * bus] = -1;
    }
    for (int32_t c = 0; c < table->columns; c++) {
        int64_t bus = table->buses != NULL ? table->buses[c] : c;
        if (by_bus[2 * bus] >= 0) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "columns %d and %d of the loads are for the same bus", by_bus[2 * bus], c);
        }
        by_bus[2 * bus] = c;
    }
    return COPPICE_OK;
}

static coppice_status fill_columns(flow_call *call, const coppice_scenarios *scenarios)
{
    feeder_shape shape = call->flow->shape;
    int32_t *by_bus = NEW(&call->temporary.memory, int32_t, 2L * shape.buses);
    TRY(store_status(&call->temporary));
    TRY(note_columns(&scenarios->kw, shape.buses, by_bus + LOADS_KW));
    TRY(note_columns(&scenarios->kvar, shape.buses, by_bus + LOADS_KVAR));
    const feeder_node *nodes =
        view_feeder(shape, block_open(call->flow->network, COPPICE_READ)).nodes;
    int32_t *columns = block_open(call->columns, COPPICE_WRITE);
    for (int64_t p = 0; p < shape.supplied; p++) {
        memcpy(columns + 2 * p, by_bus + 2L * nodes[p].bus, 2 * sizeof *columns);
    }
    block_close(call->columns);
    block_close(call->flow->network);
    return COPPICE_OK;
}

static coppice_status count_converged(coppice_loadflow *flow, int64_t count,
                                      const coppice_flow_summary *summaries)
{
    int64_t converged = 0;
    int64_t first_failed = count;
    for (int64_t s = count - 1; s >= 0 && summaries != NULL; s--) {
        converged += summaries[s].status == COPPICE_OK;
        first_failed = summaries[s].status == COPPICE_OK ? first_failed : s;
    }
    int64_t outcome[2] = {converged, first_failed};
    broadcast(flow->home.context, 0, outcome, sizeof outcome);
    flow->scenarios = count;
    flow->converged = outcome[0];
    if (count == 1 && flow->converged == 0) {
        return FAIL(
            COPPICE_NO_CONVERGENCE,
            "the load flow does not converge in %d iterations; the network may not carry its load",
            flow->options.most_iterations);
    }
    return flow->converged == count ? COPPICE_OK
                                    : FAIL(COPPICE_NO_CONVERGENCE,
                                           "%lld of %lld scenarios do not converge in %d "
                                           "iterations; the first is number %lld, from 0",
                                           (long long)(count - flow->converged), (long long)count,
                                           flow->options.most_iterations, (long long)outcome[1]);
}

static coppice_status solve(flow_call *call, const coppice_scenarios *given,
                            const coppice_flows *wanted)
{
    coppice_context *context = call->temporary.context;
    bool is_root = coppice_context_rank(context) == 0;
    coppice_scenarios scenarios = {0};
    coppice_flows results = {0};
    coppice_status status =
        is_root ? read_sized(&results, sizeof results, wanted, "coppice_flows") : COPPICE_OK;
    TRY(agree(context, is_root && status == COPPICE_OK
                           ? make_plan(call, given, &scenarios, &results)
                           : status));
    broadcast(context, 0, &call->plan, sizeof call->plan);
    if (call->plan.all.has_columns) {
        call->columns = block_create(&call->temporary, 0, 8L * call->flow->shape.supplied);
        TRY(agree(context,
                  is_root ? fill_columns(call, &scenarios) : store_status(&call->temporary)));
    }
    if (call->plan.method == BY_LEVELS) {
        TRY(solve_by_levels(call));
    } else if (call->plan.count > 0) {
        TRY(solve_in_batches(call));
    }
    TRY(call->plan.all.has_extremes ? collect_extremes(call, &results) : settle(context));
    return count_converged(call->flow, call->plan.count, results.summaries);
}

coppice_status coppice_loadflow_solve(coppice_loadflow *flow, const coppice_scenarios *scenarios,
                                      const coppice_flows *results)
{
    if (flow == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the load flow is NULL");
    }
    flow->scenarios = flow->converged = 0;
    flow_call call = {flow, .temporary.context = flow->home.context};
    coppice_status status = solve(&call, scenarios, results);
    store_recycle(&call.temporary);
    return finish_call(flow->home.context, status);
}
