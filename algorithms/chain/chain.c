/* The public face of a chain: its arguments, its method, and its answers. */
#include "algorithms/chain/look_up.h"
#include "codelets/chain/polygon.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <coppice/chain.h>

#include <stdlib.h>

struct coppice_chain {
    chain_table table; /* its store holds all of the chain */
    coppice_chain_info info;
    int32_t *ends; /* of the whole chain's order */
};

static coppice_chain_cost public_cost(exact_cost exact)
{
    coppice_chain_cost shown = {(uint64_t)(exact >> 64U), .low = (uint64_t)exact};
    int digits = 1;
    for (exact_cost rest = exact / 10; rest > 0; rest /= 10) {
        digits++;
    }
    for (; digits > 0; exact /= 10) {
        shown.decimal[--digits] = (char)('0' + (int)(exact % 10));
    }
    return shown;
}

static coppice_status read_request(int64_t matrices, const int64_t *dimensions,
                                   const coppice_chain_options *given, coppice_chain_info *asked)
{
    coppice_chain_options options;
    TRY(read_sized(&options, sizeof options, given, "coppice_chain_options"));
    if ((unsigned)options.method > COPPICE_CHAIN_POLYGON) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the method is unknown");
    }
    if (options.wants_subchains && options.method == COPPICE_CHAIN_POLYGON) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "sub-chains need the table method");
    }
    if (matrices < 1 || dimensions == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a chain needs a matrix, and so two dimensions");
    }
    if (matrices > MOST_MATRICES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%lld matrices are above the limit of %d",
                    (long long)matrices, MOST_MATRICES);
    }
    for (int64_t v = 0; v <= matrices; v++) {
        if (dimensions[v] < 1 || dimensions[v] > LARGEST_DIMENSION) {
            return FAIL(dimensions[v] < 1 ? COPPICE_INVALID_ARGUMENT : COPPICE_LIMIT_EXCEEDED,
                        "dimensions[%lld] is %lld; a dimension is from 1 to %u", (long long)v,
                        (long long)dimensions[v], LARGEST_DIMENSION);
        }
    }
    if (options.method == COPPICE_CHAIN_AUTO) {
        options.method = options.wants_subchains ? COPPICE_CHAIN_TABLE : COPPICE_CHAIN_POLYGON;
    }
    *asked = (coppice_chain_info){.matrices = matrices, .method = options.method};
    return COPPICE_OK;
}

/* Every rank runs it, which takes no longer than waiting for one. */
static coppice_status triangulate(coppice_chain *chain, const uint32_t *dimensions,
                                  store *temporary, exact_cost *least)
{
    coppice_context *context = temporary->context;
    int32_t matrices = (int32_t)chain->info.matrices;
    TRY(require_memory(context, "the polygon", (double)polygon_bytes(matrices)));
    coppice_block *result = block_create(temporary, first_local_owner(context), sizeof *least);
    void *space = NEW(&temporary->memory, char, polygon_bytes(matrices));
    TRY(agree(context, store_status(temporary)));
    submit_polygon(context, result, (polygon_job){matrices, dimensions, space, chain->ends});
    TRY(settle(context));
    read_block(result, least, sizeof *least);
    return COPPICE_OK;
}

