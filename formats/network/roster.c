#include "formats/network/roster.h"

#include "runtime/machine/host_memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* An entry takes about so much beside its text, in the tree and the arena. */
enum { ENTRY_BYTES = 96, WATCHED_BYTES = 16 << 20 };

typedef struct roster_entry {
    const char *name;
    int64_t number;
} roster_entry;

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const roster_entry *)a)->name, ((const roster_entry *)b)->name);
}

int64_t roster_find(roster *list, const char *name)
{
    /* Files mostly repeat a name, or go through them in turn. */
    for (int64_t guess = list->latest; guess < list->latest + 2 && guess < list->count; guess++) {
        if (strcmp(list->names[guess], name) == 0) {
            return list->latest = guess;
        }
    }
    roster_entry **found = tfind(&(roster_entry){.name = name}, &list->tree, compare_entries);
    return found != NULL ? (list->latest = (*found)->number) : -1;
}

coppice_status roster_enter(roster *list, const char *name, int64_t *number)
{
    *number = roster_find(list, name);
    if (*number >= 0) {
        return COPPICE_OK;
    }
    TRY(make_room(&list->names, &list->capacity, list->count, sizeof *list->names));
    size_t bytes = strlen(name) + 1;
    /* Names come a little at a time, so their sum is watched. */
    list->unwatched_bytes += bytes + ENTRY_BYTES;
    if (list->unwatched_bytes > WATCHED_BYTES) {
        list->unwatched_bytes = 0;
        TRY(require_host_memory("reading the names", 2.0 * WATCHED_BYTES + (double)bytes));
    }
    roster_entry *entry = arena_allocate(&list->texts, 1, sizeof *entry + bytes);
    if (entry == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    *entry = (roster_entry){memcpy(entry + 1, name, bytes), list->count};
    if (tsearch(entry, &list->tree, compare_entries) == NULL) {
        return FAIL(COPPICE_OUT_OF_MEMORY, "out of host memory for names");
    }
    list->names[list->count] = entry->name;
    *number = list->latest = list->count++;
    return COPPICE_OK;
}

const char *const *roster_names(const roster *list, arena *memory)
{
    size_t bytes = 0;
    for (int64_t i = 0; i < list->count; i++) {
        bytes += strlen(list->names[i]) + 1;
    }
    const char **names = NEW(memory, const char *, list->count);
    char *text = NEW(memory, char, (int64_t)bytes);
    for (int64_t i = 0; i < list->count && !memory->failed; i++) {
        names[i] = text;
        text = stpcpy(text, list->names[i]) + 1;
    }
    return memory->failed ? NULL : names;
}

static void keep_entry(void *entry)
{
    (void)entry;
}

void roster_release(roster *list)
{
    tdestroy(list->tree, keep_entry);
    free((void *)list->names);
    arena_release(&list->texts);
    *list = (roster){0};
}
