/* The system clears a huge page for the first core that touches it, and so for each core that gets
 * there before it is done. The members of a loop go through an array side by side, so they would
 * all wait for every page in turn. It is many times quicker to deal the pages out first. */
#ifndef RUNTIME_TASKS_PAGES_H
#define RUNTIME_TASKS_PAGES_H

#include "runtime/memory.h"

#include <coppice/context.h>

/* As run_loop, for the large arrays that NEW_UNSET has added to those arenas since the last call.
 * It gives COPPICE_OUT_OF_MEMORY if one of them has failed. */
#define CLAIM_PAGES(context, ...) claim_pages(context, (arena *const[]){__VA_ARGS__, NULL})

coppice_status claim_pages(coppice_context *context, arena *const *arenas);

#endif
