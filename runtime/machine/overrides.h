/* StarPU takes some settings only from the environment. These set variables while it starts, and
 * then put back what the program had. Start the list as {0}. A variable whose old value finds no
 * memory is left alone, and `memory.failed` tells. */
#ifndef RUNTIME_MACHINE_OVERRIDES_H
#define RUNTIME_MACHINE_OVERRIDES_H

#include "runtime/memory.h"

typedef struct overrides {
    arena memory;
    struct override *last;
} overrides;

/* A NULL value removes the variable. */
void override_variable(overrides *changes, const char *name, const char *value);
void override_number(overrides *changes, const char *name, long long value);

/* Only where the user has not set it. */
void default_variable(overrides *changes, const char *name, const char *value);

void restore_variables(overrides *changes);

#endif
