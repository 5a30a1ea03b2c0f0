/* A vertex that is eliminated becomes a clique: the list of the neighbours that it joins. A vertex
 * that waits lists its cliques, and then the neighbours that none of those has. So the lists never
 * outgrow the graph. */
#include "codelets/dissection/minimum_degree.h"

#include "codelets/dissection/separator.h"
#include "codelets/integers.h"
#include "runtime/status.h"

#include <stdlib.h>

/* Besides its list, a member of a new clique costs about this many steps. */
enum { NONE = -1, STEPS_PER_MEMBER = 4 };

typedef struct degree_node {
    int64_t first; /* of its list */
    /* Of a clique: the stamp plus its weight outside the newest one, or 0 once another holds it. */
    int64_t mark;
    int32_t length;
    int32_t cliques;
    int32_t weight; /* with its followers; negated in the newest clique; 0 unless it waits */
    int32_t degree; /* a bound on its neighbours' weight; of a clique, its weight */
    int32_t next;   /* with the same degree; in the newest clique, with the same hash */
    int32_t previous;
    int32_t follower; /* a ring of the vertices that have one list, and so go together */
    int32_t hash;
} degree_node;

/* The pivots since the pace was last checked. */
typedef struct stint {
    int64_t first_step;
    int32_t first_place;
    double flops;
} stint;

typedef struct eliminator {
    int32_t count;
    degree_node *nodes;
    int32_t *items;
    int64_t used;
    int64_t room;
    int32_t *by_degree;
    int32_t *by_hash;
    int32_t least_degree; /* or less */
    int32_t total_weight;
    int32_t waiting_weight;
    int64_t stamp;
    int64_t steps;
    int32_t *order;
    int32_t ordered;
    stint stint;
} eliminator;

static inline void file_by_degree(eliminator *e, int32_t v)
{
    degree_node *node = &e->nodes[v];
    node->previous = NONE;
    node->next = e->by_degree[node->degree];
    if (node->next != NONE) {
        e->nodes[node->next].previous = v;
    }
    e->by_degree[node->degree] = v;
    e->least_degree = (int32_t)smaller(e->least_degree, node->degree);
}

static inline void unfile(const eliminator *e, const degree_node *node)
{
    if (node->next != NONE) {
        e->nodes[node->next].previous = node->previous;
    }
    *(node->previous != NONE ? &e->nodes[node->previous].next : &e->by_degree[node->degree]) =
        node->next;
}

/* With its followers. */
static void put_in_order(eliminator *e, int32_t v)
{
    int32_t member = v;
    do {
        e->order[e->ordered++] = member;
        member = e->nodes[member].follower;
    } while (member != v);
    e->waiting_weight -= abs(e->nodes[v].weight);
    e->nodes[v].weight = 0;
}

