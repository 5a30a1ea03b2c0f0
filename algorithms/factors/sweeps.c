#include "algorithms/factors/sweeps.h"

#include "codelets/factor/solve/solve_tile.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"

/* One front in one sweep. */
typedef struct sweep_step {
    const factorisation *factors;
    coppice_context *context;
    const solve_workspace *work;
    const front *of;
    sweep direction;
    int plane;
} sweep_step;

static front_vector *vector_of(const sweep_step *at, const front *of)
{
    return &at->work->fronts[of - at->factors->plan->fronts];
}

static array segment_of(const sweep_step *at, const front *of, int segment)
{
    return (array){vector_of(at, of)->segments[segment], segment_size(of, segment),
                   at->work->columns};
}

/* The chain of diagonal tiles is the critical path: what it needs next goes first. */
static coppice_order order_for(const sweep_step *at, int segment)
{
    const front *of = at->of;
    int ahead = segment < of->pivot_segments ? of->pivot_segments - segment : 0;
    return (coppice_order){.priority = at->direction == FORWARD ? of->priority + ahead
                                                                : -of->priority - ahead,
                           .in_sequence = true};
}

static solve_step step_for(const sweep_step *at, int segment)
{
    return (solve_step){at->context, at->direction, at->plane, layout_of(at->factors).kind,
                        order_for(at, segment)};
}

/* The arrays and the links count values. */
static void gather_values(const sweep_step *at, array target, gather_mode mode,
                          coppice_block *indices, int count, int segment)
{
    int width = at->factors->plan->width;
    for (gather_link *link = at->factors->links; link < at->factors->links + count; link++) {
        link->source_rows *= width;
        link->has_pairs = width == 2;
    }
    target.rows *= width;
    submit_gather(at->context, target, mode, indices, at->factors->links, count,
                  order_for(at, segment));
}

/* The array that has those rows of a child's update. A branch has one for all. */
static array update_of(const sweep_step *at, const front *child, const overlap *shared)
{
    return child->branch != NULL ? (array){vector_of(at, child)->segments[BOUNDARY], child->updates,
                                           at->work->columns}
                                 : segment_of(at, child, shared->segment);
}

/* Those rows in that array, and in a segment of the parent. */
static row_list child_rows(const front *child, const overlap *shared)
{
    return (row_list){.offset =
                          shared->rows.begin - (child->branch != NULL ? 0 : shared->rows.origin)};
}

static row_list parent_rows(const front *child, const overlap *shared)
{
    return (row_list){child->map + shared->rows.begin,
                      -child->parent->starts[shared->parent_segment], true};
}

static void add_childrens_updates(const sweep_step *at, int segment)
{
    const front *of = at->of;
    gather_link *links = at->factors->links;
    int count = 0;
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        for (int o = child->first_overlap[segment]; o < child->first_overlap[segment + 1]; o++) {
            const overlap *shared = &child->overlaps[o];
            array source = update_of(at, child, shared);
            links[count++] =
                (gather_link){source.data, source.rows, shared->rows.end - shared->rows.begin,
                              .to = parent_rows(child, shared), .from = child_rows(child, shared)};
        }
    }
    gather_values(at, segment_of(at, of, segment),
                  segment < of->pivot_segments ? GATHER_ADD : GATHER_REPLACE, of->indices, count,
                  segment);
}

static void hand_down_solution(const sweep_step *at, const front *child)
{
    const front *of = at->of;
    const overlap *shared = child->overlaps;
    const overlap *end = shared + child->first_overlap[of->segments];
    while (shared < end) {
        array target = update_of(at, child, shared);
        int count = 0;
        for (; shared < end && update_of(at, child, shared).data == target.data; shared++) {
            array source = segment_of(at, of, shared->parent_segment);
            at->factors->links[count++] =
                (gather_link){source.data, source.rows, shared->rows.end - shared->rows.begin,
                              .to = child_rows(child, shared), .from = parent_rows(child, shared)};
        }
        gather_values(at, target, GATHER_REPLACE, of->indices, count, 0);
    }
}

/* Segment `target` loses the product of tile (row, column) with segment `source`. A tile of L never
 * travels: another owner's products are summed where they are made. */
