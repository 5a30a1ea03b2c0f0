#include "runtime/tasks/task.h"

#include "runtime/context.h"
#include "runtime/data/block_handle.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"
#include "runtime/tasks/calling_thread.h"
#include "runtime/tasks/job.h"
#include "runtime/tasks/sequence.h"

#define REFUSE(work, format, ...)                                                                  \
    FAIL(COPPICE_INVALID_ARGUMENT, "the task \"%s\" " format, (work)->codelet->name, __VA_ARGS__)

typedef struct operand_survey {
    int count; /* up to the first without a block */
    bool has_gap;
    /* The library's algorithms cut their tasks to the budget, and end a list of operands early. */
    bool has_library_block;
} operand_survey;

static operand_survey survey_operands(const coppice_task *work)
{
    operand_survey found = {.count = operand_count(work)};
    for (int i = 0; i < COPPICE_MAX_OPERANDS; i++) {
        const coppice_block *data = work->operands[i].data;
        found.has_gap |= data != NULL && i > found.count;
        found.has_library_block |= data != NULL && data->user == LIBRARY_ALONE;
    }
    return found;
}

static coppice_status check_fields(const coppice_task *work)
{
    if (work == NULL || work->codelet == NULL || work->codelet->name == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a task, its codelet or the codelet's name is NULL");
    }
    if (work->reserved[0] != NULL || work->reserved[1] != NULL ||
        work->codelet->reserved[0] != NULL || work->codelet->reserved[1] != NULL) {
        return REFUSE(work, "sets a reserved field, which version %s lacks", coppice_version());
    }
    if (work->argument_bytes > (work->arguments != NULL ? (size_t)BLOCK_LIMIT : 0)) {
        return REFUSE(work, "has %zu bytes of arguments at NULL, or over 2 GiB",
                      work->argument_bytes);
    }
    return COPPICE_OK;
}

static bool must_stand_alone(coppice_mode mode)
{
    return mode == COPPICE_SCRATCH || mode == COPPICE_CONCURRENT;
}

static bool clashes_with_earlier_operand(const coppice_task *work, int i)
{
    coppice_operand used = work->operands[i];
    for (const coppice_operand *other = work->operands; other < work->operands + i; other++) {
        if (other->data == used.data && other->mode != used.mode &&
            (must_stand_alone(other->mode) || must_stand_alone(used.mode))) {
            return true;
        }
    }
    return false;
}

static coppice_status check_operand(const coppice_context *context, const coppice_task *work,
                                    operand_survey found, int i)
{
    coppice_operand used = work->operands[i];
    if (used.data->context != context) {
        return REFUSE(work, "has a block of another context as operand %d", i);
    }
    if ((used.mode < COPPICE_READ || used.mode > COPPICE_SCRATCH) &&
        used.mode != COPPICE_CONCURRENT) {
        return REFUSE(work, "has no valid mode for operand %d", i);
    }
    if (!found.has_library_block && clashes_with_earlier_operand(work, i)) {
        return REFUSE(work, "repeats a scratch or concurrent block in another mode, as operand %d",
                      i);
    }
    int rank = coppice_owner_rank(context, work->operands[0].data->owner);
    if ((used.mode & COPPICE_WRITE) && used.data->owner != EVERY_RANK &&
        context->owners[used.data->owner].rank != rank) {
        return REFUSE(work, "runs on rank %d, and cannot write operand %d, which is rank %d's",
                      rank, i, context->owners[used.data->owner].rank);
    }
    return COPPICE_OK;
}

static int64_t distinct_bytes(const coppice_task *work, int count)
{
    int64_t bytes = 0;
    for (int i = 0; i < count; i++) {
        const coppice_block *data = work->operands[i].data;
        int first = 0;
        while (work->operands[first].data != data) {
            first++;
        }
        bytes += first == i ? data->bytes : 0;
    }
    return bytes;
}

static coppice_status check_workers(const coppice_context *context, const coppice_task *work,
                                    operand_survey found)
{
    const owner_info *owner = &context->owners[work->operands[0].data->owner];
    if (owner->gpu < 0 && work->codelet->cpu == NULL) {
        return REFUSE(work, "has no CPU function, and rank %d has no GPU", owner->rank);
    }
    if (work->codelet->cuda == NULL && (work->codelet->cpu == NULL || !owner->has_cores)) {
        return REFUSE(work, "has no CUDA function, and no core of rank %d can run it", owner->rank);
    }
    if (owner->gpu < 0 || work->codelet->cuda == NULL || found.has_library_block) {
        return COPPICE_OK;
    }
    int64_t bytes = distinct_bytes(work, found.count);
    if (bytes > task_memory_limit(context)) {
        return FAIL(
            COPPICE_LIMIT_EXCEEDED,
            "the task \"%s\" has blocks of %lld bytes, and a GPU's budget allows a task %lld",
            work->codelet->name, (long long)bytes, (long long)task_memory_limit(context));
    }
    return COPPICE_OK;
}

