/* The blocks that a program makes for itself, each in a store of its own. */
#include "runtime/context.h"
#include "runtime/data/block.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <coppice/starpu.h>

static coppice_status check_description(coppice_context *context, int owner, int64_t bytes)
{
    int64_t first[2] = {owner, bytes};
    broadcast(context, 0, first, sizeof first);
    if (owner != first[0] || bytes != first[1]) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the ranks disagree on a block's owner or size");
    }
    if (coppice_owner_rank(context, owner) < 0 || bytes < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "a block of %lld bytes with owner %d: sizes start at 0, and the owners are 0 "
                    "to %d",
                    (long long)bytes, owner, context->owner_count - 1);
    }
    return COPPICE_OK;
}

static coppice_status describe(store *home, int owner, int64_t bytes, coppice_block **block)
{
    TRY(check_description(home->context, owner, bytes));
    if (block == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the place for the block is NULL");
    }
    store *kept = NEW(&home->memory, store, 1);
    coppice_block *created = block_create(home, owner, bytes);
    if (created != NULL && kept != NULL) {
        *kept = *home;
        created->home = kept;
        created->user = PROGRAM_ALONE;
    }
    return store_status(home);
}

coppice_status coppice_block_create(coppice_context *context, int owner, int64_t bytes,
                                    coppice_block **block)
{
    if (block != NULL) {
        *block = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    TRY(enter_call(context));
    store home = {.context = context, .is_chatty = true};
    coppice_status status = agree(context, describe(&home, owner, bytes, block));
    if (status == COPPICE_OK) {
        status = require_memory(context, "the block",
                                owner_is_local(context, owner) ? (double)bytes : 0);
    }
    if (status == COPPICE_OK && block != NULL) {
        *block = home.last;
        (*block)->label = ++context->programs_blocks;
        if (owner_is_local(context, owner) && context->owners[owner].gpu < 0) {
            block_promise_memory(*block);
        }
    } else {
        store_release(&home);
    }
    return status;
}

void coppice_block_free(coppice_block *block)
{
    if (block != NULL && block->user == PROGRAM_ALONE) {
        store home = *block->home; /* which lies in its own memory */
        start_freeing(home.context);
        store_release(&home);
        finish_freeing(home.context);
    }
}

static coppice_status check_content(const coppice_block *block, const void *content, int64_t bytes)
{
    if (bytes < 0 || bytes > block->bytes || (content == NULL && bytes > 0)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the content is NULL, or its %lld bytes do not fit a block of %lld",
                    (long long)bytes, (long long)block->bytes);
    }
    return COPPICE_OK;
}

coppice_status coppice_block_set(coppice_block *block, const void *content, int64_t bytes)
{
    if (block == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the block is NULL");
    }
    bool is_local = block->is_local;
    TRY(agree(block->context, is_local ? check_content(block, content, bytes) : COPPICE_OK));
    if (is_local) {
        block_fill(block, content, bytes);
    } else {
        block_note_write(block);
    }
    return finish_call(block->context, COPPICE_OK);
}

static coppice_status share_content(coppice_block *block, void *content, int64_t bytes)
{
    coppice_context *context = block->context;
    TRY(agree(context, check_content(block, content, bytes)));
    /* The least of the complements is the complement of the greatest. */
    if (lowest_of_all(context, (uint64_t)bytes) != highest_of_all(context, (uint64_t)bytes)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the ranks ask for different numbers of bytes");
    }
    if (block->is_local) {
        (void)block_require_content(block, "coppice_block_get");
    }
    TRY(settle(context));
    read_everywhere(block, content, (size_t)bytes);
    return COPPICE_OK;
}

coppice_status coppice_block_get(coppice_block *block, void *content, int64_t bytes)
{
    if (block == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the block is NULL");
    }
    return finish_call(block->context, share_content(block, content, bytes));
}

coppice_status coppice_block_starpu_handle(coppice_block *block, coppice_mode mode,
                                           starpu_data_handle_t *handle)
{
    if (block == NULL || handle == NULL || mode < COPPICE_READ || mode > COPPICE_READ_WRITE) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the block or the place for its handle is NULL, or the mode is not read, write "
                    "or both");
    }
    *handle = NULL;
    if (!only_submitting(block->context)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "a handle is to be had only between coppice_begin and coppice_end");
    }
    TRY(enter_call(block->context));
    coppice_status status = COPPICE_OK;
    if (block->is_local) {
        status = mode & COPPICE_READ ? block_require_content(block, "a StarPU task") : COPPICE_OK;
        *handle = block_handle(block);
    }
    if (mode & COPPICE_WRITE) {
        block_note_write(block);
    }
    return status;
}
