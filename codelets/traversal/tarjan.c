#include "codelets/traversal/tarjan.h"

#include "codelets/graph/part.h"

enum { UNVISITED = 0, FINISHED = -1, LEAST_VERTICES = 1 << 9 };

typedef struct tarjan_arguments {
    index_range vertices;
    team_member member;
} tarjan_arguments;

/* Pearce's form, with one number per vertex. A member's `share` of the range bounds its visits and
 * their numbers, and is its part of the stacks: the path grows from the start, and the vertices
 * that wait for their component's root from the end. */
typedef struct tarjan {
    index_range vertices;
    index_range share;
    arc_lists lists;
    int32_t *leaders;
    int32_t *lowest; /* one more than the earliest visit that a vertex is known to reach */
    int32_t *stack;
    int32_t *cursors; /* the next arc at each depth; inverted once that vertex is not a root */
    int32_t next_visit;
    int32_t waiting;
    unsigned followers;
} tarjan;

SHARED_RULE bool claim(tarjan *search, bool is_alone, int32_t vertex)
{
    if (search->next_visit == search->share.end) {
        return false;
    }
    if (is_alone) {
        search->lowest[vertex] = search->next_visit + 1;
    } else if (!replace_if(&search->lowest[vertex], UNVISITED, search->next_visit + 1)) {
        return false;
    }
    search->next_visit++;
    return true;
}

SHARED_RULE void leave(tarjan *search, int32_t vertex, bool is_root)
{
    if (!is_root) {
        search->stack[--search->waiting] = vertex;
        return;
    }
    while (search->waiting < search->share.end &&
           search->lowest[search->stack[search->waiting]] >= search->lowest[vertex]) {
        int32_t follower = search->stack[search->waiting++];
        search->leaders[follower] = vertex;
        store_word(&search->lowest[follower], FINISHED);
        search->followers++;
    }
    search->leaders[vertex] = vertex;
    store_word(&search->lowest[vertex], FINISHED);
}

SHARED_RULE void search_from(tarjan *search, bool is_alone, int32_t vertex)
{
    const int32_t *offsets = search->lists.offsets;
    int32_t first = search->vertices.first;
    int32_t arc = offsets[vertex - first];
    bool is_root = true;
    for (int32_t depth = search->share.first;;) {
        if (arc == offsets[vertex - first + 1]) {
            leave(search, vertex, is_root);
            if (depth-- == search->share.first) {
                return;
            }
            vertex = search->stack[depth];
            is_root = search->cursors[depth] >= 0;
            arc = is_root ? search->cursors[depth] : ~search->cursors[depth];
            continue;
        }
        int32_t head = search->lists.neighbours[arc];
        int32_t reached =
            is_within(search->vertices, head) ? load_word(&search->lowest[head]) : FINISHED;
        if (reached == UNVISITED && claim(search, is_alone, head)) {
            /* The cursor stays on this arc. After the return it is looked at again, and so passes
             * the head's number on. */
            search->stack[depth] = vertex;
            search->cursors[depth++] = is_root ? arc : ~arc;
            vertex = head;
            arc = offsets[vertex - first];
            is_root = true;
            continue;
        }
        /* Other members' numbers lie below the share, or above this vertex's. */
        if (reached > search->share.first && reached < search->lowest[vertex]) {
            store_word(&search->lowest[vertex], reached);
            is_root = false;
        }
        arc++;
    }
}

/* The shares add up to the range, so going round it until they are used leaves no vertex out. */
SHARED_RULE void search_all(tarjan *search, bool is_alone)
{
    int32_t vertex = search->share.first;
    do {
        if (load_word(&search->lowest[vertex]) == UNVISITED && claim(search, is_alone, vertex)) {
            search_from(search, is_alone, vertex);
        }
        vertex = vertex + 1 < search->vertices.end ? vertex + 1 : search->vertices.first;
    } while (vertex != search->share.first && search->next_visit < search->share.end);
}

static void tarjan_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tarjan_arguments *given = arguments;
    index_range all = given->vertices;

    index_range share = share_of(all, given->member);
    tarjan search = {all,     share,       lists_in(data[1], all.end - all.first),
                     data[2], data[3],     data[4],
                     data[5], share.first, share.end,
                     0};
    if (given->member.count == 1) {
        search_all(&search, true);
    } else {
        search_all(&search, false);
    }
    add_to_tally(data[0], (tally){.found = search.followers});
}

static const coppice_codelet tarjan_codelet = {.name = "tarjan", .cpu = tarjan_cpu};

void submit_tarjan(coppice_context *context, tarjan_blocks blocks, index_range vertices,
                   bool as_team)
{
    tarjan_arguments given = {.vertices = vertices};
    coppice_task work = {&tarjan_codelet,
                         {{blocks.tally, COPPICE_CONCURRENT},
                          {blocks.lists, COPPICE_READ},
                          {blocks.leaders, COPPICE_CONCURRENT},
                          {blocks.lowest, COPPICE_CONCURRENT},
                          {blocks.stack, COPPICE_CONCURRENT},
                          {blocks.cursors, COPPICE_CONCURRENT}},
                         COPPICE_ARGUMENTS(given),
                         .cost = {.bytes = 32.0 * (double)coppice_block_bytes(blocks.lists)}};
    submit_team(context, work, &given.member, as_team ? vertices.end - vertices.first : 0,
                LEAST_VERTICES);
}
