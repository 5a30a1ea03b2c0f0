#include "codelets/dissection/split.h"

#include "codelets/dissection/coarsen.h"
#include "codelets/integers.h"
#include "runtime/status.h"

enum { NOT_KEPT = -1 };

/* What becomes of one level, by side. A cluster may have members on both. */
typedef struct level_split {
    int32_t *numbers[2];  /* by vertex, or NOT_KEPT; on the finest level both are one array */
    int32_t *weights[3];  /* by vertex of a coarser level */
    int32_t *arcs_before; /* by share, then by side: the room that earlier shares take */
    int32_t counts[3];
    int32_t arcs[3]; /* with those that lead out of the side, which leave a gap after each share */
} level_split;

static index_range vertices_of(const split *job, int depth, int share)
{
    return share_of((index_range){0, job->parent->images.levels[depth].count},
                    (team_member){share, job->shares});
}

/* A vertex of the middle gets the complement of its number. */
static void number_finest(const split *job)
{
    const level from = *piece_graph(job->parent);
    const uint8_t *sides = job->cut->cut.sides;
    level_split *own = job->levels;
    int32_t *numbers = own->numbers[0] = own->numbers[1] = job->cut->moved;
    int32_t counts[3] = {0};
    int32_t arcs[2] = {0};
    for (int share = 0; share < job->shares; share++) {
        memcpy(own->arcs_before + 2L * share, arcs, sizeof arcs);
        index_range range = vertices_of(job, 0, share);
        for (int32_t v = range.first; v < range.end; v++) {
            int32_t on_0 = -(int32_t)(sides[v] == 0);
            int32_t on_1 = -(int32_t)(sides[v] == 1);
            int32_t in_middle = ~(on_0 | on_1);
            numbers[v] = (counts[0] & on_0) | (counts[1] & on_1) | (~counts[MIDDLE] & in_middle);
            counts[0] -= on_0;
            counts[1] -= on_1;
            counts[MIDDLE] -= in_middle;
            arcs[0] += degree_of(&from, v) & on_0;
            arcs[1] += degree_of(&from, v) & on_1;
        }
    }
    memcpy(own->counts, counts, sizeof counts);
    memcpy(own->arcs, arcs, sizeof arcs);
}

static void weigh_clusters(const split *job, int depth)
{
    const level *fine = &job->parent->images.levels[depth - 1];
    const int32_t *cluster_of = job->parent->images.clusters[depth - 1];
    const uint8_t *sides = job->cut->cut.sides;
    const level_split *own = &job->levels[depth];
    int32_t count = fine->count;
    for (int32_t v = 0; v < count && depth == 1; v++) {
        own->weights[sides[v]][cluster_of[v]] += fine->weights[v];
    }
    for (int32_t v = 0; v < count && depth > 1; v++) {
        own->weights[0][cluster_of[v]] += own[-1].weights[0][v];
        own->weights[1][cluster_of[v]] += own[-1].weights[1][v];
    }
}

static void number_clusters(const split *job, int depth, int side)
{
    const level from = job->parent->images.levels[depth];
    level_split *own = &job->levels[depth];
    int32_t count = 0;
    int32_t arcs = 0;
    for (int share = 0; share < job->shares; share++) {
        own->arcs_before[2 * share + side] = arcs;
        index_range range = vertices_of(job, depth, share);
        for (int32_t v = range.first; v < range.end; v++) {
            int32_t is_kept = -(int32_t)(own->weights[side][v] > 0);
            own->numbers[side][v] = count | ~is_kept;
            count -= is_kept;
            arcs += degree_of(&from, v) & is_kept;
        }
    }
    own->counts[side] = count;
    own->arcs[side] = arcs;
}

