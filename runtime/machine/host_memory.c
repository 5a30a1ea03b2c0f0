#include "runtime/machine/host_memory.h"

#include "runtime/status.h"

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Kept free under a limit: blocks come in chunks, and StarPU aborts if its own malloc fails. */
enum { MARGIN = 32 << 20 };

/* The number after `label` on the first line that starts with it, or -1. */
static int64_t number_in_file(const char *path, const char *label)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return -1;
    }
    int64_t number = -1;
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) == 0) {
            char *end = NULL;
            number = strtoll(line + strlen(label), &end, 10);
            number = end == line + strlen(label) ? -1 : number;
            break;
        }
    }
    fclose(file);
    return number;
}

int64_t host_memory_total(void)
{
    return (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

/* The two versions of control groups, as Linux mounts them. */
static const struct hierarchy {
    const char *controller; /* its field in /proc/self/cgroup */
    const char *mount;
    const char *limit;
    const char *label_of_use; /* in memory.stat; files' pages can be given back */
} hierarchies[] = {{"::", "/sys/fs/cgroup", "memory.max", "anon "},
                   {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};

/* Slurm and systemd set the limit on a group above the process's own. A container shows only the
 * last part of the path, as the top of the mount. */
static int64_t room_in_groups_above(const char *root, const struct hierarchy *kind, char *group)
{
    int64_t room = INT64_MAX;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s/%s", root, kind->mount, group, kind->limit);
        int64_t limit = number_in_file(path, "");
        if (limit >= 0 && limit < host_memory_total()) {
            snprintf(path, sizeof path, "%s%s%s/memory.stat", root, kind->mount, group);
            int64_t left = limit - number_in_file(path, kind->label_of_use);
            room = left < room ? left : room;
        }
    }
    return room;
}

int64_t room_in_control_groups(const char *root)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "r");
    int64_t room = INT64_MAX;
    while (file != NULL && fgets(line, sizeof line, file) != NULL) {
        char *field = line + strspn(line, "0123456789");
        for (size_t h = 0; h < sizeof hierarchies / sizeof *hierarchies; h++) {
            size_t length = strlen(hierarchies[h].controller);
            if (strncmp(field, hierarchies[h].controller, length) == 0) {
                int64_t left = room_in_groups_above(root, &hierarchies[h], field + length);
                room = left < room ? left : room;
            }
        }
    }
    if (file != NULL) {
        fclose(file);
    }
    return room;
}

int64_t host_memory_available(void)
{
    int64_t available = number_in_file("/proc/meminfo", "MemAvailable:") * 1024;
    available = available < 0 ? host_memory_total() : available;
    int64_t in_groups = room_in_control_groups("");
    available = in_groups < available ? in_groups : available;
    return available > 0 ? available : 0;
}

/* `label_of_use` names the line of /proc/self/status that the limit is counted against. */
static int64_t room_under(int resource, const char *label_of_use)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= INT64_MAX) {
        return INT64_MAX;
    }
    int64_t used = number_in_file("/proc/self/status", label_of_use) * 1024;
    int64_t left = (int64_t)limit.rlim_cur - used - MARGIN;
    return left > 0 ? left : 0;
}

int64_t room_under_limits(void)
{
    int64_t addresses = room_under(RLIMIT_AS, "VmSize:");
    int64_t data = room_under(RLIMIT_DATA, "VmData:");
    return addresses < data ? addresses : data;
}

int64_t room_on_stack(void)
{
    static _Thread_local bool was_asked;
    static _Thread_local void *lowest;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!was_asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    was_asked = true;
    uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return room < size ? (int64_t)room : 0;
}

coppice_status require_host_memory(const char *purpose, double bytes)
{
    /* Even for a small step: past a limit StarPU aborts, where the host would only swap. */
    int64_t available = room_under_limits();
    /* Asking the system takes longer than a small step. */
    if (bytes >= 16 << 20) {
        int64_t on_host = host_memory_available();
        available = on_host < available ? on_host : available;
    }
    if (bytes > (double)available) {
        return FAIL(COPPICE_OUT_OF_MEMORY,
                    "%s needs about %.0f bytes of host memory, and %lld are available", purpose,
                    bytes, (long long)available);
    }
    return COPPICE_OK;
}
