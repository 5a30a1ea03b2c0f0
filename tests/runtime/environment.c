#include "tests/runtime/environment.h"

#include "runtime/machine/overrides.h"

static overrides changes;

void set_variable(const char *name, const char *value)
{
    override_variable(&changes, name, value);
}

int reset_variables(void **state)
{
    (void)state;
    restore_variables(&changes);
    return 0;
}
