#include "algorithms/dissection/backlog.h"

#include "codelets/dissection/attempts.h"
#include "codelets/dissection/leaf.h"
#include "codelets/dissection/strip.h"
#include "runtime/tasks/loop.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* Enough that the last to finish keeps the others waiting only briefly. */
    PARTS_PER_CORE = 32,
    LEAST_LEFT = 2 * LARGEST_LEAF,
    /* So many vertices and arcs take longer than waking a core for them. */
    LEAST_SHARE = 1 << 15
};

typedef enum halving_step { ALL_STEPS, PREPARING, ATTEMPTING, COPYING } halving_step;

/* Whoever finishes the last item of a step opens the next. */
typedef struct open_part {
    halving work;
    halving_step step;
    int items;
    int taken;
    atomic_int finished;
    struct open_part *next;
} open_part;

typedef struct backlog {
    const dissection *job;
    int members;
    int32_t least_left;   /* vertices of a side that is left to any core */
    int32_t least_shared; /* and of one that several cores halve */
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    int at_work; /* the cores that may yet add an item */
    bool has_failed;
    open_part *parts; /* the largest first */
} backlog;

static void open_step(backlog *open, open_part *part, halving_step step, int items)
{
    pthread_mutex_lock(&open->lock);
    part->step = step;
    part->items = items;
    part->finished = part->taken = 0;
    for (int k = 0; k < items; k++) {
        pthread_cond_signal(&open->has_changed);
    }
    pthread_mutex_unlock(&open->lock);
}

/* Takes over the piece, and lists it without a step. NULL on failure. */
static open_part *add_part(backlog *open, graph_piece *piece)
{
    open_part *part = allocate(1, sizeof *part);
    if (part == NULL) {
        return NULL;
    }
    part->work.piece = *piece;
    piece->memory = (arena){0};
    pthread_mutex_lock(&open->lock);
    open_part **link = &open->parts;
    while (*link != NULL && piece_size(&(*link)->work.piece) > piece_size(piece)) {
        link = &(*link)->next;
    }
    part->next = *link;
    *link = part;
    pthread_mutex_unlock(&open->lock);
    return part;
}

static void drop_part(backlog *open, open_part *part)
{
    pthread_mutex_lock(&open->lock);
    open_part **link = &open->parts;
    while (*link != part) {
        link = &(*link)->next;
    }
    *link = part->next;
    pthread_mutex_unlock(&open->lock);
    release_halving(&part->work);
    arena_release(&part->work.children[0].memory);
    arena_release(&part->work.children[1].memory);
    free(part);
}

/* With the lock. Only a core that is at work is waited for, so the members may run in any order. */
static open_part *await_part(backlog *open)
{
    while (!open->has_failed) {
        for (open_part *part = open->parts; part != NULL; part = part->next) {
            if (part->taken < part->items) {
                return part;
            }
        }
        if (open->at_work == 0) {
            break;
        }
        pthread_cond_wait(&open->has_changed, &open->lock);
    }
    return NULL;
}

static coppice_status follow_sides(backlog *open, halving *work);