static coppice_status drop_dead_items(eliminator *e)
{
    int32_t *items = reallocate(NULL, e->room, sizeof *items);
    if (items == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    e->used = 0;
    for (degree_node *node = e->nodes; node < e->nodes + e->count; node++) {
        memcpy(items + e->used, e->items + node->first, (size_t)node->length * sizeof *items);
        node->first = e->used;
        e->used += node->length;
    }
    free(e->items);
    e->items = items;
    e->steps += e->count;
    return COPPICE_OK;
}

/* Add the vertices that wait to the list at the end of the items. Returns their weight. */
static inline int32_t enlist(eliminator *e, int64_t first, int32_t count)
{
    int32_t weight = 0;
    for (const int32_t *v = e->items + first, *end = v + count; v < end; v++) {
        degree_node *node = &e->nodes[*v];
        if (node->weight > 0) {
            weight += node->weight;
            node->weight = -node->weight;
            unfile(e, node);
            e->items[e->used++] = *v;
        }
    }
    e->steps += count;
    return weight;
}

static inline void dissolve(degree_node *clique)
{
    clique->mark = clique->length = 0;
}

static void form_clique(eliminator *e, degree_node *pivot)
{
    int64_t first = e->used;
    pivot->degree = 0;
    for (int32_t k = 0; k < pivot->cliques; k++) {
        degree_node *old = &e->nodes[e->items[pivot->first + k]];
        pivot->degree += enlist(e, old->first, old->length);
        dissolve(old);
    }
    pivot->degree += enlist(e, pivot->first + pivot->cliques, pivot->length - pivot->cliques);
    pivot->first = first;
    pivot->length = (int32_t)(e->used - first);
}

static inline void discount_from_cliques(const eliminator *e, const degree_node *member)
{
    const int64_t stamp = e->stamp;
    const int32_t weight = -member->weight;
    for (const int32_t *c = e->items + member->first, *end = c + member->cliques; c < end; c++) {
        degree_node *clique = &e->nodes[*c];
        if (clique->mark != 0) {
            clique->mark = (clique->mark >= stamp ? clique->mark : stamp + clique->degree) - weight;
        }
    }
}

/* Drop from a member's list what the pivot's clique holds. Returns the weight of the rest. */
static inline int64_t prune_list(eliminator *e, degree_node *member)
{
    int32_t *list = e->items + member->first;
    const int32_t cliques = member->cliques;
    const int32_t length = member->length;
    int64_t outside = 0;
    uint32_t hash = 0;
    int32_t kept = 0;
    for (int32_t k = 0; k < cliques; k++) {
        degree_node *clique = &e->nodes[list[k]];
        if (clique->mark > e->stamp) {
            outside += clique->mark - e->stamp;
            hash += (uint32_t)(list[kept++] = list[k]);
        } else {
            dissolve(clique);
        }
    }
    member->cliques = kept;
    for (int32_t k = cliques; k < length; k++) {
        int32_t weight = e->nodes[list[k]].weight;
        if (weight > 0) {
            outside += weight;
            hash += (uint32_t)(list[kept++] = list[k]);
        }
    }
    e->steps += STEPS_PER_MEMBER + cliques + length;
    member->length = kept;
    member->hash = (int32_t)(hash % (uint32_t)e->count);
    return outside;
}

/* A member with no neighbour outside the clique goes with the pivot. */
static inline void update_member(eliminator *e, int32_t pivot, int32_t v)
{
    degree_node *member = &e->nodes[v];
    member->degree = (int32_t)smaller(member->degree, prune_list(e, member));
    if (member->length == 0) {
        e->nodes[pivot].degree += member->weight;
        put_in_order(e, v);
        return;
    }
    /* The list has lost the pivot or one of its cliques, which makes room. */
    int32_t *list = e->items + member->first;
    list[member->length++] = list[member->cliques];
    list[member->cliques++] = list[0];
    list[0] = pivot;
    member->next = e->by_hash[member->hash];
    e->by_hash[member->hash] = v;
}

static bool is_all_stamped(eliminator *e, const degree_node *member)
{
    int32_t k = 1;
    while (k < member->length && e->nodes[e->items[member->first + k]].mark == e->stamp) {
        k++;
    }
    e->steps += k;
    return k == member->length;
}

/* Later members with the leader's hash follow it if they have its list. */
static void gather_followers(eliminator *e, degree_node *leader)
{
    e->stamp++;
    for (int32_t k = 1; k < leader->length; k++) {
        e->nodes[e->items[leader->first + k]].mark = e->stamp;
    }
    e->steps += leader->length;
    for (int32_t *link = &leader->next; *link != NONE; e->steps++) {
        degree_node *other = &e->nodes[*link];
        if (other->length != leader->length || !is_all_stamped(e, other)) {
            link = &other->next;
            continue;
        }
        int32_t follower = leader->follower;
        leader->follower = other->follower;
        other->follower = follower;
        leader->weight += other->weight;
        other->weight = other->length = 0;
        *link = other->next;
    }
}

static void merge_equal_members(eliminator *e, const degree_node *pivot)
{
    for (int32_t k = 0; k < pivot->length; k++) {
        int32_t *alike = &e->by_hash[e->nodes[e->items[pivot->first + k]].hash];
        for (int32_t v = *alike; v != NONE && e->nodes[v].next != NONE; v = e->nodes[v].next) {
            gather_followers(e, &e->nodes[v]);
        }
        *alike = NONE;
    }
}

static void file_members(eliminator *e, degree_node *pivot)
{
    e->used = pivot->first;
    for (int32_t k = 0; k < pivot->length; k++) {
        int32_t v = e->items[pivot->first + k];
        degree_node *member = &e->nodes[v];
        if (member->weight != 0) {
            member->weight = -member->weight;
            member->degree =
                (int32_t)smaller((int64_t)member->degree + pivot->degree, e->waiting_weight) -
                member->weight;
            file_by_degree(e, v);
            e->items[e->used++] = v;
        }
    }
    pivot->length = (int32_t)(e->used - pivot->first);
}

static void eliminate_vertex(eliminator *e, int32_t v)
{
    degree_node *pivot = &e->nodes[v];
    form_clique(e, pivot);
    e->stint.flops += (double)pivot->degree * pivot->degree;
    const int32_t *members = e->items + pivot->first;
    for (int32_t k = 0; k < pivot->length; k++) {
        discount_from_cliques(e, &e->nodes[members[k]]);
    }
    for (int32_t k = 0; k < pivot->length; k++) {
        update_member(e, v, members[k]);
    }
    /* Past every mark of this pivot, so none has to be cleared. */
    e->stamp += e->total_weight;
    merge_equal_members(e, pivot);
    e->stamp++;
    file_members(e, pivot);
}

static void copy_graph(eliminator *e, const level *graph)
{
    memset(e->by_degree, 0xff, (size_t)e->total_weight * sizeof *e->by_degree);
    memset(e->by_hash, 0xff, (size_t)e->count * sizeof *e->by_hash);
    for (int32_t v = 0; v < e->count; v++) {
        degree_node node = {e->used, .mark = 1, .length = graph->ends[v] - graph->firsts[v],
                            .weight = graph->weights[v], .follower = v};
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            node.degree += graph->weights[e->items[e->used++] = graph->heads[arc]];
        }
        e->nodes[v] = node;
        file_by_degree(e, v);
    }
}

