#include "runtime/overrides.h"

#include "runtime/status.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool make_writable_folder(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700); /* only the last one's state matters */
        *slash = '/';
    }
    return access(path, W_OK | X_OK) == 0;
}

coppice_status choose_model_folder(overrides *changes)
{
    const char *named = getenv("STARPU_PERF_MODEL_DIR");
    if (named != NULL && *named != '\0') {
        return make_writable_folder(named)
                   ? COPPICE_OK
                   : FAIL(COPPICE_RUNTIME_FAULT, "cannot write STARPU_PERF_MODEL_DIR, %s: %s",
                          named, strerror(errno));
    }
    /* StarPU's own order of preference, then a folder for homes that are read-only. */
    static const char *const homes[] = {"XDG_CACHE_HOME", "STARPU_HOME", "HOME"};
    char folder[PATH_MAX] = "";
    for (size_t i = 0; i < sizeof homes / sizeof *homes && *folder == '\0'; i++) {
        const char *home = getenv(homes[i]);
        if (home != NULL) {
            snprintf(folder, sizeof folder, "%s/.starpu/sampling", home);
        }
    }
    if (*folder == '\0' || !make_writable_folder(folder)) {
        const char *temporary = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/coppice-starpu-%u",
                 temporary != NULL ? temporary : "/tmp", (unsigned)getuid());
        struct stat found;
        if (!make_writable_folder(folder) || lstat(folder, &found) != 0 ||
            found.st_uid != getuid()) {
            return FAIL(COPPICE_RUNTIME_FAULT, "StarPU needs a folder that it can write: name one "
                                               "in STARPU_PERF_MODEL_DIR");
        }
    }
    override_variable(changes, "STARPU_PERF_MODEL_DIR", folder);
    return COPPICE_OK;
}
