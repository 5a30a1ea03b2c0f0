#include "algorithms/distribution/fill.h"

#include "codelets/array/copy.h"
#include "runtime/call.h"
#include "runtime/machine/device.h"
#include "runtime/machine/owners.h"

#include <string.h>

/* A multiple of 8, to which the sizes of blocks are rounded. */
enum { MOST_BYTES_WITHOUT_A_TASK = 32 << 10 };

coppice_block *start_filling(store *from, int owner, const void *content, int64_t bytes)
{
    if (bytes <= MOST_BYTES_WITHOUT_A_TASK) {
        return block_create_filled(from, owner, content, bytes);
    }
    coppice_block *data = block_create(from, owner, bytes);
    if (data != NULL) {
        submit_bytes_in(from->context, data, content, COPPICE_HOST, bytes);
    }
    return data;
}

void finish_filling(coppice_block *data)
{
    if (data != NULL && coppice_block_bytes(data) > MOST_BYTES_WITHOUT_A_TASK) {
        block_wait(data);
    }
}

void clear_block(coppice_block *data)
{
    memset(block_open(data, COPPICE_WRITE), 0, (size_t)coppice_block_bytes(data));
    block_close(data);
}

void *pin_for_filling(const coppice_context *context, void *content, int64_t bytes)
{
    /* It then has its pages to itself. */
    enum { LEAST_BYTES = 4 * HUGE_PAGE };
    bool pays = content != NULL && bytes >= LEAST_BYTES &&
                owner_at(context, first_local_owner(context))->gpu >= 0;
    return pays && device_pin(content, (size_t)bytes) ? content : NULL;
}

void unpin_after_filling(coppice_context *context, void *pinned)
{
    if (pinned != NULL) {
        wait_for_tasks(context);
        device_unpin(pinned);
    }
}
