#include "formats/graph/mentions.h"

#include "formats/growth.h"

#include <stdlib.h>

void mentions_restart(mentions *list, const char *text)
{
    list->text = text;
    list->count = 0;
    list->firsts = 0;
}

void mentions_release(mentions *list)
{
    free(list->listed);
    free(list->grouped);
    free(list->position);
}

static coppice_status grow_mentions(mentions *list)
{
    int64_t capacity = 2 * list->capacity + 4096;
    TRY(RESIZE(&list->listed, capacity));
    TRY(RESIZE(&list->grouped, capacity));
    TRY(RESIZE(&list->position, capacity));
    list->capacity = capacity;
    return COPPICE_OK;
}

coppice_status add_mention(mentions *list, const char *name, size_t length, int32_t *index)
{
    if (list->count == list->capacity) {
        TRY(grow_mentions(list));
    }
    *index = (int32_t)list->count;
    list->listed[list->count++] = (mention){.key = name_key(name, length),
                                            .offset = (uint32_t)(name - list->text),
                                            .length = (uint32_t)length};
    return COPPICE_OK;
}

void group_mentions(mentions *list)
{
    uint32_t next[SHARDS] = {0};
    for (int64_t k = 0; k < list->count; k++) {
        list->position[k] = (uint32_t)shard_of(list->listed[k].key);
        next[list->position[k]]++;
    }
    for (int shard = 0; shard < SHARDS; shard++) {
        list->shard_start[shard + 1] = list->shard_start[shard] + next[shard];
        next[shard] = list->shard_start[shard];
    }
    for (int64_t k = 0; k < list->count; k++) {
        list->position[k] = next[list->position[k]]++;
        list->grouped[list->position[k]] = list->listed[k];
    }
}