static void subtract_product(const sweep_step *at, int row, int column, int source, int target)
{
    const front *of = at->of;
    int owner = tile_entry(of, row, column)->owner;
    array sum = segment_of(at, of, target);
    coppice_mode mode = COPPICE_READ_WRITE;
    for (int o = 0; o < of->owner_count && owner != segment_owner(of, target); o++) {
        if (of->owners[o] == owner) {
            partial_sum *partial = &vector_of(at, of)->partials[target * of->owner_count + o];
            sum.data = partial->data;
            mode = partial->is_started ? COPPICE_READ_WRITE : COPPICE_WRITE;
            partial->is_started = true;
        }
    }
    submit_solve_update(step_for(at, target), tile_at(at->factors, of, row, column),
                        segment_of(at, of, source).data, sum, mode);
}

static void add_partial_sums(const sweep_step *at, int segment)
{
    const front *of = at->of;
    partial_sum *partials = vector_of(at, of)->partials;
    array target = segment_of(at, of, segment);
    int count = 0;
    for (int o = 0; o < of->owner_count && partials != NULL; o++) {
        partial_sum *partial = &partials[segment * of->owner_count + o];
        if (partial->is_started) {
            at->factors->links[count++] =
                (gather_link){partial->data, target.rows, .count = target.rows};
            partial->is_started = false;
        }
    }
    gather_values(at, target, GATHER_ADD, NULL, count, segment);
}

static void turn_segment(const sweep_step *at, turn_step step, int segment)
{
    submit_turn(step_for(at, segment), step, signs_of(at->factors, at->of, segment).turns,
                segment_of(at, at->of, segment));
}

static void solve_diagonal(const sweep_step *at, int segment)
{
    add_partial_sums(at, segment);
    if (at->direction == FORWARD) {
        turn_segment(at, TURN_FORWARD, segment);
    }
    submit_solve_diagonal(step_for(at, segment), tile_at(at->factors, at->of, segment, segment),
                          segment_of(at, at->of, segment), at->work->scratch);
    if (at->direction == BACKWARD) {
        turn_segment(at, TURN_BACKWARD, segment);
    }
}

static void sweep_forward(const sweep_step *at)
{
    const front *of = at->of;
    for (int i = 0; i < of->segments; i++) {
        add_childrens_updates(at, i);
    }
    for (int j = 0; j < of->pivot_segments && of->has_local_tiles; j++) {
        solve_diagonal(at, j);
        for (int i = j + 1; i < of->segments; i++) {
            subtract_product(at, i, j, j, i);
        }
    }
    for (int i = of->pivot_segments; i < of->segments && of->has_local_tiles; i++) {
        add_partial_sums(at, i);
    }
}

static void sweep_backward(const sweep_step *at)
{
    const front *of = at->of;
    for (int j = of->pivot_segments - 1; j >= 0 && of->has_local_tiles; j--) {
        turn_segment(at, APPLY_SIGNS, j);
        for (int i = of->segments - 1; i > j; i--) {
            subtract_product(at, i, j, i, j);
        }
        solve_diagonal(at, j);
    }
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        hand_down_solution(at, child);
    }
}

/* A rank does not see all the writes to segments that it has copies of, so no copy outlasts a
 * sweep. */
static void drop_copies(const sweep_step *at)
{
    for (int s = 0; s < vector_segments(at->of); s++) {
        block_drop_copies(vector_of(at, at->of)->segments[s]);
    }
}

static branch_factor factor_of_branch(const factorisation *factors, const front *root,
                                      coppice_block **blocks)
{
    coppice_block **indices = blocks;
    coppice_block **tiles = indices + root->branch->index_blocks;
    coppice_block **turns = tiles + root->branch->factor_blocks;
    for (const front *of = first_in_branch(root); of <= root; of++) {
        *indices++ = of->packed != NULL ? of->packed->indices : of->indices;
        for (int j = 0; j < of->pivot_segments; j++) {
            for (int i = j; i < factor_rows(of); i++) {
                *tiles++ = tile_at(factors, of, i, j).data;
            }
            *turns++ = signs_of(factors, of, j).turns;
        }
    }
    return (branch_factor){root->branch, blocks, layout_of(factors), factors->is_pivoted};
}

