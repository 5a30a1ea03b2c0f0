/* Lists of vertices, as people type or save them. */
#include "formats/graph/names.h"
#include "formats/growth.h"
#include "formats/table/cells.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct vertex_list {
    const coppice_graph *graph;
    const coppice_names *names;
    int64_t *vertices;
    int64_t count;
    int64_t capacity;
} vertex_list;

/* Or -1. */
static int64_t vertex_of(const vertex_list *list, const char *text)
{
    if (list->names != NULL) {
        /* Our own tables put an apostrophe before what could run as a formula. */
        int64_t vertex = vertex_named(list->names, text);
        vertex = vertex == 0 && *text == '\'' ? vertex_named(list->names, text + 1) : vertex;
        return vertex != 0 ? vertex : -1;
    }
    char *end = NULL;
    int64_t number = strtoll(text, &end, 10);
    int base = coppice_graph_index_base(list->graph);
    bool is_vertex = number >= base && number - base < coppice_graph_vertices(list->graph);
    return end != text && *end == '\0' && is_vertex ? number : -1;
}

static coppice_status add_vertex(vertex_list *list, const char *text)
{
    int64_t vertex = vertex_of(list, text);
    if (vertex < 0 && list->names != NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "no vertex is named \"%.200s\"", text);
    }
    if (vertex < 0) {
        int base = coppice_graph_index_base(list->graph);
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "\"%.200s\" is no vertex: they are numbered from %d to %" PRId64, text, base,
                    coppice_graph_vertices(list->graph) + base - 1);
    }
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        TRY(require_host_memory("the list of vertices", 8.0 * (double)list->capacity));
        TRY(RESIZE(&list->vertices, list->capacity));
    }
    list->vertices[list->count++] = vertex;
    return COPPICE_OK;
}

/* A line that is a name as it stands is not cut. */
static coppice_status add_line(vertex_list *list, char *line)
{
    if (vertex_of(list, line) >= 0) {
        return add_vertex(list, line);
    }
    const char *outside_quotes = *line == '"' ? line + 1 + strcspn(line + 1, "\"") : line;
    const char *mark = strpbrk(outside_quotes, ",;\t");
    dialect rules = dialect_of(mark != NULL ? *mark : list->names != NULL ? ',' : ' ', true);
    table_row split = {0};
    coppice_status status = split_whole_row(NULL, &rules, line, &split);
    if (status == COPPICE_OK && split.fault != NULL) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "%s", split.fault);
    }
    for (int k = 0; k < split.count && status == COPPICE_OK; k++) {
        cell *taken = &split.cells[k];
        if (taken->has_doubled_quotes) {
            undouble_quotes(taken);
        }
        taken->text[taken->length] = '\0';
        status = taken->length > 0 ? add_vertex(list, taken->text) : COPPICE_OK;
    }
    free(split.cells);
    return status;
}

static coppice_status add_file(vertex_list *list, source *input, const char *path)
{
    TRY(source_open(input, path));
    TRY(source_next_line(input));
    for (int64_t since = 0; input->line != NULL;) {
        int64_t before = list->count;
        bool is_comment = *input->line == '#' && !is_spreadsheet_error(input->line) &&
                          vertex_of(list, input->line) < 0;
        coppice_status status = is_comment ? COPPICE_OK : add_line(list, input->line);
        if (status != COPPICE_OK) {
            return FAIL_AT(input, status, "%s%s", coppice_last_message(),
                           list->count == 0 ? "; a list has no header" : "");
        }
        since = list->count > before ? source_offset(input) : since;
        TRY(limit_idle_text(input, source_offset(input) - since));
        TRY(source_next_line(input));
    }
    return COPPICE_OK;
}

static coppice_status add_text(vertex_list *list, char *text)
{
    size_t first_length = strcspn(text, ",");
    char after = text[first_length];
    text[first_length] = '\0';
    bool starts_with_name = vertex_of(list, text) >= 0;
    text[first_length] = after;
    if (*text != '@' || (starts_with_name && access(text + 1, F_OK) != 0)) {
        return add_line(list, text);
    }
    source input = {0};
    coppice_status status = add_file(list, &input, text + 1);
    source_close(&input);
    return status;
}

coppice_status coppice_read_vertices(const char *text, const coppice_graph *graph,
                                     const coppice_names *names, int64_t **vertices, int64_t *count)
{
    if (text == NULL || graph == NULL || vertices == NULL || count == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the text, the graph or a place for the list is NULL");
    }
    vertex_list list = {.graph = graph, .names = names};
    char *copy = allocate((int64_t)strlen(text) + 1 + COPY_SLACK, 1);
    coppice_status status = copy != NULL ? add_text(&list, memcpy(copy, text, strlen(text) + 1))
                                         : COPPICE_OUT_OF_MEMORY;
    free(copy);
    if (status == COPPICE_OK && list.count == 0) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "\"%.200s\" lists no vertex", text);
    }
    if (status != COPPICE_OK) {
        free(list.vertices);
        list = (vertex_list){0};
    }
    *vertices = list.vertices;
    *count = list.count;
    return status;
}
