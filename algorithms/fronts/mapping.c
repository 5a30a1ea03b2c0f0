/* Proportional mapping. The owners lie side by side on [0, 1], each as long as its speed; the root
 * takes the whole line, and children divide their parent's stretch by their work. A subtree goes to
 * the owner under most of it, and a tiled front is dealt among the owners under it. What an owner
 * gets too much or too little of, the fronts above make good. */
#include "algorithms/fronts/planner.h"

#include "algorithms/fronts/dealing.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

#include <math.h>

/* An owner with less than this of a front is left out: the transfers would cost more. */
static const double LEAST_INVOLVEMENT = 0.3;

/* What assembly and small fronts add to a subtree, for each entry of its factor. */
static const double FLOPS_OF_AN_ENTRY = 700;

typedef struct stretch {
    double from;
    double to;
} stretch;

typedef struct mapper {
    planner *p;
    int owner_count;
    double *line;       /* where each owner starts, and one more */
    stretch *stretches; /* by front */
    double *below;      /* by front: its work with that of its descendants */
    double *load;       /* flops, by owner */
    double *owed;       /* its fair part of the flops so far, less its load */
    double *due;        /* of one front, by its owner */
} mapper;

static coppice_status list_fronts(planner *p)
{
    const tree_node *nodes = p->tree.nodes;
    front_plan *plan = p->plan;
    int count = 0;
    for (int32_t v = p->tree.root; v >= 0; v = previous_top_node(&p->tree, v)) {
        count++;
    }
    front **front_of = NEW_SPARSE(&p->memory, front *, p->tree.count);
    plan->fronts = NEW(&plan->home.memory, front, count);
    if (front_of == NULL || plan->fronts == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    plan->front_count = count;
    for (int32_t v = p->tree.root; v >= 0; v = previous_top_node(&p->tree, v)) {
        const tree_node *node = &nodes[v];
        front *made = front_of[v] = &plan->fronts[--count];
        made->node = v;
        made->pivots = node->is_tiled ? node->pivots : (int32_t)node->weight.columns;
        made->first_column = node->first_column + node->pivots - made->pivots;
        made->updates = node->updates;
        made->packed = node->is_tiled ? NULL : NEW(&plan->home.memory, subtree, 1);
        if (node->parent != NO_NODE) {
            made->parent = front_of[node->parent];
            made->next_sibling = made->parent->first_child;
            made->parent->first_child = made;
        }
    }
    return store_status(&plan->home);
}

/* In flops. */
static double own_work(const planner *p, const front *of)
{
    subtree_weight weight = p->tree.nodes[of->node].weight;
    return of->packed != NULL ? weight.flops + FLOPS_OF_AN_ENTRY * weight.factor
                              : front_flops(of->pivots, of->updates);
}

static void divide_line(const mapper *m)
{
    const front_plan *plan = m->p->plan;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        m->below[of - plan->fronts] += own_work(m->p, of);
        if (of->parent != NULL) {
            m->below[of->parent - plan->fronts] += m->below[of - plan->fronts];
        }
    }
    for (int o = 0; o < m->owner_count; o++) {
        m->line[o + 1] = m->line[o] + owner_at(m->p->context, o)->share_of_flops;
    }
    m->stretches[plan->front_count - 1] = (stretch){0, m->line[m->owner_count]};
    for (int f = plan->front_count - 1; f >= 0; f--) {
        double total = 0;
        for (const front *c = plan->fronts[f].first_child; c != NULL; c = c->next_sibling) {
            total += m->below[c - plan->fronts];
        }
        stretch whole = m->stretches[f];
        double from = whole.from;
        for (const front *c = plan->fronts[f].first_child; c != NULL; c = c->next_sibling) {
            double to = from + (whole.to - whole.from) * m->below[c - plan->fronts] / total;
            m->stretches[c - plan->fronts] = (stretch){from, to};
            from = to;
        }
    }
}

/* Credits the owners under the front with their fair parts of it, and lists those that take part.
 */
static coppice_status choose_owners(const mapper *m, front *of, stretch under, double flops)
{
    int first = 0;
    while (first + 1 < m->owner_count && m->line[first + 1] <= under.from &&
           m->line[first + 1] < m->line[m->owner_count]) {
        first++;
    }
    int end = first + 1;
    while (end < m->owner_count && m->line[end] < under.to) {
        end++;
    }
    of->owners = NEW(&m->p->plan->home.memory, int, end - first);
    TRY(store_status(&m->p->plan->home));
    double length = under.to - under.from;
    int largest = first;
    double largest_covered = 0;
    for (int o = first; o < end; o++) {
        double covered = fmin(under.to, m->line[o + 1]) - fmax(under.from, m->line[o]);
        m->owed[o] += end - first == 1 ? flops : flops * covered / length;
        if (covered > largest_covered) {
            largest = o;
            largest_covered = covered;
        }
        if (of->packed == NULL && covered > 0 &&
            covered >= LEAST_INVOLVEMENT * fmin(length, m->line[o + 1] - m->line[o])) {
            of->owners[of->owner_count++] = o;
        }
    }
    if (of->owner_count == 0) {
        of->owners[of->owner_count++] = largest;
    }
    return COPPICE_OK;
}

static int32_t even_cut(int64_t rows, int cut, int parts, int64_t step)
{
    return (int32_t)smaller(divide_up(rows, step) * cut / parts * step, rows);
}

/* Into segments of nearly equal size, in whole squares of the GPU's kernels where they can be.
 * Tied pairs start at even offsets, so an even cut parts none. */
