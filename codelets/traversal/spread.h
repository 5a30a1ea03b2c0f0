/* Advance a search from the pending vertices of one part, along their arcs.
 *
 * A core, or a thread block, takes a share of the bitmap and then follows what it finds itself, so
 * a run of narrow levels costs no task and no barrier. What grows too wide, goes on too long or
 * lies in another part returns to the bitmap. */
#ifndef CODELETS_TRAVERSAL_SPREAD_H
#define CODELETS_TRAVERSAL_SPREAD_H

#include "codelets/traversal/search.h"

/* How far a task follows a narrow front: in vertices and arcs on a core, and on a GPU in steps of
 * one arc per thread in each of its launches. */
enum { CORE_QUOTA = 1 << 16, GPU_QUOTA = 64, MOST_LAUNCHES = 16 };

/* A GPU lists runs of its hubs' arcs behind the pending bitmap, and gives each a thread block. */
enum { HUB_RUNS = 1 << 13 };
typedef struct hub_list {
    int32_t count[MOST_LAUNCHES];
    struct hub_run {
        offer made;
        index_range arcs;
    } runs[HUB_RUNS];
} hub_list;

static inline int64_t pending_bytes(int32_t vertices)
{
    return 4 * (int64_t)bitmap_words(vertices) + (int64_t)sizeof(hub_list);
}

typedef struct spread_arguments {
    search_rule rule;
    index_range own;
    part_shape shape;
    int32_t vertices; /* of the graph */
    int launches;
    team_member member;
} spread_arguments;

/* `lists` are those of the part `shape`, of which about `pending` vertices are pending. */
void submit_spread(coppice_context *context, const search_state *state, coppice_block *lists,
                   part_shape shape, int32_t vertices, int64_t pending, int launches);

coppice_task_function spread_cuda;

#endif
