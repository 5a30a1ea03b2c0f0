/* The serial checkers of shortest paths: Dijkstra's algorithm with a heap, or with negative arcs
 * Bellman and Ford's with exact sums, from each source in turn. */
#include "algorithms/graph/reference.h"
#include "algorithms/paths/query.h"
#include "codelets/integers.h"
#include "codelets/paths/fixed_point.h"

#include <coppice/toposort.h>

typedef struct weighted_arc {
    int32_t head;
    double weight;
} weighted_arc;

typedef struct heap_entry {
    double key;
    int32_t vertex;
} heap_entry;

/* What bounds the rounding of a sum along a path, in any order. */
typedef struct path_size {
    int32_t arcs;
    double magnitude; /* the sum of those of its weights */
} path_size;

typedef struct checker {
    arena memory;
    int32_t vertices;
    int base;
    int64_t *starts;
    weighted_arc *arcs;
    double rounding; /* of one addition, relative; 0 where all sums are exact */
    bool has_negative_arc;
    fixed_format format;
    coppice_paths_query query;

    double *distances; /* from the source at hand, like the rest */
    heap_entry *heap;
    int64_t heap_count;
    int32_t *marks;

    /* Only with negative arcs. */
    int64_t *places; /* in a topological order; under 0 on or behind a cycle */
    uint64_t *exact; /* the distances of the vertices reached */
    path_size *sizes;
} checker;

