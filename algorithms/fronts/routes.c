/* The way of the matrix's values to the fronts. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

#include <string.h>

static coppice_status open_group(planner *p, int owner)
{
    front_plan *plan = p->plan;
    value_group *groups = reallocate(plan->groups, plan->group_count + 1, sizeof *groups);
    if (groups == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    plan->groups = groups;
    groups[plan->group_count++] = (value_group){.owner = owner};
    p->open_group[owner] = plan->group_count;
    return COPPICE_OK;
}

coppice_status reserve_values(planner *p, front_tile *of)
{
    if (p->reads_in_place) {
        of->entries.first_value = LISTED_VALUES;
        return COPPICE_OK;
    }
    /* As many groups as keep the owner's workers busy in filling them. */
    int owner = of->owner;
    int32_t count = planes_of(p->plan) * of->entries.count;
    double all = planes_of(p->plan) * (double)p->lower_entries;
    int64_t expected = (int64_t)(owner_at(p->context, owner)->share_of_flops * all) + 1;
    int64_t limit = divide_up(expected, parts_for(p->context, owner, expected,
                                                  block_size_limit(p->context) / p->plan->width));
    bool has_room = p->open_group[owner] > 0 &&
                    p->plan->groups[p->open_group[owner] - 1].count + (int64_t)count <= limit;
    TRY(has_room ? COPPICE_OK : open_group(p, owner));
    of->group = p->open_group[owner] - 1;
    of->entries.first_value = p->plan->groups[of->group].count;
    p->plan->groups[of->group].count += count;
    return COPPICE_OK;
}

/* They share one array, which is large enough for huge pages. */
coppice_status allocate_sources(planner *p)
{
    const front_plan *plan = p->plan;
    int64_t count = 0;
    for (int g = 0; g < plan->group_count; g++) {
        count += (int64_t)plan->width * plan->groups[g].count;
    }
    p->group_sources = NEW(&p->memory, int64_t *, plan->group_count);
    int64_t *sources = NEW_UNSET(&p->memory, int64_t, count);
    for (int g = 0; g < plan->group_count && sources != NULL; g++) {
        p->group_sources[g] = sources;
        sources += (int64_t)plan->width * plan->groups[g].count;
    }
    return sources == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

static void look_up_place(const planner *p, int64_t place, int plane, int64_t *sources)
{
    int width = p->plan->width;
    if (p->resolved == NULL) {
        find_sources(&p->pattern, place, plane, sources);
    } else {
        memcpy(sources, p->resolved + (place * planes_of(p->plan) + plane) * width,
               width * sizeof *sources);
    }
}

void write_sources(const planner *p, const front_tile *of, int32_t *indices, int64_t first,
                   int64_t end, const int64_t *numbers)
{
    if (has_places(&p->pattern)) {
        for (int plane = 0; plane < planes_of(p->plan); plane++) {
            int64_t start = entries_of_plane(of->entries, plane).first_value;
            for (int64_t e = first; e < end; e++) {
                look_up_place(p, numbers[e - first], plane,
                              p->group_sources[of->group] + (start + e) * p->plan->width);
            }
        }
        return;
    }
    if (!p->reads_in_place) {
        memcpy(p->group_sources[of->group] + of->entries.first_value + first, numbers,
               (size_t)(end - first) * sizeof *numbers);
        return;
    }
    int32_t *sources = indices + of->entries.places + of->entries.count;
    for (int64_t e = first; e < end; e++) {
        sources[e] = (int32_t)numbers[e - first];
    }
}

static coppice_status route_values(planner *p, coppice_status status)
{
    front_plan *plan = p->plan;
    route_target *targets = NEW(&p->memory, route_target, plan->group_count);
    status = status == COPPICE_OK && targets == NULL ? COPPICE_OUT_OF_MEMORY : status;
    for (int g = 0; g < plan->group_count && status == COPPICE_OK; g++) {
        targets[g] = (route_target){plan->groups[g].owner, plan->width * plan->groups[g].count,
                                    .sources = p->group_sources[g]};
    }
    return route_create(&plan->home, status, &plan->pattern->entry_parts, targets,
                        plan->group_count, &plan->to_groups);
}

coppice_status plan_routes(planner *p, coppice_status status)
{
    TRY(p->reads_in_place ? status : route_values(p, status));
    return route_vectors(p->plan);
}
