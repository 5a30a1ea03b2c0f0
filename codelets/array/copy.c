#include "codelets/array/copy.h"

#include "runtime/machine/device.h"
#include "runtime/status.h"

#include <string.h>

bool copy_on_core(const coppice_worker *self, byte_copy copy, coppice_memory memory)
{
    if (copy.bytes > 0 && copy_now(copy.to, copy.from, memory, (int64_t)copy.bytes) != COPPICE_OK) {
        worker_fault(self, "cannot copy the caller's device array");
        return false;
    }
    return true;
}

byte_copy copy_of_run(const copy_arguments *copy, void *data, int64_t run)
{
    char *ours = (char *)data + copy->our_start + run * copy->our_stride;
    char *theirs = copy->theirs + run * copy->their_stride;
    return (byte_copy){copy->inward ? ours : theirs, copy->inward ? theirs : ours,
                       (size_t)copy->run_bytes};
}

static void copy_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const copy_arguments *copy = arguments;
    for (int32_t run = 0; run < copy->runs; run++) {
        copy_on_core(self, copy_of_run(copy, data[0], run), copy->memory);
    }
}

static const coppice_codelet copy_codelet = {"copy", copy_cpu, IF_CUDA(copy_cuda),
                                             .never_skipped = true};

static void submit_copy(coppice_context *context, coppice_block *ours, coppice_mode mode,
                        copy_arguments copy)
{
    copy.inward = mode != COPPICE_READ;
    submit_task(context,
                &(coppice_task){&copy_codelet,
                                {{ours, mode}},
                                COPPICE_ARGUMENTS(copy),
                                .cost = {.bytes = 2.0 * (double)copy.run_bytes * copy.runs}});
}

static copy_arguments runs_of_rows(array ours, caller_rows caller)
{
    return (copy_arguments){(char *)caller.values,
                            caller.memory,
                            .runs = ours.columns,
                            .run_bytes = array_bytes(caller.count, 1),
                            .our_start = array_bytes(caller.first, 1),
                            .our_stride = array_bytes(ours.rows, 1),
                            .their_stride = array_bytes(caller.stride, 1)};
}

void submit_copy_in(coppice_context *context, array target, caller_rows from)
{
    submit_copy(context, target.data,
                from.count == target.rows ? COPPICE_WRITE : COPPICE_READ_WRITE,
                runs_of_rows(target, from));
}

void submit_copy_out(coppice_context *context, array source, caller_rows to)
{
    submit_copy(context, source.data, COPPICE_READ, runs_of_rows(source, to));
}

void submit_bytes_in(coppice_context *context, coppice_block *target, const void *from,
                     coppice_memory memory, int64_t bytes)
{
    submit_copy(context, target, COPPICE_WRITE,
                (copy_arguments){(char *)from, memory, .runs = bytes > 0, .run_bytes = bytes});
}

void submit_bytes_out(coppice_context *context, coppice_block *source, int64_t start, void *to,
                      coppice_memory memory, int64_t bytes)
{
    submit_copy(
        context, source, COPPICE_READ,
        (copy_arguments){to, memory, .runs = bytes > 0, .run_bytes = bytes, .our_start = start});
}

coppice_status accept_caller_array(const void *values, coppice_memory memory, void *stream)
{
    if (values == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "an array that should have elements is NULL");
    }
    return device_accept_array(values, memory, stream);
}

coppice_status copy_now(void *to, const void *from, coppice_memory memory, int64_t bytes)
{
    if (memory == COPPICE_HOST) {
        memcpy(to, from, (size_t)bytes);
    } else if (!device_copy(to, from, (size_t)bytes)) {
        return FAIL(COPPICE_RUNTIME_FAULT, "cannot copy the caller's device array");
    }
    return COPPICE_OK;
}
