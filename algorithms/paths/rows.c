#include "algorithms/paths/rows.h"

#include "codelets/array/copy.h"
#include "codelets/integers.h"
#include "codelets/paths/report.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

/* The distances or the predecessors of a batch. */
typedef struct row_array {
    label_rule rule;
    coppice_block *cells;
    coppice_block *staged;
    char *matrix; /* this rank's */
    int64_t row_bytes;
} row_array;

/* Returns how many there are. */
static int list_arrays(const path_query *query, const row_batch *batch, row_array arrays[2])
{
    const workbench *bench = batch->bench;
    arrays[0] = (row_array){query->table.rule, batch->strip != NULL ? batch->strip : bench->cells,
                            bench->distances, (char *)query->matrix.distances,
                            8 * query->given.target_count};
    arrays[1] =
        (row_array){tree_rule(query->table.rule), bench->tree, bench->predecessors,
                    (char *)query->matrix.predecessors, 4 * (int64_t)query->paths->graph->vertices};
    return query->given.predecessors ? 2 : 1;
}

static row_range wanted_by(const path_query *query, const row_batch *batch, int rank)
{
    int64_t first = larger(query->wanted[rank].first, batch->first);
    return (row_range){first,
                       larger(smaller(query->wanted[rank].end, batch->first + batch->rows), first)};
}

/* Then the batch's own tasks write the matrix. */
static bool is_wanted_at_home(const path_query *query, const row_batch *batch, int rank)
{
    row_range rows = wanted_by(query, batch, rank);
    return rank == owner_at(query->work.context, batch->owner)->rank &&
           rows.end - rows.first == batch->rows;
}

static bool is_copied_by_host(const path_query *query, const row_batch *batch, int rank)
{
    row_range rows = wanted_by(query, batch, rank);
    return rows.end > rows.first && !is_wanted_at_home(query, batch, rank);
}

static bool is_read_by_host(const path_query *query, const row_batch *batch, int rank)
{
    return (rank == 0 && query->given.receiver != NULL) || is_copied_by_host(query, batch, rank);
}

bool are_rows_staged(const path_query *query, const row_batch *batch)
{
    bool are_staged = false;
    for (int rank = 0; rank < coppice_context_ranks(query->work.context); rank++) {
        are_staged |= is_read_by_host(query, batch, rank);
    }
    return are_staged;
}

static void submit_array(const path_query *query, const row_batch *batch, row_array output)
{
    coppice_context *context = query->work.context;
    const coppice_paths *paths = query->paths;
    coppice_memory memory = query->matrix.memory;
    bool is_staged = are_rows_staged(query, batch);
    char *at_home = NULL;
    if (is_wanted_at_home(query, batch, coppice_context_rank(context))) {
        at_home = output.matrix + (batch->first - query->matrix.first) * output.row_bytes;
        /* A task that cannot reach the caller's matrix writes a block, and a copy takes that
         * there. */
        is_staged |= batch->on_cores ? memory != COPPICE_HOST
                                     : !owner_reaches(context, batch->owner, output.matrix, memory);
    }
    report_arguments given = {table_of(query, batch),
                              batch->rows,
                              {batch->first, query->sources.is_listed},
                              query->targets,
                              (int32_t)query->given.target_count,
                              paths->graph->vertices,
                              paths->graph->base,
                              paths->is_reweighted,
                              query->given.cutoff,
                              is_staged ? NULL : at_home};
    given.table.rule = output.rule;
    submit_report(context,
                  (report_blocks){batch->bench->totals, batch->bench->report_work, output.cells,
                                  query->listed, potentials_operand(paths),
                                  is_staged ? output.staged : NULL},
                  given, batch->on_cores);
    if (is_staged && at_home != NULL) {
        submit_bytes_out(context, output.staged, 0, at_home, memory,
                         batch->rows * output.row_bytes);
    }
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        if (is_read_by_host(query, batch, rank)) {
            block_transfer(output.staged, rank, 0);
        }
    }
}

void submit_rows(const path_query *query, const row_batch *batch)
{
    row_array arrays[2];
    for (int k = 0, count = list_arrays(query, batch, arrays); k < count; k++) {
        submit_array(query, batch, arrays[k]);
    }
    block_transfer(batch->bench->totals, 0, 0);
}

static void add_totals(path_query *query, const row_batch *batch)
{
    const row_total *totals = block_open(batch->bench->totals, COPPICE_READ);
    for (int32_t row = 0; row < batch->rows; row++) {
        query->pairs += totals[row].pairs;
        query->greatest = fmax(query->greatest, totals[row].greatest);
        query->row_sums[batch->first + row] = totals[row].sum;
    }
    block_close(batch->bench->totals);
}

static coppice_status copy_rows(const path_query *query, const row_batch *batch, row_array output,
                                const char *values)
{
    row_range rows = wanted_by(query, batch, coppice_context_rank(query->work.context));
    char *to = output.matrix + (rows.first - query->matrix.first) * output.row_bytes;
    const char *from = values + (rows.first - batch->first) * output.row_bytes;
    return copy_now(to, from, query->matrix.memory, (rows.end - rows.first) * output.row_bytes);
}

coppice_status take_rows(path_query *query, const row_batch *batch)
{
    int rank = coppice_context_rank(query->work.context);
    if (rank == 0) {
        add_totals(query, batch);
    }
    if (!is_read_by_host(query, batch, rank)) {
        return COPPICE_OK;
    }
    coppice_status status = COPPICE_OK;
    row_array arrays[2];
    void *values[2] = {NULL, NULL};
    int count = list_arrays(query, batch, arrays);
    for (int k = 0; k < count; k++) {
        values[k] = block_open(arrays[k].staged, COPPICE_READ);
        if (status == COPPICE_OK && is_copied_by_host(query, batch, rank)) {
            status = copy_rows(query, batch, arrays[k], values[k]);
        }
    }
    if (status == COPPICE_OK && rank == 0 && query->given.receiver != NULL) {
        coppice_path_rows rows = {sizeof rows, batch->first, batch->rows,
                                  values[0],   values[1],    .memory = COPPICE_HOST};
        set_message("the receiver ended the query");
        status = query->given.receiver(&rows, query->given.data);
    }
    for (int k = 0; k < count; k++) {
        block_close(arrays[k].staged);
        block_drop_copies(arrays[k].staged);
    }
    return status;
}
