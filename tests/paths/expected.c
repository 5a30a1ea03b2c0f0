#include "tests/paths/answers.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

typedef double sum_function(double a, double b);

static double nearest_sum(double a, double b)
{
    return a + b;
}

double sum_upwards(double a, double b)
{
    volatile double sum = a;
    fesetround(FE_UPWARD);
    sum += b;
    fesetround(FE_TONEAREST);
    return sum;
}

void add_far_heights(dice *random, entry_list *arcs)
{
    double *heights = job_allocate(arcs->rows, sizeof *heights);
    for (int v = 0; v < arcs->rows; v++) {
        double exponent =
            draw_one_in(random, 2) ? draw_between(random, -300, 300) : draw_between(random, -3, 18);
        heights[v] =
            draw_one_in(random, 5) ? (draw_one_in(random, 2) ? 1 : -1) * pow(10, exponent) : 0;
    }
    for (entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
        arc->value = sum_upwards(arc->value, sum_upwards(heights[arc->row], -heights[arc->column]));
    }
    free(heights);
}

static void relax_fully(const entry_list *arcs, sum_function *add, int source, double *distances)
{
    for (int v = 0; v < arcs->rows; v++) {
        distances[v] = v == source ? 0 : INFINITY;
    }
    for (bool has_fallen = true; has_fallen;) {
        has_fallen = false;
        for (const entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
            double offer =
                distances[arc->row] < INFINITY ? add(distances[arc->row], arc->value) : INFINITY;
            if (offer < distances[arc->column]) {
                distances[arc->column] = offer;
                has_fallen = true;
            }
        }
    }
}

/* Level by level, so each vertex gets the fewest arcs, and then the lowest predecessor. */
static void find_tree(const entry_list *arcs, sum_function *add, int source,
                      const double *distances, double limit, int base, int32_t *predecessors)
{
    int *levels = job_allocate(arcs->rows, sizeof *levels);
    for (int v = 0; v < arcs->rows; v++) {
        predecessors[v] = -1;
    }
    levels[source] = 1;
    for (int level = 1, deepest = 1; level <= deepest; level++) {
        for (const entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
            int to = arc->column;
            if (levels[arc->row] == level &&
                add(distances[arc->row], arc->value) == distances[to] && distances[to] <= limit &&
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
    bool has_negative_arc = false;
    for (int k = 0; k < all.count; k++) {
        has_negative_arc |= all.entries[k].value < 0;
    }
    double tree_limit = has_negative_arc ? INFINITY : cutoff;
    sum_function *add = has_negative_arc ? sum_upwards : nearest_sum;
    coppice_paths_summary *summary = &due.summary;
    for (int64_t row = 0; row < due.rows; row++) {
        int source = (int)(query->sources != NULL ? query->sources[row] - base : row);
        relax_fully(&all, add, source, distances);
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
            find_tree(&all, add, source, distances, tree_limit, base,
                      due.predecessors + row * arcs->rows);
        }
    }
    free(distances);
    free_entries(&all);
    return due;
}
