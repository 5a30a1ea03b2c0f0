#include "tests/dissection/graphs.h"

#include "runtime/call.h"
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
    EXPECT_OK(finish_call(shared_context(), COPPICE_OK));
    release_pattern(&fixed);
    coppice_matrix_free(matrix);
    free_entries(&a);
    return graph;
}
