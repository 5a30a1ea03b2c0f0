/* The second half of the sort: order the arcs of some buckets by vertex, and write the offsets. */
#ifndef CODELETS_GRAPH_SORT_H
#define CODELETS_GRAPH_SORT_H

#include "codelets/array/radix.h"
#include "codelets/graph/deal.h"

/* Buckets, vertices and arcs count from the part's first. */
typedef struct sort_arguments {
    list_form form;
    int32_t vertices; /* of the part */
    int first_bucket;
    int end_bucket;
    int32_t first_arc;
    int32_t end_arc;
} sort_arguments;

/* The tasks of one part are a team. A GPU needs a workspace for all the arcs; a core takes a
 * bucket at a time, and needs 8 bytes for each arc of the largest. */
void submit_sort(coppice_context *context, const open_lists *lists, coppice_block *workspace,
                 sort_arguments which);

static inline int32_t first_vertex_of(const sort_arguments *a, int bucket)
{
    int64_t vertex = (int64_t)bucket << a->form.buckets.shift;
    return vertex < a->vertices ? (int32_t)vertex : a->vertices;
}

coppice_task_function sort_cuda;

#endif
