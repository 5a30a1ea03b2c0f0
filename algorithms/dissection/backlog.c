#include "algorithms/dissection/backlog.h"

#include "codelets/dissection/attempts.h"
#include "codelets/dissection/leaf.h"
#include "runtime/tasks/loop.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* Enough that the last to finish keeps the others waiting only briefly. */
    PARTS_PER_CORE = 32,
    LEAST_SHARED = 2 * LARGEST_LEAF
};

typedef struct backlog {
    const dissection *job;
    int32_t least_shared; /* vertices of a side that is left to any core */
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    int at_work; /* the cores that may yet add a piece */
    bool has_failed;
    int count;
    graph_piece *pieces;
} backlog;

static void leave_piece(backlog *open, graph_piece *piece)
{
    pthread_mutex_lock(&open->lock);
    open->pieces[open->count++] = *piece;
    pthread_cond_signal(&open->has_changed);
    pthread_mutex_unlock(&open->lock);
    *piece = (graph_piece){0};
}

/* With the lock. Only a core that is at work is waited for, so the members may run in any order. */
static bool take_largest(backlog *open, graph_piece *taken)
{
    while (open->count == 0 && open->at_work > 0) {
        pthread_cond_wait(&open->has_changed, &open->lock);
    }
    if (open->count == 0 || open->has_failed) {
        return false;
    }
    graph_piece *largest = open->pieces;
    for (graph_piece *next = largest + 1; next < open->pieces + open->count; next++) {
        largest = next->graph.count > largest->graph.count ? next : largest;
    }
    *taken = *largest;
    *largest = open->pieces[--open->count];
    return true;
}

/* Orders the piece, but for the large sides that it leaves to any core, and frees it. */
static coppice_status advance(backlog *open, graph_piece *piece)
{
    bool shares_sides = piece->graph.count >= 2 * open->least_shared;
    graph_piece children[2] = {0};
    coppice_status status = COPPICE_OK;
    if (is_wanted(open->job, piece) && is_leaf(piece)) {
        order_leaf(open->job, piece);
    } else if (is_wanted(open->job, piece)) {
        status = halve_piece(open->job, piece, children);
    }
    free_piece(piece);
    for (graph_piece *child = children; child < children + 2; child++) {
        if (status == COPPICE_OK && shares_sides && child->graph.count >= open->least_shared) {
            leave_piece(open, child);
        } else if (status == COPPICE_OK && child->graph.count > 0) {
            status = advance(open, child);
        }
        free_piece(child);
    }
    return status;
}

static coppice_status work_off(void *object, portion turn)
{
    (void)turn;
    backlog *open = object;
    coppice_status status = COPPICE_OK;
    pthread_mutex_lock(&open->lock);
    for (graph_piece piece; take_largest(open, &piece);) {
        open->at_work++;
        pthread_mutex_unlock(&open->lock);
        status = advance(open, &piece);
        pthread_mutex_lock(&open->lock);
        open->has_failed |= status != COPPICE_OK;
        /* That ends every wait for a piece. */
        if (--open->at_work == 0) {
            pthread_cond_broadcast(&open->has_changed);
        }
    }
    pthread_mutex_unlock(&open->lock);
    return status;
}

coppice_status dissect_backlog(coppice_context *context, const dissection *job, graph_piece *pieces,
                               int count)
{
    static const host_loop working = HOST_LOOP("dissect parts", work_off);
    int members = loop_members(context);
    int32_t fair = (job->wanted.end - job->wanted.first) / (PARTS_PER_CORE * members);
    backlog open = {job, fair > LEAST_SHARED ? fair : LEAST_SHARED,
                    .lock = PTHREAD_MUTEX_INITIALIZER, .has_changed = PTHREAD_COND_INITIALIZER};
    /* The pieces that wait share no vertex. */
    open.pieces = allocate(count + job->whole.count / open.least_shared, sizeof *open.pieces);
    if (open.pieces == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int k = 0; k < count; k++) {
        leave_piece(&open, &pieces[k]);
    }
    coppice_status status = run_loop(context, &working, &open, count > 0 ? members : 0, 1);
    /* Only a failure leaves any. */
    for (int k = 0; k < open.count; k++) {
        free_piece(&open.pieces[k]);
    }
    free(open.pieces);
    return status;
}