static coppice_status cut_segments(const planner *p, front *of)
{
    front_plan *plan = p->plan;
    int64_t size = of->packed != NULL ? INT32_MAX : choose_tile_size(plan, of);
    of->pivot_segments = (int)divide_up(of->pivots, size);
    of->segments = of->packed != NULL ? 2 : of->pivot_segments + (int)divide_up(of->updates, size);
    of->starts = NEW(&plan->home.memory, int32_t, of->segments + 1);
    of->priorities = NEW(&plan->home.memory, column_priority, of->segments);
    of->tiles = NEW(&plan->home.memory, front_tile, packed_size(of->segments));
    TRY(store_status(&plan->home));
    int64_t step = size % PANEL_WIDTH == 0 ? PANEL_WIDTH : p->pairs.ties > 0 ? 2 : 1;
    for (int s = 1; s <= of->segments; s++) {
        of->starts[s] = s <= of->pivot_segments
                            ? even_cut(of->pivots, s, of->pivot_segments, step)
                            : of->pivots + even_cut(of->updates, s - of->pivot_segments,
                                                    of->segments - of->pivot_segments, step);
    }
    return COPPICE_OK;
}

/* In the factor's order. */
static int32_t first_row_of(const planner *p, const front *of, int segment)
{
    int32_t start = of->starts[segment];
    return start < of->pivots       ? of->first_column + start
           : segment < of->segments ? p->tree.nodes[of->node].rows[start - of->pivots]
                                    : p->tree.n;
}

/* Rows ascend, so each segment of the child meets consecutive segments of the parent. */
static coppice_status find_overlaps(const planner *p, front *child)
{
    const front *parent = child->parent;
    store *home = &p->plan->home;
    child->overlaps =
        NEW(&home->memory, overlap, smaller(child->segments + parent->segments, child->updates));
    child->first_overlap = NEW(&home->memory, int, parent->segments + 1);
    TRY(store_status(home));
    int count = 0;
    int segment = child->pivot_segments;
    int32_t row = 0;
    for (int s = 0; s < parent->segments; s++) {
        int32_t end = first_at_least(p->tree.nodes[child->node].rows, child->updates,
                                     first_row_of(p, parent, s + 1));
        while (row < end) {
            segment += row == child->starts[segment + 1] - child->pivots;
            int32_t stop = (int32_t)smaller(end, child->starts[segment + 1] - child->pivots);
            child->overlaps[count++] =
                (overlap){segment, s, {child->starts[segment] - child->pivots, row, stop}};
            row = stop;
        }
        child->first_overlap[s + 1] = count;
    }
    return COPPICE_OK;
}

static coppice_status map_tiles(const mapper *m, front *of, double flops)
{
    for (front *child = of->first_child; child != NULL; child = child->next_sibling) {
        TRY(find_overlaps(m->p, child));
    }
    for (int o = 0; o < of->owner_count; o++) {
        m->due[o] = fmax(m->owed[of->owners[o]], 0.1 * (flops + 1) / of->owner_count);
    }
    TRY(deal_tiles(of, m->due));
    for (int j = 0; j < of->segments; j++) {
        for (int i = j; i < of->segments; i++) {
            m->load[tile_entry(of, i, j)->owner] += tile_flops(of, i, j);
            m->owed[tile_entry(of, i, j)->owner] -= tile_flops(of, i, j);
        }
    }
    return COPPICE_OK;
}

bool has_tiles_on(const planner *p, const front *of, int rank)
{
    int64_t t = 0;
    while (t < packed_size(of->segments) &&
           owner_at(p->context, of->tiles[t].owner)->rank != rank) {
        t++;
    }
    return t < packed_size(of->segments);
}

static coppice_status map_front(const mapper *m, front *of)
{
    front_plan *plan = m->p->plan;
    double flops = own_work(m->p, of);
    TRY(choose_owners(m, of, m->stretches[of - plan->fronts], flops));
    TRY(cut_segments(m->p, of));
    if (of->packed != NULL) {
        for (int t = 0; t < 3; t++) {
            of->tiles[t].owner = of->owners[0];
        }
        m->load[of->owners[0]] += flops;
        m->owed[of->owners[0]] -= flops;
    } else {
        TRY(map_tiles(m, of, flops));
    }
    of->has_local_tiles = has_tiles_on(m->p, of, coppice_context_rank(m->p->context));
    plan->subtrees += of->packed != NULL;
    return COPPICE_OK;
}

static void report_balance(const mapper *m)
{
    front_plan *plan = m->p->plan;
    double total = 0;
    for (int o = 0; o < m->owner_count; o++) {
        total += m->load[o];
    }
    for (int o = 0; o < m->owner_count; o++) {
        if (m->load[o] > 0) {
            plan->busy_owners++;
            plan->imbalance = fmax(plan->imbalance,
                                   m->load[o] / total / owner_at(m->p->context, o)->share_of_flops);
        }
    }
}

coppice_status map_fronts(planner *p)
{
    TRY(list_fronts(p));
    int owner_count = coppice_owner_count(p->context);
    mapper m = {.p = p,
                .owner_count = owner_count,
                .line = NEW(&p->memory, double, owner_count + 1),
                .stretches = NEW(&p->memory, stretch, p->plan->front_count),
                .below = NEW(&p->memory, double, p->plan->front_count),
                .load = NEW(&p->memory, double, owner_count),
                .owed = NEW(&p->memory, double, owner_count),
                .due = NEW(&p->memory, double, owner_count)};
    if (p->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    divide_line(&m);
    for (int f = 0; f < p->plan->front_count; f++) {
        TRY(map_front(&m, &p->plan->fronts[f]));
    }
    report_balance(&m);
    set_priorities(p->plan);
    return COPPICE_OK;
}
