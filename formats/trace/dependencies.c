#include "formats/trace/dependencies.h"

#include "runtime/status.h"

/* A task, or a transfer as a task that reads or writes one block. */
typedef struct step {
    int rank;
    int64_t time; /* rises with the order of submission on its rank */
    traced_task uses;
} step;

static step step_of(const traced_run *run, int64_t s)
{
    if (s < run->task_count) {
        const trace_event *task = &run->tasks[s];
        return (step){task->rank, (task->task.number + 1) * MOST_DRAWN - 1, task->task};
    }
    const traced_transfer *end = &run->transfers[s - run->task_count];
    traced_operand moved = {end->block, .reads = end->is_sent, .writes = !end->is_sent};
    return (step){end->rank,
                  end->before_task * MOST_DRAWN + s - run->task_count,
                  {.operand_count = 1, .operands = {moved}}};
}

static bool conflict(const traced_task *first, const traced_task *second)
{
    for (const traced_operand *a = first->operands; a < first->operands + first->operand_count;
         a++) {
        for (const traced_operand *b = second->operands;
             b < second->operands + second->operand_count; b++) {
            bool are_team = a->team != 0 && a->team == b->team;
            if (a->block == b->block && !are_team &&
                ((a->writes && (b->reads || b->writes)) || (a->reads && b->writes))) {
                return true;
            }
        }
    }
    return false;
}

static uint64_t *row_of(relation pairs, int64_t from)
{
    return pairs.bits + from * pairs.row_words;
}

static void relate(relation pairs, int64_t from, int64_t to)
{
    row_of(pairs, from)[to / 64] |= UINT64_C(1) << (to % 64);
}

static void relate_within_ranks(const step *steps, int64_t count, relation before)
{
    for (int64_t a = 0; a < count; a++) {
        for (int64_t b = 0; b < count; b++) {
            if (steps[a].rank == steps[b].rank && steps[a].time < steps[b].time &&
                conflict(&steps[a].uses, &steps[b].uses)) {
                relate(before, a, b);
            }
        }
    }
}

static void relate_sends_to_receives(const traced_run *run, bool *is_matched, relation before)
{
    for (int64_t s = 0; s < run->transfer_count; s++) {
        const traced_transfer *send = &run->transfers[s];
        for (int64_t r = 0; r < run->transfer_count && send->is_sent; r++) {
            const traced_transfer *end = &run->transfers[r];
            if (!end->is_sent && !is_matched[r] && end->rank == send->peer &&
                end->peer == send->rank) {
                is_matched[r] = true;
                relate(before, run->task_count + s, run->task_count + r);
                break;
            }
        }
    }
}

/* Warshall's algorithm. */
static void close_transitively(relation before, int64_t count)
{
    for (int64_t through = 0; through < count; through++) {
        for (int64_t from = 0; from < count; from++) {
            for (int64_t w = 0; w < before.row_words && is_related(before, from, through); w++) {
                row_of(before, from)[w] |= row_of(before, through)[w];
            }
        }
    }
}

static void drop_implied(relation before, int64_t tasks, relation direct)
{
    for (int64_t from = 0; from < tasks; from++) {
        for (int64_t w = 0; w < before.row_words; w++) {
            row_of(direct, from)[w] = row_of(before, from)[w];
        }
        for (int64_t through = 0; through < tasks; through++) {
            for (int64_t w = 0; w < before.row_words && is_related(before, from, through); w++) {
                row_of(direct, from)[w] &= ~row_of(before, through)[w];
            }
        }
    }
}

coppice_status find_dependencies(const traced_run *run, arena *memory, relation *direct)
{
    int64_t count = run->task_count + run->transfer_count;
    if (count > MOST_DRAWN) {
        return FAIL(
            COPPICE_LIMIT_EXCEEDED,
            "the run had %lld tasks and transfers, and at most %d are drawn: take a smaller "
            "problem, or the trace",
            (long long)count, MOST_DRAWN);
    }
    int64_t words = count / 64 + 1;
    relation before = {NEW(memory, uint64_t, count * words), words};
    *direct = (relation){NEW(memory, uint64_t, count * words), words};
    step *steps = NEW(memory, step, count);
    bool *is_matched = NEW(memory, bool, run->transfer_count);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t s = 0; s < count; s++) {
        steps[s] = step_of(run, s);
    }
    relate_within_ranks(steps, count, before);
    relate_sends_to_receives(run, is_matched, before);
    close_transitively(before, count);
    drop_implied(before, run->task_count, *direct);
    return COPPICE_OK;
}
