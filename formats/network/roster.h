/* Names, numbered from 0 by their first appearance. They are compared byte for byte, and kept as
 * copies. This is the serial counterpart of ../graph/names.h. */
#ifndef FORMATS_NETWORK_ROSTER_H
#define FORMATS_NETWORK_ROSTER_H

#include "formats/growth.h"
#include "runtime/memory.h"

/* Start it as {0}. */
typedef struct roster {
    void *tree;
    const char **names;
    int64_t count;
    int64_t capacity;
    int64_t latest;
    arena texts;
    size_t unwatched_bytes;
} roster;

/* -1 if it is not there. */
int64_t roster_find(roster *list, const char *name);

/* Finds it, or adds it. */
coppice_status roster_enter(roster *list, const char *name, int64_t *number);

/* A copy of all names that lives in `memory`; NULL if that fails. */
const char *const *roster_names(const roster *list, arena *memory);

void roster_release(roster *list);

#endif
