/* Proportional mapping. The owners lie side by side on [0, 1], each as long as its speed; the root
 * takes the whole line, and children divide their parent's stretch by their work. A subtree goes to
 * the owner under its middle, and a tiled front is dealt among the owners under it. What an owner
 * gets too much or too little of, the fronts above make good. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

#include <math.h>

/* An owner with less than this of a front is left out: the transfers would cost more. */
static const double LEAST_INVOLVEMENT = 0.2;

typedef struct stretch {
    double from;
    double to;
} stretch;

typedef struct mapper {
    planner *p;
    int owner_count;
    double *line;       /* where each owner starts, and one more */
    stretch *stretches; /* by front */
    double *load;       /* flops, by owner */
    double *owed;       /* its fair part of the flops so far, less its load */
} mapper;

static coppice_status list_fronts(planner *p)
{
    const tree_node *nodes = p->tree.nodes;
    front_plan *plan = p->plan;
    int count = 0;
    for (int32_t v = 0; v < p->tree.count; v++) {
        count += nodes[v].parent == NO_NODE || nodes[nodes[v].parent].is_tiled;
    }
    front **front_of = NEW(&p->memory, front *, p->tree.count);
    plan->fronts = NEW(&plan->home.memory, front, count);
    if (front_of == NULL || plan->fronts == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    plan->front_count = count;
    for (int32_t v = p->tree.count - 1; v >= 0; v--) {
        const tree_node *node = &nodes[v];
        if (node->parent != NO_NODE && !nodes[node->parent].is_tiled) {
            continue;
        }
        front *made = front_of[v] = &plan->fronts[--count];
        made->node = v;
        made->first_column = nodes[node->is_tiled ? v : node->first_descendant].first_column;
        made->pivots = node->first_column + node->pivots - made->first_column;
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

static void divide_line(const mapper *m)
{
    const front_plan *plan = m->p->plan;
    const tree_node *nodes = m->p->tree.nodes;
    for (int o = 0; o < m->owner_count; o++) {
        m->line[o + 1] = m->line[o] + owner_at(m->p->context, o)->share;
    }
    m->stretches[plan->front_count - 1] = (stretch){0, m->line[m->owner_count]};
    for (int f = plan->front_count - 1; f >= 0; f--) {
        double total = 0;
        for (const front *c = plan->fronts[f].first_child; c != NULL; c = c->next_sibling) {
            total += nodes[c->node].weight.flops;
        }
        stretch whole = m->stretches[f];
        double from = whole.from;
        for (const front *c = plan->fronts[f].first_child; c != NULL; c = c->next_sibling) {
            double to = from + (whole.to - whole.from) * nodes[c->node].weight.flops / total;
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

static double tile_flops(const front *of, int row, int column)
{
    double width = segment_size(of, column);
    double depth = (double)smaller(of->starts[column], of->pivots);
    double own = column >= of->pivot_segments ? 0 : row == column ? width * 2 / 3 : width;
    return width * segment_size(of, row) * (2 * depth + own + 1) / (row == column ? 2 : 1);
}

/* The one of `count` takers, `stride` apart, that is furthest behind its due after taking `work`.
 */
static int next_taker(const double *dealt, const double *due, int first, int count, int stride,
                      double work)
{
    int best = first;
    for (int t = first; t < count; t += stride) {
        if ((dealt[t] + work / 2) / due[t] < (dealt[best] + work / 2) / due[best]) {
            best = t;
        }
    }
    return best;
}

/* Block-cyclic, with weights: owners form a grid, each row of tiles goes to a row of the grid, and
 * each column of tiles to one owner in every row of the grid. */
static coppice_status deal_tiles(const mapper *m, front *of, double flops)
{
    int classes = (int)sqrt(of->owner_count);
    while (of->owner_count % classes != 0) {
        classes--;
    }
    arena temporary = {0};
    double *due = NEW(&temporary, double, of->owner_count);
    double *dealt = NEW(&temporary, double, of->owner_count);
    double *class_due = NEW(&temporary, double, classes);
    double *class_dealt = NEW(&temporary, double, classes);
    int *class_of = NEW(&temporary, int, of->segments);
    if (temporary.failed) {
        arena_release(&temporary);
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int o = 0; o < of->owner_count; o++) {
        due[o] = fmax(m->owed[of->owners[o]], 0.1 * (flops + 1) / of->owner_count);
        class_due[o % classes] += due[o];
    }
    for (int i = of->segments - 1; i >= 0; i--) {
        double work = 0;
        for (int j = 0; j <= i; j++) {
            work += tile_flops(of, i, j);
        }
        class_of[i] = next_taker(class_dealt, class_due, 0, classes, 1, work);
        class_dealt[class_of[i]] += work;
    }
    for (int strand = 0; strand < of->segments * classes; strand++) {
        int j = strand / classes;
        double work = 0;
        for (int i = j; i < of->segments; i++) {
            work += class_of[i] == strand % classes ? tile_flops(of, i, j) : 0;
        }
        int taker = next_taker(dealt, due, strand % classes, of->owner_count, classes, work);
        dealt[taker] += work;
        m->load[of->owners[taker]] += work;
        m->owed[of->owners[taker]] -= work;
        for (int i = j; i < of->segments; i++) {
            if (class_of[i] == strand % classes) {
                tile_entry(of, i, j)->owner = of->owners[taker];
            }
        }
    }
    arena_release(&temporary);
    return COPPICE_OK;
}

static coppice_status map_front(const mapper *m, front *of)
{
    front_plan *plan = m->p->plan;
    double flops = of->packed != NULL ? m->p->tree.nodes[of->node].weight.flops
                                      : front_flops(of->pivots, of->updates);
    TRY(choose_owners(m, of, m->stretches[of - plan->fronts], flops));
    TRY(cut_segments(m->p, of));
    if (of->packed != NULL) {
        for (int t = 0; t < 3; t++) {
            of->tiles[t].owner = of->owners[0];
        }
        m->load[of->owners[0]] += flops;
        m->owed[of->owners[0]] -= flops;
    } else {
        TRY(deal_tiles(m, of, flops));
    }
    for (int64_t t = 0; t < packed_size(of->segments); t++) {
        of->has_local_tiles =
            of->has_local_tiles || owner_is_local(m->p->context, of->tiles[t].owner);
    }
    plan->subtrees += of->packed != NULL;
    return COPPICE_OK;
}

/* Cores go by distance from the root, which is the critical path. A GPU goes in postorder, which
 * keeps fewer updates alive in its smaller memory. */
static void set_priorities(front_plan *plan)
{
    int in_postorder = 0;
    for (front *of = plan->fronts + plan->front_count; of-- > plan->fronts;) {
        int by_depth = of->parent != NULL ? of->parent->priority + priority_span(of->parent) : 0;
        of->priority =
            owner_at(plan->home.context, of->owners[0])->gpu >= 0 ? in_postorder : by_depth;
        in_postorder = (int)larger(in_postorder, of->priority) + priority_span(of);
    }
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
            plan->imbalance =
                fmax(plan->imbalance, m->load[o] / total / owner_at(m->p->context, o)->share);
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
                .load = NEW(&p->memory, double, owner_count),
                .owed = NEW(&p->memory, double, owner_count)};
    if (p->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    divide_line(&m);
    for (int f = 0; f < p->plan->front_count; f++) {
        TRY(map_front(&m, &p->plan->fronts[f]));
    }
    set_priorities(p->plan);
    report_balance(&m);
    return COPPICE_OK;
}
