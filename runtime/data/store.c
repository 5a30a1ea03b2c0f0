#include "runtime/data/store.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/data/heap.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"

coppice_block *block_create(store *from, int owner, int64_t bytes)
{
    if (bytes > BLOCK_LIMIT) {
        set_message("a block of %lld bytes is over the limit of 2 GiB", (long long)bytes);
        from->too_large = true;
        return NULL;
    }
    coppice_block *data =
        arena_allocate(&from->memory, 1, sizeof *data + rank_bitmap_bytes(from->context->ranks));
    if (data != NULL) {
        data->context = from->context;
        data->previous = from->last;
        data->bytes = bytes > 0 ? (bytes + 7) / 8 * 8 : 8;
        data->number = from->context->block_count++;
        data->owner = owner;
        data->is_local = owner == EVERY_RANK || owner_is_local(from->context, owner);
        data->is_chatty = from->is_chatty;
        from->last = data;
    }
    return data;
}

coppice_status store_status(const store *from)
{
    if (from->too_large) {
        return COPPICE_LIMIT_EXCEEDED;
    }
    return from->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

int64_t store_bytes(const store *from)
{
    int64_t bytes = 0;
    for (const coppice_block *data = from->last; data != NULL; data = data->previous) {
        bytes += data->has_content ? data->bytes : 0;
    }
    return bytes;
}

void store_try_again(store *from)
{
    from->memory.failed = false;
    from->too_large = false;
}

/* Returns the bytes of the blocks that StarPU knew. */
static int64_t free_store(store *from)
{
    int64_t freed = 0;
    /* In a forked process StarPU's records of the blocks stay. */
    for (coppice_block *data = session_is_forked() ? NULL : from->last; data != NULL;
         data = data->previous) {
        freed += block_unregister(data);
    }
    arena_release(&from->memory);
    *from = (store){.context = from->context, .is_chatty = from->is_chatty};
    return freed;
}

void store_release(store *from)
{
    int64_t freed = free_store(from);
    if (freed > 0) {
        heap_trim(freed);
    }
}

void store_recycle(store *from)
{
    (void)free_store(from);
}