/* It may take over the piece's memory. */
static coppice_status follow_side(backlog *open, graph_piece *piece)
{
    if (!is_wanted(open->job, piece)) {
        return COPPICE_OK;
    }
    if (is_leaf(piece)) {
        order_leaf(open->job, piece->names, piece_size(piece), piece->first);
        return COPPICE_OK;
    }
    if (piece_size(piece) >= open->least_left) {
        open_part *part = add_part(open, piece);
        if (part == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        open_step(open, part, piece_size(piece) >= open->least_shared ? PREPARING : ALL_STEPS, 1);
        return COPPICE_OK;
    }
    /* Not on the stack, as the recursion may go deep. */
    halving *work = allocate(1, sizeof *work);
    if (work == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    work->piece = *piece;
    piece->memory = (arena){0};
    coppice_status status = halve_alone(open->job, work);
    release_halving(work);
    status = status == COPPICE_OK ? follow_sides(open, work) : status;
    arena_release(&work->children[0].memory);
    arena_release(&work->children[1].memory);
    free(work);
    return status;
}

/* The larger first, since another core may take it meanwhile. */
static coppice_status follow_sides(backlog *open, halving *work)
{
    int first = piece_size(&work->children[1]) > piece_size(&work->children[0]);
    TRY(follow_side(open, &work->children[first]));
    return follow_side(open, &work->children[1 - first]);
}

static int shares_of(const backlog *open, const graph_piece *piece)
{
    int64_t worthwhile = ((int64_t)piece_size(piece) + piece_graph(piece)->arcs) / LEAST_SHARE + 1;
    return (int)smaller(worthwhile, 2L * open->members);
}

static coppice_status finish_step(backlog *open, open_part *part)
{
    halving *work = &part->work;
    if (part->step == PREPARING) {
        open_step(open, part, ATTEMPTING, work->count);
        return COPPICE_OK;
    }
    if (part->step == ATTEMPTING) {
        TRY(settle_attempts(open->job, work, shares_of(open, &work->piece)));
        if (work->parting.shares > 0) {
            open_step(open, part, COPYING, work->parting.shares);
            return COPPICE_OK;
        }
    }
    TRY(follow_sides(open, work));
    drop_part(open, part);
    return COPPICE_OK;
}

static coppice_status do_item(backlog *open, open_part *part, int item)
{
    int items = part->items;
    if (part->step == ALL_STEPS) {
        TRY(halve_alone(open->job, &part->work));
    } else if (part->step == PREPARING) {
        TRY(prepare_attempts(NULL, open->job, &part->work));
    } else if (part->step == ATTEMPTING) {
        TRY(make_attempt(open->job, &part->work, item));
    } else {
        copy_share(&part->work.parting, item, open->job->order);
    }
    return ++part->finished == items ? finish_step(open, part) : COPPICE_OK;
}

static coppice_status work_off(void *object, portion turn)
{
    (void)turn;
    backlog *open = object;
    coppice_status status = COPPICE_OK;
    pthread_mutex_lock(&open->lock);
    for (open_part *part; (part = await_part(open)) != NULL;) {
        int item = part->taken++;
        open->at_work++;
        pthread_mutex_unlock(&open->lock);
        status = do_item(open, part, item);
        pthread_mutex_lock(&open->lock);
        open->at_work--;
        open->has_failed |= status != COPPICE_OK;
    }
    /* Whatever ended this core's wait ends all the others'. */
    pthread_cond_broadcast(&open->has_changed);
    pthread_mutex_unlock(&open->lock);
    return status;
}

/* The levels of the whole graph are the only large ones that are made, so all cores share them. */
static coppice_status dissect_piece(coppice_context *context, backlog *open, dissection *job,
                                    graph_piece *whole)
{
    static const host_loop working = HOST_LOOP("dissect parts", work_off);
    if (is_leaf(whole)) {
        order_leaf(job, whole->names, piece_size(whole), 0);
        return COPPICE_OK;
    }
    bool is_strip = false;
    TRY(order_if_strip(context, job, &is_strip));
    if (is_strip) {
        return COPPICE_OK;
    }
    open_part *part = add_part(open, whole);
    TRY(part == NULL ? COPPICE_OUT_OF_MEMORY : prepare_attempts(context, job, &part->work));
    TRY(find_kind(context, &part->work.piece.images, &job->kind));
    spare_first_level(job, &part->work.piece);
    bool is_shared = piece_size(whole) >= open->least_shared;
    open_step(open, part, ATTEMPTING, part->work.count);
    return run_loop(context, &working, open, is_shared ? open->members : 1, 1);
}

coppice_status dissect_whole(coppice_context *context, dissection *job)
{
    int members = loop_members(context);
    int32_t fair = (job->wanted.end - job->wanted.first) / members;
    backlog open = {job,
                    members,
                    (int32_t)larger(fair / PARTS_PER_CORE, LEAST_LEFT),
                    members > 1 ? (int32_t)larger(fair / 2, 2L * LEAST_LEFT) : INT32_MAX,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .has_changed = PTHREAD_COND_INITIALIZER};
    graph_piece whole = {.images.levels[0] = job->whole};
    whole.names = NEW_UNSET(&whole.memory, int32_t, job->whole.count);
    if (whole.names == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t v = 0; v < job->whole.count; v++) {
        whole.names[v] = v;
    }
    coppice_status status =
        is_wanted(job, &whole) ? dissect_piece(context, &open, job, &whole) : COPPICE_OK;
    /* Only a failure leaves any. */
    while (open.parts != NULL) {
        drop_part(&open, open.parts);
    }
    arena_release(&whole.memory);
    return status;
}
