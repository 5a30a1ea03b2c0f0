#include "tests/runtime/steps.h"

#include "runtime/machine/owners.h"
#include "tests/cholesky/factored.h"

#include <string.h>
#include <unistd.h>

static void step_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const step *work = arguments;
    int64_t words = coppice_block_bytes(work->target) / 8;
    uint64_t *target = data[0];
    const uint64_t *source = work->source != NULL ? data[1] : NULL;
    if (source != NULL && work->scratch != NULL) {
        source = memcpy(data[2], source, (size_t)words * 8);
    }
    if (work->delay_us > 0) {
        usleep((useconds_t)work->delay_us);
    }
    for (int64_t w = 0; w < words; w++) {
        target[w] = after_step(work->replaces ? 0 : target[w], source != NULL ? source[w] : 0,
                               work->addend);
    }
    if (work->end == FAILS) {
        worker_fail(self, work->order.position);
    } else if (work->end == FAULTS) {
        worker_fault(self, FAULT_MESSAGE);
    }
}

static const coppice_codelet step_codelet = {.name = "step", .cpu = step_cpu};
static const coppice_codelet sure_step_codelet = {
    .name = "sure step", .cpu = step_cpu, .never_skipped = true};

void submit_one_step(coppice_context *context, const step *work)
{
    submit_task(context, &(coppice_task){
                             work->never_skipped ? &sure_step_codelet : &step_codelet,
                             {{work->target, work->replaces ? COPPICE_WRITE : COPPICE_READ_WRITE},
                              {work->source, COPPICE_READ},
                              {work->scratch, COPPICE_SCRATCH}},
                             COPPICE_ARGUMENTS(*work),
                             .cost = {.flops = (double)coppice_block_bytes(work->target) / 2},
                             .order = work->order});
}

coppice_block *block_of_words(store *blocks, int rank, int64_t words, uint64_t value)
{
    coppice_block *data = block_create(blocks, first_owner_of(blocks->context, rank), 8 * words);
    EXPECT_OK(store_status(blocks));
    SUBMIT_STEP(blocks->context, data, .replaces = true, .addend = value, .never_skipped = true);
    return data;
}

void expect_words(coppice_context *context, coppice_block *data, uint64_t value)
{
    if (!owner_is_local(context, coppice_block_owner(data))) {
        return;
    }
    const uint64_t *words = block_open(data, COPPICE_READ);
    int64_t w = 0;
    while (w < coppice_block_bytes(data) / 8 - 1 && words[w] == value) {
        w++;
    }
    uint64_t found = words[w];
    block_close(data);
    EXPECT(found == value, "word %lld is %llu, not %llu", (long long)w, (unsigned long long)found,
           (unsigned long long)value);
}

void release_blocks(store *blocks)
{
    EXPECT_OK(settle(blocks->context));
    store_release(blocks);
    EXPECT_OK(finish_call(blocks->context, COPPICE_OK));
}

void expect_steps_run(coppice_context *context)
{
    store blocks = {.context = context};
    int ranks = coppice_context_ranks(context);
    coppice_block *last = block_of_words(&blocks, 0, 4, 100);
    for (int hop = 1; hop <= ranks; hop++) {
        coppice_block *next = block_of_words(&blocks, hop % ranks, 4, 0);
        SUBMIT_STEP(context, next, last, .addend = 1);
        last = next;
    }
    expect_words(context, last, 100 + (uint64_t)ranks);
    release_blocks(&blocks);
}

void expect_tiled_solve(coppice_context *context)
{
    entry_list a = generated_spd("poisson3d:7");
    factored system = factored_in(
        context, &a, &plain_style,
        OPTIONS(.ordering = COPPICE_ORDERING_METIS, SMALL_PIECES, .max_refinements = COPPICE_NONE));
    assert_true(info_of(&system).tiled_fronts > 0);
    expect_solves(&system, &a, 2, UNREFINED_ERROR);
    free_factored(&system);
    free_entries(&a);
}

coppice_context *new_context(void)
{
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(NULL, &context));
    return context;
}

const char *two_ranks_or_more(void)
{
    return job_ranks() < 2 ? "it needs two ranks or more" : NULL;
}
