/* Dividing a host's GPUs among its ranks, each of which may see different ones. Every rank runs it
 * on the same claims, and so comes to the same result without another message. */
#ifndef RUNTIME_MACHINE_GPU_DIVISION_H
#define RUNTIME_MACHINE_GPU_DIVISION_H

#include "runtime/machine/device.h"
#include "runtime/machine/settings.h"

/* One rank's part in the division of a host's GPUs. */
typedef struct gpu_claim {
    int wanted; /* or UNSET for a fair share */
    bool must_have_one;
    int visible;
    device_id ids[MAX_VISIBLE_GPUS];
    bool is_near[MAX_VISIBLE_GPUS];  /* attached to some of the rank's cores */
    bool is_taken[MAX_VISIBLE_GPUS]; /* the result */
    int first;                       /* the number of the GPU that these lists start with */
} gpu_claim;

/* Each GPU goes to one rank that sees it: the one with the fewest so far, then a near one. Ranks
 * that are left with fewer than they ask for share the least used. */
void divide_gpus(gpu_claim *claims, int ranks);

/* How many of the ranks took that GPU. */
int gpu_takers(const gpu_claim *claims, int ranks, device_id id);

#endif
