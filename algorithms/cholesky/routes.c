/* The ways into and out of the factor's order: for the matrix's values, and for vectors. */
#include "algorithms/cholesky/planner.h"

#include "algorithms/distribution/integers.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>

static bool open_group(planner *p, int owner)
{
    value_group *groups = reallocate(p->groups, p->group_count + 1, sizeof *groups);
    if (groups != NULL) {
        p->groups = groups;
        groups[p->group_count++] = (value_group){.owner = owner};
        p->open_group[owner] = p->group_count;
    }
    return groups != NULL;
}

int64_t *reserve_values(planner *p, int owner, entry_list *entries)
{
    /* As many groups as keep the owner's workers busy in filling them. */
    lists lower = p->lower.columns;
    int64_t expected =
        (int64_t)(place_at(p->context, owner)->share * (double)lower.starts[lower.count]) + 1;
    int64_t limit =
        divide_up(expected, parts_for(p->context, owner, expected, block_size_limit(p->context)));
    bool has_room = p->open_group[owner] > 0 &&
                    p->groups[p->open_group[owner] - 1].count + entries->count <= limit;
    if (!has_room && !open_group(p, owner)) {
        return NULL;
    }
    entries->group = p->open_group[owner] - 1;
    value_group *group = &p->groups[entries->group];
    int64_t end = (int64_t)group->count + entries->count;
    if (end > group->capacity) {
        int64_t *sources = reallocate(group->sources, larger(end, limit), sizeof *sources);
        if (sources == NULL) {
            return NULL;
        }
        group->sources = sources;
        group->capacity = larger(end, limit);
    }
    entries->first = group->count;
    group->count = (int32_t)end;
    return group->sources + entries->first;
}

static coppice_status route_values(planner *p, coppice_status status, const coppice_matrix *matrix)
{
    coppice_cholesky *plan = p->plan;
    store *home = &plan->home;
    route_target *targets = NEW(&p->memory, route_target, p->group_count);
    plan->values = NEW(&home->memory, block *, p->group_count);
    for (int g = 0; g < p->group_count && targets != NULL && plan->values != NULL; g++) {
        const value_group *group = &p->groups[g];
        plan->values[g] = block_create(home, group->owner, array_bytes(group->count, 1));
        targets[g] = (route_target){group->owner, group->count, .sources = group->sources};
    }
    if (status == COPPICE_OK) {
        status = targets == NULL ? COPPICE_OUT_OF_MEMORY : store_status(home);
    }
    return route_create(home, status, &matrix->entry_parts, targets, p->group_count,
                        &plan->to_values);
}

static void list_pivot_parts(coppice_cholesky *plan)
{
    partition parts = {0};
    for (int f = 0; f < plan->front_count; f++) {
        parts.count += plan->fronts[f].pivot_segments;
    }
    parts.starts = NEW(&plan->home.memory, int64_t, parts.count + 1);
    parts.owners = NEW(&plan->home.memory, int, parts.count);
    if (parts.owners == NULL) {
        return;
    }
    int part = 0;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        for (int s = 0; s < of->pivot_segments; s++, part++) {
            parts.owners[part] = segment_owner(of, s);
            parts.starts[part + 1] = of->first_column + of->starts[s + 1];
        }
    }
    plan->pivot_parts = parts;
}

/* Row i of the local parts of `to` comes from row source_of[i] of `from`. */
static coppice_status route_vector(planner *p, const partition *from, const partition *to,
                                   const int32_t *source_of, route **created)
{
    arena temporary = {0};
    route_target *targets = NEW(&temporary, route_target, to->count);
    int count = 0;
    for (int part = 0; part < to->count; part++) {
        int32_t rows = part_size(to, part);
        int64_t *sources =
            place_is_local(p->context, to->owners[part]) ? NEW(&temporary, int64_t, rows) : NULL;
        if (sources != NULL) {
            for (int32_t i = 0; i < rows; i++) {
                sources[i] = source_of[to->starts[part] + i];
            }
            targets[count++] = (route_target){to->owners[part], rows, .sources = sources};
        }
    }
    store *home = &p->plan->home;
    coppice_status status =
        route_create(home, temporary.failed ? COPPICE_OUT_OF_MEMORY : store_status(home), from,
                     targets, count, created);
    arena_release(&temporary);
    return status;
}

coppice_status plan_routes(planner *p, coppice_status status, const coppice_matrix *matrix,
                           const int32_t *position)
{
    coppice_cholesky *plan = p->plan;
    TRY(route_values(p, status, matrix));
    plan->vector_parts = partition_rows(&plan->home, plan->info.n);
    list_pivot_parts(plan);
    TRY(route_vector(p, &plan->vector_parts, &plan->pivot_parts, plan->permutation,
                     &plan->to_pivots));
    return route_vector(p, &plan->pivot_parts, &plan->vector_parts, position, &plan->from_pivots);
}
