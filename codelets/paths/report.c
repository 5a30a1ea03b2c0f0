#include "codelets/paths/report.h"

#include "codelets/vectorised.h"

enum { BURST = 16 }; /* targets, whose distances fill two cache lines of each row */

static void report_row(const report_job *job, int32_t row)
{
    double *output = job->given.output;
    output = output != NULL ? output + (int64_t)row * job->given.target_count : NULL;
    job->totals[row] = empty_total();
    for (int32_t piece = 0; piece < piece_count(job->given.target_count); piece++) {
        row_total total = total_of_piece(job, row, piece, output);
        add_total(&job->totals[row], total.pairs, total.sum, total.greatest);
    }
}

/* The rows of a group go side by side, in vectors, and come out with the bits of report_row. */
typedef struct group_rows {
    int32_t first;
    int32_t count;
    double sources[LANES];
    double potentials[LANES]; /* of the sources */
    double pairs[LANES];      /* these two of the piece */
    double sums[LANES];
    double greatest[LANES];
} group_rows;

SHARED_RULE void read_target(label_rule rule, const report_job *job, group_rows *restrict rows,
                             int32_t target, double *restrict distances)
{
    int64_t cell = cell_of(&job->given.table, rows->first, target);
    double beyond = distance_of(rule, job->given.table.beyond);
    double cutoff = job->given.cutoff;
    double potential = job->given.is_reweighted ? job->potentials[target] : 0;
    for (int lane = 0; lane < LANES; lane++) {
        double found = rule == NARROW ? ((const int32_t *)job->cells)[cell + lane]
                       : rule == WIDE
                           ? ((const double *)job->cells)[cell + lane]
                           : distance_of(SIGNED, label_at(SIGNED, job->cells, cell + lane));
        double distance = found + (potential - rows->potentials[lane]);
        distances[lane] = ((found < beyond) & (distance <= cutoff)) ? distance : INFINITY;
    }
    double ones[LANES];
    double terms[LANES];
    double candidates[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        double distance = distances[lane];
        double counted = rows->sources[lane] != target ? distance : INFINITY;
        ones[lane] = counted != INFINITY ? 1 : 0;
        terms[lane] = counted != INFINITY ? counted : 0;
        candidates[lane] = counted != INFINITY ? counted : -INFINITY;
    }
    for (int lane = 0; lane < LANES; lane++) {
        rows->pairs[lane] += ones[lane];
        rows->sums[lane] += terms[lane];
        rows->greatest[lane] =
            candidates[lane] > rows->greatest[lane] ? candidates[lane] : rows->greatest[lane];
    }
}

VECTORISED static void report_burst(const report_job *job, group_rows *rows, int32_t left,
                                    int32_t count)
{
    double distances[BURST][LANES];
    for (int32_t k = 0; k < count; k++) {
        int32_t target = vertex_in(job->given.targets, job->listed, left + k);
        if (job->given.table.rule == NARROW) {
            read_target(NARROW, job, rows, target, distances[k]);
        } else if (job->given.table.rule == WIDE) {
            read_target(WIDE, job, rows, target, distances[k]);
        } else {
            read_target(SIGNED, job, rows, target, distances[k]);
        }
    }
    for (int32_t lane = 0; lane < rows->count && job->given.output != NULL; lane++) {
        double *row =
            (double *)job->given.output + (int64_t)(rows->first + lane) * job->given.target_count;
        __builtin_prefetch(&row[left + 2 * BURST], 1);
        __builtin_prefetch(&row[left + 2 * BURST + BURST / 2], 1);
        for (int32_t k = 0; k < count; k++) {
            row[left + k] = distances[k][lane];
        }
    }
}

static void report_group(const report_job *job, int32_t first, int32_t end)
{
    group_rows rows = {.first = first, .count = end - first};
    for (int32_t lane = 0; lane < rows.count; lane++) {
        int32_t source = vertex_in(job->given.sources, job->listed, first + lane);
        rows.sources[lane] = source;
        rows.potentials[lane] = job->given.is_reweighted ? job->potentials[source] : 0;
        rows.greatest[lane] = -INFINITY;
        job->totals[first + lane] = empty_total();
    }
    int32_t targets = job->given.target_count;
    for (int32_t left = 0; left < targets; left += BURST) {
        report_burst(job, &rows, left, targets - left < BURST ? targets - left : BURST);
        bool ends_piece = (left + BURST) % PIECE_TARGETS == 0 || left + BURST >= targets;
        for (int32_t lane = 0; lane < rows.count && ends_piece; lane++) {
            add_total(&job->totals[first + lane], (int64_t)rows.pairs[lane], rows.sums[lane],
                      rows.greatest[lane]);
            rows.pairs[lane] = 0;
            rows.sums[lane] = 0;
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

static void report_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const report_job job = view_report(data, arguments);
    int lanes = job.given.table.lanes;
    for (int32_t first = 0; first < job.given.rows; first += lanes) {
        int32_t end = first + lanes < job.given.rows ? first + lanes : job.given.rows;
        if (is_tree(job.given.table.rule)) {
            report_tree(&job, first, end);
        } else if (lanes == LANES) {
            report_group(&job, first, end);
        } else {
            report_row(&job, first);
        }
    }
}

static const coppice_codelet report_codelet = {
    .name = "report_paths", report_cpu, IF_CUDA(report_cuda)};
static const coppice_codelet core_codelet = {.name = "report_paths", .cpu = report_cpu};

void submit_report(coppice_context *context, report_blocks blocks, report_arguments given,
                   bool on_cores)
{
    submit_task(context,
                &(coppice_task){on_cores ? &core_codelet : &report_codelet,
                                {{blocks.totals,
                                  is_tree(given.table.rule) ? COPPICE_READ_WRITE : COPPICE_WRITE},
                                 {blocks.work, COPPICE_WRITE},
                                 {blocks.cells, COPPICE_READ},
                                 {blocks.listed, COPPICE_READ},
                                 {blocks.potentials, COPPICE_READ},
                                 {blocks.staged, COPPICE_WRITE}},
                                COPPICE_ARGUMENTS(given),
                                .cost = {.bytes = 16.0 * given.rows * given.target_count},
                                .order = {.priority = 1, .stays_at_owner = given.output != NULL}});
}
