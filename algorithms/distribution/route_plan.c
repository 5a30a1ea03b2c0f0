/* The lists of a route's links. Targets are cut into stretches of rows; tasks count what each takes
 * from each part, and then write it at its place. They have no CUDA form: the sources are host
 * arrays, and the requests to other ranks leave from the host. */
#include "algorithms/distribution/route_plan.h"

#include "algorithms/distribution/fill.h"
#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/tasks/loop.h"

#include <stdlib.h>

enum { STRETCH_ROWS = 1 << 13 };

/* What some rows take from one part. Once it has the link's lists, it counts from their start. */
typedef struct tally {
    int part;
    int32_t rows;
    int32_t elements;
    int32_t last_row;
    int32_t *to;
    int32_t *runs;
    int32_t *from;
} tally;

typedef struct stretch {
    const route_target *target;
    int32_t first;
    int32_t end;
    int use_count;
    tally *uses;
} stretch;

typedef struct lister {
    route *plan;
    const route_target *targets;
    stretch *stretches;
    int64_t *first_stretch; /* by target, and one more */
    int64_t *first_index;   /* likewise */
    int32_t *indices;
    tally *totals; /* by part, for one target */
    int *used;     /* the parts that it uses */
    parcels requests;
} lister;

static int64_t first_source(const route_target *target, int32_t row)
{
    return target->runs != NULL ? target->runs[row] : row;
}

static int64_t source_at(const route_target *target, int64_t s)
{
    return target->sources != NULL ? target->sources[s] : target->narrow_sources[s];
}

/* A walk through a stretch, by spans of consecutive sources that lie in one part. */
typedef struct span {
    route_target target;
    const partition *parts;
    int64_t limit;
    int32_t row; /* not after that of `first` */
    int part;
    int64_t first;
    int64_t end;
} span;

static span before_stretch(const partition *from, const stretch *rows)
{
    return (span){*rows->target, from, first_source(rows->target, rows->end), rows->first,
                  .end = first_source(rows->target, rows->first)};
}

static inline bool next_span(span *at)
{
    int64_t s = at->end;
    while (s < at->limit && source_at(&at->target, s) == NO_SOURCE) {
        s++;
    }
    if (s == at->limit) {
        return false;
    }
    at->first = s;
    at->part = part_holding(at->parts, source_at(&at->target, s), at->part);
    int64_t start = at->parts->starts[at->part];
    uint64_t size = (uint64_t)part_size(at->parts, at->part);
    do {
        s++;
    } while (s < at->limit && (uint64_t)(source_at(&at->target, s) - start) < size);
    at->end = s;
    return true;
}

/* Counts the span's rows and elements, and writes those of the lists of rows that the tally has. */
static inline void take_rows(span *at, tally *seen)
{
    int32_t count = (int32_t)(at->end - at->first);
    if (at->target.runs == NULL) {
        for (int32_t i = 0; i < count && seen->to != NULL; i++) {
            seen->to[seen->rows + i] = (int32_t)at->first + i;
        }
        seen->rows += count;
    }
    for (int64_t s = at->first; s < at->end && at->target.runs != NULL;) {
        while (at->target.runs[at->row + 1] <= s) {
            at->row++;
        }
        s = smaller(at->target.runs[at->row + 1], at->end);
        seen->rows += seen->last_row != at->row;
        seen->last_row = at->row;
        if (seen->to != NULL) {
            seen->to[seen->rows - 1] = at->row;
        }
        if (seen->runs != NULL) {
            seen->runs[seen->rows] = seen->elements + (int32_t)(s - at->first);
        }
    }
    seen->elements += count;
}

