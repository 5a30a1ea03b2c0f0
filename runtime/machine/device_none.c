/* The devices of a build without CUDA: there are none. */
#include "runtime/machine/device.h"

#include "runtime/status.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */

int device_count(void)
{
    return 0;
}

int device_toolkit_version(void)
{
    return 0;
}

device_description device_describe(int device)
{
    return (device_description){0};
}

coppice_status device_free_memory(int device, int64_t *bytes)
{
    return FAIL(COPPICE_UNSUPPORTED, "this build has no CUDA");
}

int device_current(void)
{
    return -1;
}

void device_return_to(int device)
{
}

void device_avoid_unopened(void)
{
}

void *device_allocate_shared(size_t bytes)
{
    return NULL;
}

void device_free_shared(void *memory)
{
}

bool device_pin(void *memory, size_t bytes)
{
    return false;
}

void device_unpin(void *memory)
{
}

coppice_status device_accept_array(const void *array, coppice_memory memory, void *stream)
{
    return memory == COPPICE_HOST
               ? COPPICE_OK
               : FAIL(COPPICE_INVALID_ARGUMENT, "this build has no CUDA, so no device arrays");
}

int device_holding(const void *array)
{
    return -1;
}

bool device_copy(void *to, const void *from, size_t bytes)
{
    return false;
}

bool device_worker_create(device_worker *state)
{
    return false;
}

void device_worker_free(device_worker *state)
{
}

bool device_launcher_create(device_worker *launcher)
{
    return false;
}

bool device_join_launcher(const device_worker *launcher, int device)
{
    return false;
}

coppice_status device_check_launches(void)
{
    return COPPICE_OK;
}

coppice_status device_await_launches(const device_worker *launcher)
{
    return COPPICE_OK;
}

coppice_status device_read_launched(const device_worker *launcher, void *to, const void *from,
                                    size_t bytes)
{
    return COPPICE_OK;
}

void *device_trial_open(void)
{
    return NULL;
}

void device_trial_close(void *array)
{
}

trial_result device_trial_flops(void *array, int rounds)
{
    return (trial_result){0};
}

trial_result device_trial_integers(void *array, int rounds)
{
    return (trial_result){0};
}

trial_result device_trial_bytes(void *array, int rounds)
{
    return (trial_result){0};
}

void device_begin_task(device_worker *state, bool urgent, coppice_worker *self)
{
}

coppice_status device_end_task(device_worker *state, const coppice_worker *self)
{
    return COPPICE_OK;
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
