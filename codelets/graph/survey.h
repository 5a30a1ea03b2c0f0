/* Count the arcs of a batch by bucket, and find the range of its weights. */
#ifndef CODELETS_GRAPH_SURVEY_H
#define CODELETS_GRAPH_SURVEY_H

#include "codelets/graph/batch.h"

#include <math.h>
#include <string.h>

/* The counts by bucket follow it, as int32_t: of the arcs' tails, then of their heads. For a
 * symmetric graph the second leave out loops, which have no reverse. The least weight is kept
 * negated, so that both extremes are maxima and start as zeros. */
typedef struct survey {
    int32_t arcs;
    int32_t has_fraction;
    unsigned long long greatest; /* see key_of_weight; 0 without weights */
    unsigned long long greatest_negated;
} survey;

static inline int64_t survey_bytes(bucketing buckets)
{
    return (int64_t)sizeof(survey) + 2 * (int64_t)sizeof(int32_t) * buckets.count;
}

/* Keys order as their weights do. */
ON_HOST_AND_DEVICE static inline unsigned long long key_of_weight(double weight)
{
    unsigned long long bits = 0;
    memcpy(&bits, &weight, sizeof bits);
    return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

static inline double weight_of_key(unsigned long long key)
{
    unsigned long long bits = key >> 63 ? key ^ 1ULL << 63 : ~key;
    double weight = 0;
    memcpy(&weight, &bits, sizeof weight);
    return weight;
}

ON_HOST_AND_DEVICE static inline void note_weight(survey *found, double weight)
{
    unsigned long long key = key_of_weight(weight);
    unsigned long long negated = key_of_weight(-weight);
    found->greatest = key > found->greatest ? key : found->greatest;
    found->greatest_negated = negated > found->greatest_negated ? negated : found->greatest_negated;
    /* From 2^53 on every double is whole, and the cast could overflow. */
    found->has_fraction |= fabs(weight) < 0x1p53 && (double)(int64_t)weight != weight;
}

typedef struct survey_arguments {
    bucketing buckets;
    bool is_symmetric;
    weight_type type;
} survey_arguments;

/* It is skipped after any failure of its stage. */
void submit_survey(coppice_context *context, coppice_block *result, const arc_batch *batch,
                   bucketing buckets, bool is_symmetric);

coppice_task_function survey_cuda;

#endif
