/* The names that a piece of text mentions, in the steps that names.h describes. A mention points
 * into the text, which must last until its shard has looked it up. */
#ifndef FORMATS_GRAPH_MENTIONS_H
#define FORMATS_GRAPH_MENTIONS_H

#include "runtime/status.h"

#include <endian.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { SHARD_BITS = 6, SHARDS = 1 << SHARD_BITS, KEY_BYTES = sizeof(uint64_t) };

typedef struct mention {
    uint64_t key; /* a name of up to 8 bytes itself; else its hash */
    union {
        uint32_t offset; /* in the piece's text */
        int32_t vertex;  /* after step 4 */
    };
    union {
        uint32_t length;
        uint32_t entry; /* after step 2: in its shard */
    };
} mention;

/* Those of one piece. Start it with zeros. */
typedef struct mentions {
    const char *text; /* COPY_SLACK bytes may be read past any name */
    int64_t count, capacity;
    mention *listed, *grouped;
    uint32_t *position; /* in `grouped`, of each that was listed */
    uint32_t shard_start[SHARDS + 1];
    atomic_llong firsts; /* after step 2 */
} mentions;

void mentions_restart(mentions *list, const char *text);
void mentions_release(mentions *list);

/* Step 1. `index` is for mentioned_vertex. */
coppice_status add_mention(mentions *list, const char *name, size_t length, int32_t *index);
void group_mentions(mentions *list);

static inline int32_t mentioned_vertex(const mentions *list, int32_t index)
{
    return list->grouped[list->position[index]].vertex;
}

static inline uint64_t spread_bits(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ bits >> 29) * UINT64_C(0xD6E8FEB86659FD93);
}

static inline uint64_t load_word(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* A name has no NUL, so a zero first byte marks a hash. */
static inline uint64_t name_key(const char *name, size_t length)
{
    if (length <= KEY_BYTES) {
        return load_word(name) & UINT64_MAX >> 8 * (KEY_BYTES - length);
    }
    uint64_t hash = spread_bits(length);
    for (size_t done = 0; done + KEY_BYTES < length; done += KEY_BYTES) {
        hash = spread_bits(hash ^ load_word(name + done));
    }
    return (spread_bits(hash ^ load_word(name + length - KEY_BYTES)) | 0x100) & ~UINT64_C(0xFF);
}

static inline bool is_hash(uint64_t key)
{
    return (key & 0xFF) == 0;
}

static inline int shard_of(uint64_t key)
{
    return (int)(spread_bits(key) >> (64 - SHARD_BITS));
}

#endif
