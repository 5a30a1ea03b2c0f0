/* A codelet on the public interface alone, whose result shows the order in which tasks ran. */
#ifndef TESTS_TASKS_MIX_H
#define TESTS_TASKS_MIX_H

#include <coppice/task.h>

#include <math.h>

#ifdef __CUDACC__
#define MIX_ANYWHERE __host__ __device__
#else
#define MIX_ANYWHERE
#endif

typedef enum mix_end { SUCCEEDS, FAILS_WITH_MESSAGE, FAILS_AS_A_KERNEL } mix_end;

typedef struct mix {
    int64_t count; /* of doubles in the target */
    int64_t source_count;
    double addend;
    bool keeps; /* it reads the target too */
    mix_end end;
} mix;

/* Whole numbers stay whole and small, so that every kind of worker gets the same. */
MIX_ANYWHERE static inline void mix_element(mix how, double *target, const double *source,
                                            int64_t i)
{
    double kept = how.keeps ? 3 * target[i] : 0;
    double taken = how.source_count > 0 ? 5 * source[i % how.source_count] : 0;
    target[i] = fmod(kept + taken + how.addend + (double)i, 1009.0);
}

#ifdef __cplusplus
extern "C" {
#endif

coppice_task_function mix_cpu, mix_cuda;
extern const coppice_codelet mix_codelet;

/* Fills in the counts. `source` may be NULL. */
coppice_task mix_task(mix *how, coppice_block *target, coppice_block *source);

#ifdef __cplusplus
}
#endif

#define SUBMIT_MIX(context, target, source, ...)                                                   \
    coppice_submit(context, (coppice_task[]){mix_task(&(mix){__VA_ARGS__}, target, source)})

/* A block of so many doubles, with no content. */
coppice_block *new_block(coppice_context *context, int owner, int64_t doubles);

/* Collective. */
double first_double(coppice_block *block);

#endif
