#include "runtime/tasks/loop.h"

#include "runtime/call.h"
#include "runtime/context.h"
#include "runtime/machine/owners.h"

#include <stdlib.h>
#include <sys/mman.h>

/* A member's cost, for the policy: about a millisecond, which is worth a worker of its own. */
static const double MEMBER_BYTES = 1e7;

enum { PORTIONS_PER_MEMBER = 8, LEAST_WORK = 1 << 15 };

/* A member touches little of an array that covers the whole problem. Fresh pages cost nothing until
 * then, where calloc would clear all of them. */
enum { SMALLEST_MAPPED_SCRATCH = 1 << 20 };

struct loop_scratch {
    void *memory;
    int64_t bytes;
};

typedef struct running_loop {
    loop_body *body;
    void (*chore)(void *object); /* or NULL */
    void *object;
    int64_t count;
    int64_t grain;
    int64_t portions;
    atomic_llong taken;
    pthread_mutex_t lock;
    int64_t first_failed;
    kept_failure failure;
} running_loop;

int loop_members(const coppice_context *context)
{
    return context != NULL && host_worker_count(context) > 1 ? host_worker_count(context) : 1;
}

int64_t loop_grain(const coppice_context *context, int64_t count, int64_t work)
{
    int64_t members = loop_members(context);
    int64_t most = members > 1 ? PORTIONS_PER_MEMBER * members : 1;
    int64_t portions = work / LEAST_WORK < most ? work / LEAST_WORK : most;
    return count / (portions > 1 ? portions : 1) + 1;
}

static void free_scratch(struct loop_scratch *own)
{
    if (own->memory != NULL && own->bytes >= SMALLEST_MAPPED_SCRATCH) {
        munmap(own->memory, (size_t)own->bytes);
    } else {
        free(own->memory);
    }
}

void *portion_scratch(portion part, int64_t count, size_t size)
{
    struct loop_scratch *own = part.scratch;
    int64_t bytes = count * (int64_t)size;
    if (own->memory != NULL && bytes <= own->bytes) {
        return own->memory;
    }
    free_scratch(own);
    own->bytes = bytes > 2 * own->bytes ? bytes : 2 * own->bytes;
    if (own->bytes < SMALLEST_MAPPED_SCRATCH) {
        return own->memory = allocate(own->bytes, 1);
    }
    void *pages =
        mmap(NULL, (size_t)own->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        set_message("out of host memory: could not allocate %lld bytes", (long long)own->bytes);
    }
    return own->memory = pages != MAP_FAILED ? pages : NULL;
}

/* Portions start in order, so all before this one have started: the first to fail is among them. */
static void note_failure(running_loop *run, int64_t number, coppice_status status)
{
    run->taken = run->portions;
    pthread_mutex_lock(&run->lock);
    if (number < run->first_failed) {
        run->first_failed = number;
        keep_failure(&run->failure, status);
    }
    pthread_mutex_unlock(&run->lock);
}

static void take_portions(void *running, int member)
{
    running_loop *run = running;
    struct loop_scratch own = {0};
    for (int64_t number; (number = run->taken++) < run->portions;) {
        int64_t first = number * run->grain;
        int64_t end = run->count - first < run->grain ? run->count : first + run->grain;
        coppice_status status = run->body(run->object, (portion){number, first, end, member, &own});
        if (status != COPPICE_OK) {
            note_failure(run, number, status);
        }
    }
    free_scratch(&own);
}

static void do_chore(const running_loop *run)
{
    if (run->chore != NULL) {
        run->chore(run->object);
    }
}

static coppice_status run_as_team(coppice_context *context, const coppice_codelet *kind,
                                  running_loop *run, int members)
{
    bool was_at_rest = !context->is_awake;
    host_team team;
    coppice_status status = host_team_open(&team, context, MEMBER_BYTES);
    if (status == COPPICE_OK) {
        host_team_submit(&team, kind, take_portions, run, members);
        do_chore(run);
        status = host_team_wait(&team);
    }
    host_team_close(&team);
    if (was_at_rest) {
        rest_workers(context);
    }
    return status;
}

coppice_status run_loop_beside(coppice_context *context, const host_loop *loop, void *object,
                               int64_t count, int64_t grain, void chore(void *object))
{
    running_loop run = {loop->body,
                        chore,
                        object,
                        count,
                        grain,
                        .portions = count > 0 ? (count - 1) / grain + 1 : 0,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .first_failed = INT64_MAX};
    int members = run.portions < loop_members(context) ? (int)run.portions : loop_members(context);
    if (members > 1) {
        TRY(run_as_team(context, &loop->kind, &run, members));
    } else {
        do_chore(&run);
        take_portions(&run, 0);
    }
    return recall_failure(&run.failure);
}

coppice_status run_loop(coppice_context *context, const host_loop *loop, void *object,
                        int64_t count, int64_t grain)
{
    return run_loop_beside(context, loop, object, count, grain, NULL);
}
