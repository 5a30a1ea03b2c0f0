/* The ways into and out of the factor's order: for the matrix's values, and for vectors. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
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
    lists lower = p->lower.columns;
    int32_t count = planes_of(p->plan) * of->entries.count;
    double all = planes_of(p->plan) * (double)lower.starts[lower.count];
    int64_t expected = (int64_t)(owner_at(p->context, owner)->share * all) + 1;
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

void write_sources(const planner *p, const front_tile *of, int32_t *indices, int64_t first,
                   int64_t end, const int64_t *numbers)
{
    if (has_places(&p->pattern)) {
        for (int plane = 0; plane < planes_of(p->plan); plane++) {
            int64_t start = entries_of_plane(of->entries, plane).first_value;
            for (int64_t e = first; e < end; e++) {
                find_sources(&p->pattern, numbers[e - first], plane,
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

static void list_pivot_parts(front_plan *plan)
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

/* The same for each double of a value. NULL after a failure. */
static const int32_t *widen_sources(planner *p, const int32_t *source_of)
{
    if (p->plan->width == 1) {
        return source_of;
    }
    int32_t *wide = NEW_UNSET(&p->memory, int32_t, vector_rows(p->plan));
    for (int64_t i = 0; i < vector_rows(p->plan) && wide != NULL; i++) {
        wide[i] = 2 * source_of[i / 2] + (int32_t)(i % 2);
    }
    return wide;
}

/* Value i of the local parts of `to` comes from value source_of[i] of `from`. */
static coppice_status route_vector(planner *p, const partition *from, const partition *to,
                                   const int32_t *source_of, route **created)
{
    source_of = widen_sources(p, source_of);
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

static coppice_status route_rows(planner *p, const partition *pivots, const int32_t *position)
{
    front_plan *plan = p->plan;
    if (p->pattern.row_of == NULL) {
        plan->rows_to_pivots = plan->to_pivots;
        plan->rows_from_pivots = plan->from_pivots;
        return COPPICE_OK;
    }
    int32_t *row_position = NEW_UNSET(&p->memory, int32_t, plan->n);
    TRY(agree(p->context, row_position == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    for (int32_t j = 0; j < plan->n; j++) {
        row_position[p->pattern.row_of[j]] = position[j];
    }
    TRY(route_vector(p, &plan->vector_parts, pivots, plan->row_permutation, &plan->rows_to_pivots));
    return route_vector(p, pivots, &plan->vector_parts, row_position, &plan->rows_from_pivots);
}

coppice_status plan_routes(planner *p, coppice_status status, const int32_t *position)
{
    front_plan *plan = p->plan;
    TRY(p->reads_in_place ? status : route_values(p, status));
    plan->vector_parts = partition_rows(&plan->home, vector_rows(plan), plan->width);
    list_pivot_parts(plan);
    partition widened = widen_partition(&plan->home, plan->pivot_parts, plan->width);
    const partition *pivots = &widened;
    TRY(route_vector(p, &plan->vector_parts, pivots, plan->permutation, &plan->to_pivots));
    TRY(route_vector(p, pivots, &plan->vector_parts, position, &plan->from_pivots));
    return route_rows(p, pivots, position);
}
