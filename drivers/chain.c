/* coppice chain: the cheapest order in which to multiply a chain of matrices. */
#include "drivers/operands.h"
#include "drivers/table_input.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Longer orders are shown only by -o. */
enum { MOST_SHOWN = 100 };

static int method;
static const char *subchain;
static int64_t first_matrix; /* from 1 */
static int64_t last_matrix;

static const option_spec options[] = {
    {"method", 0, "auto|table|polygon", "default: polygon, or table for --subchain",
     .choice = &method},
    {"subchain", 0, "FIRST-LAST", "also the order of those matrices alone, from 1",
     .text = &subchain},
    {0}};

/* Some matrices of the chain, and on rank 0 their order. */
typedef struct ordered_run {
    int64_t first; /* from 0 */
    int64_t count;
    coppice_chain_cost cost;
    coppice_chain_step *steps;
    char *text;
} ordered_run;

typedef struct ordering {
    int64_t matrices;
    int64_t *dimensions; /* on rank 0 */
    coppice_chain *chain;
    ordered_run whole, part;
} ordering;

static coppice_status prepare(command *run)
{
    char *end = NULL;
    if (subchain != NULL) {
        first_matrix = strtoll(subchain, &end, 10);
        last_matrix = *end == '-' ? strtoll(end + 1, &end, 10) : 0;
        if (*end != '\0' || first_matrix < 1 || last_matrix < first_matrix) {
            return USAGE_ERROR(&run->report, "--subchain takes two matrices' numbers, such as 2-5");
        }
    }
    if (method == COPPICE_CHAIN_POLYGON && subchain != NULL) {
        return USAGE_ERROR(&run->report, "--subchain needs the table method");
    }
    if (method != COPPICE_CHAIN_TABLE && subchain == NULL) {
        run->context_options.gpus = COPPICE_NONE; /* starting one takes longer than the polygon */
    }
    return COPPICE_OK;
}

static coppice_status parse_operands(command *run, ordering *job)
{
    for (int i = 0; i < run->operand_count; i++) {
        if (*run->operands[i] == '\0') {
            return USAGE_ERROR(&run->report, "argument %d is empty, and must be a dimension",
                               i + 1);
        }
    }
    char *text = NULL;
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    for (int i = 0; i < run->operand_count && line != NULL; i++) {
        fprintf(line, "%s ", run->operands[i]);
    }
    coppice_status status = line == NULL || fclose(line) != 0
                                ? MEMORY_ERROR(&run->report)
                                : coppice_parse_chain(text, &job->matrices, &job->dimensions);
    free(text);
    return status;
}

static coppice_status read_chain(command *run, ordering *job)
{
    const char *operand = run->operands[0];
    bool looks_like_numbers =
        strchr("0123456789[(", *operand) != NULL && strchr(operand, '.') == NULL;
    coppice_file_info info = {.size = sizeof info};
    coppice_status status = COPPICE_OK;
    if (run->operand_count > 1 || (looks_like_numbers && access(operand, F_OK) != 0)) {
        status = parse_operands(run, job);
    } else {
        report_text(&run->report, "input", operand);
        status = coppice_is_chain_spec(operand)
                     ? coppice_generate_chain(operand, run->seed, &job->matrices, &job->dimensions)
                     : coppice_read_chain_with(operand, options_for(OPERAND_FILE), &job->matrices,
                                               &job->dimensions, &info);
    }
    TRY(finish_reading(run, OPERAND_FILE, status, &info));
    if (last_matrix > job->matrices) {
        return USAGE_ERROR(&run->report, "--subchain %s is not within the %" PRId64 " matrices",
                           subchain, job->matrices);
    }
    return COPPICE_OK;
}

static coppice_status find_order(command *run, ordering *job)
{
    coppice_chain_options choices = {sizeof choices, (coppice_chain_method)method,
                                     subchain != NULL};
    for (int64_t round = 0; round < run->repeat; round++) {
        coppice_chain_free(job->chain);
        report_progress(&run->report, "ordering");
        TRY(coppice_chain_order(run->context, job->matrices, job->dimensions, &choices,
                                &job->chain));
        report_time(&run->report, "order");
    }
    report_main_phase(&run->report, "order");
    return COPPICE_OK;
}

static coppice_status fetch_order(command *run, const ordering *job, ordered_run *some)
{
    some->steps = run->rank == 0 ? calloc((size_t)some->count + 1, sizeof *some->steps) : NULL;
    TRY(agree_on_memory(run, run->rank != 0 || some->steps != NULL));
    TRY(coppice_chain_get_order(job->chain, some->first, some->count, &some->cost, some->steps));
    return ON_RANK_ZERO(
        run, coppice_chain_parentheses(some->count, some->steps, some->first + 1, &some->text));
}

