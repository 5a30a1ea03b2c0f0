#include "runtime/rlimits.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Kept free: blocks come in slabs, and StarPU aborts if its own malloc fails. */
enum { MARGIN = 32 << 20 };

/* Columns of /proc/self/statm. */
typedef enum memory_use { ALL_MAPPINGS = 0, DATA_AND_STACK = 5 } memory_use;

/* 0 if the system does not say. */
static int64_t bytes_in_use(memory_use kind)
{
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (file == NULL) {
        return 0;
    }
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    int64_t pages = 0;
    for (int column = 0; rest != NULL && column <= (int)kind; column++) {
        pages = strtoll(rest, &rest, 10);
    }
    return pages * sysconf(_SC_PAGESIZE);
}

static int64_t room_under(int resource, memory_use kind)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= INT64_MAX) {
        return INT64_MAX;
    }
    int64_t left = (int64_t)limit.rlim_cur - bytes_in_use(kind) - MARGIN;
    return left > 0 ? left : 0;
}

int64_t room_under_limits(void)
{
    int64_t addresses = room_under(RLIMIT_AS, ALL_MAPPINGS);
    int64_t data = room_under(RLIMIT_DATA, DATA_AND_STACK);
    return addresses < data ? addresses : data;
}
