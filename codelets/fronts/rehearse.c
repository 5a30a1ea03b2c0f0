#include "codelets/fronts/rehearse.h"

#include "runtime/machine/owners.h"
#include "runtime/tasks/task.h"

static const coppice_codelet rehearse_codelet = {.name = "rehearse products",
                                                 .cuda = IF_CUDA(rehearse_cuda)};

void submit_rehearsal(store *home, arithmetic kind)
{
    coppice_context *context = home->context;
    int64_t bytes =
        (int64_t)sizeof(double) * width_of(kind) * 2 * REHEARSED_ORDER * REHEARSED_ORDER;
    for (int o = 0; o < coppice_owner_count(context) && bytes <= task_memory_limit(context); o++) {
        bool is_own_gpu = owner_is_local(context, o) && owner_at(context, o)->gpu >= 0;
        coppice_block *tiles = is_own_gpu ? block_create(home, o, bytes) : NULL;
        if (tiles != NULL) {
            submit_task(context, &(coppice_task){&rehearse_codelet,
                                                 {{tiles, COPPICE_WRITE}},
                                                 COPPICE_ARGUMENTS(kind)});
            block_discard(tiles);
        }
    }
}
