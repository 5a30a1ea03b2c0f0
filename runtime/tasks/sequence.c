#include "runtime/tasks/sequence.h"

#include "runtime/context.h"
#include "runtime/data/block.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"
#include "runtime/tasks/job.h"

#include <string.h>

enum { MOST_STEPS = 64, MOST_JOINED_OPERANDS = 32, ARGUMENT_ROOM = 512 };

/* Past this, the start of a task no longer matters. */
static const double LONGEST_US = 8000;

typedef struct step {
    const coppice_codelet *codelet;
    int operand_count;
    int operands[COPPICE_MAX_OPERANDS]; /* among the sequence's */
    alignas(max_align_t) char arguments[ARGUMENT_ROOM];
} step;

typedef struct step_list {
    int count;
    step steps[MOST_STEPS];
} step_list;

typedef struct sequence {
    int operand_count;
    coppice_operand operands[MOST_JOINED_OPERANDS];
    int64_t bytes;
    coppice_cost total;
    int priority; /* the highest of its steps */
    step_list list;
} sequence;

static void run_steps(const coppice_worker *self, void *const *data, const void *arguments)
{
    const step_list *list = arguments;
    bool skips = earliest_failure(&self->context->failures) < self->failure_key;
    for (const step *next = list->steps; next < list->steps + list->count; next++) {
        void *own[COPPICE_MAX_OPERANDS] = {0};
        for (int i = 0; i < next->operand_count; i++) {
            own[i] = data[next->operands[i]];
        }
        if (!skips || next->codelet->never_skipped) {
            (self->stream != NULL ? next->codelet->cuda : next->codelet->cpu)(self, own,
                                                                              next->arguments);
        }
    }
}

/* Never skipped as a whole, since some of its steps may not be: run_steps decides for each. */
static const coppice_codelet sequence_codelet = {"sequence", run_steps, run_steps,
                                                 .never_skipped = true};

static void submit_sequence(coppice_context *context, sequence *open)
{
    if (open->list.count == 0) {
        return;
    }
    coppice_task work = {&sequence_codelet, .arguments = &open->list,
                         .argument_bytes =
                             offsetof(step_list, steps) + (size_t)open->list.count * sizeof(step),
                         .cost = open->total, .order = {open->priority, .in_sequence = true}};
    void (*submit_others)(coppice_context *) = context->submit_sequences;
    context->submit_sequences = NULL; /* they stay open, though this uses blocks */
    submit_job(context, &work, open->operands, open->operand_count);
    context->submit_sequences = submit_others;
    memset(open, 0, offsetof(sequence, list.steps));
}

static void submit_sequences(coppice_context *context)
{
    for (int owner = 0; owner < context->owner_count; owner++) {
        submit_sequence(context, &context->sequences[owner]);
    }
}

/* Among those of the sequence; their count if it is not one. */
static int operand_index(const sequence *open, const coppice_block *data)
{
    int at = 0;
    while (at < open->operand_count && open->operands[at].data != data) {
        at++;
    }
    return at;
}

static bool must_precede(const sequence *open, const coppice_task *work)
{
    for (int i = 0; i < operand_count(work); i++) {
        int at = operand_index(open, work->operands[i].data);
        if (at < open->operand_count &&
            ((open->operands[at].mode | work->operands[i].mode) & COPPICE_WRITE)) {
            return true;
        }
    }
    return false;
}

static bool has_room(const coppice_context *context, const sequence *open, const coppice_task *work)
{
    speed gpu = context->owners[work->operands[0].data->owner].speed;
    int count = open->operand_count;
    int64_t bytes = open->bytes;
    for (int i = 0; i < operand_count(work); i++) {
        if (operand_index(open, work->operands[i].data) == open->operand_count) {
            count++;
            bytes += work->operands[i].data->bytes;
        }
    }
    return count <= MOST_JOINED_OPERANDS && bytes <= task_memory_limit(context) &&
           open->list.count < MOST_STEPS && gpu_microseconds(gpu, open->total) <= LONGEST_US;
}

static void append(sequence *open, const coppice_task *work)
{
    if (open->list.count == 0 || work->order.priority > open->priority) {
        open->priority = work->order.priority;
    }
    step *added = &open->list.steps[open->list.count++];
    added->codelet = work->codelet;
    added->operand_count = operand_count(work);
    if (work->argument_bytes > 0) {
        memcpy(added->arguments, work->arguments, work->argument_bytes);
    }
    for (int i = 0; i < added->operand_count; i++) {
        coppice_operand used = work->operands[i];
        int at = added->operands[i] = operand_index(open, used.data);
        if (at == open->operand_count) {
            open->operands[open->operand_count++] =
                (coppice_operand){used.data, mode_on_gpu(used.data, used.mode)};
            open->bytes += used.data->bytes;
        } else if (used.mode & COPPICE_WRITE) {
            open->operands[at].mode |= COPPICE_WRITE;
        }
    }
    open->total =
        (coppice_cost){open->total.flops + work->cost.flops, open->total.bytes + work->cost.bytes,
                       open->total.steps + work->cost.steps};
}

/* A sequence has one mode for each block, and a program may use its scratch block otherwise too. */
static bool has_programs_scratch(const coppice_task *work)
{
    for (int i = 0; i < operand_count(work); i++) {
        if (work->operands[i].mode == COPPICE_SCRATCH &&
            work->operands[i].data->user != LIBRARY_ALONE) {
            return true;
        }
    }
    return false;
}

/* Ranks must count their tasks alike, and a program's tasks must fail in their order, which the
 * sequences of several GPUs do not keep. A trace is meant to show each task. */
static bool may_join(const coppice_context *context, const coppice_task *work)
{
    const coppice_block *first = work->operands[0].data;
    bool is_alone = context->owner_count == 1;
    return work->order.in_sequence && work->order.position == 0 && context->ranks == 1 &&
           (is_alone || first->user == LIBRARY_ALONE) && context->owners[0].gpu >= 0 &&
           !session_get()->place_anywhere && !context->options.trace &&
           work->codelet->cuda != NULL && work->codelet->cpu != NULL &&
           !work->order.stays_at_owner && work->argument_bytes <= ARGUMENT_ROOM &&
           !has_programs_scratch(work);
}

bool join_sequence(coppice_context *context, const coppice_task *work)
{
    if (!may_join(context, work)) {
        return false;
    }
    if (context->sequences == NULL &&
        (context->sequences = NEW(&context->memory, sequence, context->owner_count)) == NULL) {
        return false;
    }
    sequence *own = &context->sequences[work->operands[0].data->owner];
    for (sequence *open = context->sequences; open < context->sequences + context->owner_count;
         open++) {
        if (open == own ? !has_room(context, own, work) : must_precede(open, work)) {
            submit_sequence(context, open);
        }
    }
    append(own, work);
    context->submit_sequences = submit_sequences;
    for (int i = 0; i < operand_count(work); i++) {
        if (work->operands[i].mode & COPPICE_WRITE) {
            block_note_write(work->operands[i].data);
        }
    }
    if (backlog_is_empty(&context->unfinished)) {
        context_end_sequence(context);
    }
    return true;
}