static coppice_status list_arcs(checker *check, const coppice_sparse *theirs)
{
    coppice_sparse view;
    TRY(view_weighted_arcs(theirs, &view));
    int64_t n = view.rows;
    check->vertices = (int32_t)n;
    check->base = view.index_base;
    check->starts = NEW(&check->memory, int64_t, n + 1);
    TRY(check->starts == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    for (arc_walk walk = {.entries.matrix = &view}; walk_arcs(&walk);) {
        check->starts[walk.from + 1]++;
    }
    int64_t count = counts_to_cursors(check->starts, n);
    check->arcs = NEW(&check->memory, weighted_arc, count);
    check->heap = NEW(&check->memory, heap_entry, count + 1);
    check->distances = NEW(&check->memory, double, n);
    check->marks = NEW(&check->memory, int32_t, n);
    TRY(check->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    weight_span span = EMPTY_SPAN;
    for (arc_walk walk = {.entries.matrix = &view}; walk_arcs(&walk);) {
        double weight = walk.entries.value;
        check->arcs[check->starts[walk.from + 1]++] = (weighted_arc){(int32_t)walk.to, weight};
        check->has_negative_arc |= weight < 0;
        widen_span(&span, weight);
        if (weight != floor(weight) || fabs(weight) * n > 0x1p51) {
            check->rounding = 4 * DBL_EPSILON;
        }
    }
    if (check->has_negative_arc) {
        check->format = format_for(span, check->vertices);
    }
    return COPPICE_OK;
}

/* It follows from the vertex's own shortest path. */
static double tolerance_at(const checker *check, int32_t vertex)
{
    double distance = check->distances[vertex];
    if (distance == INFINITY) {
        return 0;
    }
    path_size size =
        check->has_negative_arc ? check->sizes[vertex] : (path_size){check->vertices, distance};
    return check->rounding * size.arcs * size.magnitude;
}

static uint64_t *exact_at(const checker *check, int32_t vertex)
{
    return check->exact + (int64_t)vertex * check->format.words;
}

static void push(checker *check, heap_entry added)
{
    int64_t at = check->heap_count++;
    for (; at > 0 && added.key < check->heap[(at - 1) / 2].key; at = (at - 1) / 2) {
        check->heap[at] = check->heap[(at - 1) / 2];
    }
    check->heap[at] = added;
}

static heap_entry pop(checker *check)
{
    heap_entry *heap = check->heap;
    heap_entry least = heap[0];
    heap_entry last = heap[--check->heap_count];
    int64_t at = 0;
    for (int64_t child = 1; child < check->heap_count; child = 2 * at + 1) {
        child += child + 1 < check->heap_count && heap[child + 1].key < heap[child].key;
        if (heap[child].key >= last.key) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return least;
}

static void dijkstra(checker *check, int32_t source)
{
    for (push(check, (heap_entry){0, source}); check->heap_count > 0;) {
        heap_entry next = pop(check);
        /* A vertex is pushed again whenever it falls, and an entry that is out of date has no
         * arcs. */
        int64_t end =
            next.key == check->distances[next.vertex] ? check->starts[next.vertex + 1] : 0;
        for (int64_t k = check->starts[next.vertex]; k < end; k++) {
            weighted_arc arc = check->arcs[k];
            if (next.key + arc.weight < check->distances[arc.head]) {
                check->distances[arc.head] = next.key + arc.weight;
                push(check, (heap_entry){next.key + arc.weight, arc.head});
            }
        }
    }
}

/* Until a vertex has a place, that is minus the number of arcs that it waits for. */
static coppice_status place_vertices(checker *check)
{
    int64_t *places = check->places = NEW(&check->memory, int64_t, check->vertices);
    check->exact = NEW(&check->memory, uint64_t, (int64_t)check->vertices * check->format.words);
    check->sizes = NEW(&check->memory, path_size, check->vertices);
    TRY(check->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    for (int64_t k = 0; k < check->starts[check->vertices]; k++) {
        places[check->arcs[k].head]--;
    }
    int32_t *ready = check->marks;
    int32_t count = 0;
    for (int32_t vertex = 0; vertex < check->vertices; vertex++) {
        if (places[vertex] == 0) {
            ready[count++] = vertex;
        }
    }
    for (int32_t place = 0; place < count; place++) {
        places[ready[place]] = place;
        for (int64_t k = check->starts[ready[place]]; k < check->starts[ready[place] + 1]; k++) {
            if (++places[check->arcs[k].head] == 0) {
                ready[count++] = check->arcs[k].head;
            }
        }
    }
    return COPPICE_OK;
}

/* Vertices with a place come first, once each, and then the others in rounds, which count from n.
 */
static heap_entry turn_of(const checker *check, int32_t vertex, double now)
{
    int64_t place = check->places[vertex];
    return (heap_entry){place >= 0 ? (double)place : fmax(now + 1, check->vertices), vertex};
}

/* Whether the arc gives its head a shorter path, which it then has. */
static bool shortens(checker *check, int32_t tail, weighted_arc arc)
{
    uint64_t offer[MOST_FIXED_WORDS];
    add_weight(check->format, offer, exact_at(check, tail), arc.weight);
    if (check->distances[arc.head] < INFINITY &&
        !is_below(check->format, offer, exact_at(check, arc.head))) {
        return false;
    }
    memcpy(exact_at(check, arc.head), offer, (size_t)check->format.words * sizeof *offer);
    check->distances[arc.head] = rounded_difference(check->format, offer, NULL);
    path_size before = check->sizes[tail];
    check->sizes[arc.head] = (path_size){before.arcs + 1, before.magnitude + fabs(arc.weight)};
    return true;
}

/* A mark tells that a vertex waits in the heap. A path of n arcs has come back to a vertex, and
 * lowered it. */
static coppice_status bellman_ford(checker *check, int32_t source)
{
    TRY(check->places == NULL ? place_vertices(check) : COPPICE_OK);
    memset(check->marks, 0, (size_t)check->vertices * sizeof *check->marks);
    memset(exact_at(check, source), 0, (size_t)check->format.words * sizeof *check->exact);
    check->sizes[source] = (path_size){0};
    for (push(check, turn_of(check, source, 0)); check->heap_count > 0;) {
        heap_entry next = pop(check);
        check->marks[next.vertex] = 0;
        for (int64_t k = check->starts[next.vertex]; k < check->starts[next.vertex + 1]; k++) {
            weighted_arc arc = check->arcs[k];
            if (!shortens(check, next.vertex, arc)) {
                continue;
            }
            if (check->sizes[arc.head].arcs >= check->vertices) {
                return FAIL(COPPICE_CHECK_FAILED, "vertex %d leads to a negative cycle",
                            source + check->base);
            }
            if (check->marks[arc.head]++ == 0) {
                push(check, turn_of(check, arc.head, next.key));
            }
        }
    }
    return COPPICE_OK;
}

/* Within rounding of the cut-off, both answers are right. */
static bool may_be_left_out(const checker *check, int32_t vertex)
{
    double distance = check->distances[vertex];
    return distance == INFINITY || distance + tolerance_at(check, vertex) > check->query.cutoff;
}

static coppice_status check_distances(const checker *check, int32_t source, const double *row)
{
    for (int64_t column = 0; column < check->query.target_count; column++) {
        int32_t target = target_at(&check->query, column, check->base);
        double due = check->distances[target];
        if (row[column] == INFINITY ? !may_be_left_out(check, target)
                                    : !(fabs(row[column] - due) <= tolerance_at(check, target) &&
                                        row[column] <= check->query.cutoff)) {
            return FAIL(COPPICE_CHECK_FAILED, "the distance from %d to %d is %.17g, not %.17g",
                        source + check->base, target + check->base,
                        due <= check->query.cutoff ? due : INFINITY, row[column]);
        }
    }
    return COPPICE_OK;
}

/* By how much the arc misses the distance of its head. */
static double detour_by(const checker *check, int32_t tail, weighted_arc arc)
{
    if (!check->has_negative_arc) {
        return check->distances[tail] + arc.weight - check->distances[arc.head];
    }
    uint64_t offer[MOST_FIXED_WORDS];
    add_weight(check->format, offer, exact_at(check, tail), arc.weight);
    return rounded_difference(check->format, offer, exact_at(check, arc.head));
}

/* Grow the tree from the source along arcs that lie on shortest paths. It must take in every vertex
 * that has a predecessor, and every vertex that is reached. */
static coppice_status check_tree(checker *check, int32_t source, const int32_t *predecessors)
{
    int32_t *is_in_tree = memset(check->marks, 0, (size_t)check->vertices * sizeof(int32_t));
    is_in_tree[source] = true;
    for (push(check, (heap_entry){0, source}); check->heap_count > 0;) {
        int32_t tail = pop(check).vertex;
        for (int64_t k = check->starts[tail]; k < check->starts[tail + 1]; k++) {
            weighted_arc arc = check->arcs[k];
            if (!is_in_tree[arc.head] && predecessors[arc.head] == tail + check->base &&
                detour_by(check, tail, arc) <= tolerance_at(check, arc.head)) {
                is_in_tree[arc.head] = true;
                push(check, (heap_entry){0, arc.head});
            }
        }
    }
    for (int32_t v = 0; v < check->vertices; v++) {
        bool may_have_none = v == source || may_be_left_out(check, v);
        if (predecessors[v] == -1 ? !may_have_none : v == source || !is_in_tree[v]) {
            return FAIL(COPPICE_CHECK_FAILED,
                        "no shortest path from %d comes to %d by way of its predecessor %d",
                        source + check->base, v + check->base, predecessors[v]);
        }
    }
    return COPPICE_OK;
}

static coppice_status check_rows(checker *check, const coppice_path_rows *rows)
{
    const coppice_paths_query *query = &check->query;
    if (rows->memory != COPPICE_HOST || rows->first < 0 || rows->count < 0 ||
        rows->first > query->source_count - rows->count ||
        (rows->count > 0 &&
         (rows->distances == NULL || (query->predecessors && rows->predecessors == NULL)))) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a checker needs rows of the query, on the host");
    }
    for (int64_t row = 0; row < rows->count; row++) {
        int32_t source = source_at(query, rows->first + row, check->base);
        for (int32_t v = 0; v < check->vertices; v++) {
            check->distances[v] = v == source ? 0 : INFINITY;
        }
        if (check->has_negative_arc) {
            TRY(bellman_ford(check, source));
        } else {
            dijkstra(check, source);
        }
        TRY(check_distances(check, source, rows->distances + row * query->target_count));
        if (query->predecessors) {
            TRY(check_tree(check, source, rows->predecessors + row * check->vertices));
        }
    }
    return COPPICE_OK;
}

static coppice_status check_all(checker *check, const coppice_sparse *arcs,
                                const coppice_paths_query *query, const coppice_path_rows *rows)
{
    coppice_path_rows given;
    TRY(list_arcs(check, arcs));
    TRY(view_query(query, check->vertices, check->base, &check->query));
    TRY(rows == NULL ? FAIL(COPPICE_INVALID_ARGUMENT, "the rows are NULL")
                     : read_sized(&given, sizeof given, rows, "coppice_path_rows"));
    return check_rows(check, &given);
}

coppice_status coppice_check_paths(const coppice_sparse *arcs, const coppice_paths_query *query,
                                   const coppice_path_rows *rows)
{
    checker check = {0};
    coppice_status status = check_all(&check, arcs, query, rows);
    arena_release(&check.memory);
    return status;
}

/* By the lightest arc of each step. */
static coppice_status weigh_cycle(checker *check, const coppice_sparse *arcs,
                                  const coppice_integers *theirs)
{
    coppice_integers cycle;
    TRY(list_arcs(check, arcs));
    TRY(view_integers(theirs, -1, "cycle", &cycle));
    if (!check->has_negative_arc) {
        return FAIL(COPPICE_CHECK_FAILED, "the cycle is not negative, as no arc is");
    }
    uint64_t sum[MOST_FIXED_WORDS] = {0};
    for (int64_t i = 0; i < cycle.count; i++) {
        int64_t tail = integer_at(cycle.values, cycle.bits, i) - check->base;
        int64_t head = integer_at(cycle.values, cycle.bits, (i + 1) % cycle.count) - check->base;
        double lightest = INFINITY;
        for (int64_t k = check->starts[tail]; k < check->starts[tail + 1]; k++) {
            lightest =
                check->arcs[k].head == head ? fmin(lightest, check->arcs[k].weight) : lightest;
        }
        add_weight(check->format, sum, sum, lightest);
    }
    double weight = rounded_difference(check->format, sum, NULL);
    return weight < 0 ? COPPICE_OK : FAIL(COPPICE_CHECK_FAILED, "the cycle weighs %g", weight);
}

coppice_status coppice_check_negative_cycle(const coppice_sparse *arcs,
                                            const coppice_integers *cycle)
{
    TRY(coppice_check_cycle(arcs, cycle));
    checker check = {0};
    coppice_status status = weigh_cycle(&check, arcs, cycle);
    arena_release(&check.memory);
    return status;
}
