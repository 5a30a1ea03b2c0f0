/* StarPU takes some settings only from the environment. These set variables while it starts, and
 * then put back what the host had. */
#ifndef RUNTIME_OVERRIDES_H
#define RUNTIME_OVERRIDES_H

#include "runtime/memory.h"

#include <coppice/status.h>

typedef struct overrides {
    arena memory;
    struct override *last;
} overrides;

/* A NULL value removes the variable. */
void override_variable(overrides *changes, const char *name, const char *value);
void override_number(overrides *changes, const char *name, long long value);

/* Only where the user has not set it. */
void default_variable(overrides *changes, const char *name, const char *value);

/* Point StarPU at a folder that it can write, since it aborts on one that it cannot. */
coppice_status choose_model_folder(overrides *changes);

void restore_variables(overrides *changes);

#endif
