/* The dimensions are the weights of a polygon's vertices, numbered from the lightest, and a
 * triangle costs the product of its three. A *bridge* (i, j) spans only heavier vertices; the
 * lightest of those, k, divides it into two bridges or sides. Some cheapest triangulation joins the
 * lightest vertex of a polygon to the next two, and from that follow two rules. With w the weights:
 *
 *   alone(i, j)    = alone(i, k) + under(k, j; w[i])       if i is the lighter end, else mirrored
 *   under(i, j; m) = min(m w[i] w[j] + alone(i, j), under(i, k; m) + under(k, j; m))
 *
 * where `under` is the cost with a lighter apex of weight m joined to both ends. As a function of m
 * it is concave and piecewise linear, and its first case is the flatter, so that one wins from a
 * threshold on. Only ever lighter apexes are asked about, so a function is kept as its last line
 * and a heap of the bends before that, and each bend is undone at most once. Thresholds are whole
 * numbers, which keeps everything within 128 bits. */
#include "codelets/chain/polygon.h"

#include <string.h>

enum { NONE = 0, NO_APEX = -1 };

/* By the vertex that divides it. */
typedef struct bridge {
    exact_cost slope_lost; /* at its bend */
    exact_cost height_gained;
    uint32_t threshold; /* 0 if its first case never wins */
    int32_t heap[2];
    int32_t ends[2];
    int32_t parts[2]; /* NONE for a side of the polygon */
    int32_t apex;
    int32_t made_before;
} bridge;

/* A bridge or a side that is not yet part of a larger one. */
typedef struct open_span {
    exact_cost alone;
    exact_cost slope;
    exact_cost height;
    int32_t bends;
    int32_t top; /* its bridge, or NONE */
    int32_t end;
} open_span;

typedef struct polygon {
    int32_t vertices; /* vertex number `vertices` is the lightest again */
    int32_t lightest; /* among the dimensions */
    const uint32_t *dimensions;
    bridge *bridges;
    int32_t last_made;
    int32_t *ends;
} polygon;

int64_t polygon_bytes(int32_t matrices)
{
    return ((int64_t)matrices + 2) * (int64_t)(sizeof(bridge) + sizeof(open_span));
}

static int32_t place_in_chain(const polygon *shape, int32_t vertex)
{
    int32_t place = vertex + shape->lightest;
    return place < shape->vertices ? place : place - shape->vertices;
}

static uint64_t weight(const polygon *shape, int32_t vertex)
{
    return shape->dimensions[place_in_chain(shape, vertex)];
}

/* Of equal weights the later counts as the lighter, but vertex 0 is the lightest of all. */
static bool first_is_lighter(const polygon *shape, int32_t first, int32_t later)
{
    return first == 0 || weight(shape, first) < weight(shape, later);
}

/* A skew heap with the highest threshold on top. */
static int32_t merged(bridge *bridges, int32_t a, int32_t b)
{
    int32_t top = NONE;
    int32_t *place = &top;
    while (a != NONE && b != NONE) {
        int32_t higher = bridges[a].threshold >= bridges[b].threshold ? a : b;
        b = higher == a ? b : a;
        a = bridges[higher].heap[1];
        bridges[higher].heap[1] = bridges[higher].heap[0];
        *place = higher;
        place = &bridges[higher].heap[0];
    }
    *place = a != NONE ? a : b;
    return top;
}

static void undo_last_bend(bridge *bridges, open_span *span)
{
    const bridge *bend = &bridges[span->bends];
    span->slope += bend->slope_lost;
    span->height -= bend->height_gained;
    span->bends = merged(bridges, bend->heap[0], bend->heap[1]);
}

static exact_cost under(bridge *bridges, open_span *span, uint64_t apex)
{
    while (span->bends != NONE && bridges[span->bends].threshold > apex) {
        undo_last_bend(bridges, span);
    }
    return span->slope * apex + span->height;
}

/* Let the line of the bridge's first case take over where it is no higher. */
static void add_bend(bridge *bridges, open_span *span, uint64_t slope)
{
    while (span->bends != NONE &&
           (span->slope - slope) * bridges[span->bends].threshold + span->height >= span->alone) {
        undo_last_bend(bridges, span);
    }
    bridge *bend = &bridges[span->top];
    bend->slope_lost = span->slope - slope;
    bend->height_gained = span->alone - span->height;
    /* Rounded up: the least whole weight at which the new line is no higher. */
    bend->threshold = (uint32_t)((bend->height_gained + bend->slope_lost - 1) / bend->slope_lost);
    bend->heap[0] = span->bends;
    span->bends = span->top;
    span->slope = slope;
    span->height = span->alone;
}

