#include "runtime/data/block_handle.h"

#include "runtime/context.h"
#include "runtime/data/heap.h"
#include "runtime/machine/session.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"
#include "runtime/tasks/job.h"
#include "runtime/tasks/sequence.h"

#include <limits.h>
#include <semaphore.h>
#include <string.h>

static size_t rank_bitmap_bytes(const coppice_context *context)
{
    return ((size_t)context->ranks + CHAR_BIT - 1) / CHAR_BIT;
}

coppice_block *block_create(store *from, int owner, int64_t bytes)
{
    if (bytes > BLOCK_LIMIT) {
        set_message("a block of %lld bytes is over the limit of 2 GiB", (long long)bytes);
        from->too_large = true;
        return NULL;
    }
    coppice_block *data =
        arena_allocate(&from->memory, 1, sizeof *data + rank_bitmap_bytes(from->context));
    if (data != NULL) {
        data->context = from->context;
        data->previous = from->last;
        data->bytes = bytes > 0 ? (bytes + 7) / 8 * 8 : 8;
        data->number = from->context->block_count++;
        data->owner = owner;
        data->is_chatty = from->is_chatty;
        from->last = data;
    }
    return data;
}

coppice_block *block_create_filled(store *from, int owner, const void *content, int64_t bytes)
{
    coppice_block *data = block_create(from, owner, bytes);
    if (data != NULL) {
        block_fill(data, content, bytes);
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

void store_drop_copies(store *from)
{
    for (coppice_block *data = from->last; data != NULL; data = data->previous) {
        block_drop_copies(data);
    }
}

void store_discard(store *from)
{
    for (coppice_block *data = from->last; data != NULL; data = data->previous) {
        block_discard(data);
    }
}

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

/* Returns the bytes that it stood for. */
static int64_t unregister_handle(const coppice_block *data, starpu_data_handle_t handle)
{
    if (handle == NULL) {
        return 0;
    }
    context_wake(data->context);
    starpu_data_unregister_no_coherency(handle);
    return data->bytes;
}

/* Returns the bytes of the blocks. */
static int64_t free_store(store *from)
{
    int64_t freed = 0;
    if (session_is_forked()) {
        from->last = NULL; /* StarPU's records of the blocks stay */
    }
    if (from->last != NULL) {
        end_sequence(from->context);
    }
    for (coppice_block *data = from->last; data != NULL; data = data->previous) {
        end_promise(data);
        freed += unregister_handle(data, data->handle) + unregister_handle(data, data->scratch);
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

int coppice_block_owner(const coppice_block *block)
{
    return block != NULL ? block->owner : -1;
}

int64_t coppice_block_bytes(const coppice_block *block)
{
    return block != NULL ? block->bytes : 0;
}

coppice_context *block_context(const coppice_block *data)
{
    return data->context;
}

void block_lend(coppice_block *data, int64_t *version)
{
    data->user = LIBRARY_AND_PROGRAM;
    data->label = ++data->context->programs_blocks;
    data->is_chatty = true;
    data->version = version;
}

bool block_is_local(const coppice_block *data)
{
    return data->owner == EVERY_RANK || owner_is_local(data->context, data->owner);
}

static void register_handle(coppice_block *data, starpu_data_handle_t *handle, bool is_copy)
{
    end_sequence(data->context);
    context_wake(data->context);
    if (*handle == NULL) {
        end_promise(data);
        *handle = heap_register(data->bytes, is_copy);
    }
}

static void register_block(coppice_block *data)
{
    register_handle(data, &data->handle, !data->is_chatty && !block_is_local(data));
}

static void release_at_once(void *acquired)
{
    coppice_block *data = acquired;
    coppice_context *context = data->context;
    starpu_data_release(data->handle);
    context_note_finished(context);
}

/* A write that writes nothing: what follows it waits for what came before. */
static void submit_barrier(coppice_block *data)
{
    data->fences++;
    context_note_started(data->context);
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
        register_block(data);
        submit_barrier(data);
        data->has_content = data->is_blank = true;
    }
    return keep_as_fault(&data->context->failures, block_check_content(data, reader));
}

void block_fence(coppice_block *data)
{
    if (data->has_team) {
        register_block(data);
        submit_barrier(data);
    }
}

starpu_data_handle_t block_handle(coppice_block *data)
{
    register_block(data);
    block_fence(data);
    data->has_team = false;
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
        register_handle(data, &data->scratch, false);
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

void block_note_write(coppice_block *data)
{
    block_drop_copies(data);
    data->has_content = block_is_local(data);
    data->is_blank = false;
    if (data->version != NULL) {
        ++*data->version;
    }
}

static void post(void *acquired)
{
    sem_post(acquired);
}

/* Asleep: starpu_data_acquire spins, and loses a whole time slice to each worker that it yields to.
 */
static void acquire(coppice_block *data, int node, coppice_mode mode)
{
    sem_t acquired;
    sem_init(&acquired, 0, 0);
    starpu_data_acquire_on_node_cb(block_handle(data), node, (enum starpu_data_access_mode)mode,
                                   post, &acquired);
    while (sem_wait(&acquired) != 0) {
    }
    sem_destroy(&acquired);
}

void *block_open(coppice_block *data, coppice_mode mode)
{
    acquire(data, STARPU_MAIN_RAM, mode);
    if (mode != COPPICE_READ) {
        block_note_write(data);
    }
    return starpu_data_handle_to_pointer(data->handle, STARPU_MAIN_RAM);
}

void block_close(coppice_block *data)
{
    starpu_data_release(data->handle);
}

void read_block(coppice_block *data, void *copy, size_t bytes)
{
    if (bytes > 0) {
        memcpy(copy, block_open(data, COPPICE_READ), bytes);
        block_close(data);
    }
}

void read_everywhere(coppice_block *data, void *copy, size_t bytes)
{
    if (block_is_local(data)) {
        read_block(data, copy, bytes);
    }
    broadcast(data->context, coppice_owner_rank(data->context, data->owner), copy, (int64_t)bytes);
}

void block_fill(coppice_block *data, const void *content, int64_t bytes)
{
    char *memory = block_open(data, COPPICE_WRITE);
    if (bytes > 0) {
        memcpy(memory, content, (size_t)bytes);
    }
    memset(memory + bytes, 0, (size_t)(data->bytes - bytes));
    block_close(data);
}

void block_wait(coppice_block *data)
{
    acquire(data, STARPU_ACQUIRE_NO_NODE, COPPICE_READ_WRITE);
    starpu_data_release_on_node(data->handle, STARPU_ACQUIRE_NO_NODE);
}

void block_transfer(coppice_block *data, int rank, int priority)
{
    coppice_context *context = data->context;
    int source = data->owner == EVERY_RANK ? rank : context->owners[data->owner].rank;
    unsigned char bit = (unsigned char)(1U << (unsigned)(rank % CHAR_BIT));
    if (source == rank) {
        return;
    }
    if (source == context->rank && !(data->sent_to[rank / CHAR_BIT] & bit)) {
        data->sent_to[rank / CHAR_BIT] |= bit;
        context->bytes_sent += data->bytes;
        if (!data->has_content) {
            (void)block_require_content(data, "a transfer");
        }
        trace_transfer(data, rank, true);
        transport_send(context, block_handle(data), rank, priority);
    } else if (rank == context->rank && !data->has_content) {
        data->has_content = true;
        trace_transfer(data, source, false);
        transport_receive(context, block_handle(data), source);
    }
}

static void free_content(coppice_block *data)
{
    if (data->has_content && !session_is_forked()) {
        starpu_data_invalidate_submit(block_handle(data));
        data->has_content = false;
    }
}

void block_drop_copies(coppice_block *data)
{
    memset(data->sent_to, 0, rank_bitmap_bytes(data->context));
    if (!block_is_local(data)) {
        free_content(data);
    }
}

void block_discard(coppice_block *data)
{
    block_drop_copies(data);
    free_content(data);
}

static unsigned memory_node_of(const coppice_context *context, int owner)
{
    return starpu_worker_get_memory_node(
        (unsigned)session_get()->gpus[context->owners[owner].gpu].streams[0]);
}

static void evict_from_gpu(void *arrived)
{
    coppice_block *data = arrived;
    /* If it is busy it stays, stale, until StarPU wants the room. */
    (void)starpu_data_evict_from_node(data->handle, memory_node_of(data->context, data->owner));
    release_at_once(data);
}

void block_retire(coppice_block *data)
{
    context_note_started(data->context);
    starpu_data_acquire_cb(block_handle(data), STARPU_RW, evict_from_gpu, data);
}

void prepare_to_spill(coppice_context *context, int owner, int64_t host_bytes)
{
    context_wake(context);
    heap_reserve(memory_node_of(context, owner), INT64_MAX);
    heap_reserve(STARPU_MAIN_RAM, host_bytes);
}
