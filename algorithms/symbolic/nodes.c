#include "algorithms/symbolic/nodes.h"

#include "codelets/integers.h"
#include "runtime/tasks/pages.h"

#include <string.h>

/* Fewer merged rows than one in so many do not pay for the new numbers. */
enum { ROWS_OVER_MERGED = 8 };

typedef struct node_finder {
    lists rows;
    uint8_t *starts_node; /* by row */
    int32_t *node_of;     /* likewise */
    /* By portion, from 1: its own, then those before it. */
    int64_t *nodes;
    int64_t *arcs;
    node_graph *result;
} node_finder;

/* They must list each other. The pattern is symmetric, so their columns are then equal too. */
static bool repeats_row_before(lists rows, int32_t row)
{
    int64_t length = list_length(rows, row);
    const int32_t *items = rows.items + rows.starts[row];
    return row > 0 && length > 1 && length == list_length(rows, row - 1) &&
           items[0] == items[-length] &&
           memcmp(items, items - length, (size_t)length * sizeof *items) == 0 &&
           find_item(rows, row, row) != NO_SOURCE && find_item(rows, row, row - 1) != NO_SOURCE;
}

static coppice_status compare_rows(void *object, portion part)
{
    const node_finder f = *(const node_finder *)object;
    int64_t nodes = 0;
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        nodes += f.starts_node[row] = !repeats_row_before(f.rows, row);
    }
    f.nodes[part.number + 1] = nodes;
    return COPPICE_OK;
}

static coppice_status number_nodes(void *object, portion part)
{
    const node_finder f = *(const node_finder *)object;
    int32_t node = (int32_t)f.nodes[part.number + 1];
    int64_t arcs = 0;
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        if (!f.starts_node[row]) {
            continue;
        }
        f.result->first_rows[node] = row;
        f.node_of[row] = node++;
        for (int64_t e = f.rows.starts[row]; e < f.rows.starts[row + 1]; e++) {
            arcs += f.starts_node[f.rows.items[e]] & (f.rows.items[e] != row);
        }
        f.result->graph.starts[node] = arcs;
    }
    f.arcs[part.number + 1] = arcs;
    return COPPICE_OK;
}

static coppice_status list_nodes(void *object, portion part)
{
    const node_finder f = *(const node_finder *)object;
    const lists graph = f.result->graph;
    const int32_t *first_rows = f.result->first_rows;
    int64_t at = f.arcs[part.number + 1];
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        if (!f.starts_node[row]) {
            continue;
        }
        int32_t node = f.node_of[row];
        int64_t end = graph.starts[node + 1] += f.arcs[part.number + 1];
        graph.weights[node] = first_rows[node + 1] - row;
        int64_t first = at;
        /* Every row is written, but only the first of another node is kept. */
        for (const int32_t *item = f.rows.items + f.rows.starts[row]; at < end; item++) {
            graph.items[at] = *item;
            at += f.starts_node[*item] & (*item != row);
        }
        for (int64_t e = first; e < end; e++) {
            graph.items[e] = f.node_of[graph.items[e]];
        }
    }
    return COPPICE_OK;
}

static coppice_status merge_rows(node_finder *f, arena *temporary, arena *memory)
{
    static const host_loop comparing = HOST_LOOP("compare rows", compare_rows);
    static const host_loop numbering = HOST_LOOP("number nodes", number_nodes);
    static const host_loop listing = HOST_LOOP("list nodes", list_nodes);
    lists rows = f->rows;
    int64_t grain = grain_of_rows(rows);
    int64_t portions = divide_up(rows.count, grain);
    f->starts_node = NEW_UNSET(temporary, uint8_t, rows.count);
    f->nodes = NEW(temporary, int64_t, portions + 1);
    f->arcs = NEW(temporary, int64_t, portions + 1);
    TRY(temporary->failed ? COPPICE_OUT_OF_MEMORY
                          : run_loop(rows.context, &comparing, f, rows.count, grain));
    int32_t count = (int32_t)counts_to_cursors(f->nodes, portions);
    lists *graph = &f->result->graph;
    if (rows.count - count <= rows.count / ROWS_OVER_MERGED) {
        return graph_of_pattern(rows, memory, graph);
    }
    *graph = (lists){count, NEW_UNSET(memory, int64_t, count + 1L), .context = rows.context,
                     .weights = NEW_UNSET(memory, int32_t, count)};
    f->result->first_rows = NEW_UNSET(memory, int32_t, count + 1L);
    f->node_of = NEW_UNSET(temporary, int32_t, rows.count);
    TRY(CLAIM_PAGES(rows.context, temporary, memory));
    graph->starts[0] = 0;
    f->result->first_rows[count] = rows.count;
    TRY(run_loop(rows.context, &numbering, f, rows.count, grain));
    graph->items = NEW_UNSET(memory, int32_t, counts_to_cursors(f->arcs, portions));
    TRY(CLAIM_PAGES(rows.context, memory));
    return run_loop(rows.context, &listing, f, rows.count, grain);
}

coppice_status graph_of_nodes(lists rows, arena *memory, node_graph *nodes)
{
    *nodes = (node_graph){0};
    arena temporary = {0};
    coppice_status status = merge_rows(&(node_finder){rows, .result = nodes}, &temporary, memory);
    arena_release(&temporary);
    return status;
}

typedef struct expander {
    const node_graph *nodes;
    elimination merged;
    int32_t *first_columns; /* by merged column, and one more */
    elimination columns;
} expander;

/* A node's rows are a chain, whose first has the node's children. */
static coppice_status expand_columns(void *object, portion part)
{
    const expander x = *(const expander *)object;
    for (int64_t j = part.first; j < part.end; j++) {
        int32_t node = x.merged.vertex[j];
        int32_t parent = x.merged.tree.parent[j];
        int32_t first = x.first_columns[x.merged.tree.first[j]];
        int32_t column = x.first_columns[j];
        int32_t rows = x.first_columns[j + 1] - column;
        for (int32_t k = 0, row = x.nodes->first_rows[node]; k < rows; k++, row++, column++) {
            x.columns.tree.parent[column] = column + 1;
            x.columns.tree.first[column] = first;
            x.columns.vertex[column] = row;
            x.columns.counts[column] = x.merged.counts[j] - k;
            x.columns.later_neighbours[row] = x.merged.later_neighbours[node] + rows - 1 - k;
        }
        x.columns.tree.parent[column - 1] = parent == NO_NODE ? NO_NODE : x.first_columns[parent];
    }
    return COPPICE_OK;
}

coppice_status expand_to_rows(const node_graph *nodes, arena *memory, int32_t **order,
                              elimination *columns)
{
    static const host_loop expanding = HOST_LOOP("expand columns", expand_columns);
    lists graph = nodes->graph;
    int32_t n = nodes->first_rows[graph.count];
    expander x = {nodes, *columns, NEW_UNSET(memory, int32_t, graph.count + 1L),
                  elimination_for(n, memory)};
    TRY(CLAIM_PAGES(graph.context, memory));
    x.first_columns[0] = 0;
    for (int32_t j = 0, sum = 0; j < graph.count; j++) {
        x.first_columns[j + 1] = sum += graph.weights[columns->vertex[j]];
    }
    x.columns.entries = columns->entries;
    x.columns.flops = columns->flops;
    *columns = x.columns;
    *order = x.columns.vertex;
    return run_loop(graph.context, &expanding, &x, graph.count,
                    loop_grain(graph.context, graph.count, 5L * n));
}
