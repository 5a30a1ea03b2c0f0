#include "tests/support/device.h"

#include "tests/support/job.h"

#ifdef HAVE_CUDA
#include <cuda_runtime_api.h>

#define ON_DEVICE(call) require_success(call, #call)

static void require_success(cudaError_t error, const char *call)
{
    if (error != cudaSuccess) {
        job_abort("%s: %s", call, cudaGetErrorString(error));
    }
}
#else
#define ON_DEVICE(call) job_abort("%s: this build has no CUDA", #call)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

bool device_is_present(void)
{
    int count = 0;
#ifdef HAVE_CUDA
    if (cudaGetDeviceCount(&count) != cudaSuccess) {
        return false;
    }
#endif
    return count > 0;
}

const char *device_name(void)
{
#ifdef HAVE_CUDA
    static struct cudaDeviceProp properties;
    ON_DEVICE(cudaGetDeviceProperties(&properties, 0));
    return properties.name;
#else
    return "";
#endif
}

size_t device_free_bytes(void)
{
    size_t free_and_total[2] = {0, 0};
    ON_DEVICE(cudaMemGetInfo(&free_and_total[0], &free_and_total[1]));
    return free_and_total[0];
}

void *device_allocate(size_t bytes)
{
    void *device = NULL;
    ON_DEVICE(cudaMalloc(&device, bytes > 0 ? bytes : 1));
    return device;
}

void *device_copy_of(const void *host, size_t bytes)
{
    void *device = device_allocate(bytes);
    ON_DEVICE(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    /* A copy from pageable memory may return while it is only staged. */
    ON_DEVICE(cudaStreamSynchronize(NULL));
    return device;
}

void device_read(void *host, const void *device, size_t bytes)
{
    ON_DEVICE(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
}

void device_free(void *device)
{
    if (device != NULL) {
        ON_DEVICE(cudaFree(device));
    }
}

void device_wait(void)
{
    ON_DEVICE(cudaDeviceSynchronize());
}
