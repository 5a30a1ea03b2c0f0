/* From labels to what the caller sees: rows of distances or of predecessors, and their totals. */
#ifndef CODELETS_PATHS_REPORT_H
#define CODELETS_PATHS_REPORT_H

#include "codelets/paths/labels.h"

/* A row is summed in order within each piece of so many targets, and then piece by piece, so its
 * sum has the same bits on every worker. */
enum { PIECE_TARGETS = 256 };

typedef struct row_total {
    int64_t pairs;
    double sum;
    double greatest;
} row_total;

typedef struct report_arguments {
    label_table table;
    int32_t rows;
    vertex_run sources; /* of those rows */
    vertex_run targets;
    int32_t target_count;
    int32_t vertices;
    int base;
    bool is_reweighted;
    double cutoff;
    void *output; /* the caller's array, or NULL */
} report_arguments;

typedef struct report_job {
    report_arguments given;
    row_total *totals;
    row_total *pieces;
    const void *cells;
    const int32_t *listed;
    const double *potentials;
} report_job;

static inline report_job view_report(void *const *data, const void *arguments)
{
    report_job job = {*(const report_arguments *)arguments,
                      (row_total *)data[0],
                      (row_total *)data[1],
                      data[2],
                      (const int32_t *)data[3],
                      (const double *)data[4]};
    job.given.output = data[5] != NULL ? data[5] : job.given.output;
    return job;
}

SHARED_RULE int32_t piece_count(int32_t targets)
{
    return (targets + PIECE_TARGETS - 1) / PIECE_TARGETS;
}

SHARED_RULE double reported_distance(const report_job *job, int32_t row, int32_t source,
                                     int32_t target)
{
    const label_table *table = &job->given.table;
    label value = label_at(table->rule, job->cells, cell_of(table, row, target));
    if (value >= table->beyond) {
        return INFINITY;
    }
    double distance = distance_of(table->rule, value);
    if (job->given.is_reweighted) {
        distance += job->potentials[target] - job->potentials[source];
    }
    return distance <= job->given.cutoff ? distance : INFINITY;
}

SHARED_RULE int32_t reported_predecessor(const report_job *job, int32_t row, int32_t vertex)
{
    label value = label_at(WIDE, job->cells, cell_of(&job->given.table, row, vertex));
    return value == 0 || value == NO_LABEL ? -1 : (int32_t)(uint32_t)value + job->given.base;
}

SHARED_RULE row_total empty_total(void)
{
    row_total total = {0, 0, -INFINITY};
    return total;
}

SHARED_RULE void add_total(row_total *total, int64_t pairs, double sum, double greatest)
{
    total->pairs += pairs;
    total->sum += sum;
    total->greatest = greatest > total->greatest ? greatest : total->greatest;
}

/* `written`, which may be NULL, is the row's place in the output. */
SHARED_RULE row_total total_of_piece(const report_job *job, int32_t row, int32_t piece,
                                     double *written)
{
    row_total total = empty_total();
    int32_t source = vertex_in(job->given.sources, job->listed, row);
    int32_t left = job->given.target_count - piece * PIECE_TARGETS;
    int32_t end = piece * PIECE_TARGETS + (left < PIECE_TARGETS ? left : PIECE_TARGETS);
    for (int32_t column = piece * PIECE_TARGETS; column < end; column++) {
        int32_t target = vertex_in(job->given.targets, job->listed, column);
        double distance = reported_distance(job, row, source, target);
        if (written != NULL) {
            written[column] = distance;
        }
        if (distance < INFINITY && target != source) {
            add_total(&total, 1, distance, distance);
        }
    }
    return total;
}

typedef struct report_blocks {
    coppice_block *totals; /* a row_total for each row; a tree leaves them alone */
    coppice_block *work;   /* one for each piece of each row */
    coppice_block *cells;
    coppice_block *listed;
    coppice_block *potentials;
    coppice_block *staged; /* takes the output, unless it is NULL */
} report_blocks;

/* With `on_cores` it stays off its owner's GPU. */
void submit_report(coppice_context *context, report_blocks blocks, report_arguments given,
                   bool on_cores);

coppice_task_function report_cuda;

#endif