static coppice_status divide_level(split *job, int depth)
{
    int64_t count = job->parent->images.levels[depth].count;
    level_split *own = &job->levels[depth];
    int32_t *words = NEW_UNSET(&job->memory, int32_t, 2L * job->shares + (depth > 0) * 5L * count);
    if (words == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    own->arcs_before = words;
    if (depth == 0) {
        number_finest(job);
        return COPPICE_OK;
    }
    words = memset(words + 2L * job->shares, 0, 3 * (size_t)count * sizeof *words);
    for (int side = 0; side < 3; side++) {
        own->weights[side] = words + side * count;
    }
    weigh_clusters(job, depth);
    for (int side = 0; side < 2; side++) {
        own->numbers[side] = words + (3 + side) * count;
        number_clusters(job, depth, side);
    }
    return COPPICE_OK;
}

static void start_child(const split *job, int side)
{
    const level_split *own = job->levels;
    graph_piece *child = &job->children[side];
    child->first = job->parent->first + (side == 1 ? own->counts[0] : 0);
    child->depth = job->parent->depth + 1;
    child->border = job->cut->cut.weights[MIDDLE];
    child->stake = job->parent->stake;
    child->streak = job->parent->streak;
    child->names = NEW_UNSET(&child->memory, int32_t, own->counts[side]);
    child->images.levels[0].count = own->counts[side];
    if (!is_leaf(child)) {
        child->images.levels[0] =
            level_for(own->counts[side], own->arcs[side], true, &child->memory);
    }
}

static bool wants_level(const graph_piece *child, int depth)
{
    return !is_leaf(child) && child->images.depth == depth - 1 &&
           child->images.levels[depth - 1].count > COARSEST;
}

static void inherit_level(const split *job, int depth, int side)
{
    const level_split *own = &job->levels[depth];
    graph_piece *child = &job->children[side];
    hierarchy *images = &child->images;
    if (wants_level(child, depth) && is_worth_a_level(own[-1].counts[side], own->counts[side])) {
        images->clusters[depth - 1] = NEW_UNSET(&child->memory, int32_t, own[-1].counts[side]);
        images->levels[++images->depth] =
            level_for(own->counts[side], own->arcs[side], false, &child->memory);
    }
}

coppice_status start_split(split *job)
{
    int deepest = job->passes_levels_on ? job->parent->images.depth : 0;
    graph_piece *children = job->children;
    job->levels = NEW(&job->memory, level_split, deepest + 1);
    TRY(job->levels == NULL ? COPPICE_OUT_OF_MEMORY : divide_level(job, 0));
    start_child(job, 0);
    start_child(job, 1);
    for (int depth = 1;
         depth <= deepest && (wants_level(&children[0], depth) || wants_level(&children[1], depth));
         depth++) {
        TRY(divide_level(job, depth));
        inherit_level(job, depth, 0);
        inherit_level(job, depth, 1);
    }
    return children[0].memory.failed || children[1].memory.failed ? COPPICE_OUT_OF_MEMORY
                                                                  : COPPICE_OK;
}

/* Every arc is written, but only one to a vertex with a number is kept. Returns their end. */
static inline int32_t copy_arcs(const level *from, int32_t v, const int32_t *numbers,
                                const level *to, int32_t end)
{
    const int32_t *restrict heads = from->heads;
    const int32_t *restrict strengths = from->strengths;
    int32_t *restrict new_heads = to->heads;
    int32_t *restrict new_strengths = to->strengths;
    to->firsts[numbers[v]] = end;
    for (int32_t arc = from->firsts[v], stop = from->ends[v]; arc < stop; arc++) {
        int32_t head = new_heads[end] = numbers[heads[arc]];
        if (strengths != NULL) {
            new_strengths[end] = strengths[arc];
        }
        end += head >= 0;
    }
    return to->ends[numbers[v]] = end;
}

static void pass_on_cluster(const split *job, int depth, int side, int32_t v)
{
    const hierarchy *images = &job->children[side].images;
    const level_split *own = &job->levels[depth];
    if (images->depth > depth) {
        images->clusters[depth][own->numbers[side][v]] =
            own[1].numbers[side][job->parent->images.clusters[depth][v]];
    }
}

static void copy_finest(const split *job, int share, int32_t *order)
{
    level from = *piece_graph(job->parent);
    from.strengths = NULL; /* for the compiler to see */
    const uint8_t *sides = job->cut->cut.sides;
    const level_split *own = job->levels;
    const int32_t *numbers = own->numbers[0];
    int32_t *middle = order + job->children[1].first + own->counts[1];
    int32_t ends[2] = {own->arcs_before[2L * share], own->arcs_before[2 * share + 1]};
    index_range range = vertices_of(job, 0, share);
    for (int32_t v = range.first; v < range.end; v++) {
        int side = sides[v];
        if (side == MIDDLE) {
            middle[~numbers[v]] = job->parent->names[v];
            continue;
        }
        const graph_piece *child = &job->children[side];
        child->names[numbers[v]] = job->parent->names[v];
        /* order_leaf reads the whole graph instead. */
        if (!is_leaf(child)) {
            piece_graph(child)->weights[numbers[v]] = from.weights[v];
            ends[side] = copy_arcs(&from, v, numbers, piece_graph(child), ends[side]);
            pass_on_cluster(job, 0, side, v);
        }
    }
}

static void copy_clusters(const split *job, int depth, int side, int share)
{
    const level from = job->parent->images.levels[depth];
    const level to = job->children[side].images.levels[depth];
    const level_split *own = &job->levels[depth];
    const int32_t *numbers = own->numbers[side];
    int32_t end = own->arcs_before[2 * share + side];
    index_range range = vertices_of(job, depth, share);
    for (int32_t v = range.first; v < range.end; v++) {
        if (numbers[v] != NOT_KEPT) {
            to.weights[numbers[v]] = own->weights[side][v];
            end = copy_arcs(&from, v, numbers, &to, end);
            pass_on_cluster(job, depth, side, v);
        }
    }
}

void copy_share(const split *job, int share, int32_t *order)
{
    copy_finest(job, share, order);
    for (int side = 0; side < 2; side++) {
        for (int depth = 1; depth <= job->children[side].images.depth; depth++) {
            copy_clusters(job, depth, side, share);
        }
    }
}