/* Every rank that submits the task comes to the same verdict. */
static coppice_status admit(const coppice_context *context, const coppice_task *work)
{
    operand_survey found = survey_operands(work);
    if (found.count == 0 || (found.has_gap && !found.has_library_block)) {
        return REFUSE(work, "has no block for operand %d", found.count);
    }
    for (int i = 0; i < found.count; i++) {
        TRY(check_operand(context, work, found, i));
    }
    return check_workers(context, work, found);
}

/* Only a block's own rank can tell, so the task goes on, to be skipped. Returns a bit for each
 * operand that it reads, but that was never written. */
static unsigned find_unwritten_inputs(const coppice_task *work, int count)
{
    unsigned unwritten = 0;
    for (int i = 0; i < count; i++) {
        coppice_operand used = work->operands[i];
        if (needs_content(used.mode) && used.data->is_local &&
            block_require_content(used.data, work->codelet->name) != COPPICE_OK) {
            unwritten |= 1U << (unsigned)i;
        }
    }
    return unwritten;
}

/* A program's task must not run beside the library's on one part, nor the reverse. */
static void keep_teams_apart(coppice_block *data, bool is_programs)
{
    if (data->team_is_programs != is_programs) {
        block_fence(data);
        data->team_is_programs = is_programs;
    }
}

/* Every rank that submits the task comes through here, and so keeps the same record of the copies.
 */
static void submit_with_transfers(coppice_context *context, const coppice_task *work,
                                  const coppice_operand *operands, operand_survey found)
{
    int count = found.count;
    int rank = context->owners[operands[0].data->owner].rank;
    for (const coppice_operand *used = operands; used < operands + count; used++) {
        if (used->mode == COPPICE_READ) {
            block_transfer(used->data, rank, work->order.priority);
        } else if (used->mode == COPPICE_CONCURRENT && used->data->user == LIBRARY_AND_PROGRAM) {
            keep_teams_apart(used->data, !found.has_library_block);
        }
    }
    if (rank == context->rank) {
        submit_job(context, work, operands, count);
    } else {
        (void)next_failure_key(&context->failures); /* so that the ranks count alike */
    }
    for (const coppice_operand *used = operands; used < operands + count; used++) {
        if (used->mode & COPPICE_WRITE) {
            block_note_write(used->data);
        } else if (used->data->user == LIBRARY_AND_PROGRAM) {
            block_drop_copies(used->data);
        }
    }
}

coppice_status refuse_submission(coppice_context *context, coppice_status status)
{
    return keep_as_fault(&context->failures, status);
}

coppice_status check_task(coppice_context *context, const coppice_task *work)
{
    TRY(refuse_if_forked());
    TRY(refuse_submission(context, check_fields(work)));
    return refuse_submission(context, admit(context, work));
}

coppice_status submit_task(coppice_context *context, const coppice_task *work)
{
    TRY(check_task(context, work));
    operand_survey found = survey_operands(work);
    unsigned unwritten = find_unwritten_inputs(work, found.count);
    if (!run_on_calling_thread(context, work, found.count)) {
        for (int i = 0; i < found.count; i++) {
            leave_to_starpu(work->operands[i].data);
        }
        if (!join_sequence(context, work)) {
            submit_with_transfers(context, work, work->operands, found);
        }
    }
    /* The task will be skipped, so what it seems to write there is no content either. */
    for (int i = 0; unwritten >> i != 0; i++) {
        work->operands[i].data->is_blank |= unwritten >> i & 1;
    }
    return unwritten == 0 ? COPPICE_OK : COPPICE_INVALID_ARGUMENT;
}

void submit_long_task(coppice_context *context, coppice_task work, const coppice_operand *operands,
                      int count)
{
    for (int i = 0; i < count && i < COPPICE_MAX_OPERANDS; i++) {
        work.operands[i] = operands[i];
    }
    if (count <= COPPICE_MAX_OPERANDS) {
        (void)submit_task(context, &work);
    } else if (check_task(context, &work) == COPPICE_OK) {
        for (int i = 0; i < count; i++) {
            if (needs_content(operands[i].mode) && operands[i].data->is_local) {
                (void)block_require_content(operands[i].data, work.codelet->name);
            }
            leave_to_starpu(operands[i].data);
        }
        submit_with_transfers(context, &work, operands,
                              (operand_survey){count, .has_library_block = true});
    }
}

enum { BYTES_PER_BLOCK = 6 << 10, BYTES_PER_TASK = 3 << 10 };

int64_t bookkeeping_bytes(int64_t blocks, int64_t tasks)
{
    return BYTES_PER_BLOCK * blocks + BYTES_PER_TASK * (tasks < TASK_WINDOW ? tasks : TASK_WINDOW);
}
