/* The ways into and out of the factor's order: for the matrix's values, and for vectors. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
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

coppice_status reserve_values(planner *p, int owner, entry_list *entries)
{
    /* As many groups as keep the owner's workers busy in filling them. */
    lists lower = p->lower.columns;
    int64_t expected =
        (int64_t)(owner_at(p->context, owner)->share * (double)lower.starts[lower.count]) + 1;
    int64_t limit =
        divide_up(expected, parts_for(p->context, owner, expected, block_size_limit(p->context)));
    bool has_room = p->open_group[owner] > 0 &&
                    p->groups[p->open_group[owner] - 1].count + entries->count <= limit;
    if (!has_room && !open_group(p, owner)) {
        return COPPICE_OUT_OF_MEMORY;
    }
    entries->group = p->open_group[owner] - 1;
    entries->first = p->groups[entries->group].count;
    p->groups[entries->group].count += entries->count;
    return COPPICE_OK;
}

coppice_status allocate_sources(planner *p)
{
    int64_t count = 0;
    for (int g = 0; g < p->group_count; g++) {
        count += p->groups[g].count;
    }
    int64_t *sources = NEW_UNSET(&p->memory, int64_t, count);
    for (int g = 0; g < p->group_count && sources != NULL; g++) {
        p->groups[g].sources = sources;
        sources += p->groups[g].count;
    }
    return sources == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

static coppice_status route_values(planner *p, coppice_status status, const coppice_matrix *matrix)
{
    coppice_cholesky *plan = p->plan;
    store *home = &plan->home;
    route_target *targets = NEW(&p->memory, route_target, p->group_count);
    plan->values = NEW(&home->memory, coppice_block *, p->group_count);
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
    route_target *targets = NEW(&p->memory, route_target, to->count);
    int count = 0;
    for (int part = 0; part < to->count && targets != NULL; part++) {
        if (owner_is_local(p->context, to->owners[part])) {
            targets[count++] = (route_target){to->owners[part], part_size(to, part),
                                              .narrow_sources = source_of + to->starts[part]};
        }
    }
    store *home = &p->plan->home;
    return route_create(home, targets == NULL ? COPPICE_OUT_OF_MEMORY : store_status(home), from,
                        targets, count, created);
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
