#include "tests/paths/answers.h"

#include <math.h>
#include <stdlib.h>

static void relax_fully(const entry_list *arcs, int source, double *distances)
{
    for (int v = 0; v < arcs->rows; v++) {
        distances[v] = v == source ? 0 : INFINITY;
    }
    for (bool has_fallen = true; has_fallen;) {
        has_fallen = false;
        for (const entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
            if (distances[arc->row] + arc->value < distances[arc->column]) {
                distances[arc->column] = distances[arc->row] + arc->value;
                has_fallen = true;
            }
        }
    }
}

/* Level by level, so each vertex gets the fewest arcs, and then the lowest predecessor. */
static void find_tree(const entry_list *arcs, int source, const double *distances, double limit,
                      int base, int32_t *predecessors)
{
    int *levels = job_allocate(arcs->rows, sizeof *levels);
    for (int v = 0; v < arcs->rows; v++) {
        predecessors[v] = -1;
    }
    levels[source] = 1;
    for (int level = 1, deepest = 1; level <= deepest; level++) {
        for (const entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
            int to = arc->column;
            if (levels[arc->row] == level && distances[arc->row] + arc->value == distances[to] &&
                distances[to] <= limit &&
                (levels[to] == 0 || (levels[to] > level && arc->row + base < predecessors[to]))) {
                deepest = levels[to] = level + 1;
                predecessors[to] = arc->row + base;
            }
        }
    }
    free(levels);
}

path_answers expected_answers(const entry_list *arcs, const coppice_paths_query *query, int base)
{
    entry_list all = general_form(arcs);
    path_answers due = room_for_answers(query, arcs->rows);
    double *distances = job_allocate(arcs->rows, sizeof *distances);
    double cutoff = query->has_cutoff ? query->cutoff : INFINITY;
    double tree_limit = cutoff;
    for (int k = 0; k < all.count; k++) {
        tree_limit = all.entries[k].value < 0 ? INFINITY : tree_limit;
    }
    coppice_paths_summary *summary = &due.summary;
    for (int64_t row = 0; row < due.rows; row++) {
        int source = (int)(query->sources != NULL ? query->sources[row] - base : row);
        relax_fully(&all, source, distances);
        for (int column = 0; column < due.columns; column++) {
            int target = query->targets != NULL ? (int)query->targets[column] - base : column;
            double distance = distances[target] <= cutoff ? distances[target] : INFINITY;
            due.distances[row * due.columns + column] = distance;
            if (distance < INFINITY && target != source) {
                summary->distance_sum += distance;
                summary->distance_max =
                    summary->pairs++ == 0 ? distance : fmax(summary->distance_max, distance);
            }
        }
        if (due.predecessors != NULL) {
            find_tree(&all, source, distances, tree_limit, base,
                      due.predecessors + row * arcs->rows);
        }
    }
    free(distances);
    free_entries(&all);
    return due;
}
