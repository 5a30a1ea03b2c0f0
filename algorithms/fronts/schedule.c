/* Writing the schedules of the local branches (codelets/fronts/branch.h).
 *
 * Each work item gets a *slot*, which counts the steps between it and the root. The backward sweep
 * takes the slots in rising order and the forward sweep in falling order. So the longest chains
 * start first, and an item seldom starts before its inputs are there. */
#include "algorithms/fronts/planner.h"

#include "algorithms/distribution/fill.h"
#include "runtime/machine/owners.h"

#include <string.h>

#define WORDS_OF(type) ((int64_t)(sizeof(type) / sizeof(int32_t)))

/* A ticket lasts as long as its slowest warp, so small fronts share theirs with others of like
 * work.
 */
enum { LARGE_FRONT, HEAVY_FRONT, LIGHT_FRONT, TINY_FRONT, FRONT_KINDS };

/* What the order of the work needs of a swept_front. */
typedef struct outline {
    int32_t pivot_runs;
    int32_t runs;
    int32_t parent;
    int32_t slot; /* of its rows below the pivots; its pivots' runs follow, from the last */
    int32_t kind;
} outline;

typedef struct scheduler {
    const planner *p;
    const front *root;
    branch *shape;
    arena memory;

    int32_t node_count;
    int32_t *first_nodes; /* by front of the branch, and one more */
    outline *outlines;
    int32_t *places; /* for each sweep, by slot and kind of item: where the next item goes */

    int32_t *words;
    int64_t count; /* of those that are taken */
    swept_front *fronts;
    int32_t next_children;
} scheduler;

static int32_t take_words(scheduler *s, int64_t count)
{
    int32_t offset = (int32_t)s->count;
    s->count += divide_up(count, WORDS_OF(tile_run)) * WORDS_OF(tile_run);
    return offset;
}

static int32_t first_node(const scheduler *s, const front *of)
{
    return s->first_nodes[of - first_in_branch(s->root)];
}

static int32_t last_node(const scheduler *s, const front *of)
{
    return first_node(s, of + 1) - 1;
}

/* Within the branch. */
static int32_t first_column(const scheduler *s, const front *of)
{
    return of->first_column - first_in_branch(s->root)->first_column;
}

/* Of a column of tiles. A front that only joins its children has one without pivots. */
static int32_t pivots_of_column(const front *of, int column)
{
    return column < of->pivot_segments ? segment_size(of, column) : 0;
}

static int32_t runs_of_column(const front *of, int column)
{
    int32_t runs = 0;
    for (int segment = column; segment < of->segments; segment++) {
        runs += runs_in(segment_size(of, segment));
    }
    return runs;
}

static outline outline_of(const scheduler *s, const front *of, int32_t v)
{
    int32_t first = first_node(s, of);
    if (of->packed == NULL) {
        return (outline){runs_in(pivots_of_column(of, v)), runs_of_column(of, v),
                         .parent = first + v + 1};
    }
    const supernode *nodes = draft_of(s->p, of)->supernodes;
    const supernode *node = &nodes[v];
    outline own = {runs_in(node->pivots), runs_in(node->pivots) + runs_in(node->updates),
                   .parent = first + node->parent};
    if (is_swept_by_warps(&(swept_front){node->pivots, .updates = node->updates})) {
        int32_t order = node->pivots + node->updates;
        int64_t work = smaller(order, PANEL_WIDTH); /* rows that an item gathers */
        for (int32_t c = node->first_child; c != NO_NODE; c = nodes[c].next_sibling) {
            work += smaller(order, PANEL_WIDTH);
        }
        own.runs = runs_in(order);
        own.kind = work <= PANEL_WIDTH / 2    ? TINY_FRONT
                   : work <= 2L * PANEL_WIDTH ? LIGHT_FRONT
                                              : HEAVY_FRONT;
    }
    return own;
}

