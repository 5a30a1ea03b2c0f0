#include "codelets/paths/report.h"

/* Piece by piece, so that the rows of a group find their cells in the cache. */
static void report_distances(const report_job *job, int32_t first, int32_t end)
{
    double *output = job->given.output;
    for (int32_t row = first; row < end; row++) {
        job->totals[row] = empty_total();
    }
    for (int32_t piece = 0; piece < piece_count(job->given.target_count); piece++) {
        for (int32_t row = first; row < end; row++) {
            row_total total = total_of_piece(
                job, row, piece,
                output != NULL ? output + (int64_t)row * job->given.target_count : NULL);
            add_total(&job->totals[row], total.pairs, total.sum, total.greatest);
        }
    }
}

static void report_tree(const report_job *job, int32_t first, int32_t end)
{
    int32_t *output = job->given.output;
    for (int32_t vertex = 0; vertex < job->given.vertices && output != NULL; vertex++) {
        for (int32_t row = first; row < end; row++) {
            output[(int64_t)row * job->given.vertices + vertex] =
                reported_predecessor(job, row, vertex);
        }
    }
}

static void report_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const report_job job = view_report(data, arguments);
    int lanes = job.given.table.lanes;
    for (int32_t first = 0; first < job.given.rows; first += lanes) {
        int32_t end = first + lanes < job.given.rows ? first + lanes : job.given.rows;
        (is_tree(job.given.table.rule) ? report_tree : report_distances)(&job, first, end);
    }
}

static const codelet report_codelet = {.name = "report_paths", report_cpu, IF_CUDA(report_cuda)};
static const codelet core_codelet = {.name = "report_paths", .cpu = report_cpu};

void submit_report(coppice_context *context, report_blocks blocks, report_arguments given,
                   bool on_cores)
{
    submit(context, &(task){on_cores ? &core_codelet : &report_codelet,
                            {{blocks.totals, is_tree(given.table.rule) ? READ_WRITE : WRITE},
                             {blocks.work, WRITE},
                             {blocks.cells, READ},
                             {blocks.listed, READ},
                             {blocks.potentials, READ},
                             {blocks.staged, WRITE}},
                            ARGUMENTS(given),
                            .cost = {.bytes = 16.0 * given.rows * given.target_count},
                            .order = {.priority = 1, .stays_at_owner = given.output != NULL}});
}
