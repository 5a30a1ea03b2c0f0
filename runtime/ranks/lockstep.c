#include "runtime/ranks/lockstep.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/tasks/task.h"

#include <stdio.h>
#include <string.h>

enum { DESCRIPTION_BYTES = 200 };

typedef struct held_task {
    coppice_task work;
    uint64_t digest; /* of this task and those held before it */
} held_task;

static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * 0x9e3779b97f4a7c15;
    return digest ^ digest >> 29U;
}

/* Arguments are left out: only those of the rank that runs the task count, and they may hold
 * addresses. */
static uint64_t digest_with(uint64_t digest, const coppice_task *work)
{
    digest = mix(digest, 1);
    for (const char *letter = work->codelet->name; *letter != '\0'; letter++) {
        digest = mix(digest, (unsigned char)*letter);
    }
    for (int i = 0; i < operand_count(work); i++) {
        digest =
            mix(digest, (uint64_t)work->operands[i].data->label << 8U | work->operands[i].mode);
    }
    return digest;
}

/* Of the first `count` tasks, or of all that there are. */
static uint64_t digest_of(const held_tasks *held, int count)
{
    count = count < held->count ? count : held->count;
    return count > 0 ? held->tasks[count - 1].digest : 0;
}

static coppice_status keep_copy(coppice_context *context, const coppice_task *work)
{
    held_tasks *held = &context->held;
    if (held->tasks == NULL) {
        held->tasks = allocate(MOST_HELD_TASKS, sizeof *held->tasks);
    }
    size_t bytes = work->operands[0].data->is_local ? work->argument_bytes : 0;
    void *arguments = bytes > 0 ? arena_allocate_unset(&held->arguments, 1, bytes) : NULL;
    if (held->tasks == NULL || held->arguments.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    held_task *copy = &held->tasks[held->count];
    *copy = (held_task){*work, digest_with(digest_of(held, held->count), work)};
    copy->work.arguments = bytes > 0 ? memcpy(arguments, work->arguments, bytes) : NULL;
    copy->work.argument_bytes = bytes;
    held->count++;
    return COPPICE_OK;
}

/* The submission will find the same, but the program is told at once. */
static coppice_status check_inputs(const coppice_task *work)
{
    for (int i = 0; i < operand_count(work); i++) {
        coppice_operand used = work->operands[i];
        if (needs_content(used.mode) && used.data->is_local && !used.data->has_held_writer) {
            TRY(block_check_content(used.data, work->codelet->name));
        }
    }
    return COPPICE_OK;
}

static void mark_outputs(const coppice_task *work, bool is_held)
{
    for (int i = 0; i < operand_count(work); i++) {
        if (work->operands[i].mode & COPPICE_WRITE) {
            work->operands[i].data->has_held_writer = is_held;
        }
    }
}

coppice_status hold_task(coppice_context *context, const coppice_task *work)
{
    if (context->held.has_diverged) {
        return recall_fault(&context->failures);
    }
    TRY(refuse_submission(context, keep_copy(context, work)));
    coppice_status status = refuse_submission(context, check_inputs(work));
    mark_outputs(work, true);
    if (context->held.count == MOST_HELD_TASKS) {
        release_held_tasks(context);
    }
    return status;
}

/* Collective. The first rank whose digest is not rank 0's, or 0. */
static int first_dissenter(coppice_context *context, uint64_t digest)
{
    uint64_t *all = context->reduction_buffer;
    transport_all_gather(context->transport, ALL_RANKS, &digest, sizeof digest, all);
    for (int rank = 1; rank < context->ranks; rank++) {
        if (all[rank] != all[0]) {
            return rank;
        }
    }
    return 0;
}

static void describe_task(const held_tasks *held, int index, char text[DESCRIPTION_BYTES])
{
    static const char *const modes[] = {[COPPICE_READ] = "reads",
                                        [COPPICE_WRITE] = "writes",
                                        [COPPICE_READ_WRITE] = "updates",
                                        [COPPICE_SCRATCH] = "works in",
                                        [COPPICE_CONCURRENT] = "shares"};
    if (index >= held->count) {
        snprintf(text, DESCRIPTION_BYTES, "no task before its next collective call");
        return;
    }
    const coppice_task *work = &held->tasks[index].work;
    snprintf(text, DESCRIPTION_BYTES, "\"%.48s\"", work->codelet->name);
    for (int i = 0; i < operand_count(work); i++) {
        size_t used = strlen(text);
        snprintf(text + used, DESCRIPTION_BYTES - used, "%s %s block %lld", i > 0 ? "," : ", which",
                 modes[work->operands[i].mode], (long long)work->operands[i].data->label);
    }
}

/* Collective. A digest covers all tasks before it too, so a binary search finds the first. */
static coppice_status name_first_difference(coppice_context *context)
{
    const held_tasks *held = &context->held;
    int alike = 0;
    for (int differing = MOST_HELD_TASKS; differing - alike > 1;) {
        int middle = (alike + differing) / 2;
        *(first_dissenter(context, digest_of(held, middle)) == 0 ? &alike : &differing) = middle;
    }
    int rank = first_dissenter(context, digest_of(held, alike + 1));
    char texts[2][DESCRIPTION_BYTES] = {""};
    for (int side = 0; side < 2; side++) {
        describe_task(held, alike, texts[side]);
        transport_broadcast(context->transport, side * rank, texts[side], DESCRIPTION_BYTES);
    }
    return FAIL(
        COPPICE_INVALID_ARGUMENT,
        "the ranks submit different tasks, first as task %lld: rank 0 has %s; rank %d has %s",
        (long long)(held->released + alike + 1), texts[0], rank, texts[1]);
}

void release_held_tasks(coppice_context *context)
{
    held_tasks *held = &context->held;
    if (context->ranks == 1 || context->programs_blocks == 0 || held->has_diverged ||
        context->is_among_leads) {
        return;
    }
    /* The call may be about to agree on a failure of its own. */
    char message[MESSAGE_CAPACITY];
    snprintf(message, sizeof message, "%s", coppice_last_message());
    held->has_diverged = first_dissenter(context, digest_of(held, held->count)) != 0;
    if (held->has_diverged) {
        /* A task that one rank refused is the cause, and not its absence there. */
        coppice_status status =
            transport_agree(context->transport, recall_fault(&context->failures));
        (void)refuse_submission(context,
                                status != COPPICE_OK ? status : name_first_difference(context));
    }
    for (int t = 0; t < held->count; t++) {
        mark_outputs(&held->tasks[t].work, false);
        if (!held->has_diverged) {
            (void)submit_task(context, &held->tasks[t].work); /* a refusal is kept as the fault */
        }
    }
    held->released += held->count;
    held->count = 0;
    arena_release(&held->arguments);
    set_message("%s", message);
}
