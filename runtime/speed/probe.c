#include "runtime/speed/probe.h"

#include "runtime/machine/blas.h"
#include "runtime/machine/device.h"
#include "runtime/memory.h"

#include <cblas.h>
#include <math.h>
#include <starpu.h>
#include <string.h>

/* Long beside a kernel's launch, and short beside the turn of another process. */
static const double SHORTEST_TRIAL_US = 250;
enum { TRIALS = 3, MOST_ROUNDS = 1 << 16 };

/* The matrices of the product fit a core's cache, and the array of the copy does not. */
enum { ORDER = 192, CORE_BYTES = 8 << 20 };

/* Does its work that many times. */
typedef trial_result trial(void *memory, int rounds);

/* The best trial counts, since whatever disturbs one slows it. */
static double measure(trial *run, void *memory, double otherwise)
{
    double best = 0;
    for (int rounds = 1, done = 0; done < TRIALS;) {
        trial_result found = run(memory, rounds);
        if (found.amount == 0) {
            return otherwise;
        }
        if (found.microseconds < SHORTEST_TRIAL_US && rounds < MOST_ROUNDS) {
            rounds *= 2;
            done = 0;
        } else {
            done++;
        }
        best = fmax(best, found.amount / fmax(found.microseconds, 1));
    }
    return best;
}

static trial_result multiply_on_core(void *memory, int rounds)
{
    double start = starpu_timing_now();
    double *a = memory;
    for (int r = 0; r < rounds; r++) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, ORDER, ORDER, ORDER, -1, a, ORDER, a,
                    ORDER, 1, a + (ptrdiff_t)ORDER * ORDER, ORDER);
    }
    return (trial_result){2.0 * ORDER * ORDER * ORDER * rounds, starpu_timing_now() - start};
}

static trial_result copy_on_core(void *memory, int rounds)
{
    double start = starpu_timing_now();
    for (int r = 0; r < rounds; r++) {
        memcpy((char *)memory + CORE_BYTES / 2, memory, CORE_BYTES / 2);
    }
    return (trial_result){(double)CORE_BYTES * rounds, starpu_timing_now() - start};
}

/* Alone and from the shared cache, a core copies faster than beside the others from memory. */
static const double BANDWIDTH_AMONG_OTHERS = 0.5;

speed probe_core(void)
{
    arena memory = {0};
    char *array = NEW_UNSET(&memory, char, CORE_BYTES);
    speed found = TYPICAL_CORE;
    if (array != NULL && reserve_blas_buffers(1) == COPPICE_OK) {
        int threads = set_openmp_threads(1);
        memset(array, 0, CORE_BYTES);
        found.flops = measure(multiply_on_core, array, 0);
        found.integers = found.flops / 2; /* no instruction does two operations on them */
        found.bytes = measure(copy_on_core, array, 0) * BANDWIDTH_AMONG_OTHERS;
        (void)set_openmp_threads(threads);
    }
    arena_release(&memory);
    return found;
}

speed probe_gpu(void)
{
    void *array = device_trial_open();
    speed found = {measure(device_trial_flops, array, TYPICAL_GPU.flops),
                   measure(device_trial_integers, array, TYPICAL_GPU.integers),
                   measure(device_trial_bytes, array, TYPICAL_GPU.bytes)};
    device_trial_close(array);
    return found;
}
