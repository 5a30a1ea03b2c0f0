/* How much more memory this process can have. Past that the system kills it or StarPU aborts, so a
 * large step asks first. These calls see one process; require_memory adds up the ranks of a host.
 */
#ifndef RUNTIME_MACHINE_HOST_MEMORY_H
#define RUNTIME_MACHINE_HOST_MEMORY_H

#include <coppice/status.h>

#include <stdint.h>

/* In bytes: what the host has, and what it can still give without swapping. */
int64_t host_memory_total(void);
int64_t host_memory_available(void);

/* What the limits of the process's control groups leave; INT64_MAX without any. `root` is put
 * before the paths of /proc and /sys. */
int64_t room_in_control_groups(const char *root);

/* The bytes that ulimit -v and -d, or a batch system, leave; INT64_MAX if neither is set. */
int64_t room_under_limits(void);

/* The bytes that are left of this thread's stack; 0 if that is unknown, as in a coroutine. */
int64_t room_on_stack(void);

/* Refuse a step, named by `purpose`, that needs more than this process can have. */
coppice_status require_host_memory(const char *purpose, double bytes);

#endif