/* Leaves the tallies as zeros. */
static coppice_status count_stretch(const partition *from, stretch *rows, tally *tallies, int *used)
{
    int count = 0;
    for (span at = before_stretch(from, rows); next_span(&at);) {
        if (tallies[at.part].elements == 0) {
            used[count++] = at.part;
            tallies[at.part] = (tally){at.part, .last_row = -1};
        }
        take_rows(&at, &tallies[at.part]);
    }
    rows->uses = allocate(count, sizeof *rows->uses);
    if (rows->uses == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    rows->use_count = count;
    for (int u = 0; u < count; u++) {
        rows->uses[u] = tallies[used[u]];
        tallies[used[u]] = (tally){0};
    }
    return COPPICE_OK;
}

static coppice_status count_sources(void *object, portion part)
{
    const lister *l = object;
    const partition *from = &l->plan->from;
    tally *tallies = portion_scratch(part, from->count, sizeof(tally) + sizeof(int));
    if (tallies == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t s = part.first; s < part.end; s++) {
        TRY(count_stretch(from, &l->stretches[s], tallies, (int *)(tallies + from->count)));
    }
    return COPPICE_OK;
}

/* Whether the target's sources are just the list that its one link needs. */
static bool is_own_list(const lister *l, int t)
{
    const planned_target *planned = &l->plan->targets[t];
    const route_link *link = planned->links;
    return l->targets[t].sources == NULL && l->targets[t].runs == NULL &&
           planned->link_count == 1 && l->plan->from.starts[link->part] == 0 &&
           link->rows.from.is_listed && !link->rows.to.is_listed;
}

static void list_stretch(const partition *from, const stretch *rows, tally *tallies)
{
    for (const tally *use = rows->uses; use < rows->uses + rows->use_count; use++) {
        tallies[use->part] = *use;
    }
    for (span at = before_stretch(from, rows); next_span(&at);) {
        tally *seen = &tallies[at.part];
        int32_t *next = seen->from + seen->elements;
        int64_t start = from->starts[at.part];
        for (int64_t s = at.first; s < at.end; s++) {
            *next++ = (int32_t)(source_at(&at.target, s) - start);
        }
        take_rows(&at, seen);
    }
}

static coppice_status list_sources(void *object, portion part)
{
    const lister *l = object;
    tally *tallies = portion_scratch(part, l->plan->from.count, sizeof *tallies);
    if (tallies == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t s = part.first; s < part.end; s++) {
        if (!is_own_list(l, (int)(l->stretches[s].target - l->targets))) {
            list_stretch(&l->plan->from, &l->stretches[s], tallies);
        }
    }
    return COPPICE_OK;
}

static int compare_parts(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* Returns how many parts the target uses, and puts them in order. */
static int add_up_stretches(const lister *l, int t)
{
    int count = 0;
    for (int64_t s = l->first_stretch[t]; s < l->first_stretch[t + 1]; s++) {
        const stretch *rows = &l->stretches[s];
        for (const tally *use = rows->uses; use < rows->uses + rows->use_count; use++) {
            tally *total = &l->totals[use->part];
            if (total->elements == 0) {
                l->used[count++] = use->part;
            }
            total->rows += use->rows;
            total->elements += use->elements;
        }
    }
    qsort(l->used, (size_t)count, sizeof *l->used, compare_parts);
    return count;
}

/* Gives each link the lists that it cannot do without, and counts the requests. */
static coppice_status lay_out_links(const lister *l, int t)
{
    route *plan = l->plan;
    const route_target *target = &l->targets[t];
    int count = add_up_stretches(l, t);
    route_link *links = NEW(&plan->home->memory, route_link, count);
    TRY(store_status(plan->home));
    plan->targets[t] = (planned_target){.rows = target->rows, .link_count = count, .links = links};
    int64_t length = 0;
    for (int u = 0; u < count; u++) {
        int part = links[u].part = l->used[u];
        tally seen = l->totals[part];
        gather_link *rows = &links[u].rows;
        bool is_shipped = plan->from.owners[part] != target->owner;
        rows->count = seen.rows;
        rows->source_rows = is_shipped ? seen.elements : part_size(&plan->from, part);
        rows->to = (row_list){.list = length, .is_listed = seen.rows < target->rows};
        length += rows->to.is_listed ? seen.rows : 0;
        rows->has_runs = seen.elements > seen.rows;
        rows->runs = length;
        length += rows->has_runs ? seen.rows + 1 : 0;
        rows->from = (row_list){.list = length, .is_listed = !is_shipped};
        length += is_shipped ? 0 : seen.elements;
        l->requests.starts[rank_of_part(plan, part) + 1] += is_shipped ? 2 + seen.elements : 0;
        l->totals[part] = (tally){0};
    }
    l->first_index[t + 1] = l->first_index[t] + (is_own_list(l, t) ? 0 : length);
    return COPPICE_OK;
}

static tally start_of_link(const lister *l, const route_link *link, int32_t *indices)
{
    const gather_link *rows = &link->rows;
    tally start = {link->part, .last_row = -1,
                   .to = rows->to.is_listed ? indices + rows->to.list : NULL,
                   .from = indices + rows->from.list};
    if (rows->has_runs) {
        start.runs = indices + rows->runs;
        *start.runs = 0;
    }
    if (!rows->from.is_listed) {
        int64_t *end = &l->requests.starts[rank_of_part(l->plan, link->part) + 1];
        start.from = (int32_t *)l->requests.elements + *end + 2;
        start.from[-2] = link->part;
        start.from[-1] = rows->source_rows;
        *end += 2 + rows->source_rows;
    }
    return start;
}

static void aim_stretches(const lister *l, int t)
{
    const planned_target *planned = &l->plan->targets[t];
    for (int u = 0; u < planned->link_count; u++) {
        const route_link *link = &planned->links[u];
        l->totals[link->part] = start_of_link(l, link, l->indices + l->first_index[t]);
    }
    for (int64_t s = l->first_stretch[t]; s < l->first_stretch[t + 1]; s++) {
        const stretch *rows = &l->stretches[s];
        for (tally *use = rows->uses; use < rows->uses + rows->use_count; use++) {
            tally *next = &l->totals[use->part];
            tally counted = *use;
            *use = *next;
            next->rows += counted.rows;
            next->elements += counted.elements;
        }
    }
}

static coppice_status fill_blocks(const lister *l)
{
    route *plan = l->plan;
    for (int t = 0; t < plan->target_count; t++) {
        const route_target *target = &l->targets[t];
        plan->targets[t].indices =
            is_own_list(l, t)
                ? start_filling(plan->home, target->owner, target->narrow_sources,
                                4L * target->rows)
                : start_filling(plan->home, target->owner, l->indices + l->first_index[t],
                                4 * (l->first_index[t + 1] - l->first_index[t]));
    }
    for (int t = 0; t < plan->target_count; t++) {
        finish_filling(plan->targets[t].indices);
    }
    /* No failure skips a gather, so none may be submitted if a copy did not run. */
    TRY(fault_so_far(plan->home->context));
    return store_status(plan->home);
}

static coppice_status write_lists(lister *l, int64_t rows, arena *memory)
{
    static const host_loop counting = HOST_LOOP("count sources", count_sources);
    static const host_loop listing = HOST_LOOP("list sources", list_sources);
    coppice_context *context = l->plan->home->context;
    int targets = l->plan->target_count;
    int64_t stretches = l->first_stretch[targets];
    int64_t grain = loop_grain(context, stretches, 2 * rows);
    TRY(run_loop(context, &counting, l, stretches, grain));
    for (int t = 0; t < targets; t++) {
        TRY(lay_out_links(l, t));
    }
    l->indices = NEW_UNSET(memory, int32_t, l->first_index[targets]);
    l->requests.elements = NEW_UNSET(
        memory, int32_t, counts_to_cursors(l->requests.starts, coppice_context_ranks(context)));
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int t = 0; t < targets; t++) {
        aim_stretches(l, t);
    }
    TRY(run_loop(context, &listing, l, stretches, grain));
    return fill_blocks(l);
}

coppice_status plan_targets(route *plan, const route_target *targets, arena *memory,
                            parcels *requests)
{
    int64_t rows = 0;
    int64_t count = 0;
    for (int t = 0; t < plan->target_count; t++) {
        rows += targets[t].rows;
        count += divide_up(targets[t].rows, STRETCH_ROWS);
    }
    lister l = {.plan = plan,
                .targets = targets,
                .stretches = NEW(memory, stretch, count),
                .first_stretch = NEW(memory, int64_t, plan->target_count + 1),
                .first_index = NEW(memory, int64_t, plan->target_count + 1),
                .totals = NEW(memory, tally, plan->from.count),
                .used = NEW(memory, int, plan->from.count),
                .requests.starts =
                    NEW(memory, int64_t, coppice_context_ranks(plan->home->context) + 1)};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int t = 0; t < plan->target_count; t++) {
        int64_t next = l.first_stretch[t];
        for (int64_t row = 0; row < targets[t].rows; row += STRETCH_ROWS) {
            l.stretches[next++] =
                (stretch){&targets[t], (int32_t)row,
                          .end = (int32_t)smaller(row + STRETCH_ROWS, targets[t].rows)};
        }
        l.first_stretch[t + 1] = next;
    }
    coppice_status status = write_lists(&l, rows, memory);
    for (int64_t s = 0; s < count; s++) {
        free(l.stretches[s].uses);
    }
    *requests = l.requests;
    return status;
}
