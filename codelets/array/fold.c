#include "codelets/array/fold.h"

#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"
#include "runtime/tasks/task.h"

static void fold_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const fold_arguments *fold = arguments;
    fold_arrays arrays = fold_arrays_of(data);
    for (int64_t i = 0; i < fold->count; i++) {
        fold_element(fold, &arrays, i);
    }
}

static const coppice_codelet fold_codelet = {
    .name = "reduce", .cpu = fold_cpu, .cuda = IF_CUDA(fold_cuda)};

static coppice_status check_blocks(const coppice_block *result, coppice_reduction reduction,
                                   coppice_block *const *blocks, int count)
{
    if ((unsigned)reduction > COPPICE_MAX || blocks == NULL || count < 1) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a reduction is of an unknown kind, or of no blocks");
    }
    for (int b = 0; b < count; b++) {
        if (blocks[b] == result || coppice_block_bytes(blocks[b]) != coppice_block_bytes(result)) {
            return FAIL(
                COPPICE_INVALID_ARGUMENT,
                "block %d of a reduction is NULL, is the result, or differs from it in size", b);
        }
    }
    return COPPICE_OK;
}

typedef coppice_status task_submitter(coppice_context *context, const coppice_task *work);

static coppice_status submit_folds(task_submitter *submit, coppice_block *result,
                                   coppice_reduction reduction, coppice_block *const *blocks,
                                   int count)
{
    coppice_context *context = block_context(result);
    int64_t bytes = coppice_block_bytes(result);
    /* A task needs its sources and the result in memory at once. */
    int64_t fitting = task_memory_limit(context) / bytes - 1;
    int most = fitting < 1 ? 1 : fitting < SOURCES_PER_FOLD ? (int)fitting : SOURCES_PER_FOLD;
    coppice_status status = COPPICE_OK;
    for (int done = 0; done < count; done += most) {
        fold_arguments fold = {bytes / (int64_t)sizeof(double),
                               count - done < most ? count - done : most, done > 0, reduction};
        coppice_task work = {&fold_codelet,
                             {{result, done > 0 ? COPPICE_READ_WRITE : COPPICE_WRITE}},
                             COPPICE_ARGUMENTS(fold),
                             .cost = {.bytes = (double)bytes * (fold.sources + 1)}};
        for (int s = 0; s < fold.sources; s++) {
            work.operands[s + 1] = (coppice_operand){blocks[done + s], COPPICE_READ};
        }
        coppice_status submitted = submit(context, &work);
        status = submitted != COPPICE_OK ? submitted : status;
    }
    return status;
}

void submit_reduction(coppice_block *result, coppice_reduction reduction,
                      coppice_block *const *blocks, int count)
{
    (void)submit_folds(submit_task, result, reduction, blocks, count);
}

coppice_status coppice_reduce(coppice_block *result, coppice_reduction reduction,
                              coppice_block *const *blocks, int count)
{
    if (result == NULL) {
        return refuse_without_context("the result of a reduction is NULL");
    }
    TRY(refuse_submission(block_context(result), check_blocks(result, reduction, blocks, count)));
    return submit_folds(coppice_submit, result, reduction, blocks, count);
}