static void draw_outlines(scheduler *s)
{
    for (const front *of = s->root + 1; of-- > first_in_branch(s->root);) {
        for (int32_t v = last_node(s, of); v >= first_node(s, of); v--) {
            outline *own = &s->outlines[v];
            *own = outline_of(s, of, v - first_node(s, of));
            if (v == last_node(s, of)) {
                own->parent = of != s->root ? first_node(s, of->parent) : NO_NODE;
            }
            if (own->parent != NO_NODE) {
                own->slot = s->outlines[own->parent].slot + 1 + s->outlines[own->parent].pivot_runs;
            }
            s->shape->depth = (int32_t)larger(s->shape->depth, own->slot + 1 + own->pivot_runs);
        }
    }
}

/* Counts the node's items in `places`; or, if there are `items`, writes them where that says. */
static void deal_items(const scheduler *s, int32_t v, sweep direction, int32_t *places,
                       work_item *items)
{
    outline own = s->outlines[v];
    for (int32_t run = 0; run < (direction == FORWARD ? own.runs : own.pivot_runs); run++) {
        int32_t slot = own.slot + (int32_t)larger(own.pivot_runs - run, 0);
        int32_t *place =
            &places[FRONT_KINDS * (direction == FORWARD ? s->shape->depth - 1 - slot : slot) +
                    own.kind];
        for (int copy = own.kind == LARGE_FRONT ? SOLVE_WARPS : 1; copy > 0; copy--, ++*place) {
            if (items != NULL) {
                items[*place] = (work_item){v, (uint16_t)run, 0};
            }
        }
    }
}

static int32_t *places_of(const scheduler *s, sweep direction)
{
    return s->places + (int64_t)FRONT_KINDS * s->shape->depth * direction;
}

/* A large front's item starts a ticket. Small ones share theirs, even across slots. */
static int32_t count_tickets(const scheduler *s, sweep direction)
{
    int32_t *places = places_of(s, direction);
    for (int32_t v = 0; v < s->node_count; v++) {
        deal_items(s, v, direction, places, NULL);
    }
    int64_t taken = 0;
    for (int64_t kind = 0; kind < (int64_t)FRONT_KINDS * s->shape->depth; kind++) {
        int32_t count = places[kind];
        taken = kind % FRONT_KINDS == LARGE_FRONT && count > 0
                    ? divide_up(taken, SOLVE_WARPS) * SOLVE_WARPS
                    : taken;
        places[kind] = (int32_t)taken;
        taken += count;
    }
    return (int32_t)divide_up(taken, SOLVE_WARPS);
}

static void write_items(scheduler *s, sweep direction)
{
    int64_t count = (int64_t)s->shape->tickets[direction] * SOLVE_WARPS;
    s->shape->items[direction] = take_words(s, count * WORDS_OF(work_item));
    work_item *items = (work_item *)(s->words + s->shape->items[direction]);
    memset(items, 0xff, (size_t)count * sizeof *items);
    for (int32_t v = 0; v < s->node_count; v++) {
        deal_items(s, v, direction, places_of(s, direction), items);
    }
}

/* Those of a subtree's root, or all of a tiled front. Rows beyond the branch are among those of its
 * root, and both lists ascend. */
static int32_t list_outer_rows(scheduler *s, const front *of)
{
    int32_t pivots = of->packed != NULL ? 0 : of->pivots;
    int32_t offset = take_words(s, pivots + of->updates);
    int32_t *next = s->words + offset;
    for (int32_t i = 0; i < pivots; i++) {
        *next++ = first_column(s, of) + i;
    }
    const int32_t *rows = s->p->tree.nodes[of->node].rows;
    const int32_t *boundary = s->p->tree.nodes[s->root->node].rows;
    int32_t origin = first_in_branch(s->root)->first_column;
    for (int32_t i = 0, outside = 0; i < of->updates; i++) {
        bool is_inside = rows[i] - origin < s->shape->columns;
        while (!is_inside && boundary[outside] < rows[i]) {
            outside++;
        }
        *next++ = is_inside ? rows[i] - origin : s->shape->columns + outside;
    }
    return offset;
}