static coppice_status find_order(coppice_chain *chain, const int64_t *given, store *temporary)
{
    coppice_context *context = temporary->context;
    coppice_chain_info *info = &chain->info;
    int32_t matrices = (int32_t)info->matrices;
    TRY(require_memory(context, "the chain", 8.0 * matrices));
    uint32_t *dimensions = NEW(&temporary->memory, uint32_t, matrices + 1);
    chain->ends = NEW(&chain->table.home.memory, int32_t, matrices + 1);
    TRY(agree(context,
              dimensions == NULL || chain->ends == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    for (int32_t v = 0; v <= matrices && coppice_context_rank(context) == 0; v++) {
        dimensions[v] = (uint32_t)given[v];
    }
    broadcast(context, 0, dimensions, 4 * (matrices + 1L));

    exact_cost in_turn = 0;
    for (int32_t m = 1; m < matrices; m++) {
        in_turn += (exact_cost)dimensions[0] * dimensions[m] * dimensions[m + 1];
    }
    info->left_to_right = public_cost(in_turn);
    exact_cost least = 0;
    if (info->method == COPPICE_CHAIN_TABLE) {
        TRY(fill_table(&chain->table, matrices, dimensions));
        TRY(look_up_cost(&chain->table, 0, matrices, &least));
        TRY(look_up_order(&chain->table, 0, matrices, chain->ends));
        info->table_bytes = table_bytes(&chain->table);
    } else {
        TRY(triangulate(chain, dimensions, temporary, &least));
    }
    info->cost = public_cost(least);
    return COPPICE_OK;
}

coppice_status coppice_chain_order(coppice_context *context, int64_t matrices,
                                   const int64_t *dimensions, const coppice_chain_options *options,
                                   coppice_chain **chain)
{
    if (chain != NULL) {
        *chain = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    coppice_chain_info asked = {0};
    TRY(agree(context, coppice_context_rank(context) == 0
                           ? read_request(matrices, dimensions, options, &asked)
                           : COPPICE_OK));
    broadcast(context, 0, &asked, sizeof asked);
    coppice_chain *created = NULL;
    TRY(allocate_object(context, chain, sizeof *created, (void **)&created));
    created->table.home.context = context;
    created->info = asked;
    store temporary = {.context = context};
    coppice_status status = find_order(created, dimensions, &temporary);
    store_release(&temporary);
    status = finish_call(context, status);
    if (status == COPPICE_OK && chain != NULL) {
        *chain = created;
    } else {
        coppice_chain_free(created);
    }
    return status;
}

void coppice_chain_free(coppice_chain *chain)
{
    if (chain != NULL) {
        coppice_context *context = chain->table.home.context;
        store_release(&chain->table.home);
        free(chain);
        finish_freeing(context);
    }
}

coppice_status coppice_chain_get_info(const coppice_chain *chain, coppice_chain_info *info)
{
    return chain == NULL
               ? FAIL(COPPICE_INVALID_ARGUMENT, "the chain is NULL")
               : write_sized(info, &chain->info, sizeof chain->info, "coppice_chain_info");
}

/* A left operand that waits for its right one, and the vertex between them. */
typedef struct waiting {
    int32_t left;
    int32_t split;
} waiting;

/* Reads the matrices from the left, and multiplies as soon as a span is complete. */
static void list_steps(int32_t matrices, const int32_t *ends, waiting *stack,
                       coppice_chain_step *steps)
{
    int32_t depth = 0;
    int32_t made = 0;
    for (int32_t m = 0; m < matrices; m++) {
        int32_t latest = m;
        while (depth > 0 && ends[stack[depth - 1].split] == m + 1) {
            steps[made] = (coppice_chain_step){stack[--depth].left, latest};
            latest = matrices + made++;
        }
        stack[depth++] = (waiting){latest, m + 1};
    }
}

static coppice_status check_range(const coppice_chain *chain, int64_t first, int64_t count)
{
    if (first < 0 || count < 1 || first > chain->info.matrices - count) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%lld matrices from %lld on are not within a chain of %lld", (long long)count,
                    (long long)first, (long long)chain->info.matrices);
    }
    if (count < chain->info.matrices && chain->info.method != COPPICE_CHAIN_TABLE) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a sub-chain needs the table: set wants_subchains");
    }
    return COPPICE_OK;
}

static coppice_status get_order(coppice_chain *chain, int32_t first, int32_t count,
                                arena *temporary, coppice_chain_cost *least,
                                coppice_chain_step *steps)
{
    coppice_context *context = chain->table.home.context;
    bool is_whole = count == chain->info.matrices;
    bool any_wants_steps = sum_of_all(context, steps != NULL) > 0;
    int32_t *ends =
        is_whole ? chain->ends : NEW(temporary, int32_t, any_wants_steps ? count + 1 : 0);
    waiting *stack = NEW(temporary, waiting, steps != NULL ? count : 0);
    TRY(agree(context, ends == NULL || stack == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    exact_cost found = 0;
    if (!is_whole) {
        TRY(look_up_cost(&chain->table, first, first + count, &found));
        TRY(any_wants_steps ? look_up_order(&chain->table, first, first + count, ends)
                            : COPPICE_OK);
    }
    if (least != NULL) {
        *least = is_whole ? chain->info.cost : public_cost(found);
    }
    if (steps != NULL) {
        list_steps(count, ends, stack, steps);
    }
    return COPPICE_OK;
}

coppice_status coppice_chain_get_order(coppice_chain *chain, int64_t first, int64_t count,
                                       coppice_chain_cost *least, coppice_chain_step *steps)
{
    if (chain == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the chain is NULL");
    }
    TRY(enter_call(chain->table.home.context));
    int64_t range[2] = {first, count};
    broadcast(chain->table.home.context, 0, range, sizeof range);
    TRY(check_range(chain, range[0], range[1]));
    arena temporary = {0};
    coppice_status status =
        get_order(chain, (int32_t)range[0], (int32_t)range[1], &temporary, least, steps);
    arena_release(&temporary);
    return finish_call(chain->table.home.context, status);
}
