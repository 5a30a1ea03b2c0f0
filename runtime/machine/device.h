/* Everything in the runtime that needs CUDA. device_cuda.c has it; a build without CUDA has
 * device_none.c, where there are no devices. A `device` is CUDA's number for a GPU in this process.
 */
#ifndef RUNTIME_MACHINE_DEVICE_H
#define RUNTIME_MACHINE_DEVICE_H

#include <coppice/task.h>

enum { MAX_GPUS = 16, MAX_VISIBLE_GPUS = 32, MAX_STREAMS = 16 };

/* A GPU's UUID: its number differs from process to process. */
typedef struct device_id {
    char bytes[16];
} device_id;

typedef struct device_description {
    device_id id;
    char name[64];
    char bus_id[32];
    int multiprocessors;
} device_description;

/* 0 when there is no driver, too. */
int device_count(void);
int device_toolkit_version(void);
device_description device_describe(int device);

/* Makes `device` the thread's current one. Fails if it is busy or full. */
coppice_status device_free_memory(int device, int64_t *bytes);

int device_current(void);

/* A thread starts on GPU 0, and nearly any CUDA call opens a context on the current GPU, which
 * takes hundreds of MB of a card that may be another rank's. So the first goes back only to a GPU
 * that is open, and the second moves a thread from one that is not to this rank's first. */
void device_return_to(int device);
void device_avoid_unopened(void);

/* Host memory that every GPU can write at the same address. */
void *device_allocate_shared(size_t bytes);
void device_free_shared(void *memory);

/* Of ordinary host memory. False if it stays as it is, which only makes its copies slower. */
bool device_pin(void *memory, size_t bytes);
void device_unpin(void *memory);

/* Check that a caller's array is in the memory it is said to be in, and for a device array wait
 * for the work queued on `stream`. */
coppice_status device_accept_array(const void *array, coppice_memory memory, void *stream);

/* The GPU whose own memory has that array, or -1. */
int device_holding(const void *array);

/* Copy between any two memories, and wait. False on a failure. */
bool device_copy(void *to, const void *from, size_t bytes);

/* What a GPU worker keeps between tasks. These calls run on the worker's own thread. */
typedef struct device_worker {
    void *blas;
    void *urgent_stream;
    void *event;
    void *driver_context; /* of a launcher */
} device_worker;

bool device_worker_create(device_worker *state);
void device_worker_free(device_worker *state);

/* A *launcher* lets a calling thread queue kernels on its urgent stream. A worker of that GPU makes
 * and frees it; the other calls are for the thread that has it. */
bool device_launcher_create(device_worker *launcher);
/* False if the thread has another CUDA context, or an error that the program has yet to see. */
bool device_join_launcher(const device_worker *launcher, int device);
coppice_status device_check_launches(void);
coppice_status device_await_launches(const device_worker *launcher);
/* After the kernels so far, copy to the host and wait. */
coppice_status device_read_launched(const device_worker *launcher, void *to, const void *from,
                                    size_t bytes);

typedef struct trial_result {
    double amount; /* 0 after a failure */
    double microseconds;
} trial_result;

/* The trials of probe.c, on a worker's stream. They share an array, which may be NULL. */
void *device_trial_open(void);
void device_trial_close(void *array);
trial_result device_trial_flops(void *array, int rounds);
trial_result device_trial_integers(void *array, int rounds);
trial_result device_trial_bytes(void *array, int rounds);

/* Around each task. An urgent one runs on a stream of high priority, which is ordered with the
 * worker's own at both ends, since StarPU watches only that. The end reports a failed launch. */
void device_begin_task(device_worker *state, bool urgent, coppice_worker *self);
coppice_status device_end_task(device_worker *state, const coppice_worker *self);

#endif
