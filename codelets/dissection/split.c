#include "codelets/dissection/split.h"

#include "codelets/integers.h"
#include "runtime/status.h"

static int32_t share_length(const split *job)
{
    return (int32_t)divide_up(job->parent->graph.count, job->shares);
}

static index_range vertices_of(const split *job, int share)
{
    int64_t count = job->parent->graph.count;
    int64_t first = smaller((int64_t)share * share_length(job), count);
    return (index_range){(int32_t)first, (int32_t)smaller(first + share_length(job), count)};
}

void measure_share(split *job, int share)
{
    const level from = job->parent->graph;
    const uint8_t *sides = job->cut->cut.sides;
    index_range range = vertices_of(job, share);
    share_sizes sizes = {0};
    for (int32_t v = range.first; v < range.end; v++) {
        for (int side = 0; side < 3; side++) {
            sizes.vertices[side] += sides[v] == side;
            sizes.arcs[side] += (from.ends[v] - from.firsts[v]) & -(int32_t)(sides[v] == side);
        }
    }
    job->sizes[share] = sizes;
}

/* The graph is symmetric, so the middle's own lists name them, without a pass over all arcs. */
static void discount_arcs_to_middle(split *job)
{
    const level from = job->parent->graph;
    const refinement *cut = job->cut;
    int32_t length = share_length(job);
    for (int32_t k = 0; k < cut->middle_count; k++) {
        for (int32_t arc = from.firsts[cut->middle[k]]; arc < from.ends[cut->middle[k]]; arc++) {
            job->sizes[from.heads[arc] / length].arcs[cut->cut.sides[from.heads[arc]]]--;
        }
    }
}

coppice_status allocate_children(split *job)
{
    const graph_piece *parent = job->parent;
    discount_arcs_to_middle(job);
    int32_t first = parent->first;
    for (int side = 0; side < 3; side++) {
        int32_t vertices = 0;
        int32_t arcs = 0;
        for (share_sizes *sizes = job->sizes; sizes < job->sizes + job->shares; sizes++) {
            vertices += sizes->vertices[side];
            arcs += sizes->arcs[side];
            sizes->vertices[side] = vertices - sizes->vertices[side];
            sizes->arcs[side] = arcs - sizes->arcs[side];
        }
        if (side != MIDDLE) {
            graph_piece *child = &job->children[side];
            TRY(allocate_piece(vertices, arcs, child));
            child->first = first;
            child->depth = parent->depth + 1;
            child->streak = parent->streak;
            first += vertices;
        }
    }
    return COPPICE_OK;
}

void number_share(const split *job, int share, int32_t *order)
{
    const graph_piece *children = job->children;
    const uint8_t *sides = job->cut->cut.sides;
    const int32_t *names = job->parent->names;
    int32_t *numbers = job->cut->moved;
    int32_t *const named[3] = {children[0].names, children[1].names,
                               &order[children[1].first + children[1].graph.count]};
    share_sizes next = job->sizes[share];
    index_range range = vertices_of(job, share);
    for (int32_t v = range.first; v < range.end; v++) {
        int side = sides[v];
        int32_t number = next.vertices[side]++;
        named[side][number] = names[v];
        numbers[v] = side == MIDDLE ? -1 : number;
    }
}

void copy_share(const split *job, int share)
{
    const level from = job->parent->graph;
    const uint8_t *sides = job->cut->cut.sides;
    const int32_t *numbers = job->cut->moved;
    /* order_leaf reads the whole graph instead. */
    const bool is_copied[3] = {!is_leaf(&job->children[0]), !is_leaf(&job->children[1]), false};
    share_sizes next = job->sizes[share];
    index_range range = vertices_of(job, share);
    for (int32_t v = range.first; v < range.end; v++) {
        int side = sides[v];
        if (!is_copied[side]) {
            continue;
        }
        const level *to = &job->children[side].graph;
        int32_t *heads = to->heads;
        int32_t end = next.arcs[side];
        for (int32_t arc = from.firsts[v], stop = from.ends[v]; arc < stop; arc++) {
            int32_t head = numbers[from.heads[arc]];
            if (head >= 0) {
                heads[end++] = head;
            }
        }
        to->ends[numbers[v]] = next.arcs[side] = end;
        to->weights[numbers[v]] = from.weights[v];
    }
}

coppice_status split_piece(const graph_piece *parent, const refinement *cut, int32_t *order,
                           graph_piece children[2])
{
    split job = {parent, cut, children, .shares = 1};
    measure_share(&job, 0);
    TRY(allocate_children(&job));
    number_share(&job, 0, order);
    copy_share(&job, 0);
    return COPPICE_OK;
}
