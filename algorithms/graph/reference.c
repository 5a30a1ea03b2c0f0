#include "algorithms/graph/reference.h"

#include "runtime/machine/host_memory.h"

#include <inttypes.h>

coppice_status view_weighted_arcs(const coppice_sparse *theirs, coppice_sparse *view)
{
    TRY(view_sparse(theirs, view));
    if (view->rows != view->columns) {
        return FAIL(COPPICE_NOT_SQUARE,
                    "a graph cannot have %" PRId64 " rows and %" PRId64 " columns", view->rows,
                    view->columns);
    }
    return COPPICE_OK;
}

coppice_status view_arcs(const coppice_sparse *theirs, coppice_sparse *view)
{
    TRY(view_weighted_arcs(theirs, view));
    view->values = NULL;
    return COPPICE_OK;
}

coppice_status view_integers(const coppice_integers *theirs, int64_t count, const char *name,
                             coppice_integers *view)
{
    TRY(read_sized(view, sizeof *view, theirs, "coppice_integers"));
    view->bits = view->bits == 0 ? 32 : view->bits;
    bool is_whole = view->first == 0 && (count < 0 ? view->count >= 0 : view->count == count);
    if (!is_whole || view->memory != COPPICE_HOST || (view->count > 0 && view->values == NULL) ||
        (view->bits != 32 && view->bits != 64)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "a checker needs the %s whole and on the host, as integers of 32 or 64 bits",
                    name);
    }
    return COPPICE_OK;
}

int32_t lowest_of_set(int32_t *labels, int32_t vertex)
{
    while (labels[vertex] != vertex) {
        labels[vertex] = labels[labels[vertex]];
        vertex = labels[vertex];
    }
    return vertex;
}

static void label_weakly(const coppice_sparse *arcs, int32_t *labels)
{
    for (int32_t vertex = 0; vertex < arcs->rows; vertex++) {
        labels[vertex] = vertex;
    }
    for (entry_walk walk = {.matrix = arcs}; walk_entries(&walk);) {
        int32_t a = lowest_of_set(labels, (int32_t)walk.row);
        int32_t b = lowest_of_set(labels, (int32_t)walk.column);
        labels[a > b ? a : b] = a > b ? b : a;
    }
    /* A parent is lower than its child, so one rising pass brings every vertex to its root. */
    for (int32_t vertex = 0; vertex < arcs->rows; vertex++) {
        labels[vertex] = labels[labels[vertex]];
    }
}

/* Gabow's path-based search. */
typedef struct path_search {
    int64_t *next; /* each vertex's next arc */
    int64_t *end;
    int32_t *heads;
    int32_t *labels;
    int32_t *place;   /* in `waiting`, from 1; 0 before the visit, and -1 once it has its label */
    int32_t *waiting; /* visited, and without a label */
    int32_t *starts;  /* the places at which the path's components so far start */
    int32_t *path;
    int32_t waiting_count;
    int32_t start_count;
} path_search;

/* With a billion arcs every access misses the caches. Taken in batches, the misses overlap. */
static void sort_by_tail(const coppice_sparse *arcs, int64_t *cursors, int32_t *heads)
{
    enum { BATCH = 256 };
    int64_t tails[BATCH];
    int32_t batch[BATCH];
    entry_walk walk = {.matrix = arcs};
    for (int count = BATCH; count == BATCH;) {
        for (count = 0; count < BATCH && walk_entries(&walk); count++) {
            tails[count] = walk.row;
            batch[count] = (int32_t)walk.column;
            __builtin_prefetch(&cursors[walk.row]);
        }
        for (int i = 0; i < count; i++) {
            tails[i] = cursors[tails[i]]++;
            __builtin_prefetch(heads != NULL ? &heads[tails[i]] : NULL);
        }
        for (int i = 0; i < count && heads != NULL; i++) {
            heads[tails[i]] = batch[i];
        }
    }
}

static void enter(path_search *search, int32_t vertex)
{
    search->waiting[search->waiting_count++] = vertex;
    search->starts[search->start_count++] = search->place[vertex] = search->waiting_count;
}

static void leave(path_search *search, int32_t vertex)
{
    int32_t start = search->starts[search->start_count - 1];
    if (start != search->place[vertex]) {
        return;
    }
    search->start_count--;
    for (int32_t i = start; i < search->waiting_count; i++) {
        vertex = search->waiting[i] < vertex ? search->waiting[i] : vertex;
    }
    while (search->waiting_count >= start) {
        int32_t member = search->waiting[--search->waiting_count];
        search->labels[member] = vertex;
        search->place[member] = -1;
    }
}

static void explore(path_search *search, int32_t root)
{
    enter(search, search->path[0] = root);
    for (int32_t depth = 0; depth >= 0;) {
        int32_t vertex = search->path[depth];
        if (search->next[vertex] == search->end[vertex]) {
            leave(search, vertex);
            depth--;
            continue;
        }
        int32_t head = search->heads[search->next[vertex]++];
        if (search->place[head] == 0) {
            enter(search, search->path[++depth] = head);
        }
        while (search->place[head] > 0 &&
               search->starts[search->start_count - 1] > search->place[head]) {
            search->start_count--;
        }
    }
}

static coppice_status label_strongly(const coppice_sparse *arcs, arena *memory, int32_t *labels)
{
    int64_t vertices = arcs->rows;
    TRY(require_host_memory("the check", 36.0 * (double)vertices + 4.0 * (double)arcs->entries));
    path_search search = {
        NEW(memory, int64_t, vertices),      NEW(memory, int64_t, vertices),
        NEW(memory, int32_t, arcs->entries), labels,
        NEW(memory, int32_t, vertices),      NEW(memory, int32_t, vertices),
        NEW(memory, int32_t, vertices),      .path = NEW(memory, int32_t, vertices)};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    sort_by_tail(arcs, search.end, NULL);
    for (int64_t vertex = 0, total = 0; vertex < vertices; vertex++) {
        search.next[vertex] = total;
        total += search.end[vertex];
        search.end[vertex] = search.next[vertex];
    }
    sort_by_tail(arcs, search.end, search.heads);
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        if (search.place[vertex] == 0) {
            explore(&search, vertex);
        }
    }
    return COPPICE_OK;
}

coppice_status reference_labels(const coppice_sparse *arcs, bool is_weak, arena *memory,
                                int32_t **labels)
{
    *labels = NEW(memory, int32_t, arcs->rows);
    if (*labels == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    if (is_weak || arcs->storage != COPPICE_GENERAL) {
        label_weakly(arcs, *labels);
        return COPPICE_OK;
    }
    arena temporary = {0};
    coppice_status status = label_strongly(arcs, &temporary, *labels);
    arena_release(&temporary);
    return status;
}