static open_span join(polygon *shape, int32_t i, open_span left, open_span right)
{
    bridge *bridges = shape->bridges;
    int32_t k = left.end;
    int32_t j = right.end;
    bool i_is_lighter = first_is_lighter(shape, i, j);
    uint64_t lighter = weight(shape, i_is_lighter ? i : j);
    exact_cost under_left = under(bridges, &left, lighter);
    exact_cost under_right = under(bridges, &right, lighter);
    open_span both = {i_is_lighter ? left.alone + under_right : under_left + right.alone,
                      left.slope + right.slope,
                      left.height + right.height,
                      merged(bridges, left.bends, right.bends),
                      k,
                      j};
    bridges[k] = (bridge){.ends = {i, j},
                          .parts = {left.top, right.top},
                          .apex = NO_APEX,
                          .made_before = shape->last_made};
    shape->last_made = k;
    uint64_t slope = weight(shape, i) * weight(shape, j);
    if ((exact_cost)slope * lighter + both.alone <= under_left + under_right) {
        add_bend(bridges, &both, slope);
    }
    return both;
}

/* The second lightest vertex is joined to the lightest, which leaves two polygons alone. */
static exact_cost find_cost(polygon *shape, open_span *stack)
{
    /* The zeros of stack[0] are a span that ends at vertex 0. */
    int32_t count = 1;
    for (int32_t j = 1; j <= shape->vertices; j++) {
        open_span next = {.slope = (exact_cost)weight(shape, j - 1) * weight(shape, j), .end = j};
        while (count > (j < shape->vertices ? 1 : 2) &&
               !first_is_lighter(shape, stack[count - 1].end, j)) {
            count--;
            next = join(shape, stack[count - 1].end, stack[count], next);
        }
        stack[count++] = next;
    }
    return stack[1].alone + stack[2].alone;
}

static void add_triangle(const polygon *shape, int32_t apex, int32_t i, int32_t j)
{
    int32_t a = place_in_chain(shape, apex);
    int32_t b = place_in_chain(shape, i);
    int32_t c = place_in_chain(shape, j);
    int32_t lowest = a < b ? (a < c ? a : c) : b < c ? b : c;
    int32_t highest = a > b ? (a > c ? a : c) : b > c ? b : c;
    shape->ends[a + b + c - lowest - highest] = highest;
}

static void put_under(const polygon *shape, int32_t k, int side, int32_t apex)
{
    const bridge *whole = &shape->bridges[k];
    if (whole->parts[side] != NONE) {
        shape->bridges[whole->parts[side]].apex = apex;
    } else {
        add_triangle(shape, apex, whole->ends[side], k);
    }
}

/* Larger bridges were made later, so each learns its apex before its turn. */
static void find_triangles(const polygon *shape)
{
    for (int32_t k = shape->last_made; k != NONE; k = shape->bridges[k].made_before) {
        const bridge *next = &shape->bridges[k];
        if (next->apex != NO_APEX &&
            (next->threshold == 0 || weight(shape, next->apex) < next->threshold)) {
            put_under(shape, k, 0, next->apex);
            put_under(shape, k, 1, next->apex);
            continue;
        }
        if (next->apex != NO_APEX) {
            add_triangle(shape, next->apex, next->ends[0], next->ends[1]);
        }
        int far_side = first_is_lighter(shape, next->ends[0], next->ends[1]);
        put_under(shape, k, far_side, next->ends[1 - far_side]);
    }
}

static void polygon_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const polygon_job *job = arguments;
    polygon shape = {job->matrices + 1, 0, job->dimensions, job->space, NONE, job->ends};
    for (int32_t v = 1; v < shape.vertices; v++) {
        shape.lightest = job->dimensions[v] < job->dimensions[shape.lightest] ? v : shape.lightest;
    }
    exact_cost least = find_cost(&shape, (open_span *)(shape.bridges + shape.vertices + 1));
    find_triangles(&shape);
    memcpy(data[0], &least, sizeof least);
}

static const coppice_codelet polygon_codelet = {.name = "chain polygon", .cpu = polygon_cpu};

void submit_polygon(coppice_context *context, coppice_block *least, polygon_job job)
{
    submit_task(context,
                &(coppice_task){&polygon_codelet,
                                {{least, COPPICE_WRITE}},
                                COPPICE_ARGUMENTS(job),
                                .cost = {.bytes = 4.0 * (double)polygon_bytes(job.matrices)}});
}
