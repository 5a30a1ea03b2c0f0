#include "runtime/data/block.h"

#include "runtime/context.h"
#include "runtime/data/at_hand.h"
#include "runtime/data/block_handle.h"
#include "runtime/data/heap.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"
#include "runtime/tasks/traced.h"

#include <semaphore.h>
#include <string.h>

coppice_block *block_create_filled(store *from, int owner, const void *content, int64_t bytes)
{
    coppice_block *data = block_create(from, owner, bytes);
    if (data != NULL) {
        block_fill(data, content, bytes);
    }
    return data;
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

void block_fence(coppice_block *data)
{
    data->has_team &= !data->context->at_hand.is_at_rest;
    if (data->has_team) {
        submit_barrier(data);
    }
}

void block_note_write(coppice_block *data)
{
    block_drop_copies(data);
    data->has_content = data->is_local;
    data->is_blank = false;
    if (data->version != NULL) {
        ++*data->version;
    }
}

static void post(void *acquired)
{
    sem_post(acquired);
}

/* It sleeps: starpu_data_acquire spins, and loses a time slice to each worker that it yields to. */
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
    void *memory = open_at_hand(data, mode);
    if (memory == NULL) {
        acquire(data, STARPU_MAIN_RAM, mode);
        memory = starpu_data_handle_to_pointer(data->handle, STARPU_MAIN_RAM);
    }
    if (mode != COPPICE_READ) {
        block_note_write(data);
    }
    data->opens++;
    return memory;
}

void block_close(coppice_block *data)
{
    data->opens--;
    if (!close_at_hand(data)) {
        starpu_data_release(data->handle);
    }
}

void read_block(coppice_block *data, void *copy, size_t bytes)
{
    if (bytes > 0 && !read_from_gpu(data, copy, bytes)) {
        memcpy(copy, block_open(data, COPPICE_READ), bytes);
        block_close(data);
    }
}

void read_everywhere(coppice_block *data, void *copy, size_t bytes)
{
    if (data->is_local) {
        read_block(data, copy, bytes);
    }
    transport_broadcast(data->context->transport, coppice_owner_rank(data->context, data->owner),
                        copy, (int64_t)bytes);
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
    if (data->context->at_hand.is_at_rest && data->user == LIBRARY_ALONE) {
        let_go(data->context);
        return;
    }
    acquire(data, STARPU_ACQUIRE_NO_NODE, COPPICE_READ_WRITE);
    starpu_data_release_on_node(data->handle, STARPU_ACQUIRE_NO_NODE);
}

static void trace_transfer(coppice_context *context, int64_t block, int peer, bool is_sent)
{
    int64_t count = context->transfer_count;
    /* The list grows whenever its count is 0 or a power of two. */
    if ((count & (count - 1)) == 0) {
        traced_transfer *grown = reallocate(context->transfers, 2 * count + 1, sizeof *grown);
        if (grown == NULL) {
            context->trace_has_gap = true;
            return;
        }
        context->transfers = grown;
    }
    context->transfers[context->transfer_count++] =
        (traced_transfer){context->traced_count, block, context->rank, peer, is_sent};
}

static unsigned memory_node_of(const coppice_context *context, int owner)
{
    return starpu_worker_get_memory_node(
        (unsigned)session_get()->gpus[context->owners[owner].gpu].streams[0]);
}

static void release_on_gpu(void *acquired)
{
    coppice_block *data = acquired;
    coppice_context *context = data->context;
    starpu_data_release_on_node(data->handle,
                                (int)memory_node_of(context, first_local_owner(context)));
    backlog_remove(&context->unfinished, OTHER_WORK);
}

/* Where MPI reaches a GPU's memory, StarPU-MPI receives a block wherever that has memory already.
 * A receive holds it from the moment that it is posted, so the GPU gets only the large ones, and
 * only as many as leave its tasks their room. */
static void choose_landing(coppice_block *data)
{
    enum { SMALLEST_DIRECT = 256 << 10, PART_OF_BUDGET = 8 };
    coppice_context *context = data->context;
    int owner = first_local_owner(context);
    bool is_direct =
        session_get()->gpu_count == 1 && data->bytes >= SMALLEST_DIRECT &&
        context->bytes_landing + data->bytes <= context->owners[owner].memory / PART_OF_BUDGET;
    context->bytes_landing += is_direct ? data->bytes : 0;
    backlog_add(&context->unfinished, OTHER_WORK);
    starpu_data_acquire_on_node_cb(
        block_handle(data), is_direct ? (int)memory_node_of(context, owner) : STARPU_MAIN_RAM,
        STARPU_W, is_direct ? release_on_gpu : release_at_once, data);
}

static void post_transfer(coppice_block *data, int peer, bool is_sent, int priority)
{
    coppice_context *context = data->context;
    if (context->options.trace) {
        trace_transfer(context, data->number, peer, is_sent);
    }
    if (!is_sent && session_get()->mpi_reaches_gpus) {
        choose_landing(data);
    }
    transport_post(context->transport, block_handle(data), peer, is_sent, priority,
                   &context->unfinished);
}

void block_transfer(coppice_block *data, int rank, int priority)
{
    coppice_context *context = data->context;
    int source = data->owner == EVERY_RANK ? rank : context->owners[data->owner].rank;
    unsigned char bit = (unsigned char)(1U << (unsigned)(rank % CHAR_BIT));
    if (source == rank) {
        return;
    }
    /* The sender knows by its bit that a copy is there already, and the receiver by has_content. */
    if (source == context->rank && !(data->sent_to[rank / CHAR_BIT] & bit)) {
        data->sent_to[rank / CHAR_BIT] |= bit;
        context->bytes_sent += data->bytes;
        if (!data->has_content) {
            (void)block_require_content(data, "a transfer");
        }
        post_transfer(data, rank, true, priority);
    } else if (rank == context->rank && !data->has_content) {
        data->has_content = true;
        post_transfer(data, source, false, priority);
    }
}

static void free_content(coppice_block *data)
{
    /* To get the memory again would take the workers, and longer than the task. */
    enum { LARGEST_KEPT = 16 << 20 };
    bool keeps_memory = (data->was_at_hand && data->bytes <= LARGEST_KEPT) ||
                        (data->plain != NULL && data->handle == NULL);
    if (data->has_content && !session_is_forked()) {
        if (!keeps_memory) {
            starpu_data_invalidate_submit(block_handle(data));
        }
        data->has_content = false;
    }
}

void block_drop_copies(coppice_block *data)
{
    memset(data->sent_to, 0, rank_bitmap_bytes(data->context->ranks));
    if (!data->is_local) {
        free_content(data);
    }
}

void block_discard(coppice_block *data)
{
    block_drop_copies(data);
    free_content(data);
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
    starpu_data_handle_t handle = block_handle(data);
    backlog_add(&data->context->unfinished, OTHER_WORK);
    starpu_data_acquire_cb(handle, STARPU_RW, evict_from_gpu, data);
}

void prepare_to_spill(coppice_context *context, int owner, int64_t host_bytes)
{
    context_wake(context);
    heap_reserve(memory_node_of(context, owner), INT64_MAX);
    heap_reserve(STARPU_MAIN_RAM, host_bytes);
}
