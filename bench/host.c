#include "bench/host.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The value of the first line "key: value", or "". Valid until the next call. */
static const char *find_value(const char *path, const char *key)
{
    static char line[256];
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return "";
    }
    const char *value = NULL;
    while (value == NULL && fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, key, strlen(key)) == 0) {
            line[strcspn(line, "\n")] = '\0';
            value = line + strlen(key) + strspn(line + strlen(key), " \t:");
        }
    }
    fclose(file);
    return value != NULL ? value : "";
}

double host_peak_bytes(void)
{
    return 1024 * strtod(find_value("/proc/self/status", "VmHWM"), NULL);
}

double host_resident_bytes(void)
{
    return 1024 * strtod(find_value("/proc/self/status", "VmRSS"), NULL);
}

void host_forget_peak(void)
{
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file != NULL) {
        fputs("5", file); /* proc(5): reset the peak resident set size */
        fclose(file);
    }
}

const char *host_processor(void)
{
    const char *name = find_value("/proc/cpuinfo", "model name");
    return *name != '\0' ? name : "an unnamed processor";
}

long host_cores(void)
{
    return sysconf(_SC_NPROCESSORS_ONLN);
}

any_function *host_function(const char *name)
{
    return (any_function *)dlsym(RTLD_DEFAULT, name);
}

int host_ask(const char *function, int otherwise)
{
    int (*query)(void) = (int (*)(void))host_function(function);
    return query != NULL ? query() : otherwise;
}

int host_blas_threads(void)
{
    return host_ask("openblas_get_num_threads", (int)host_cores());
}
