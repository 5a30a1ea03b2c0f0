#include "runtime/failures.h"

#include "runtime/codelet.h"
#include "runtime/context.h"
#include "runtime/device.h"

#include <stdio.h>
#include <stdlib.h>

enum { POSITION_BITS = 48 };

static void clear_slots(failures *record)
{
    for (int w = 0; w < record->slot_count; w++) {
        record->slots[w] = NO_FAILURE;
    }
}

coppice_status failures_create(failures *record, int workers, bool for_gpus)
{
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

unsigned long long *failure_slot(failures *record, int worker_id)
{
    return &record->slots[worker_id];
}

unsigned long long current_failure_base(const failures *record)
{
    return (unsigned long long)record->stage_count << POSITION_BITS;
}

unsigned long long earliest_failure(const failures *record)
{
    unsigned long long earliest = record->fault != COPPICE_OK ? 0 : NO_FAILURE;
    for (int w = 0; w < record->slot_count; w++) {
        unsigned long long key = __atomic_load_n(&record->slots[w], __ATOMIC_RELAXED);
        earliest = key < earliest ? key : earliest;
    }
    return earliest;
}

void note_fault(failures *record, coppice_status status, const char *message)
{
    int none = COPPICE_OK;
    if (atomic_compare_exchange_strong(&record->fault, &none, (int)status)) {
        snprintf(record->fault_message, sizeof record->fault_message, "%s", message);
    }
}

void worker_fail(const worker *self, int64_t position)
{
    unsigned long long key = self->failure_base + (unsigned long long)position;
    if (key < *self->failure) {
        __atomic_store_n(self->failure, key, __ATOMIC_RELAXED);
    }
}

void worker_fault(const worker *self, const char *cause)
{
    note_fault(&self->context->failures, COPPICE_RUNTIME_FAULT, cause);
}

coppice_status close_stages(failures *record, unsigned long long earliest, bool faulted)
{
    /* Stages number from 1, so a fault's key of 0 spoils them all. */
    unsigned long long failed_stage = faulted ? 0 : earliest >> POSITION_BITS;
    int64_t position = (int64_t)(earliest & ((1ULL << POSITION_BITS) - 1));
    int count = record->stage_count;
    record->stage_count = 0;
    record->fault = COPPICE_OK;
    clear_slots(record);

    coppice_status status = COPPICE_OK;
    if (failed_stage == 0 && !faulted) {
        status = FAIL(COPPICE_RUNTIME_FAULT, "a task failed outside any stage");
    }
    for (int s = 1; s <= count; s++) {
        if (failed_stage <= (unsigned long long)s) {
            bool is_cause = failed_stage == (unsigned long long)s;
            coppice_status told = record->stages[s - 1].outcome(
                record->stages[s - 1].object, is_cause ? position : STAGE_SKIPPED);
            status = is_cause ? told : status;
        }
    }
    return status;
}
