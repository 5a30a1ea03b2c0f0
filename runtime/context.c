#include "runtime/context.h"

#include "runtime/machine/session.h"

void context_hold_blas(coppice_context *context)
{
    if (!context->holds_blas) {
        context->holds_blas = true;
        session_hold_blas();
    }
}

void context_note_device(coppice_context *context)
{
    if (context->host_device < 0 && session_get()->gpu_count > 0) {
        context->host_device = device_current();
    }
}

void context_wake(coppice_context *context)
{
    if (!context->is_awake) {
        context_hold_blas(context);
        context->is_awake = true;
        session_wake();
    }
    context_note_device(context);
}

void context_end_sequence(coppice_context *context)
{
    void (*submit)(coppice_context *) = context->submit_sequences;
    context->submit_sequences = NULL; /* first, since submitting uses blocks, which leads here */
    if (submit != NULL) {
        submit(context);
    }
}

int coppice_context_rank(const coppice_context *context)
{
    return context != NULL ? context->rank : 0;
}

int coppice_context_ranks(const coppice_context *context)
{
    return context != NULL ? context->ranks : 0;
}
