#include "drivers/graph/results.h"

#include "drivers/operands.h"

#include <inttypes.h>
#include <stdlib.h>

coppice_status make_host_integers(command *run, int64_t count, coppice_integers *array)
{
    *array = (coppice_integers){.size = sizeof *array, .count = run->rank == 0 ? count : 0};
    array->values = calloc((size_t)array->count + 1, sizeof(int32_t));
    return agree_on_memory(run, array->values != NULL);
}

coppice_status write_named_rows(command *run, const graph_input *input, const char *path,
                                const char *headings, coppice_table_filler *filler, void *data)
{
    return path != NULL ? ON_RANK_ZERO(run, coppice_write_table_with(path, headings, input->names,
                                                                     &run->csv, filler, data))
                        : COPPICE_OK;
}

coppice_status put_labels(coppice_table *table, void *data)
{
    const coppice_integers *labels = data;
    for (int64_t vertex = 1; vertex <= labels->count; vertex++) {
        TRY(coppice_table_put_vertex(table, vertex));
        TRY(coppice_table_put_vertex(table, ((const int32_t *)labels->values)[vertex - 1]));
    }
    return COPPICE_OK;
}

coppice_status report_check(command *run, coppice_status verdict)
{
    verdict = coppice_agree(run->context, verdict);
    report_time(&run->report, "check");
    if (verdict == COPPICE_CHECK_FAILED) {
        return COMMAND_ERROR(&run->report, verdict, "the check failed: %s", coppice_last_message());
    }
    if (verdict == COPPICE_OK) {
        report_json(&run->report, "checked", json_true());
        report_line(&run->report, "check     passed");
    }
    return verdict;
}

static void print_vertex(FILE *line, const graph_input *input, int32_t vertex)
{
    if (input->names != NULL) {
        print_plainly(line, coppice_names_get(input->names, vertex));
    } else {
        fprintf(line, "%" PRId32, vertex);
    }
}

void report_cycle(command *run, const graph_input *input, const char *kind,
                  const coppice_integers *cycle)
{
    enum { MOST_SHOWN = 20 };
    const int32_t *vertices = cycle->values;
    json_t *list = json_array();
    for (int64_t k = 0; k < cycle->count; k++) {
        json_t *vertex = input->names != NULL
                             ? json_text(coppice_names_get(input->names, vertices[k]))
                             : json_integer(vertices[k]);
        report_append(&run->report, list, vertex);
    }
    report_json(&run->report, "cycle", list);

    char shown[1600] = "";
    FILE *line = fmemopen(shown, sizeof shown - 1, "w");
    if (line != NULL) {
        for (int64_t k = 0; k < cycle->count && k < MOST_SHOWN; k++) {
            print_vertex(line, input, vertices[k]);
            fputs(" -> ", line);
        }
        fputs(cycle->count > MOST_SHOWN ? "... -> " : "", line);
        print_vertex(line, input, vertices[0]);
        fclose(line);
    }
    report_message(&run->report, "%s has a %s of %" PRId64 " %s: %s%s",
                   input_name(run->operands[0]), kind, cycle->count,
                   cycle->count == 1 ? "vertex" : "vertices", shown,
                   cycle->count > MOST_SHOWN ? "; --json lists them all" : "");
}
