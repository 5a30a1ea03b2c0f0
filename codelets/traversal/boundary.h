/* Telling an owner what a search has found out about its vertices. */
#ifndef CODELETS_TRAVERSAL_BOUNDARY_H
#define CODELETS_TRAVERSAL_BOUNDARY_H

#include "codelets/traversal/search.h"

/* All the offers to one vertex since the last exchange, as one. */
typedef struct message {
    int32_t vertex;
    offer made;
} message;

typedef struct letter {
    int32_t count;
    message messages[1]; /* and so on */
} letter;

static inline int64_t letter_bytes(int64_t messages)
{
    return (int64_t)sizeof(letter) + messages * (int64_t)sizeof(message);
}

/* Count the pending vertices of each part, into as many words behind the tally. `bounds` holds the
 * first vertex of each part, and then the number of vertices. */
void submit_census(coppice_context *context, const search_state *state, coppice_block *bounds,
                   int parts);

/* Turn the `count` pending vertices of another owner's part into a letter. */
void submit_pack(coppice_context *context, coppice_block *sent, const search_state *state,
                 part_shape shape, int32_t count);

void submit_unpack(coppice_context *context, const search_state *state, coppice_block *sent,
                   int32_t count);

typedef struct boundary_arguments {
    search_rule rule;
    index_range own;
    index_range range; /* of vertices to pack, or of messages */
    team_member member;
} boundary_arguments;

SHARED_RULE message pack_vertex(search_rule rule, const search_view *view, int32_t vertex)
{
    message packed = {vertex, {0, view->extra != NULL ? view->extra[vertex] : 0}};
    if (rule == RULE_COLOUR) {
        packed.made.value = view->value[vertex];
    } else if (rule != RULE_REACH) {
        /* The count has fallen from 0 by all the offers. It starts again, so that none is sent
         * twice. */
        packed.made.value = -view->value[vertex];
        view->value[vertex] = 0;
    }
    return packed;
}

SHARED_RULE void unpack_message(search_rule rule, const search_view *view, message received)
{
    /* After a fault on another rank, what arrives is undefined. */
    if (is_within(view->own, received.vertex) &&
        take_offer(rule, view, received.vertex, received.made)) {
        set_bit(view->pending, received.vertex);
    }
}

coppice_task_function census_cuda, pack_cuda, unpack_cuda;

#endif
