#include "runtime/device.h"

#include "runtime/context.h"
#include "runtime/status.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <starpu.h>
#include <stdio.h>
#include <string.h>

/* Clears the error, so that the host does not find ours as its own. */
static bool succeeded(cudaError_t error)
{
    if (error != cudaSuccess) {
        (void)cudaGetLastError();
    }
    return error == cudaSuccess;
}

int device_count(void)
{
    int count = 0;
    return succeeded(cudaGetDeviceCount(&count)) ? count : 0;
}

int device_toolkit_version(void)
{
    return CUDART_VERSION;
}

device_description device_describe(int device)
{
    device_description gpu = {0};
    struct cudaDeviceProp properties;
    if (succeeded(cudaGetDeviceProperties(&properties, device))) {
        memcpy(gpu.id.bytes, properties.uuid.bytes, sizeof gpu.id.bytes);
        snprintf(gpu.name, sizeof gpu.name, "%.63s", properties.name);
        snprintf(gpu.bus_id, sizeof gpu.bus_id, "%04x:%02x:%02x.0",
                 (unsigned)properties.pciDomainID, (unsigned)properties.pciBusID,
                 (unsigned)properties.pciDeviceID);
    }
    return gpu;
}

coppice_status device_free_memory(int device, int64_t *bytes)
{
    size_t available = 0;
    size_t total = 0;
    cudaError_t error = cudaSetDevice(device);
    error = error == cudaSuccess ? cudaMemGetInfo(&available, &total) : error;
    if (!succeeded(error)) {
        return FAIL(error == cudaErrorMemoryAllocation ? COPPICE_OUT_OF_MEMORY
                                                       : COPPICE_RUNTIME_FAULT,
                    "cannot use GPU %d: %s (STARPU_NCUDA=0 runs without it)", device,
                    cudaGetErrorString(error));
    }
    *bytes = (int64_t)available;
    return COPPICE_OK;
}

int device_current(void)
{
    int device = -1;
    return succeeded(cudaGetDevice(&device)) ? device : -1;
}

void device_select(int device)
{
    /* Selecting a GPU takes memory on it, so leave the default one alone. */
    if (device != device_current()) {
        (void)succeeded(cudaSetDevice(device));
    }
}

void *device_allocate_shared(size_t bytes)
{
    void *memory = NULL;
    if (!succeeded(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped))) {
        set_message("out of pinned host memory");
        return NULL;
    }
    return memory;
}

void device_free_shared(void *memory)
{
    (void)succeeded(cudaFreeHost(memory));
}

coppice_status device_accept_array(const void *array, coppice_memory memory, void *stream)
{
    if (memory == COPPICE_HOST) {
        return COPPICE_OK;
    }
    struct cudaPointerAttributes found;
    if (memory != COPPICE_DEVICE || !succeeded(cudaPointerGetAttributes(&found, array)) ||
        found.type == cudaMemoryTypeUnregistered) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "an array is not in the memory of a GPU, as stated");
    }
    cudaError_t error = cudaStreamSynchronize(stream);
    return succeeded(error) ? COPPICE_OK
                            : FAIL(COPPICE_RUNTIME_FAULT, "the caller's stream failed: %s",
                                   cudaGetErrorString(error));
}

int device_holding(const void *array)
{
    struct cudaPointerAttributes found;
    return succeeded(cudaPointerGetAttributes(&found, array)) && found.type == cudaMemoryTypeDevice
               ? found.device
               : -1;
}

bool device_copy(void *to, const void *from, size_t bytes)
{
    return succeeded(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread)) &&
           succeeded(cudaStreamSynchronize(cudaStreamPerThread));
}

bool device_worker_create(device_worker *state)
{
    int lowest = 0;
    int highest = 0;
    cublasHandle_t blas = NULL;
    cudaStream_t stream = NULL;
    cudaEvent_t event = NULL;
    (void)starpu_cuda_get_local_stream(); /* or StarPU warns that tasks do not use it */
    bool created =
        succeeded(cudaDeviceGetStreamPriorityRange(&lowest, &highest)) &&
        succeeded(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest)) &&
        succeeded(cudaEventCreateWithFlags(&event, cudaEventDisableTiming)) &&
        cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS;
    *state = (device_worker){blas, stream, event};
    return created;
}

void device_worker_free(device_worker *state)
{
    if (state->blas != NULL) {
        cublasDestroy(state->blas);
    }
    if (state->event != NULL) {
        cudaEventDestroy(state->event);
    }
    if (state->urgent_stream != NULL) {
        cudaStreamDestroy(state->urgent_stream);
    }
    *state = (device_worker){0};
}

static void order_after(device_worker *state, cudaStream_t later, cudaStream_t earlier)
{
    if (later != earlier) {
        cudaEventRecord(state->event, earlier);
        cudaStreamWaitEvent(later, state->event, 0);
    }
}

void device_begin_task(device_worker *state, bool urgent, coppice_worker *self)
{
    (void)cudaGetLastError(); /* StarPU leaves the failures of its own allocations behind */
    cudaStream_t own = starpu_cuda_get_local_stream();
    self->stream = urgent ? state->urgent_stream : own;
    self->blas = state->blas;
    order_after(state, self->stream, own);
    cublasSetStream(state->blas, self->stream);
}

void device_end_task(device_worker *state, const coppice_worker *self)
{
    order_after(state, starpu_cuda_get_local_stream(), self->stream);
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) {
        char message[MESSAGE_CAPACITY];
        snprintf(message, sizeof message, "a GPU task failed: %s", cudaGetErrorString(error));
        note_fault(&self->context->failures,
                   error == cudaErrorMemoryAllocation ? COPPICE_OUT_OF_MEMORY
                                                      : COPPICE_RUNTIME_FAULT,
                   message);
    }
}

void device_wait_for_task(void)
{
    cudaStreamSynchronize(starpu_cuda_get_local_stream());
}
