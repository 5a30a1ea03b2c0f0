/* This program stands in for CUDA with two GPUs, and sees what the library and StarPU do to them.
 * The library runs on cores, and the "device" arrays are host memory. */
#include "tests/support/harness.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

enum { GPUS = 2, ROWS = 4 };

static _Thread_local int current;
static bool is_open[GPUS];
static int stream_waits[GPUS];
static int device_waits[GPUS];

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = GPUS;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = current;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    current = device;
    is_open[device] = true;
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void)
{
    job_abort("GPU %d was reset", current);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    (void)ptr;
    *attributes = (struct cudaPointerAttributes){.type = cudaMemoryTypeDevice, .device = 1};
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    stream_waits[current] += stream == NULL;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    device_waits[current]++;
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    (void)kind, (void)stream;
    memcpy(dst, src, count);
    return cudaSuccess;
}

static int get_context_state(int device, unsigned *flags, int *is_active)
{
    *flags = 0;
    *is_active = is_open[device];
    return 0;
}

#include "tests/support/driver_calls.h"

static void start_touches_no_gpu(void **state)
{
    (void)state;
    setenv("STARPU_BUS_CALIBRATE", "1", 1);
    (void)shared_context();
    unsetenv("STARPU_BUS_CALIBRATE");
    assert_false(is_open[0] || is_open[1]);
}

static void set_from_gpu_1(void *stream)
{
    double values[ROWS] = {0};
    coppice_vector *vector = NULL;
    EXPECT_OK(coppice_vector_create(shared_context(), ROWS, 1, &vector));
    EXPECT_OK(coppice_vector_set(vector, &(coppice_dense){.size = sizeof(coppice_dense),
                                                          .rows = ROWS,
                                                          .columns = 1,
                                                          .values = values,
                                                          .memory = COPPICE_DEVICE,
                                                          .stream = stream}));
    coppice_vector_free(vector);
}

static void arrays_own_gpu_is_awaited(void **state)
{
    (void)state;
    (void)cudaSetDevice(1);
    (void)cudaSetDevice(0);
    set_from_gpu_1(NULL);
    assert_int_equal(stream_waits[1], 1);
    assert_int_equal(device_waits[1], 0);
    set_from_gpu_1(COPPICE_ANY_STREAM);
    assert_int_equal(device_waits[1], 1);
    assert_int_equal(current, 0);
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(start_touches_no_gpu),
                                              cmocka_unit_test(arrays_own_gpu_is_awaited)};
    static const test_group group = {"mock_cuda", tests, COUNT_OF(tests), NULL};
    return run_groups(argc, argv, (const test_group *const[]){&group}, 1);
}
