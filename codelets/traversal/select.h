/* Choose some of a part's arcs, and keep their order: count them by vertex, scan, and write. */
#ifndef CODELETS_TRAVERSAL_SELECT_H
#define CODELETS_TRAVERSAL_SELECT_H

#include "codelets/graph/part.h"
#include "codelets/team.h"

typedef enum selection {
    SELECT_OPEN,     /* those between open vertices; the table is the bitmap of closed ones */
    SELECT_CROSSING, /* those between components; the table numbers them, and renames the ends */
    SELECT_DISTINCT  /* all but repeats of the one before; there is no table */
} selection;

typedef struct selected_arcs {
    coppice_block *offsets; /* of each vertex's first, and one more */
    coppice_block *heads;
    coppice_block *tails; /* may be NULL */
} selected_arcs;

typedef struct select_arguments {
    selection kind;
    part_shape shape;
    team_member member;
} select_arguments;

/* Without `heads`, it puts each vertex's count in `offsets`. With them, it needs those scanned. */
void submit_select(coppice_context *context, selected_arcs chosen, selection kind,
                   coppice_block *lists, part_shape shape, coppice_block *table);

typedef struct select_view {
    selection kind;
    index_range part;
    int32_t *offsets;
    arc_lists lists;
    const int32_t *table;
    int32_t *heads;
    int32_t *tails;
} select_view;

static inline select_view view_select(const select_arguments *given, void *const *data)
{
    int next = given->kind == SELECT_DISTINCT ? 2 : 3;
    select_view view = {given->kind,
                        vertices_of(given->shape),
                        (int32_t *)data[0],
                        lists_in(data[1], given->shape.vertices),
                        (const int32_t *)data[next - 1],
                        (int32_t *)data[next],
                        (int32_t *)data[next + 1]};
    return view;
}

/* The arcs of `vertex` that are worth testing. */
SHARED_RULE index_range candidates_of(const select_view *view, int32_t vertex)
{
    const int32_t *offsets = &view->lists.offsets[vertex - view->part.first];
    bool has_none = view->kind == SELECT_OPEN && has_bit((const uint32_t *)view->table, vertex);
    index_range arcs = {offsets[0], offsets[!has_none]};
    return arcs;
}

SHARED_RULE bool is_selected(const select_view *view, int32_t vertex, int32_t first, int32_t arc)
{
    int32_t head = view->lists.neighbours[arc];
    if (view->kind == SELECT_DISTINCT) {
        return arc == first || head != view->lists.neighbours[arc - 1];
    }
    return view->kind == SELECT_OPEN ? !has_bit((const uint32_t *)view->table, head)
                                     : view->table[head] != view->table[vertex];
}

SHARED_RULE void write_selected(const select_view *view, int32_t vertex, int32_t arc, int32_t place)
{
    int32_t head = view->lists.neighbours[arc];
    view->heads[place] = view->kind == SELECT_CROSSING ? view->table[head] : head;
    if (view->tails != NULL) {
        view->tails[place] = view->kind == SELECT_CROSSING ? view->table[vertex] : vertex;
    }
}

coppice_task_function select_cuda;

#endif
