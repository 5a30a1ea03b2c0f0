/* The ways of a vector into the factor's order and back.
 *
 * Each segment of pivots has rows from all over the vector, so with several owners a direct route
 * would send a message for every segment and owner. The rows then pass through *relays*, which hold
 * an owner's segments one after another. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "codelets/ranges.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

typedef struct vector_router {
    front_plan *plan;
    arena memory;
    partition pivots; /* these two count doubles */
    partition relays; /* none if they would save little */
    int32_t *place;   /* in the relays, by column */
    int32_t *column;  /* and the reverse */
} vector_router;

/* A relay is no larger than the largest part of the vector, unless a single segment is. */
static void list_relays(vector_router *r)
{
    const front_plan *plan = r->plan;
    const partition *pivots = &plan->sweep_parts;
    int32_t limit = 0;
    for (int part = 0; part < plan->vector_parts.count; part++) {
        limit = (int32_t)larger(limit, part_size(&plan->vector_parts, part));
    }
    partition *relays = &r->relays;
    int32_t next = 0;
    for (int owner = 0; owner < coppice_owner_count(plan->home.context); owner++) {
        int64_t room = 0;
        for (int part = 0; part < pivots->count; part++) {
            if (pivots->owners[part] != owner) {
                continue;
            }
            if ((room -= part_size(&r->pivots, part)) < 0) {
                relays->owners[relays->count++] = owner;
                room = limit - part_size(&r->pivots, part);
            }
            for (int64_t k = pivots->starts[part]; k < pivots->starts[part + 1]; k++) {
                r->column[next] = (int32_t)k;
                r->place[k] = next++;
            }
            relays->starts[relays->count] = (int64_t)next * plan->width;
        }
    }
}

static coppice_status plan_relays(vector_router *r)
{
    const front_plan *plan = r->plan;
    TRY(store_status(&r->plan->home));
    if (plan->busy_owners < 2 || r->pivots.count <= 3 * plan->vector_parts.count) {
        return COPPICE_OK;
    }
    r->relays.starts = NEW(&r->memory, int64_t, r->pivots.count + 1);
    r->relays.owners = NEW(&r->memory, int, r->pivots.count);
    r->place = NEW_UNSET(&r->memory, int32_t, plan->n);
    r->column = NEW_UNSET(&r->memory, int32_t, plan->n);
    if (r->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    list_relays(r);
    return COPPICE_OK;
}

/* Value i comes from value last[first[i]]. Without `last` it comes from first[i]. */
typedef struct source_lists {
    const int32_t *first;
    const int32_t *last;
} source_lists;

/* For each double of that part. NULL after a failure. */
static const int32_t *list_sources(source_lists from, const partition *to, int part, int width,
                                   arena *memory)
{
    if (width == 1 && from.last == NULL) {
        return from.first + to->starts[part];
    }
    int32_t *sources = NEW_UNSET(memory, int32_t, part_size(to, part));
    for (int32_t i = 0; i < part_size(to, part) && sources != NULL; i++) {
        int32_t source = from.first[(to->starts[part] + i) >> (width - 1)];
        sources[i] = width * (from.last != NULL ? from.last[source] : source) + (i & (width - 1));
    }
    return sources;
}

static coppice_status route_vector(front_plan *plan, const partition *from, const partition *to,
                                   source_lists sources, route **created)
{
    arena memory = {0};
    route_target *targets = NEW(&memory, route_target, to->count);
    int count = 0;
    for (int part = 0; part < to->count && targets != NULL; part++) {
        if (owner_is_local(plan->home.context, to->owners[part])) {
            targets[count++] = (route_target){
                to->owners[part], part_size(to, part),
                .narrow_sources = list_sources(sources, to, part, plan->width, &memory)};
        }
    }
    coppice_status status =
        route_create(&plan->home, memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK, from, targets,
                     count, created);
    arena_release(&memory);
    return status;
}

typedef struct inverter {
    const int32_t *permutation;
    int32_t *position;
    index_range rows; /* of this rank */
} inverter;

static coppice_status invert_columns(void *object, portion part)
{
    const inverter v = *(const inverter *)object;
    for (int64_t k = part.first; k < part.end; k++) {
        if (v.permutation[k] >= v.rows.first && v.permutation[k] < v.rows.end) {
            v.position[v.permutation[k]] = (int32_t)k;
        }
    }
    return COPPICE_OK;
}

/* Only for this rank's rows. */
static coppice_status invert(vector_router *r, const int32_t *permutation, int32_t **position)
{
    static const host_loop inverting = HOST_LOOP("invert permutation", invert_columns);
    const front_plan *plan = r->plan;
    coppice_context *context = plan->home.context;
    int32_t first = (int32_t)plan->pattern->first_row / plan->width;
    int32_t rows = (int32_t)plan->pattern->local_rows / plan->width;
    *position = NEW_UNSET(&r->memory, int32_t, plan->n);
    inverter v = {permutation, *position, {first, first + rows}};
    return r->memory.failed ? COPPICE_OUT_OF_MEMORY
                            : run_loop(context, &inverting, &v, rows > 0 ? plan->n : 0,
                                       loop_grain(context, plan->n, plan->n));
}

/* Column k of the factor is row permutation[k] of the vector. */
static coppice_status route_both_ways(vector_router *r, const int32_t *permutation, route **there,
                                      route **back)
{
    front_plan *plan = r->plan;
    const partition *rows = &plan->vector_parts;
    int32_t *position = NULL;
    TRY(agree(plan->home.context, invert(r, permutation, &position)));
    if (r->relays.count == 0) {
        TRY(route_vector(plan, rows, &r->pivots, (source_lists){permutation, NULL}, there));
        return route_vector(plan, &r->pivots, rows, (source_lists){position, NULL}, back);
    }
    route *on[2] = {0};
    TRY(route_vector(plan, rows, &r->relays, (source_lists){r->column, permutation}, there));
    TRY(route_vector(plan, &r->relays, &r->pivots, (source_lists){r->place, NULL}, &on[0]));
    TRY(route_vector(plan, &r->pivots, &r->relays, (source_lists){r->column, NULL}, back));
    TRY(route_vector(plan, &r->relays, rows, (source_lists){position, r->place}, &on[1]));
    TRY(agree(plan->home.context, route_join(*there, on[0])));
    return agree(plan->home.context, route_join(*back, on[1]));
}

static coppice_status route_columns_and_rows(vector_router *r)
{
    front_plan *plan = r->plan;
    TRY(agree(plan->home.context, plan_relays(r)));
    TRY(route_both_ways(r, plan->permutation, &plan->to_pivots, &plan->from_pivots));
    if (plan->row_permutation == plan->permutation) {
        plan->rows_to_pivots = plan->to_pivots;
        plan->rows_from_pivots = plan->from_pivots;
        return COPPICE_OK;
    }
    return route_both_ways(r, plan->row_permutation, &plan->rows_to_pivots,
                           &plan->rows_from_pivots);
}

coppice_status route_vectors(front_plan *plan)
{
    if (whole_branch(plan) != NULL) {
        return COPPICE_OK;
    }
    vector_router r = {plan,
                       .pivots = widen_partition(&plan->home, plan->sweep_parts, plan->width)};
    coppice_status status = route_columns_and_rows(&r);
    arena_release(&r.memory);
    return status;
}
