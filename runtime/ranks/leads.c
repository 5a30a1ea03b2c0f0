#include "runtime/ranks/leads.h"

#include "runtime/context.h"

coppice_status among_leads(coppice_context *context, lead_step *step, void *object)
{
    TRY(enter_call(context));
    coppice_status status = COPPICE_OK;
    if (is_lead(context)) {
        context->is_among_leads = true;
        transport_narrow(context->transport, true);
        status = step(object);
        transport_narrow(context->transport, false);
        context->is_among_leads = false;
    } else {
        rest_workers(context);
    }
    return agree(context, status);
}

void pass_from_lead(coppice_context *context, int rank, void *data, int64_t bytes)
{
    int lead = lead_of(context, rank);
    if (lead != rank && (context->rank == lead || context->rank == rank)) {
        context->bytes_sent += context->rank == lead ? bytes : 0;
        transport_pass(context->transport, lead, rank, data, bytes);
    }
}
