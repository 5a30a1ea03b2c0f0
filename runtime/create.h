/* Making and freeing a context. Each step is agreed among the ranks before the next, so that a
 * context exists on all of them or on none, and no rank is left waiting for one that failed. */
#ifndef RUNTIME_CREATE_H
#define RUNTIME_CREATE_H

#include "runtime/machine/layout.h"

/* Collective. Takes over `ranks`, which may be NULL. */
coppice_status context_create(transport *ranks, job_scope scope,
                              const coppice_context_options *options, coppice_context **created);

#endif
