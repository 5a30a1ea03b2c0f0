/* The serial checkers of a sort and of a cycle. They test the definitions, and sort nothing. */
#include "algorithms/graph/reference.h"
#include "codelets/integers.h"

#include <coppice/toposort.h>

#include <inttypes.h>

static int64_t element(const coppice_integers *array, int64_t i)
{
    return integer_at(array->values, array->bits, i);
}

static bool names_a_vertex(const coppice_sparse *arcs, int64_t number)
{
    return number >= arcs->index_base && number - arcs->index_base < arcs->rows;
}

/* If each level is one above the highest before it, there is no cycle, and no other answer. */
static coppice_status check_levels(const coppice_sparse *arcs, bool condenses,
                                   const coppice_integers *levels, arena *memory)
{
    int32_t *groups = NULL;
    TRY(condenses ? reference_labels(arcs, false, memory, &groups) : COPPICE_OK);
    int64_t *due = NEW(memory, int64_t, arcs->rows);
    if (due == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (arc_walk walk = {.entries.matrix = arcs}; walk_arcs(&walk);) {
        int64_t group = condenses ? groups[walk.to] : walk.to;
        if (!condenses || groups[walk.from] != group) {
            due[group] = larger(due[group], smaller(element(levels, walk.from), arcs->rows) + 1);
        }
    }
    for (int64_t vertex = 0; vertex < arcs->rows; vertex++) {
        int64_t level = element(levels, vertex);
        int64_t expected = due[condenses ? groups[vertex] : vertex];
        if (level != expected || level >= arcs->rows) {
            return FAIL(COPPICE_CHECK_FAILED,
                        "vertex %" PRId64 " has the level %" PRId64
                        ", which does not follow from those of its predecessors",
                        vertex + arcs->index_base, level);
        }
    }
    return COPPICE_OK;
}

/* Strictly rising pairs of level and vertex name each vertex once. */
static coppice_status check_order(const coppice_sparse *arcs, const coppice_integers *order,
                                  const coppice_integers *levels)
{
    int64_t before = -1;
    for (int64_t place = 0; place < arcs->rows; place++) {
        int64_t number = element(order, place);
        int64_t vertex = names_a_vertex(arcs, number) ? number - arcs->index_base : -1;
        int64_t key = vertex >= 0 ? element(levels, vertex) * arcs->rows + vertex : -1;
        if (key <= before) {
            return FAIL(COPPICE_CHECK_FAILED,
                        "element %" PRId64 " of the order, %" PRId64 ", is out of place", place,
                        number);
        }
        before = key;
    }
    return COPPICE_OK;
}

coppice_status coppice_check_toposort(const coppice_sparse *arcs,
                                      const coppice_toposort_options *options,
                                      const coppice_integers *order, const coppice_integers *levels)
{
    coppice_sparse graph;
    coppice_toposort_options chosen;
    coppice_integers given_order;
    coppice_integers given_levels;
    TRY(view_arcs(arcs, &graph));
    TRY(read_sized(&chosen, sizeof chosen, options, "coppice_toposort_options"));
    TRY(view_integers(order, graph.rows, "order", &given_order));
    TRY(view_integers(levels, graph.rows, "levels", &given_levels));
    arena memory = {0};
    coppice_status status = check_levels(&graph, chosen.condense != 0, &given_levels, &memory);
    arena_release(&memory);
    return status == COPPICE_OK ? check_order(&graph, &given_order, &given_levels) : status;
}

/* `awaited` is one more than the vertex that an arc must lead to, until that arc is seen. */
static coppice_status follow_cycle(const coppice_sparse *arcs, const coppice_integers *cycle,
                                   int64_t *awaited)
{
    int base = arcs->index_base;
    for (int64_t i = 0; i < cycle->count; i++) {
        int64_t number = element(cycle, i);
        int64_t next = element(cycle, (i + 1) % cycle->count);
        if (!names_a_vertex(arcs, number) || !names_a_vertex(arcs, next) ||
            awaited[number - base] != 0 || number < element(cycle, 0)) {
            return FAIL(COPPICE_CHECK_FAILED,
                        "the cycle's step from %" PRId64 " to %" PRId64
                        " leaves the graph, repeats a vertex, or starts below the first",
                        number, next);
        }
        awaited[number - base] = next - base + 1;
    }
    for (arc_walk walk = {.entries.matrix = arcs}; walk_arcs(&walk);) {
        awaited[walk.from] = awaited[walk.from] == walk.to + 1 ? 0 : awaited[walk.from];
    }
    for (int64_t vertex = 0; vertex < arcs->rows; vertex++) {
        if (awaited[vertex] != 0) {
            return FAIL(COPPICE_CHECK_FAILED,
                        "the cycle goes from %" PRId64 " to %" PRId64 ", but no arc does",
                        vertex + base, awaited[vertex] - 1 + base);
        }
    }
    return COPPICE_OK;
}

coppice_status coppice_check_cycle(const coppice_sparse *arcs, const coppice_integers *cycle)
{
    coppice_sparse graph;
    coppice_integers given;
    TRY(view_arcs(arcs, &graph));
    TRY(view_integers(cycle, -1, "cycle", &given));
    if (given.count == 0) {
        return FAIL(COPPICE_CHECK_FAILED, "the cycle has no vertex");
    }
    arena memory = {0};
    int64_t *awaited = NEW(&memory, int64_t, graph.rows);
    coppice_status status =
        awaited == NULL ? COPPICE_OUT_OF_MEMORY : follow_cycle(&graph, &given, awaited);
    arena_release(&memory);
    return status;
}