/* `block` is that of the column's first tile. */
static int32_t list_tile_runs(scheduler *s, const front *of, int column, int block)
{
    int32_t offset = take_words(s, runs_of_column(of, column) * WORDS_OF(tile_run));
    tile_run *next = (tile_run *)(s->words + offset);
    for (int segment = column; segment < of->segments; segment++, block++) {
        int32_t size = segment_size(of, segment);
        for (int32_t row = 0; row < size; row += PANEL_WIDTH) {
            *next++ =
                (tile_run){of->starts[segment] - of->starts[column] + row, row, tile_stride(size),
                           (int16_t)smaller(size - row, PANEL_WIDTH), (int16_t)block};
        }
    }
    return offset;
}

/* Nodes come in postorder, each followed by calls of add_child. */
static void add_node(scheduler *s, int32_t v, swept_front node)
{
    node.vector = s->shape->vector_size;
    node.children = s->next_children;
    s->shape->vector_size += node.updates;
    s->fronts[v] = node;
}

static void add_child(scheduler *s, int32_t v, int32_t child, int32_t inverse_map)
{
    if (s->fronts[child].updates > 0) {
        *(swept_child *)(s->words + s->next_children) =
            (swept_child){inverse_map, s->fronts[child].vector};
        s->next_children += (int32_t)WORDS_OF(swept_child);
        s->fronts[v].child_count++;
    }
}

/* In these two, `node` has the front's first blocks and its outer rows. */
static void add_subtree(scheduler *s, const front *of, swept_front node)
{
    const supernode *nodes = draft_of(s->p, of)->supernodes;
    int32_t first = first_node(s, of);
    node.columns = of->pivots;
    node.origin = first_column(s, of);
    for (int32_t v = 0; v < of->packed->node_count; v++) {
        node.pivots = nodes[v].pivots;
        node.updates = nodes[v].updates;
        node.first_column = node.origin + nodes[v].first_column;
        node.panel = nodes[v].panel;
        node.rows = nodes[v].rows;
        add_node(s, first + v, node);
        for (int32_t c = nodes[v].first_child; c != NO_NODE; c = nodes[c].next_sibling) {
            add_child(s, first + v, first + c, nodes[c].inverse_map);
        }
    }
}

static void add_tiled_front(scheduler *s, const front *of, swept_front node)
{
    for (int32_t v = first_node(s, of), column = 0; v <= last_node(s, of); v++, column++) {
        node.pivots = pivots_of_column(of, column);
        node.updates = of->pivots + of->updates - of->starts[column] - node.pivots;
        node.first_column = node.origin = first_column(s, of) + of->starts[column];
        node.panel = ~list_tile_runs(s, of, column, node.factor);
        node.run_count = s->outlines[v].runs;
        node.outer_rows += node.pivots;
        add_node(s, v, node);
        if (column > 0) {
            add_child(s, v, v - 1, SAME_ROWS);
        }
        for (const front *c = of->first_child; c != NULL && column == 0; c = c->next_sibling) {
            add_child(s, v, last_node(s, c), c->inverse_map);
        }
        node.factor += (unsigned)(of->segments - column);
        node.turns++;
    }
}

static void write_fronts(scheduler *s)
{
    const branch *shape = s->shape;
    s->fronts = (swept_front *)(s->words + take_words(s, s->node_count * WORDS_OF(swept_front)));
    s->next_children = take_words(s, s->node_count * WORDS_OF(swept_child));
    swept_front node = {.factor = (unsigned)shape->index_blocks,
                        .turns = (unsigned)(shape->index_blocks + shape->factor_blocks)};
    for (const front *of = first_in_branch(s->root); of <= s->root; of++) {
        node.outer_rows = list_outer_rows(s, of);
        (of->packed != NULL ? add_subtree : add_tiled_front)(s, of, node);
        node.indices++;
        node.factor += (unsigned)factor_tiles(of);
        node.turns += (unsigned)of->pivot_segments;
    }
}

static coppice_status write_positions(void *object, portion part)
{
    const scheduler *s = object;
    const front_plan *plan = s->p->plan;
    for (int plane = 0; plane < planes_of(plan); plane++) {
        const int32_t *rows = plane == 0 ? plan->row_permutation : plan->permutation;
        int32_t *positions = s->words + s->shape->positions[plane];
        for (int32_t column = (int32_t)part.first; column < part.end; column++) {
            positions[rows[column]] = column;
        }
    }
    return COPPICE_OK;
}

