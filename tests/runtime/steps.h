/* A codelet whose result shows the order in which it ran, and blocks for it to work on. */
#ifndef TESTS_RUNTIME_STEPS_H
#define TESTS_RUNTIME_STEPS_H

#include "runtime/call.h"
#include "runtime/tasks/task.h"
#include "tests/support/harness.h"

typedef enum step_end { SUCCEEDS, FAILS, FAULTS } step_end;

#define FAULT_MESSAGE "the step broke down"

/* Every 64-bit word of the target becomes after_step(its own, the source's, addend). */
typedef struct step {
    coppice_block *target;
    coppice_block *source;  /* NULL counts as zeros */
    coppice_block *scratch; /* if given, the source passes through it */
    bool replaces;          /* the target's own words count as zeros */
    uint64_t addend;
    int delay_us;
    coppice_order order;
    step_end end;
    bool never_skipped;
} step;

#define SUBMIT_STEP(context, ...) submit_one_step(context, &(step){__VA_ARGS__})

void submit_one_step(coppice_context *context, const step *work);

/* No two different steps commute. */
static inline uint64_t after_step(uint64_t own, uint64_t source, uint64_t addend)
{
    return 3 * own + source + addend;
}

/* The rest are collective. */

/* A block of `rank` whose words will all be `value`. */
coppice_block *block_of_words(store *blocks, int rank, int64_t words, uint64_t value);

/* The owner checks it. */
void expect_words(coppice_context *context, coppice_block *data, uint64_t value);

/* Free the blocks, and end the call as the library's own calls do. */
void release_blocks(store *blocks);

/* A value passes through every rank and comes back right. */
void expect_steps_run(coppice_context *context);

/* A small factorisation with tiled fronts solves its system. */
void expect_tiled_solve(coppice_context *context);

/* With the default options. */
coppice_context *new_context(void);

/* For a group's `prepare`. */
const char *two_ranks_or_more(void);

#endif
