#include "runtime/machine/gpu_division.h"

#include <string.h>

/* Its number among those that the rank sees, or -1. */
static int find_gpu(const gpu_claim *claim, device_id id)
{
    for (int g = 0; g < claim->visible; g++) {
        if (memcmp(&claim->ids[g], &id, sizeof id) == 0) {
            return g;
        }
    }
    return -1;
}

static int taken_count(const gpu_claim *claim)
{
    int count = 0;
    for (int g = 0; g < claim->visible; g++) {
        count += claim->is_taken[g];
    }
    return count;
}

int gpu_takers(const gpu_claim *claims, int ranks, device_id id)
{
    int count = 0;
    for (int r = 0; r < ranks; r++) {
        int g = find_gpu(&claims[r], id);
        count += g >= 0 && claims[r].is_taken[g];
    }
    return count;
}

static bool wants_more(const gpu_claim *claim)
{
    int taken = taken_count(claim);
    return taken < MAX_GPUS && (claim->wanted == UNSET || taken < claim->wanted);
}

/* To the rank with the fewest so far; then to a near one; then to one with little choice. */
static bool give_best_free_gpu(gpu_claim *claims, int ranks)
{
    bool *best = NULL;
    int best_score = 0;
    for (gpu_claim *claim = claims; claim < claims + ranks; claim++) {
        for (int g = 0; g < claim->visible && wants_more(claim); g++) {
            int score = (2 * taken_count(claim) + !claim->is_near[g]) * (MAX_VISIBLE_GPUS + 1) +
                        claim->visible;
            if ((best == NULL || score < best_score) &&
                gpu_takers(claims, ranks, claim->ids[g]) == 0) {
                best = &claim->is_taken[g];
                best_score = score;
            }
        }
    }
    if (best != NULL) {
        *best = true;
    }
    return best != NULL;
}

static bool share_one(gpu_claim *claims, int ranks, gpu_claim *claim)
{
    int best = -1;
    int best_score = 0;
    for (int g = 0; g < claim->visible; g++) {
        int score = 2 * gpu_takers(claims, ranks, claim->ids[g]) + !claim->is_near[g];
        if (!claim->is_taken[g] && (best < 0 || score < best_score)) {
            best = g;
            best_score = score;
        }
    }
    if (best >= 0) {
        claim->is_taken[best] = true;
    }
    return best >= 0;
}

void divide_gpus(gpu_claim *claims, int ranks)
{
    while (give_best_free_gpu(claims, ranks)) {
    }
    /* Processes take turns on a card, so sharing one is slower and happens only on request. */
    for (int r = 0; r < ranks; r++) {
        gpu_claim *claim = &claims[r];
        int least = claim->wanted != UNSET ? claim->wanted : claim->must_have_one;
        while (taken_count(claim) < least && wants_more(claim) && share_one(claims, ranks, claim)) {
        }
    }
}
