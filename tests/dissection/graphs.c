#include "tests/dissection/graphs.h"

#include "runtime/ranks/leads.h"
#include "tests/support/harness.h"
#include "tests/support/input.h"

lists graph_from(entry_list a, arena *memory)
{
    coppice_matrix *matrix = create_matrix(shared_context(), &a, &plain_style);
    fixed_pattern fixed;
    whole_pattern pattern;
    lists graph;
    EXPECT_OK(require_host_pattern(matrix));
    EXPECT_OK(fix_pattern(matrix, &fixed));
    EXPECT_OK(gather_pattern(&fixed, memory, &pattern));
    EXPECT_OK(graph_of_pattern(pattern.symmetric, memory, &graph));
    /* Only the leads have it, but all ranks are to share its dissection. */
    int lead = lead_of(graph.context, 0);
    if (!is_lead(graph.context)) {
        graph.count = (int32_t)a.rows;
        graph.starts = NEW(memory, int64_t, a.rows + 1);
    }
    broadcast(graph.context, lead, graph.starts, (a.rows + 1) * (int64_t)sizeof(int64_t));
    graph.items = is_lead(graph.context) ? graph.items : NEW(memory, int32_t, graph.starts[a.rows]);
    broadcast(graph.context, lead, graph.items, graph.starts[a.rows] * (int64_t)sizeof(int32_t));
    EXPECT_OK(finish_call(shared_context(), COPPICE_OK));
    release_pattern(&fixed);
    coppice_matrix_free(matrix);
    free_entries(&a);
    return graph;
}
