/* Preloaded, this presents GPU 0 as $COPPICE_PRESENTED_GPUS devices (default 2) that share its
 * memory equally. StarPU gives each a worker and a memory node, and copies between them.
 *
 * That tests placement, coherence and the bytes moved, and with slices.h speed too. It does not
 * show a pointer used on the wrong device. The program must link the CUDA runtime shared. cuBLAS
 * holds its own copy of the runtime, and sees only GPU 0. */
#include "tests/support/slices.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#define QUOTE(name) #name

/* Two levels, because the headers of CUDA 12 rename some calls by macro. */
#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, QUOTE(function)))

static _Thread_local int current_device;

/* A bit for each device on which a real one would have opened a context. */
static atomic_ullong opened;

static void open_current(void)
{
    opened |= 1ULL << (unsigned)current_device;
}

unsigned long long presented_gpus_opened(void);
unsigned long long presented_gpus_opened(void)
{
    return opened;
}

#define OPENING(function, parameters, arguments)                                                   \
    cudaError_t function parameters                                                                \
    {                                                                                              \
        open_current();                                                                            \
        __typeof__(&(function)) real = REAL(function);                                             \
        return real arguments;                                                                     \
    }

OPENING(cudaMalloc, (void **devPtr, size_t size), (devPtr, size))
OPENING(cudaHostAlloc, (void **pHost, size_t size, unsigned flags), (pHost, size, flags))
OPENING(cudaFreeHost, (void *ptr), (ptr))
OPENING(cudaStreamSynchronize, (cudaStream_t stream), (stream))
OPENING(cudaMemcpyAsync,
        (void *dst, const void *src, size_t count, enum cudaMemcpyKind kind, cudaStream_t stream),
        (dst, src, count, kind, stream))

static int get_context_state(int device, unsigned *flags, int *is_active)
{
    *flags = 0;
    *is_active = (int)(opened >> (unsigned)device & 1U);
    return 0;
}

#include "tests/support/driver_calls.h"

int MPIX_Query_cuda_support(void);
int MPIX_Query_cuda_support(void)
{
    return getenv("COPPICE_PRESENTED_CUDA_AWARE_MPI") != NULL;
}

static int presented_count(void)
{
    const char *text = getenv("COPPICE_PRESENTED_GPUS");
    long count = text != NULL ? strtol(text, NULL, 10) : 2;
    return slice_count() > 0 ? slice_count() : count > 0 ? (int)count : 1;
}

/* Each real GPU has 8 queues for its streams, so slices need all 32 of the card's. Without slices
 * the aim is to test several owners, which the small problems of tests would not get. */
__attribute__((constructor)) static void set_defaults(void)
{
    if (slice_count() == 0) {
        setenv("COPPICE_PLACE", "spread", 0);
    } else if (slice_count() > 1) {
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    }
}

/* A number that is not presented stays wrong, so that CUDA itself refuses it. */
static int real_device(int device)
{
    return device >= 0 && device < presented_count() ? 0 : -1;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    cudaError_t error = REAL(cudaGetDeviceCount)(count);
    if (error == cudaSuccess && *count > 0) {
        *count = presented_count();
    }
    return error;
}

cudaError_t cudaSetDevice(int device)
{
    cudaError_t error = REAL(cudaSetDevice)(real_device(device));
    if (error == cudaSuccess) {
        current_device = device;
        open_current();
    }
    return error;
}

cudaError_t cudaGetDevice(int *device)
{
    cudaError_t error = REAL(cudaGetDevice)(device);
    if (error == cudaSuccess) {
        *device = current_device;
    }
    return error;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    cudaError_t error = REAL(cudaGetDeviceProperties)(prop, real_device(device));
    if (error == cudaSuccess) {
        prop->uuid.bytes[0] = (char)(prop->uuid.bytes[0] ^ device);
        prop->multiProcessorCount =
            slice_count() > 0 ? slice_multiprocessors(device) : prop->multiProcessorCount;
        prop->totalGlobalMem /= presented_count();
    }
    return error;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    cudaError_t error = REAL(cudaDeviceGetAttribute)(value, attr, real_device(device));
    if (error == cudaSuccess && attr == cudaDevAttrMultiProcessorCount && slice_count() > 0) {
        *value = slice_multiprocessors(device);
    }
    return error;
}

/* cuBLAS asks the driver, and would choose clusters of thread blocks that a slice cannot hold. */
cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    cublasStatus_t status = REAL(cublasCreate)(handle);
    return status == CUBLAS_STATUS_SUCCESS
               ? REAL(cublasSetSmCountTarget)(*handle, slice_multiprocessors(current_device))
               : status;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    if (slice_count() == 0) {
        return REAL(cudaStreamCreateWithPriority)(pStream, flags, priority);
    }
    cudaError_t error = cudaFree(NULL);
    *pStream = error == cudaSuccess ? create_slice_stream(current_device, priority) : NULL;
    return error;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    return cudaStreamCreateWithPriority(pStream, flags, 0);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    cudaError_t error = REAL(cudaMemGetInfo)(free, total);
    if (error == cudaSuccess) {
        *free /= presented_count();
        *total /= presented_count();
    }
    return error;
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    *canAccessPeer = device != peerDevice;
    return real_device(device) == 0 && real_device(peerDevice) == 0 ? cudaSuccess
                                                                    : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned int flags)
{
    (void)flags;
    return real_device(peerDevice) == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    return REAL(cudaMemcpyPeer)(dst, real_device(dstDevice), src, real_device(srcDevice), count);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream)
{
    return REAL(cudaMemcpyPeerAsync)(dst, real_device(dstDevice), src, real_device(srcDevice),
                                     count, stream);
}

static struct cudaMemcpy3DPeerParms on_real_devices(struct cudaMemcpy3DPeerParms copy)
{
    copy.srcDevice = real_device(copy.srcDevice);
    copy.dstDevice = real_device(copy.dstDevice);
    return copy;
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *p)
{
    struct cudaMemcpy3DPeerParms copy = on_real_devices(*p);
    return REAL(cudaMemcpy3DPeer)(&copy);
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *p, cudaStream_t stream)
{
    struct cudaMemcpy3DPeerParms copy = on_real_devices(*p);
    return REAL(cudaMemcpy3DPeerAsync)(&copy, stream);
}
