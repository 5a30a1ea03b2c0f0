#include "runtime/data/block_handle.h"

#include "runtime/context.h"
#include "runtime/data/heap.h"
#include "runtime/machine/session.h"

#include <stdlib.h>

void block_promise_memory(coppice_block *data)
{
    data->is_promised = true;
    data->context->promised_bytes += data->bytes;
}

static void end_promise(coppice_block *data)
{
    data->context->promised_bytes -= data->is_promised ? data->bytes : 0;
    data->is_promised = false;
}

void let_go(coppice_context *context)
{
    blocks_at_hand *hand = &context->at_hand;
    if (hand->has_launcher) {
        (void)keep_as_fault(&context->failures, device_await_launches(&session_get()->launcher));
        session_return_launcher();
        hand->has_launcher = false;
    }
    while (hand->held_count > 0) {
        coppice_block *data = hand->held[--hand->held_count];
        starpu_data_release_on_node(data->handle, (int)hand->node);
        data->held_as = 0;
    }
    hand->held_bytes = 0;
}

/* Before StarPU gets any work of the context. */
static void leave_rest(coppice_context *context)
{
    if (context->at_hand.is_at_rest) {
        context->at_hand.is_at_rest = false;
        context_wake(context); /* while the kernels end */
        let_go(context);
    }
}

/* Every use of a handle by a task comes through here, so this is what keeps it in order with the
 * calling thread's work and with an open sequence. */
static void prepare_for_starpu(coppice_block *data)
{
    leave_rest(data->context);
    context_end_sequence(data->context);
    context_wake(data->context);
    data->was_at_hand = false;
}

static void make_handle(coppice_block *data)
{
    if (data->handle == NULL) {
        end_promise(data);
        if (!data->has_content && data->plain_opens == 0) {
            free(data->plain);
            data->plain = NULL;
        }
        data->handle = heap_register(data->bytes, !data->is_chatty && !data->is_local, data->plain);
        if (data->plain_opens > 0) {
            (void)starpu_data_acquire_try(data->handle,
                                          data->is_open_to_write ? STARPU_RW : STARPU_R);
        }
    }
}

static void register_block(coppice_block *data)
{
    prepare_for_starpu(data);
    make_handle(data);
}

void leave_to_starpu(coppice_block *data)
{
    leave_rest(data->context);
    data->was_at_hand = false;
    if (data->plain != NULL) {
        make_handle(data);
    }
}

starpu_data_handle_t handle_at_rest(coppice_block *data)
{
    make_handle(data);
    data->has_team = false;
    return data->handle;
}

static int64_t unregister_handle(const coppice_block *data, starpu_data_handle_t handle)
{
    if (handle == NULL) {
        return 0;
    }
    context_wake(data->context);
    starpu_data_unregister_no_coherency(handle);
    return data->bytes;
}

int64_t block_unregister(coppice_block *data)
{
    context_end_sequence(data->context);
    if (data->held_as != 0) {
        let_go(data->context);
    }
    end_promise(data);
    int64_t known = unregister_handle(data, data->handle) + unregister_handle(data, data->scratch);
    free(data->plain);
    return known;
}

void release_at_once(void *acquired)
{
    coppice_block *data = acquired;
    coppice_context *context = data->context;
    starpu_data_release(data->handle);
    backlog_remove(&context->unfinished, OTHER_WORK);
}

void submit_barrier(coppice_block *data)
{
    register_block(data);
    data->fences++;
    backlog_add(&data->context->unfinished, OTHER_WORK);
    starpu_data_acquire_cb(data->handle, data->has_content ? STARPU_RW : STARPU_W, release_at_once,
                           data);
}

coppice_status block_check_content(const coppice_block *data, const char *reader)
{
    return data->has_content && !data->is_blank
               ? COPPICE_OK
               : FAIL(COPPICE_INVALID_ARGUMENT,
                      "\"%s\" reads a block that was never written (%lld bytes, owner %d)", reader,
                      (long long)data->bytes, data->owner);
}

coppice_status block_require_content(coppice_block *data, const char *reader)
{
    if (!data->has_content) {
        submit_barrier(data);
        data->has_content = data->is_blank = true;
    }
    return keep_as_fault(&data->context->failures, block_check_content(data, reader));
}

starpu_data_handle_t block_handle(coppice_block *data)
{
    register_block(data);
    if (data->has_team) {
        submit_barrier(data);
        data->has_team = false;
    }
    return data->handle;
}

coppice_mode mode_on_gpu(const coppice_block *data, coppice_mode mode)
{
    return mode != COPPICE_CONCURRENT ? mode
           : data->has_content        ? COPPICE_READ_WRITE
                                      : COPPICE_WRITE;
}

struct starpu_data_descr block_use(coppice_block *data, coppice_mode mode, bool only_cores)
{
    _Static_assert((int)COPPICE_READ == STARPU_R && (int)COPPICE_WRITE == STARPU_W &&
                       (int)COPPICE_SCRATCH == STARPU_SCRATCH,
                   "access modes are StarPU's");
    if (mode == COPPICE_SCRATCH && data->user != LIBRARY_ALONE) {
        /* Scratch waits for no task, but does wait for its handle. A transfer could be holding
         * that until the very task has run. */
        prepare_for_starpu(data);
        if (data->scratch == NULL) {
            end_promise(data);
            data->scratch = heap_register(data->bytes, false, NULL);
        }
        return (struct starpu_data_descr){data->scratch, STARPU_SCRATCH};
    }
    if (mode == COPPICE_CONCURRENT && only_cores) {
        register_block(data);
        if (!data->has_team) {
            submit_barrier(data);
            data->has_team = true;
        }
        return (struct starpu_data_descr){data->handle, STARPU_R};
    }
    return (struct starpu_data_descr){block_handle(data),
                                      (enum starpu_data_access_mode)mode_on_gpu(data, mode)};
}
