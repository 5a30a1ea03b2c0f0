#include "runtime/data/at_hand.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"

#include <stdlib.h>

/* Plain memory is outside the heap's chunks, and so has neither huge pages nor pinning. */
enum { LARGEST_PLAIN = 512 << 10, ALIGNMENT = 64 };

bool can_be_plain(const coppice_block *data)
{
    return data->handle == NULL && data->user == LIBRARY_ALONE && data->bytes <= LARGEST_PLAIN;
}

static void *plain_memory(coppice_block *data)
{
    if (data->plain == NULL) {
        data->plain =
            aligned_alloc(ALIGNMENT, ((size_t)data->bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    }
    return data->plain;
}

static bool is_valid_on(starpu_data_handle_t handle, unsigned node)
{
    int is_valid = 0;
    starpu_data_query_status(handle, (int)node, NULL, &is_valid, NULL);
    return is_valid;
}

/* Only running workers allocate or fetch. The lock keeps another context from evicting the block
 * and pausing them between the question and the acquisition. */
static bool acquire_now(coppice_block *data, unsigned node, coppice_mode mode)
{
    enum starpu_data_access_mode access = (enum starpu_data_access_mode)mode;
    starpu_data_handle_t handle = handle_at_rest(data);
    session_lock();
    bool is_there = is_valid_on(handle, node);
    int error = is_there ? starpu_data_acquire_on_node_try(handle, (int)node, access) : 0;
    session_unlock();
    if (!is_there) {
        context_wake(data->context);
        error = starpu_data_acquire_on_node_try(handle, (int)node, access);
    }
    return error == 0;
}

/* A later task may write the block while it is held, so it is held for writing, unless that would
 * cost the host its copy. */
static coppice_mode mode_to_hold(const coppice_block *data, unsigned node, coppice_mode mode)
{
    if (!data->has_content || !(mode & COPPICE_READ)) {
        return COPPICE_WRITE;
    }
    bool is_shared = node == STARPU_MAIN_RAM || data->handle == NULL ||
                     is_valid_on(data->handle, STARPU_MAIN_RAM);
    return mode == COPPICE_READ && is_shared ? COPPICE_READ : COPPICE_READ_WRITE;
}

static bool needs_stronger_hold(const coppice_block *data, coppice_mode mode)
{
    return data->held_as == COPPICE_READ && mode != COPPICE_READ;
}

static void *hold(coppice_block *data, unsigned node, coppice_mode mode)
{
    blocks_at_hand *hand = &data->context->at_hand;
    if (data->held_as == 0) {
        coppice_mode held_as = mode_to_hold(data, node, mode);
        if (!acquire_now(data, node, held_as)) {
            return NULL;
        }
        data->held_as = held_as;
        hand->held[hand->held_count++] = data;
        hand->held_bytes += data->bytes;
        hand->node = node;
    }
    data->was_at_hand = true;
    return needs_stronger_hold(data, mode) ? NULL
                                           : starpu_data_handle_to_pointer(data->handle, node);
}

void *take_on_host(coppice_block *data, coppice_mode mode)
{
    if (can_be_plain(data)) {
        data->was_at_hand = true;
        return plain_memory(data);
    }
    return hold(data, STARPU_MAIN_RAM, mode);
}

static bool has_room(const coppice_context *context, const coppice_operand *operands, int count)
{
    const blocks_at_hand *hand = &context->at_hand;
    int64_t bytes = hand->held_bytes;
    for (const coppice_operand *used = operands; used < operands + count; used++) {
        if (needs_stronger_hold(used->data, used->mode)) {
            return false;
        }
        bytes += used->data->held_as == 0 ? used->data->bytes : 0;
    }
    return hand->held_count + count <= MOST_HELD_BLOCKS && bytes <= task_memory_limit(context);
}

static bool take_launcher(coppice_context *context)
{
    if (!context->at_hand.has_launcher) {
        context_note_device(context);
        context->at_hand.has_launcher = session_take_launcher();
    }
    return context->at_hand.has_launcher;
}

static unsigned gpu_node(void)
{
    return starpu_worker_get_memory_node((unsigned)session_get()->gpus[0].streams[0]);
}

bool take_on_gpu(coppice_context *context, const coppice_operand *operands, int count, void **data)
{
    if (!has_room(context, operands, count)) {
        let_go(context);
    }
    bool is_taken = has_room(context, operands, count) && take_launcher(context);
    for (int i = 0; i < count && is_taken; i++) {
        data[i] = hold(operands[i].data, gpu_node(), operands[i].mode);
        is_taken = data[i] != NULL;
    }
    return is_taken;
}

void *open_at_hand(coppice_block *data, coppice_mode mode)
{
    const blocks_at_hand *hand = &data->context->at_hand;
    if (can_be_plain(data) && (data->plain != NULL || hand->is_at_rest)) {
        data->is_open_to_write =
            mode != COPPICE_READ || (data->plain_opens > 0 && data->is_open_to_write);
        data->plain_opens += plain_memory(data) != NULL;
        return data->plain;
    }
    if (!hand->is_at_rest || data->handle == NULL || data->user != LIBRARY_ALONE) {
        return NULL;
    }
    let_go(data->context);
    return is_valid_on(data->handle, STARPU_MAIN_RAM) && acquire_now(data, STARPU_MAIN_RAM, mode)
               ? starpu_data_handle_to_pointer(data->handle, STARPU_MAIN_RAM)
               : NULL;
}

bool close_at_hand(coppice_block *data)
{
    return data->plain_opens > 0 && (--data->plain_opens > 0 || data->handle == NULL);
}

bool read_from_gpu(coppice_block *data, void *copy, size_t bytes)
{
    coppice_context *context = data->context;
    void *address = NULL;
    if (!context->at_hand.is_at_rest || !data->was_at_hand || data->handle == NULL ||
        session_get()->gpu_count == 0 || is_valid_on(data->handle, STARPU_MAIN_RAM) ||
        !take_on_gpu(context, &(coppice_operand){data, COPPICE_READ}, 1, &address)) {
        return false;
    }
    (void)keep_as_fault(&context->failures,
                        device_read_launched(&session_get()->launcher, copy, address, bytes));
    return true;
}
