/* cuBLAS loads its kernels when they are first called, which takes longer than many factorisations.
 * This calls its products once, so that the analysis can hide that time. Cores have no such cost,
 * so the task has no CPU form. */
#ifndef CODELETS_FRONTS_REHEARSE_H
#define CODELETS_FRONTS_REHEARSE_H

#include "codelets/fronts/scalar.h"
#include "runtime/data/store.h"
#include "runtime/tasks/codelet.h"

enum { REHEARSED_ORDER = 512 };

/* On each of this rank's GPUs that has room, for that arithmetic. */
void submit_rehearsal(store *home, arithmetic kind);

coppice_task_function rehearse_cuda;

#endif
