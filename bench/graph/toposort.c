/* Topological sort, against Kahn's algorithm. */
#include "bench/graph/contest.h"

#include "tests/support/job.h"

#include <coppice/toposort.h>

#include <stdlib.h>

typedef struct sorting {
    int32_t sorted; /* fewer than all vertices if there is a cycle */
    int32_t cycle_length;
    int32_t elements[]; /* the order, or the cycle; then each vertex's level */
} sorting;

/* Each vertex that is left has a predecessor that is left, so walking back closes a cycle. */
static void find_cycle(const plain_graph *graph, int32_t *waiting, sorting *answer)
{
    int32_t *predecessors = answer->elements + graph->vertices;
    int32_t at = 0;
    for (int32_t v = 0; v < graph->vertices; v++) {
        for (uint32_t arc = graph->offsets[v]; waiting[v] > 0 && arc < graph->offsets[v + 1];
             arc++) {
            at = graph->heads[arc];
            predecessors[at] = v;
        }
    }
    for (; waiting[at] > 0; at = predecessors[at]) {
        waiting[at] = 0;
    }
    for (; waiting[at] == 0; at = predecessors[at]) {
        waiting[at] = 1;
        answer->elements[answer->cycle_length++] = at;
    }
}

/* Its order within a level is that of the queue, which spares it the sort that Coppice does. */
static void *kahn(const plain_graph *graph)
{
    int32_t n = graph->vertices;
    sorting *answer = job_allocate(1, sizeof *answer + 2 * sizeof(int32_t) * n);
    int32_t *queue = answer->elements;
    int32_t *levels = queue + n;
    int32_t *waiting = job_allocate(n, sizeof *waiting);
    for (uint32_t arc = 0; arc < graph->offsets[n]; arc++) {
        waiting[graph->heads[arc]]++;
    }
    int32_t count = 0;
    for (int32_t v = 0; v < n; v++) {
        if (waiting[v] == 0) {
            queue[count++] = v;
        }
    }
    for (int32_t taken = 0, level = 1, level_end = count; taken < count; taken++) {
        if (taken == level_end) {
            level++;
            level_end = count;
        }
        for (uint32_t arc = graph->offsets[queue[taken]], end = graph->offsets[queue[taken] + 1];
             arc < end; arc++) {
            int32_t head = graph->heads[arc];
            if (--waiting[head] == 0) {
                levels[head] = level;
                queue[count++] = head;
            }
        }
    }
    answer->sorted = count;
    if (count < n) {
        find_cycle(graph, waiting, answer);
    }
    free(waiting);
    return answer;
}

static void *find_sort(coppice_graph *graph)
{
    coppice_toposort *sort = NULL;
    coppice_status status = coppice_toposort_find(graph, NULL, &sort);
    require(status == COPPICE_CYCLE ? COPPICE_OK : status);
    return sort;
}

static void release(void *result)
{
    coppice_toposort_free(result);
}

static bool has_cycle(coppice_toposort *sort, const plain_graph *graph, int64_t length)
{
    coppice_integers cycle = host_integers(job_rank() == 0 ? length : 0);
    require(coppice_toposort_get_cycle(sort, &cycle));
    bool is_cycle = job_rank() == 0 && coppice_check_cycle(graph->arcs, &cycle) == COPPICE_OK;
    free(cycle.values);
    return is_cycle;
}

static bool agrees(void *result, const plain_graph *graph, const void *answer)
{
    const sorting *serial = answer;
    coppice_toposort_info info = {.size = sizeof info};
    require(coppice_toposort_get_info(result, &info));
    if (info.cycle_length > 0) {
        return has_cycle(result, graph, info.cycle_length) && serial->cycle_length > 0;
    }
    int32_t n = graph->vertices;
    coppice_integers order = host_integers(n);
    coppice_integers found = host_integers(n);
    require(coppice_toposort_get_order(result, &order));
    require(coppice_toposort_get_levels(result, &found));
    const int32_t *levels = found.values;
    bool is_same = n == 0 || serial->sorted == n;
    int64_t previous = -1;
    for (int32_t k = 0; k < n && is_same; k++) {
        int32_t v = ((const int32_t *)order.values)[k] - 1;
        is_same = v >= 0 && v < n && levels[v] == serial->elements[n + v] &&
                  (int64_t)levels[v] * n + v > previous;
        previous = is_same ? (int64_t)levels[v] * n + v : 0;
    }
    free(order.values);
    free(found.values);
    return is_same;
}

const contest toposort_contest = {"toposort", "Kahn", find_sort, release, kahn, agrees};
