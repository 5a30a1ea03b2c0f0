#include "runtime/machine/device.h"

#include "runtime/status.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <pthread.h>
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

static coppice_status status_of(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? COPPICE_OUT_OF_MEMORY : COPPICE_RUNTIME_FAULT;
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
        gpu.multiprocessors = properties.multiProcessorCount;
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
        return FAIL(status_of(error), "cannot use GPU %d: %s (STARPU_NCUDA=0 runs without it)",
                    device, cudaGetErrorString(error));
    }
    *bytes = (int64_t)available;
    return COPPICE_OK;
}

int device_current(void)
{
    int device = -1;
    return succeeded(cudaGetDevice(&device)) ? device : -1;
}

/* The driver's calls that the runtime has none for. */
static int (*get_context_state)(int device, unsigned *flags, int *is_active);
static int (*get_current_context)(void **context);

static void find_driver_call(const char *name, void **call)
{
#if CUDART_VERSION >= 12050
    (void)succeeded(cudaGetDriverEntryPointByVersion(name, call, 12000, cudaEnableDefault, NULL));
#else
    (void)succeeded(cudaGetDriverEntryPoint(name, call, cudaEnableDefault, NULL));
#endif
}

static void find_driver_calls(void)
{
    find_driver_call("cuDevicePrimaryCtxGetState", (void **)&get_context_state);
    find_driver_call("cuCtxGetCurrent", (void **)&get_current_context);
}

static void require_driver_calls(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_driver_calls);
}

static bool is_open(int device)
{
    require_driver_calls();
    unsigned flags = 0;
    int is_active = 0;
    return get_context_state == NULL || get_context_state(device, &flags, &is_active) != 0 ||
           is_active;
}

void device_return_to(int device)
{
    if (device != device_current() && is_open(device)) {
        (void)succeeded(cudaSetDevice(device));
    }
}

void device_avoid_unopened(void)
{
    int worker = starpu_worker_get_by_type(STARPU_CUDA_WORKER, 0);
    if (worker >= 0 && !is_open(device_current())) {
        (void)succeeded(cudaSetDevice(starpu_worker_get_devid(worker)));
    }
}

void *device_allocate_shared(size_t bytes)
{
    void *memory = NULL;
    device_avoid_unopened();
    if (!succeeded(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped))) {
        set_message("out of pinned host memory");
        return NULL;
    }
    return memory;
}

void device_free_shared(void *memory)
{
    device_avoid_unopened();
    (void)succeeded(cudaFreeHost(memory));
}

bool device_pin(void *memory, size_t bytes)
{
    device_avoid_unopened();
    return succeeded(cudaHostRegister(memory, bytes, cudaHostRegisterPortable));
}

void device_unpin(void *memory)
{
    (void)succeeded(cudaHostUnregister(memory));
}

static cudaError_t await(void *stream)
{
    return stream == COPPICE_ANY_STREAM ? cudaDeviceSynchronize() : cudaStreamSynchronize(stream);
}

/* Each GPU has default streams of its own, and the current one may write to another's memory. */
static cudaError_t await_writers(int holder, void *stream)
{
    int current = device_current();
    cudaError_t error = is_open(current) ? await(stream) : cudaSuccess;
    if (error == cudaSuccess && holder != current) {
        error = cudaSetDevice(holder);
        error = error == cudaSuccess ? await(stream) : error;
        device_return_to(current);
    }
    return error;
}

coppice_status device_accept_array(const void *array, coppice_memory memory, void *stream)
{
    if (memory == COPPICE_HOST) {
        return COPPICE_OK;
    }
    device_avoid_unopened();
    struct cudaPointerAttributes found;
    if (memory != COPPICE_DEVICE || !succeeded(cudaPointerGetAttributes(&found, array)) ||
        found.type == cudaMemoryTypeUnregistered) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "an array is not in the memory of a GPU, as stated");
    }
    cudaError_t error = await_writers(found.device, stream);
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
    device_avoid_unopened();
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
    *state = (device_worker){blas, stream, event, NULL};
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

coppice_status device_end_task(device_worker *state, const coppice_worker *self)
{
    order_after(state, starpu_cuda_get_local_stream(), self->stream);
    return device_check_launches();
}

static void *current_context(void)
{
    void *context = NULL;
    require_driver_calls();
    return get_current_context != NULL && get_current_context(&context) == 0 ? context : NULL;
}

bool device_launcher_create(device_worker *launcher)
{
    bool created =
        device_worker_create(launcher) &&
        cublasSetStream(launcher->blas, launcher->urgent_stream) == CUBLAS_STATUS_SUCCESS;
    launcher->driver_context = current_context();
    return created && launcher->driver_context != NULL;
}

bool device_join_launcher(const device_worker *launcher, int device)
{
    if (current_context() == NULL) {
        (void)succeeded(cudaSetDevice(device));
    }
    return current_context() == launcher->driver_context && cudaPeekAtLastError() == cudaSuccess;
}

static coppice_status status_of_kernels(cudaError_t error)
{
    return succeeded(error)
               ? COPPICE_OK
               : FAIL(status_of(error), "a GPU task failed: %s", cudaGetErrorString(error));
}

coppice_status device_check_launches(void)
{
    return status_of_kernels(cudaGetLastError());
}

coppice_status device_await_launches(const device_worker *launcher)
{
    return status_of_kernels(cudaStreamSynchronize(launcher->urgent_stream));
}

coppice_status device_read_launched(const device_worker *launcher, void *to, const void *from,
                                    size_t bytes)
{
    TRY(status_of_kernels(
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, launcher->urgent_stream)));
    return device_await_launches(launcher);
}
