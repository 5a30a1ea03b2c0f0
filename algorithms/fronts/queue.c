#include "algorithms/fronts/queue.h"

#include "codelets/integers.h"
#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

/* Fewer fronts than this do not fill a GPU, so they join the batch of the next size. */
enum { FULL_BATCH = 192 };

enum { SIZE_CLASSES = 4, LARGE = SIZE_CLASSES - 1 };

/* Levels visit the supernodes out of order, so this has what most passes need of one. */
typedef struct queued {
    int32_t depth;
    int32_t order;
    int32_t pivots;
    int32_t node;
} queued;

typedef struct queue_builder {
    supernode *nodes;
    index_list *indices;
    batch *batches;
    int32_t batch_count;
    int32_t batch_capacity;
    int width; /* of a value */
} queue_builder;

/* A stable counting sort, by falling depth or order. */
static void sort_falling(const queued *from, int32_t count, bool by_depth, int64_t *starts,
                         int32_t highest, queued *to)
{
    memset(starts, 0, ((size_t)highest + 2) * sizeof *starts);
    for (const queued *next = from; next < from + count; next++) {
        starts[highest - (by_depth ? next->depth : next->order) + 1]++;
    }
    counts_to_cursors(starts, highest + 1L);
    for (const queued *next = from; next < from + count; next++) {
        to[starts[highest - (by_depth ? next->depth : next->order) + 1]++] = *next;
    }
}

/* Deepest first; within a level the largest first, so that a batch ends with short work. */
static coppice_status order_by_level(const supernode *nodes, int32_t count, queued *order)
{
    int32_t deepest = 0;
    int32_t largest = 0;
    for (int32_t v = count - 1; v >= 0; v--) {
        int32_t depth = nodes[v].parent == NO_NODE ? 0 : order[nodes[v].parent].depth + 1;
        order[v] = (queued){depth, nodes[v].pivots + nodes[v].updates, nodes[v].pivots, v};
        deepest = (int32_t)larger(deepest, depth);
        largest = (int32_t)larger(largest, order[v].order);
    }
    arena temporary = {0};
    queued *by_size = NEW_UNSET(&temporary, queued, count);
    int64_t *starts = NEW_UNSET(&temporary, int64_t, larger(deepest, largest) + 2);
    coppice_status status = temporary.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (status == COPPICE_OK) {
        sort_falling(order, count, false, starts, largest, by_size);
        sort_falling(by_size, count, true, starts, deepest, order);
    }
    arena_release(&temporary);
    return status;
}

static int32_t squares(int64_t size)
{
    return (int32_t)divide_up(size, PANEL_WIDTH);
}

/* The items on and below the diagonal, in the columns [first, end) of `rows` rows. */
typedef struct item_range {
    int32_t first;
    int32_t end;
    int32_t rows;
} item_range;

static item_range items_of(const supernode *node, front_kernel kernel, int32_t step)
{
    int32_t order = node->pivots + node->updates;
    int32_t panels = squares(node->pivots);
    int64_t done = smaller(((int64_t)step + 1) * PANEL_WIDTH, node->pivots);
    switch (kernel) {
    case ASSEMBLE_PANEL:
        return (item_range){0, node->first_child != NO_NODE ? panels : 0, squares(order)};
    case FACTOR_DIAGONAL:
        return (item_range){0, step < panels, 1};
    case SOLVE_BELOW_DIAGONAL:
        return (item_range){0, step < panels, (int32_t)divide_up(order - done, SOLVED_ROWS)};
    case UPDATE_PANEL:
        return (item_range){step + 1,
                            (int32_t)smaller(step + 1 + squares(halving_width(step)), panels),
                            squares(order)};
    case FORM_UPDATE:
        return (item_range){0, squares(node->updates), squares(node->updates)};
    default:
        return (item_range){0, 1, 1};
    }
}

/* To a list of even length. */
static inline coppice_status append_item(index_list *indices, int32_t node, int32_t row,
                                         int32_t column)
{
    int32_t offset = (int32_t)indices->count;
    if (indices->count + 2 - indices->left_out <= indices->capacity) {
        indices->count += 2;
    } else {
        TRY(index_list_append(indices, 2, &offset));
    }
    memcpy(indices->items + (offset - indices->left_out),
           &(work_item){node, (uint16_t)row, (uint16_t)column}, sizeof(work_item));
    return COPPICE_OK;
}

