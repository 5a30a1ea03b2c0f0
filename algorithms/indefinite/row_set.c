#include "algorithms/indefinite/row_set.h"

#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <string.h>

static bool is_here(const row_set *set)
{
    return owner_is_local(block_context(set->picked), coppice_block_owner(set->picked));
}

static coppice_status plan_routes(store *home, const partition *parts, row_set *set,
                                  arena *temporary)
{
    int32_t *rows = NEW_UNSET(temporary, int32_t, set->count);
    int32_t *places = NEW_UNSET(temporary, int32_t, parts->starts[parts->count]);
    route_target *targets = NEW(temporary, route_target, parts->count);
    TRY(agree(home->context, temporary->failed ? COPPICE_OUT_OF_MEMORY : store_status(home)));
    memset(places, 0xff, (size_t)parts->starts[parts->count] * sizeof *places);
    for (int32_t j = 0; j < set->count; j++) {
        rows[j] = (int32_t)set->rows[j].row;
        places[rows[j]] = j;
    }
    int count = 0;
    for (int p = 0; p < parts->count; p++) {
        if (owner_is_local(home->context, parts->owners[p])) {
            targets[count++] = (route_target){parts->owners[p], part_size(parts, p),
                                              .narrow_sources = places + parts->starts[p]};
        }
    }
    route_target all = {parts->owners[0], set->count, .narrow_sources = rows};
    partition whole = {1, (int64_t[]){0, set->count}, parts->owners};
    TRY(route_create(home, COPPICE_OK, parts, &all, is_here(set), &set->picking));
    return route_create(home, COPPICE_OK, &whole, targets, count, &set->placing);
}

coppice_status describe_row_set(store *home, const partition *parts, row_set *set)
{
    int64_t bytes = array_bytes(set->count, slab_width(parts->starts[parts->count]));
    set->picked = block_create(home, parts->owners[0], bytes);
    set->placed = block_create(home, parts->owners[0], bytes);
    arena temporary = {0};
    coppice_status status = plan_routes(home, parts, set, &temporary);
    arena_release(&temporary);
    return status;
}

coppice_status prepare_row_set(const row_set *set, int32_t columns)
{
    if (set->count == 0) {
        return COPPICE_OK;
    }
    coppice_status status = route_prepare(set->picking, columns);
    return agree(block_context(set->picked),
                 status == COPPICE_OK ? route_prepare(set->placing, columns) : status);
}

void submit_picking(const row_set *set, slab x)
{
    submit_route(set->picking, x.blocks, &set->picked, x.columns, (coppice_order){0});
}

void submit_placing(const row_set *set, slab x)
{
    submit_route(set->placing, &set->placed,
                 x.blocks + first_local_part(block_context(set->placed), x.parts), x.columns,
                 (coppice_order){0});
}

static void unscale(const row_set *set, double *values, int32_t columns)
{
    for (int64_t e = 0; e < (int64_t)set->count * columns; e++) {
        values[e] /= set->rows[e % set->count].scale;
    }
}

void pick_scaled(const row_set *set, slab x, double *values)
{
    submit_picking(set, x);
    read_everywhere(set->picked, values, (size_t)array_bytes(set->count, x.columns));
    unscale(set, values, x.columns);
}

void place_scaled(const row_set *set, double *values, slab x)
{
    unscale(set, values, x.columns);
    if (is_here(set)) {
        block_fill(set->placed, values, array_bytes(set->count, x.columns));
    }
    submit_placing(set, x);
}