static coppice_status order_work(scheduler *s)
{
    const front *fronts = first_in_branch(s->root);
    if ((s->first_nodes = NEW(&s->memory, int32_t, s->shape->index_blocks + 1)) == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (const front *of = fronts; of <= s->root; of++) {
        s->node_count +=
            of->packed != NULL ? of->packed->node_count : (int32_t)larger(of->pivot_segments, 1);
        s->first_nodes[of + 1 - fronts] = s->node_count;
    }
    if ((s->outlines = NEW_UNSET(&s->memory, outline, s->node_count)) == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    draw_outlines(s);
    if ((s->places = NEW(&s->memory, int32_t, 2L * FRONT_KINDS * s->shape->depth)) == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    s->shape->tickets[FORWARD] = count_tickets(s, FORWARD);
    s->shape->tickets[BACKWARD] = count_tickets(s, BACKWARD);
    return COPPICE_OK;
}

/* At most, with their padding. */
static int64_t words_for_gpu(const scheduler *s)
{
    int64_t tickets = (int64_t)s->shape->tickets[FORWARD] + s->shape->tickets[BACKWARD];
    int64_t words = (s->node_count + 1L) * (WORDS_OF(swept_front) + WORDS_OF(swept_child)) +
                    tickets * SOLVE_WARPS * WORDS_OF(work_item);
    for (const front *of = first_in_branch(s->root); of <= s->root; of++) {
        words += of->updates + WORDS_OF(tile_run);
        for (int32_t v = first_node(s, of); of->packed == NULL && v <= last_node(s, of); v++) {
            words += (int64_t)s->outlines[v].pivot_runs * PANEL_WIDTH +
                     s->outlines[v].runs * WORDS_OF(tile_run);
        }
    }
    return words;
}

static bool is_for_gpu(const planner *p, const front *root)
{
    return owner_at(p->context, root->owners[0])->gpu >= 0;
}

coppice_status write_schedule(const planner *p, int number)
{
    scheduler *s = &p->schedulers[number];
    const front_plan *plan = s->p->plan;
    TRY(is_for_gpu(s->p, s->root) ? order_work(s) : COPPICE_OK);
    int64_t words = is_for_gpu(s->p, s->root) ? words_for_gpu(s) : 0;
    words += s->shape->is_whole ? planes_of(plan) * (plan->n + WORDS_OF(tile_run)) : 0;
    TRY(check_index_count(words));
    if ((s->words = NEW_UNSET(&s->memory, int32_t, words)) == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    memset(s->words, 0, (size_t)words * sizeof *s->words);
    if (is_for_gpu(s->p, s->root)) {
        write_fronts(s);
        write_items(s, FORWARD);
        write_items(s, BACKWARD);
    }
    for (int plane = 0; plane < planes_of(plan) && s->shape->is_whole; plane++) {
        s->shape->positions[plane] = take_words(s, plan->n);
    }
    return COPPICE_OK;
}

coppice_status open_schedules(planner *p)
{
    const front_plan *plan = p->plan;
    if ((p->schedulers = NEW(&p->memory, scheduler, plan->front_count)) == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->branch != NULL && owner_is_local(p->context, of->owners[0]) &&
            (of->branch->is_whole || is_for_gpu(p, of))) {
            p->schedulers[p->schedule_count++] = (scheduler){p, of, .shape = of->branch};
        }
    }
    return COPPICE_OK;
}

coppice_status close_schedules(planner *p, coppice_status status)
{
    static const host_loop placing = HOST_LOOP("write positions", write_positions);
    front_plan *plan = p->plan;
    for (scheduler *s = p->schedulers; s < p->schedulers + p->schedule_count; s++) {
        arena_adopt(&p->memory, &s->memory);
        if (status == COPPICE_OK && s->shape->is_whole) {
            status = run_loop(p->context, &placing, s, plan->n,
                              loop_grain(p->context, plan->n, plan->n));
        }
        if (status == COPPICE_OK) {
            s->shape->schedule =
                start_filling(&plan->home, s->root->owners[0], s->words, 4 * s->count);
        }
    }
    return status == COPPICE_OK ? store_status(&plan->home) : status;
}
