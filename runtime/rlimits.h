/* The limits that ulimit -v and -d, or a batch system, put on this process. */
#ifndef RUNTIME_RLIMITS_H
#define RUNTIME_RLIMITS_H

#include <stdint.h>

/* The bytes that they leave; INT64_MAX if neither is set. */
int64_t room_under_limits(void);

#endif
