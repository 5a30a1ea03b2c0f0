/* The task graph in Graphviz's DOT: a colour for each codelet, and dashes between ranks. */
#include "formats/text/output.h"
#include "formats/trace/dependencies.h"

#include <coppice/io.h>

#include <stdlib.h>
#include <string.h>

/* Of Graphviz's scheme set312. */
enum { COLOURS = 12 };

typedef struct drawing {
    traced_run run;
    int ranks;
    relation direct;
    int *colours; /* by task */
} drawing;

static int by_submission(const void *left, const void *right)
{
    const trace_event *a = left;
    const trace_event *b = right;
    if (a->rank != b->rank) {
        return a->rank - b->rank;
    }
    return (a->task.number > b->task.number) - (a->task.number < b->task.number);
}

static void choose_colours(const traced_run *run, int *colours)
{
    int names = 0;
    for (int64_t t = 0; t < run->task_count; t++) {
        int64_t first = 0;
        while (strcmp(run->tasks[first].name, run->tasks[t].name) != 0) {
            first++;
        }
        colours[t] = first < t ? colours[first] : 1 + names++ % COLOURS;
    }
}

/* In a label Graphviz reads escapes and HTML's entities. */
static void put_text(output *file, const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '&') {
            output_text(file, "&amp;");
        } else {
            output_text(file, *text == '"' || *text == '\\' ? "\\" : "");
            output_bytes(file, (unsigned char)*text < ' ' ? " " : text, 1);
        }
    }
}

static void put_task(output *file, const drawing *picture, int64_t t)
{
    const trace_event *task = &picture->run.tasks[t];
    output_text(file, "  t");
    output_integer(file, t, ' ');
    output_text(file, "[fillcolor=");
    output_integer(file, picture->colours[t], ' ');
    output_text(file, "label=\"");
    put_text(file, task->name);
    output_text(file, "\\n");
    if (picture->ranks > 1) {
        output_text(file, "rank ");
        output_integer(file, task->rank, ',');
        output_text(file, " ");
    }
    put_text(file, task->worker);
    output_text(file, "\"]\n");
}

static coppice_status put_graph(output *file, const void *content)
{
    const drawing *picture = content;
    const traced_run *run = &picture->run;
    output_text(file, "digraph tasks {\n"
                      "  graph [nodesep=0.15 ranksep=0.3]\n"
                      "  node [shape=box style=\"rounded,filled\" colorscheme=set312 "
                      "fontname=Helvetica fontsize=10 height=0.3]\n"
                      "  edge [color=gray40 arrowsize=0.6]\n");
    for (int64_t t = 0; t < run->task_count; t++) {
        put_task(file, picture, t);
    }
    for (int64_t from = 0; from < run->task_count; from++) {
        for (int64_t to = 0; to < run->task_count; to++) {
            if (is_related(picture->direct, from, to)) {
                bool travels = run->tasks[from].rank != run->tasks[to].rank;
                output_text(file, "  t");
                output_integer(file, from, ' ');
                output_text(file, "-> t");
                output_integer(file, to, travels ? ' ' : '\n');
                output_text(file, travels ? "[style=dashed color=firebrick]\n" : "");
            }
        }
    }
    output_text(file, "}\n");
    return COPPICE_OK;
}

static coppice_status draw(drawing *picture, arena *memory, const char *path)
{
    traced_run *run = &picture->run;
    qsort(run->tasks, (size_t)run->task_count, sizeof *run->tasks, by_submission);
    TRY(find_dependencies(run, memory, &picture->direct));
    picture->colours = NEW(memory, int, run->task_count);
    if (picture->colours == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    choose_colours(run, picture->colours);
    return write_output(path, put_graph, picture);
}

coppice_status coppice_write_dag(coppice_context *context, const char *path)
{
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    drawing picture = {.ranks = coppice_context_ranks(context)};
    traced_run *run = &picture.run;
    arena memory = {0};
    TRY(trace_collect(context, &run->tasks, &run->task_count));
    coppice_status status = trace_collect_transfers(context, &run->transfers, &run->transfer_count);
    if (status == COPPICE_OK && coppice_context_rank(context) == 0) {
        status = draw(&picture, &memory, path);
    }
    arena_release(&memory);
    free(run->transfers);
    free(run->tasks);
    return coppice_agree(context, status);
}