/* The pace is that of the last small share of the budget. It may quicken as lists shrink, but
 * hardly by more than this slack. It says nothing once the cliques are so large that their flops
 * outnumber the steps: then most of the vertices that remain will go together. */
static bool must_give_up(eliminator *e, double allowed)
{
    enum { SHARES = 32, SLACK = 4 };
    double steps = (double)(e->steps - e->stint.first_step);
    bool is_too_slow = false;
    if (steps >= allowed / SHARES) {
        int64_t within_reach = (int64_t)SLACK * SHARES * (e->ordered - e->stint.first_place);
        is_too_slow = within_reach < e->count - e->ordered && steps > e->stint.flops;
        e->stint = (stint){e->steps, e->ordered, 0};
    }
    return is_too_slow || (double)e->steps > allowed;
}

static coppice_status eliminate_all(eliminator *e, step_budget *steps)
{
    while (e->ordered < e->count) {
        while (e->by_degree[e->least_degree] == NONE) {
            e->least_degree++;
        }
        int32_t v = e->by_degree[e->least_degree];
        unfile(e, &e->nodes[v]);
        put_in_order(e, v);
        /* After that no degree changes, and the loop only empties the lists. */
        if (!steps->is_spent) {
            /* The new clique goes at the end, and has at most all the vertices. */
            TRY(e->used + e->count > e->room ? drop_dead_items(e) : COPPICE_OK);
            eliminate_vertex(e, v);
            steps->taken = e->steps;
            steps->is_spent = must_give_up(e, steps->allowed);
        }
    }
    return COPPICE_OK;
}

coppice_status order_by_minimum_degree(const level *graph, step_budget *steps, int32_t *order)
{
    arena memory = {0};
    int32_t weight = total_weight(graph);
    int64_t room = 2 * ((int64_t)graph->arcs + graph->count);
    eliminator e = {graph->count,
                    NEW_UNSET(&memory, degree_node, graph->count),
                    reallocate(NULL, room, sizeof *e.items),
                    .room = room,
                    .by_degree = NEW_UNSET(&memory, int32_t, weight),
                    .by_hash = NEW_UNSET(&memory, int32_t, graph->count),
                    .total_weight = weight,
                    .waiting_weight = weight,
                    .stamp = 2,
                    .order = order};
    coppice_status status = COPPICE_OUT_OF_MEMORY;
    if (!memory.failed && e.items != NULL) {
        copy_graph(&e, graph);
        status = eliminate_all(&e, steps);
    }
    free(e.items);
    arena_release(&memory);
    return status;
}
