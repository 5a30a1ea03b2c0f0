/* Near-far searches, each from one source or from a group of them, to their ends.
 *
 * A vertex whose labels fell is pending, and its key follows the least of those. Only vertices
 * whose keys lie in a window above the lowest are visited, so few labels spread that fall again. */
#ifndef CODELETS_PATHS_SEARCH_H
#define CODELETS_PATHS_SEARCH_H

#include "codelets/paths/labels.h"

typedef struct search_arguments {
    label_table table;
    vertex_run sources;
    int32_t arcs;
    weight_type type;
    double per_unit; /* keys count in typical lengths */
    float narrowest; /* window */
} search_arguments;

/* One search, as its task sees it. */
typedef struct search_job {
    search_arguments given;
    void *cells;
    void *work;
    arc_lists lists;
    const void *weights;
    const int32_t *listed;
    const double *potentials; /* for SIGNED labels */
    const void *distances;    /* for a tree */
} search_job;

static inline search_job view_path_search(void *const *data, const void *arguments)
{
    const search_arguments *given = (const search_arguments *)arguments;
    search_job job = {*given,
                      data[0],
                      data[1],
                      lists_in(data[2], given->table.pitch),
                      data[3],
                      (const int32_t *)data[4],
                      (const double *)data[5],
                      data[6]};
    return job;
}

/* The same for the row or the group with that index alone. */
SHARED_RULE search_job narrow_to(label_rule rule, search_job job, int32_t index)
{
    label_table *table = &job.given.table;
    int32_t first = index * table->lanes;
    int64_t start = (int64_t)first * table->pitch;
    job.cells = (char *)job.cells + start * label_bytes(rule);
    if (is_tree(rule)) {
        job.distances = (const char *)job.distances + start * label_bytes(distance_rule(rule));
    }
    job.given.sources.first += first;
    table->rows = table->rows - first < table->lanes ? table->rows - first : table->lanes;
    return job;
}

/* What a vertex offers along any arc: its distance, and for a tree the label that it passes on. */
typedef struct bid {
    label distance;
    label branch;
} bid;

SHARED_RULE bid bid_of(label_rule rule, const search_job *job, int32_t vertex, int32_t cell,
                       label own)
{
    bid made = {own, NO_LABEL};
    if (is_tree(rule)) {
        made.distance = label_at(distance_rule(rule), job->distances, cell);
        made.branch = own == NO_LABEL ? NO_LABEL : ((own >> 32) + 1) << 32 | (uint32_t)vertex;
    }
    return made;
}

SHARED_RULE label offer_to(label_rule rule, const search_job *job, bid made, label length,
                           int32_t cell)
{
    label distance = extend(rule, made.distance, length);
    if (!is_tree(rule)) {
        return distance;
    }
    bool is_tight = distance == label_at(distance_rule(rule), job->distances, cell);
    return is_tight && distance < job->given.table.beyond ? made.branch : NO_LABEL;
}

/* Finite, as infinity marks a vertex that is not pending. Less its potential, a SIGNED distance
 * does not fall along an arc. That is only as accurate as the potentials, but decides no result. */
SHARED_RULE float key_of(label_rule rule, const search_job *job, int32_t vertex, label value)
{
    if (rule == SIGNED) {
        double above = distance_of(SIGNED, value) - job->potentials[vertex];
        value = label_of(WIDE, above > 0 ? above : 0);
    }
    float key = is_tree(rule)    ? (float)(uint32_t)(value >> 32)
                : rule == NARROW ? (float)(uint32_t)value * (float)job->given.per_unit
                                 : (float)(distance_of(WIDE, value) * job->given.per_unit);
    return key < FLT_MAX / 4 ? key : FLT_MAX / 4;
}

/* In a group, sources that lag behind go first, so that they catch up with the leading one and
 * share its visits from then on. Sources that lag far would only spoil the order. */
SHARED_RULE float group_key(float least_fallen, float least_of_all)
{
    const float longest_lag = 12; /* in typical lengths */
    float hastened = least_fallen - longest_lag;
    return hastened > least_of_all ? hastened : least_of_all;
}

/* In typical lengths. One source does best with about one arc of each vertex in the window, and a
 * group with all of them. */
static inline float narrowest_window(label_table table, int64_t arcs)
{
    return table.lanes == LANES  ? 2
           : is_tree(table.rule) ? 0.5F
                                 : (float)table.pitch / (float)(arcs + 1);
}

/* The automatic step. A window should bring `enough` arcs to keep the worker busy, and more than
 * there were vertices left `waiting` outside it; far more than that risks visits in vain. */
SHARED_RULE float next_width(float width, float narrowest, int64_t arcs, int64_t waiting,
                             int64_t enough)
{
    int64_t wanted = waiting > enough ? waiting : enough;
    if (arcs < wanted) {
        return waiting > 0 && width < FLT_MAX / 8 ? 2 * width : width;
    }
    return arcs > 4 * wanted && width > narrowest ? width / 2 : width;
}

/* A GPU cuts the lists of one source's near vertices into runs of at most so many arcs. */
enum { RUN_ARCS = 64 };

static inline int64_t most_runs(int32_t vertices, int32_t arcs)
{
    return (int64_t)vertices + arcs / RUN_ARCS;
}

/* A group's keys are padded for loads of four. */
SHARED_RULE int32_t key_pitch(int32_t vertices)
{
    return (vertices + 31) / 32 * 32;
}

int64_t search_work_bytes(const path_graph *graph, label_table table, bool on_gpu);

typedef struct search_blocks {
    coppice_block *cells;
    coppice_block *work;
    coppice_block *listed;
    coppice_block *potentials; /* or a placeholder */
    coppice_block *distances;  /* for a tree */
} search_blocks;

/* This sets the arguments that follow from the graph. With `on_cores` it stays off its owner's GPU.
 */
void submit_path_search(coppice_context *context, const path_graph *graph, search_blocks blocks,
                        search_arguments given, bool on_cores);

coppice_task_function search_one_cuda, search_group_cuda;

#endif