static coppice_status report_order(report *out, const ordering *job)
{
    coppice_chain_info info = {.size = sizeof info};
    TRY(coppice_chain_get_info(job->chain, &info));
    const char *name = info.method == COPPICE_CHAIN_TABLE ? "table" : "polygon";
    report_integer(out, "matrices", info.matrices);
    report_text(out, "cost", info.cost.decimal);
    report_text(out, "left_to_right_cost", info.left_to_right.decimal);
    report_text(out, "method", name);
    report_integer(out, "table_bytes", info.table_bytes);
    report_line(out, "chain     %" PRId64 " matri%s, ordered by the %s method in %.3g s",
                info.matrices, info.matrices == 1 ? "x" : "ces", name, reported_time(out, "order"));
    report_line(out, "cost      %s multiplications", info.cost.decimal);
    if (strcmp(info.cost.decimal, info.left_to_right.decimal) == 0) {
        report_line(out, "saving    none: left to right costs the same");
    } else {
        double ratio = strtod(info.left_to_right.decimal, NULL) / strtod(info.cost.decimal, NULL);
        report_line(out, "saving    %.3g%%: left to right costs %s, %.4g times as much",
                    100 - 100 / ratio, info.left_to_right.decimal, ratio);
    }
    if (info.matrices <= MOST_SHOWN) {
        report_text(out, "order", job->whole.text);
        report_line(out, "order     %s", job->whole.text);
    }
    if (subchain != NULL) {
        report_text(out, "subchain_cost", job->part.cost.decimal);
        report_text(out, "subchain_order", job->part.text);
        report_line(out, "subchain  %s multiplications: %s", job->part.cost.decimal,
                    job->part.count <= MOST_SHOWN ? job->part.text : "--json gives the order");
    }
    return COPPICE_OK;
}

static coppice_status check(report *out, const ordering *job)
{
    report_progress(out, "checking");
    for (const ordered_run *some = &job->whole; some != NULL;
         some = some == &job->whole && subchain != NULL ? &job->part : NULL) {
        TRY(coppice_check_chain(some->count, job->dimensions + some->first, some->steps,
                                &some->cost));
    }
    report_time(out, "check");
    report_json(out, "checked", json_true());
    report_line(out, "check     passed: the order costs that, and %s",
                job->matrices <= COPPICE_CHAIN_PROVEN ? "none is cheaper"
                                                      : "no local change makes it cheaper");
    return COPPICE_OK;
}

static coppice_status write_order(command *run, ordering *job)
{
    report_progress(&run->report, "writing");
    char *line = NULL;
    if (asprintf(&line, "%s\n", job->whole.text) < 0) {
        return COMMAND_ERROR(&run->report, COPPICE_OUT_OF_MEMORY, "the order is too long to write");
    }
    coppice_status status = coppice_write_text(run->output_path, line);
    free(line);
    report_time(&run->report, "write");
    return status;
}

static coppice_status take_steps(command *run, ordering *job)
{
    report_progress(&run->report, "reading");
    TRY(ON_RANK_ZERO(run, read_chain(run, job)));
    report_time(&run->report, "read");
    TRY(find_order(run, job));
    job->whole.count = job->matrices;
    TRY(fetch_order(run, job, &job->whole));
    if (subchain != NULL) {
        job->part = (ordered_run){first_matrix - 1, .count = last_matrix - first_matrix + 1};
        TRY(fetch_order(run, job, &job->part));
    }
    TRY(ON_RANK_ZERO(run, report_order(&run->report, job)));
    if (run->check) {
        TRY(ON_RANK_ZERO(run, check(&run->report, job)));
    }
    return run->output_path != NULL ? ON_RANK_ZERO(run, write_order(run, job)) : COPPICE_OK;
}

static coppice_status execute(command *run)
{
    ordering job = {0};
    coppice_status status = report_status(&run->report, take_steps(run, &job));
    coppice_chain_free(job.chain);
    free(job.dimensions);
    free(job.whole.steps);
    free(job.whole.text);
    free(job.part.steps);
    free(job.part.text);
    return status;
}

const subcommand chain_subcommand = {
    .name = "chain",
    .operands = "FILE | chain:N | D0 D1 ... Dn",
    .most_operands = INT_MAX,
    .purpose = "find the cheapest order for a product of matrices",
    .details =
        "Matrix i has D(i-1) rows and D(i) columns. Give the dimensions (30 35 15) or the shapes\n"
        "(30x35 35x15), as arguments or in a file; - is standard input, and chain:N draws N\n"
        "matrices. -o writes the order in parentheses.",
    .options = options,
    .reads_tables = true,
    .prepare = prepare,
    .execute = execute};
