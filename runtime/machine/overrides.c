#include "runtime/machine/overrides.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct override {
    struct override *previous;
    char *name;
    char *value;
};

static char *copy_text(arena *memory, const char *text)
{
    char *copy = text != NULL ? NEW(memory, char, (int64_t)strlen(text) + 1) : NULL;
    return copy != NULL ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static void assign(const char *name, const char *value)
{
    if (value != NULL) {
        setenv(name, value, 1);
    } else {
        unsetenv(name);
    }
}

void override_variable(overrides *changes, const char *name, const char *value)
{
    struct override old = {changes->last, copy_text(&changes->memory, name),
                           copy_text(&changes->memory, getenv(name))};
    struct override *kept = NEW(&changes->memory, struct override, 1);
    if (kept != NULL) {
        *kept = old;
        changes->last = kept;
        assign(name, value);
    }
}

void override_number(overrides *changes, const char *name, long long value)
{
    char text[32];
    snprintf(text, sizeof text, "%lld", value);
    override_variable(changes, name, text);
}

void default_variable(overrides *changes, const char *name, const char *value)
{
    if (getenv(name) == NULL) {
        override_variable(changes, name, value);
    }
}

void restore_variables(overrides *changes)
{
    for (; changes->last != NULL; changes->last = changes->last->previous) {
        assign(changes->last->name, changes->last->value);
    }
    arena_release(&changes->memory);
}