static coppice_status add_batch(queue_builder *q, front_kernel kernel, int32_t step,
                                const queued *ready, int32_t count)
{
    batch added = {.kernel = kernel, .step = step};
    TRY(index_list_append(q->indices, 0, &added.items));
    for (int32_t r = 0; r < count; r++) {
        item_range range = items_of(&q->nodes[ready[r].node], kernel, step);
        for (int32_t column = range.first; column < range.end; column++) {
            for (int32_t row = column; row < range.rows; row++, added.count++) {
                TRY(append_item(q->indices, ready[r].node, row, column));
            }
        }
    }
    if (q->batch_count == q->batch_capacity) {
        batch *batches = reallocate(q->batches, 2 * q->batch_capacity + 64, sizeof *batches);
        if (batches == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        q->batches = batches;
        q->batch_capacity = 2 * q->batch_capacity + 64;
    }
    q->batches[q->batch_count] = added;
    q->batch_count += added.count > 0;
    return COPPICE_OK;
}

static coppice_status queue_large_fronts(queue_builder *q, const queued *ready, int32_t count)
{
    int32_t steps = 0;
    for (int32_t r = 0; r < count; r++) {
        steps = (int32_t)larger(steps, squares(q->nodes[ready[r].node].pivots));
    }
    TRY(add_batch(q, ASSEMBLE_PANEL, 0, ready, count));
    for (int32_t step = 0; step < steps; step++) {
        TRY(add_batch(q, FACTOR_DIAGONAL, step, ready, count));
        TRY(add_batch(q, SOLVE_BELOW_DIAGONAL, step, ready, count));
        TRY(add_batch(q, UPDATE_PANEL, step, ready, count));
    }
    return add_batch(q, FORM_UPDATE, 0, ready, count);
}

static int size_class(const queue_builder *q, int32_t order)
{
    return order <= 32               ? WHOLE_FRONT_32
           : order <= 64             ? WHOLE_FRONT_64
           : order <= 128 / q->width ? WHOLE_FRONT_128
                                     : LARGE;
}

static coppice_status queue_level(queue_builder *q, const queued *level, int32_t count)
{
    int32_t end = count;
    for (int32_t first = count; first > 0;) {
        int size = size_class(q, level[first - 1].order);
        while (first > 0 && size_class(q, level[first - 1].order) == size) {
            first--;
        }
        if (first == 0 || end - first >= FULL_BATCH) {
            TRY(size == LARGE ? queue_large_fronts(q, level + first, end - first)
                              : add_batch(q, (front_kernel)size, 0, level + first, end - first));
            end = first;
        }
    }
    return COPPICE_OK;
}

static int32_t level_end(const queued *order, int32_t first, int32_t count)
{
    int32_t end = first;
    while (end < count && order[end].depth == order[first].depth) {
        end++;
    }
    return end;
}

static int64_t update_size(queued next)
{
    return packed_size(next.order - next.pivots);
}

/* Levels take the two ends of the scratch in turn. The root's update is a block of its own. */
static int64_t place_updates(supernode *nodes, const queued *order, int32_t count)
{
    int64_t size = 0;
    int64_t below = 0;
    for (int32_t first = 0, end; first < count - 1; first = end) {
        int64_t level = 0;
        end = level_end(order, first, count);
        for (int32_t i = first; i < end; i++) {
            level += update_size(order[i]);
        }
        size = larger(size, level + below);
        below = level;
    }
    for (int64_t i = 0, taken = 0; i < count - 1; i++) {
        nodes[order[i].node].update =
            (int32_t)(order[i].depth % 2 == 0 ? taken : size - taken - update_size(order[i]));
        taken = order[i + 1].depth == order[i].depth ? taken + update_size(order[i]) : 0;
    }
    return size;
}

coppice_status build_queue(subtree *tree, int width, supernode *nodes, index_list *indices,
                           arena *memory)
{
    int32_t count = tree->node_count;
    queued *order = reallocate(NULL, count, sizeof *order);
    if (order == NULL || order_by_level(nodes, count, order) != COPPICE_OK) {
        free(order);
        return COPPICE_OUT_OF_MEMORY;
    }
    tree->scratch_size = larger(tree->scratch_size, place_updates(nodes, order, count));

    queue_builder q = {.nodes = nodes, .indices = indices, .width = width};
    coppice_status status = COPPICE_OK;
    for (int32_t first = 0, end; first < count && status == COPPICE_OK; first = end) {
        end = level_end(order, first, count);
        status = queue_level(&q, order + first, end - first);
    }
    batch *kept = NEW(memory, batch, q.batch_count);
    if (kept != NULL && q.batches != NULL) {
        tree->batches = memcpy(kept, q.batches, (size_t)q.batch_count * sizeof *kept);
        tree->batch_count = q.batch_count;
    }
    free(q.batches);
    free(order);
    return status == COPPICE_OK && kept == NULL ? COPPICE_OUT_OF_MEMORY : status;
}
