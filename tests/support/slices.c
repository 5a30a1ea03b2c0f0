#include "tests/support/slices.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SLICES = 16, MOST_GROUPS = 256, SKIPPED = 77 };

static int count;
static int sizes[MOST_SLICES];

static void read_sizes(void)
{
    char *text = getenv("COPPICE_PRESENTED_SLICES");
    while (text != NULL && *text != '\0' && count < MOST_SLICES) {
        sizes[count++] = (int)strtol(text, &text, 10);
        text += *text != '\0';
    }
}

int slice_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_sizes);
    return count;
}

int slice_multiprocessors(int slice)
{
    return slice < slice_count() ? sizes[slice] : 0;
}

static void require(int is_met, const char *need)
{
    if (!is_met) {
        fprintf(stderr, "COPPICE_PRESENTED_SLICES needs %s\n", need);
        _Exit(SKIPPED);
    }
}

#if CUDA_VERSION >= 12050

/* The driver is not there to link with where the tests are built. */
#define DRIVER(function, ...)                                                                      \
    require(((__typeof__(&(function)))dlsym(dlopen("libcuda.so.1", RTLD_NOW), #function))(         \
                __VA_ARGS__) == CUDA_SUCCESS,                                                      \
            #function " to succeed")

static CUgreenCtx slices[MOST_SLICES];

static int common_divisor(int a, int b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* A card is cut once, into equal groups, and a slice takes some of those. */
static void cut_card(void)
{
    int group = 0;
    for (int s = 0; s < count; s++) {
        require(sizes[s] > 0, "positive numbers");
        group = common_divisor(sizes[s], group);
    }
    static CUdevResource whole;
    static CUdevResource groups[MOST_GROUPS];
    unsigned left = MOST_GROUPS;
    DRIVER(cuDeviceGetDevResource, 0, &whole, CU_DEV_RESOURCE_TYPE_SM);
    DRIVER(cuDevSmResourceSplitByCount, groups, &left, &whole, NULL,
           CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING, (unsigned)group);
    CUdevResource *next = groups;
    for (int s = 0; s < count; s++) {
        unsigned taken = (unsigned)(sizes[s] / group);
        require(taken <= left && next->sm.smCount == (unsigned)group, "sizes that fit the card");
        CUdevResourceDesc description = NULL;
        DRIVER(cuDevResourceGenerateDesc, &description, next, taken);
        DRIVER(cuGreenCtxCreate, &slices[s], description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
        next += taken;
        left -= taken;
    }
}

cudaStream_t create_slice_stream(int slice, int priority)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, cut_card);
    CUstream stream = NULL;
    DRIVER(cuGreenCtxStreamCreate, &stream, slices[slice], CU_STREAM_NON_BLOCKING, priority);
    return stream;
}

#else

cudaStream_t create_slice_stream(int slice, int priority)
{
    (void)slice, (void)priority;
    require(0, "CUDA 12.5");
    return NULL;
}

#endif
