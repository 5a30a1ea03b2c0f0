#include "runtime/tasks/failures.h"

#include "runtime/machine/device.h"
#include "runtime/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* The 12 bits above them hold the stage. */
enum { POSITION_BITS = 52 };

static const unsigned long long OUTSIDE_STAGE = 1ULL << (POSITION_BITS - 1);

/* Ranks submit different numbers of tasks in a call, so each call rounds the count up to this. */
static const unsigned long long TASKS_PER_CALL = 1ULL << 24;

static void clear_slots(failures *record)
{
    for (int w = 0; w < record->slot_count; w++) {
        record->slots[w] = NO_FAILURE;
    }
    record->reported_key = NO_FAILURE;
}

coppice_status failures_create(failures *record, int workers, bool for_gpus)
{
    workers += 2; /* the calling thread, and its kernels */
    record->slots_on_device = for_gpus;
    record->slots = for_gpus ? device_allocate_shared((size_t)workers * sizeof *record->slots)
                             : allocate(workers, sizeof *record->slots);
    if (record->slots == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    record->slot_count = workers;
    clear_slots(record);
    return COPPICE_OK;
}

void failures_free(failures *record)
{
    if (record->slots_on_device) {
        device_free_shared(record->slots);
    } else {
        free(record->slots);
    }
}

unsigned long long next_failure_key(failures *record)
{
    unsigned long long stage = (unsigned long long)record->stage_count << POSITION_BITS;
    if (record->stage_is_open) {
        return stage;
    }
    record->loose_count++;
    return stage | OUTSIDE_STAGE |
           (record->loose_count < OUTSIDE_STAGE ? record->loose_count : OUTSIDE_STAGE - 1);
}

bool is_outside_stage(unsigned long long key)
{
    return key != NO_FAILURE && (key & OUTSIDE_STAGE) != 0;
}

void leave_stage(failures *record)
{
    record->stage_is_open = false;
    record->loose_count = (record->loose_count / TASKS_PER_CALL + 1) * TASKS_PER_CALL;
}

unsigned long long earliest_failure(const failures *record)
{
    unsigned long long earliest = record->fault != COPPICE_OK ? 0 : record->reported_key;
    for (int w = 0; w < record->slot_count; w++) {
        unsigned long long key = __atomic_load_n(&record->slots[w], __ATOMIC_RELAXED);
        earliest = key < earliest ? key : earliest;
    }
    return earliest;
}

bool is_skipped(const failures *record, const coppice_codelet *codelet, unsigned long long key,
                int64_t position)
{
    return !codelet->never_skipped &&
           earliest_failure(record) < key + (is_outside_stage(key) ? 0 : (uint64_t)position);
}

void note_fault(failures *record, coppice_status status, const char *message)
{
    int none = COPPICE_OK;
    if (atomic_compare_exchange_strong(&record->fault, &none, (int)status)) {
        snprintf(record->fault_message, sizeof record->fault_message, "%s", message);
    }
}

coppice_status recall_fault(const failures *record)
{
    return record->fault == COPPICE_OK
               ? COPPICE_OK
               : FAIL((coppice_status)record->fault, "%s", record->fault_message);
}

coppice_status keep_as_fault(failures *record, coppice_status status)
{
    if (status != COPPICE_OK) {
        note_fault(record, status, coppice_last_message());
    }
    return status;
}

coppice_status reported_failure(const failures *record, unsigned long long key)
{
    if (earliest_failure(record) != key) {
        return COPPICE_OK;
    }
    return FAIL(COPPICE_TASK_FAILED, "%s",
                record->reported_key == key ? record->report : "a task failed");
}

coppice_status close_stages(failures *record, unsigned long long earliest)
{
    /* Stages number from 1, so a fault's key of 0 spoils them all. */
    unsigned long long failed_stage = earliest >> POSITION_BITS;
    int64_t position = (int64_t)(earliest & ((1ULL << POSITION_BITS) - 1));
    int count = record->stage_count;
    record->stage_count = 0;
    record->stage_is_open = false;
    record->loose_count = 0;
    record->fault = COPPICE_OK;
    clear_slots(record);

    coppice_status status = COPPICE_OK;
    for (int s = 1; s <= count; s++) {
        bool is_cause = failed_stage == (unsigned long long)s && !is_outside_stage(earliest);
        if (is_cause || failed_stage < (unsigned long long)s) {
            coppice_status told = record->stages[s - 1].outcome(
                record->stages[s - 1].object, is_cause ? position : STAGE_SKIPPED);
            status = is_cause ? told : status;
        }
    }
    return status;
}
