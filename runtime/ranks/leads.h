/* Some host work needs a whole problem in one memory. A host does that on one rank, its *lead*: the
 * first with a GPU, or else the first. The other ranks wait, and the lead's host loops borrow their
 * cores. Where it has no workers for those, as in a program's own StarPU, each rank leads itself.
 */
#ifndef RUNTIME_RANKS_LEADS_H
#define RUNTIME_RANKS_LEADS_H

#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

static inline bool is_lead(const coppice_context *context)
{
    return lead_of(context, coppice_context_rank(context)) == coppice_context_rank(context);
}

/* Collective. Only the leads take the step, and all ranks get its status. Within it, the calls of
 * collective.h concern the leads alone, whom acting_rank numbers. They must agree on a failure
 * before their next such call, or the others would wait in it. */
typedef coppice_status lead_step(void *object);
coppice_status among_leads(coppice_context *context, lead_step *step, void *object);

/* From a lead to one of its ranks, which is `rank`. Those two make the call; for others it does
 * nothing. */
void pass_from_lead(coppice_context *context, int rank, void *data, int64_t bytes);

#endif