/* It runs beside the other branches, so it joins no sequence. */
static void sweep_branch(const sweep_step *at)
{
    coppice_block *blocks[MOST_BRANCH_BLOCKS];
    coppice_block *const *segments = vector_of(at, at->of)->segments;
    solve_step step = step_for(at, 0);
    step.order.in_sequence = false;
    submit_sweep_branch(step, factor_of_branch(at->factors, at->of, blocks), at->work->columns,
                        segments[OWN_COLUMNS], segments[BOUNDARY], at->work->scratch);
}

static void submit_sweep(const factorisation *factors, const solve_workspace *work, sweep direction)
{
    sweep_step at = {
        factors,   factors->home.context,
        work,      NULL,
        direction, direction == FORWARD ? load_plane(factors) : solution_plane(factors)};
    for (int f = 0; f < factors->plan->front_count; f++) {
        const front *of = at.of =
            &factors->plan->fronts[direction == FORWARD ? f : factors->plan->front_count - 1 - f];
        if (of->branch != NULL && owner_is_local(at.context, of->owners[0])) {
            sweep_branch(&at);
        } else if (of->indices != NULL && is_swept_by_tiles(of)) {
            (direction == FORWARD ? sweep_forward : sweep_backward)(&at);
            end_sequence(at.context); /* other fronts can take other streams */
        }
    }
    for (at.of = factors->plan->fronts; at.of < factors->plan->fronts + factors->plan->front_count;
         at.of++) {
        drop_copies(&at);
    }
}

static void conjugate_pivots(const factorisation *factors, const solve_workspace *work)
{
    const partition *parts = &factors->plan->sweep_parts;
    for (int p = 0; p < parts->count; p++) {
        if (owner_is_local(factors->home.context, parts->owners[p])) {
            array part = {work->pivot_blocks[p], 2 * part_size(parts, p), work->columns};
            submit_map(factors->home.context, part, MAP_CONJUGATE, part.data, NULL, 0);
        }
    }
}

static void sweep_by_parts(const factorisation *factors, const solve_workspace *work, slab b,
                           slab x)
{
    coppice_order first = {.priority = INT32_MAX / 2, .in_sequence = true};
    const front_plan *plan = factors->plan;
    bool loads_rows = load_plane(factors) == 0;
    submit_route(loads_rows ? plan->rows_to_pivots : plan->to_pivots, b.blocks,
                 work->local_pivot_blocks, b.columns, first);
    submit_sweep(factors, work, FORWARD);
    if (layout_of(factors).kind == CONJUGATING_ARITHMETIC) {
        conjugate_pivots(factors, work);
    }
    submit_sweep(factors, work, BACKWARD);
    submit_route(loads_rows ? plan->from_pivots : plan->rows_from_pivots, work->pivot_blocks,
                 x.blocks + first_local_part(factors->home.context, x.parts), b.columns, first);
}

static void sweep_whole(const factorisation *factors, const solve_workspace *work, slab b, slab x)
{
    const front_plan *plan = factors->plan;
    coppice_block *blocks[MOST_BRANCH_BLOCKS];
    solve_step step = {factors->home.context, FORWARD, load_plane(factors), layout_of(factors).kind,
                       .order.in_sequence = true};
    submit_solve_branch(step,
                        factor_of_branch(factors, &plan->fronts[plan->front_count - 1], blocks),
                        x.columns, x.blocks[0], b.blocks[0], work->scratch);
}

/* The backward sweep takes the plain transpose, so L^H x = y is solved for the conjugates of both.
 * Symmetric values need only the last step, and that because they are held conjugated. */
void submit_sweeps(const factorisation *factors, slab b, slab x)
{
    const solve_workspace *work = factors->workspaces[b.columns];
    expect_sweeps(factors, b.columns);
    if (whole_branch(factors->plan) == NULL) {
        sweep_by_parts(factors, work, b, x);
    } else if (owner_is_local(factors->home.context, x.parts->owners[0])) {
        sweep_whole(factors, work, b, x);
    }
    if (factors->plan->width == 2) {
        submit_conjugate(factors->home.context, x, x);
    }
}
