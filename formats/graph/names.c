#include "formats/graph/names.h"

#include "formats/growth.h"
#include "runtime/machine/host_memory.h"
#include "runtime/ranks/collective.h"

#include <stdlib.h>
#include <utf8proc.h>

/* So many look-ups are prefetched together, as each misses the cache once or twice. */
enum { BATCH = 32, FIRST_SLOT_BITS = 7 };

static const uint32_t IS_FIRST = UINT32_C(1) << 31;

typedef struct slot {
    uint64_t key; /* 0 if it is free */
    uint32_t offset, entry;
} slot;

/* A hash table with linear probing, at most three quarters full. */
typedef struct shard_table {
    slot *slots;
    int bits;
    uint32_t entries;
    int32_t *vertex; /* of each entry */
    char *text;      /* the names, each with its NUL */
    size_t text_bytes, text_capacity;
    coppice_status status;
    int64_t misencoded;
    char apart[64]; /* from the next shard's cache line */
} shard_table;

struct coppice_names {
    shard_table shards[SHARDS];
    int64_t vertices;
    const char **of_vertex;
};

static size_t home_of(const shard_table *table, uint64_t key)
{
    return spread_bits(key) << SHARD_BITS >> (64 - table->bits);
}

/* For a name longer than a key. By words: memcmp would load cache lines that were not prefetched.
 */
static bool holds_name(const shard_table *table, const slot *place, const char *name, size_t length)
{
    const char *kept = table->text + place->offset;
    if (place->offset + length >= table->text_bytes || kept[length] != '\0') {
        return false;
    }
    uint64_t difference =
        load_word(kept + length - KEY_BYTES) ^ load_word(name + length - KEY_BYTES);
    for (size_t done = 0; done + KEY_BYTES < length; done += KEY_BYTES) {
        difference |= load_word(kept + done) ^ load_word(name + done);
    }
    return difference == 0;
}

/* From slot `i` on, the first that has the key or is free. */
static size_t seek_key(const shard_table *table, uint64_t key, size_t i)
{
    size_t mask = ((size_t)1 << table->bits) - 1;
    for (i &= mask; table->slots[i].key != key && table->slots[i].key != 0;) {
        i = (i + 1) & mask;
    }
    return i;
}

/* The name's slot, or the free one where it belongs. It is not before slot `i`. */
static slot *probe(const shard_table *table, uint64_t key, size_t i, const char *name,
                   size_t length)
{
    for (;; i++) {
        i = seek_key(table, key, i);
        slot *place = &table->slots[i];
        if (place->key == 0 || !is_hash(key) || holds_name(table, place, name, length)) {
            return place;
        }
    }
}

/* Shards grow in step, so the first asks for the memory of all. */
static coppice_status require_for_shards(int shard, double bytes)
{
    return shard == 0 ? require_host_memory("the names", bytes * SHARDS) : COPPICE_OK;
}

static coppice_status grow_slots(shard_table *table, int shard)
{
    size_t before = table->slots != NULL ? (size_t)1 << table->bits : 0;
    int bits = table->slots != NULL ? table->bits + 1 : FIRST_SLOT_BITS;
    size_t count = (size_t)1 << bits;
    TRY(require_for_shards(shard, (double)count * (sizeof(slot) + sizeof(int32_t))));
    TRY(RESIZE(&table->vertex, (int64_t)count));
    slot *slots = allocate((int64_t)count, sizeof *slots);
    if (slots == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    slot *old = table->slots;
    table->slots = slots;
    table->bits = bits;
    for (size_t k = 0; k < before; k++) {
        if (old[k].key != 0) {
            size_t i = home_of(table, old[k].key);
            while (slots[i].key != 0) {
                i = (i + 1) & (count - 1);
            }
            slots[i] = old[k];
        }
    }
    free(old);
    return COPPICE_OK;
}

static coppice_status keep_text(shard_table *table, int shard, const char *name, size_t length)
{
    size_t needed = table->text_bytes + length + 1;
    if (needed > UINT32_MAX) {
        return COPPICE_LIMIT_EXCEEDED;
    }
    if (needed > table->text_capacity) {
        TRY(require_for_shards(shard, (double)table->text_bytes));
        TRY(RESIZE(&table->text, 2 * (int64_t)needed));
        table->text_capacity = 2 * needed;
    }
    *(char *)mempcpy(table->text + table->text_bytes, name, length) = '\0';
    table->text_bytes = needed;
    return COPPICE_OK;
}

static void prefetch_name(const char *name, size_t length)
{
    __builtin_prefetch(name);
    __builtin_prefetch(name + length);
}

/* Gives the slot from which to probe for each. */
static void prefetch_batch(const shard_table *table, const char *text, const mention *batch,
                           int count, size_t *starts)
{
    for (int k = 0; k < count; k++) {
        starts[k] = home_of(table, batch[k].key);
        __builtin_prefetch(&table->slots[starts[k]]);
        if (is_hash(batch[k].key)) {
            prefetch_name(text + batch[k].offset, batch[k].length);
        }
    }
    for (int k = 0; k < count; k++) {
        if (is_hash(batch[k].key)) {
            starts[k] = seek_key(table, batch[k].key, starts[k]);
            const slot *place = &table->slots[starts[k]];
            if (place->key != 0) {
                prefetch_name(table->text + place->offset, batch[k].length);
            }
        }
    }
}

static coppice_status look_up_batch(shard_table *table, int shard, const char *text, mention *batch,
                                    int count)
{
    if (table->slots == NULL || table->entries + BATCH > (size_t)3 << (table->bits - 2)) {
        TRY(grow_slots(table, shard));
    }
    size_t starts[BATCH];
    prefetch_batch(table, text, batch, count, starts);
    for (int k = 0; k < count; k++) {
        mention *each = &batch[k];
        const char *name = text + each->offset;
        slot *place = probe(table, each->key, starts[k], name, each->length);
        bool is_first = place->key == 0;
        if (is_first) {
            uint32_t offset = (uint32_t)table->text_bytes;
            TRY(keep_text(table, shard, name, each->length));
            *place = (slot){each->key, offset, table->entries++};
        }
        each->entry = place->entry | (is_first ? IS_FIRST : 0);
    }
    return COPPICE_OK;
}

void look_up_mentions(coppice_names *names, int shard, mentions *list)
{
    shard_table *table = &names->shards[shard];
    uint32_t before = table->entries;
    uint32_t end = list->shard_start[shard + 1];
    for (uint32_t k = list->shard_start[shard]; k < end && table->status == COPPICE_OK;
         k += BATCH) {
        table->status = look_up_batch(table, shard, list->text, list->grouped + k,
                                      end - k < BATCH ? (int)(end - k) : BATCH);
    }
    list->firsts += table->entries - before;
}

coppice_status names_status(const coppice_names *names)
{
    for (int shard = 0; shard < SHARDS; shard++) {
        if (names->shards[shard].status == COPPICE_LIMIT_EXCEEDED) {
            return FAIL(COPPICE_LIMIT_EXCEEDED,
                        "the names' text is over the limit of about 250 GiB");
        }
        if (names->shards[shard].status != COPPICE_OK) {
            return FAIL(COPPICE_OUT_OF_MEMORY, "out of host memory for the names of the vertices");
        }
    }
    return COPPICE_OK;
}

void number_first_mentions(coppice_names *names, const mentions *list, int64_t vertices_before)
{
    int64_t last = vertices_before + list->firsts;
    for (int64_t k = 0, vertex = vertices_before; vertex < last; k++) {
        const mention *each = &list->grouped[list->position[k]];
        if (each->entry & IS_FIRST) {
            names->shards[shard_of(each->key)].vertex[each->entry & ~IS_FIRST] = (int32_t)++vertex;
        }
    }
}

void resolve_mentions(const coppice_names *names, mentions *list)
{
    for (int shard = 0; shard < SHARDS; shard++) {
        const int32_t *vertex = names->shards[shard].vertex;
        for (uint32_t k = list->shard_start[shard]; k < list->shard_start[shard + 1]; k++) {
            list->grouped[k].vertex = vertex[list->grouped[k].entry & ~IS_FIRST];
        }
    }
}

coppice_names *names_create(void)
{
    return allocate(1, sizeof(coppice_names));
}

coppice_status names_start_index(coppice_names *names, int64_t vertices)
{
    TRY(require_host_memory("the names", (double)vertices * sizeof(char *)));
    names->of_vertex = (const char **)allocate(vertices, sizeof(char *));
    names->vertices = names->of_vertex != NULL ? vertices : 0;
    return names->of_vertex != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
}

static bool is_utf8(const char *name, size_t length)
{
    unsigned bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits |= (unsigned char)name[i];
    }
    return bits < 128 ||
           utf8proc_decompose((const uint8_t *)name, (ssize_t)length, NULL, 0, 0) >= 0;
}

void index_shard(coppice_names *names, int shard)
{
    shard_table *table = &names->shards[shard];
    const char *name = table->text;
    for (uint32_t entry = 0; entry < table->entries; entry++) {
        size_t length = strlen(name);
        names->of_vertex[table->vertex[entry] - 1] = name;
        if (table->misencoded == 0 && !is_utf8(name, length)) {
            table->misencoded = table->vertex[entry];
        }
        name += length + 1;
    }
}

int64_t first_misencoded_name(const coppice_names *names)
{
    int64_t first = 0;
    for (int shard = 0; shard < SHARDS; shard++) {
        int64_t vertex = names->shards[shard].misencoded;
        first = vertex != 0 && (first == 0 || vertex < first) ? vertex : first;
    }
    return first;
}

int64_t vertex_named(const coppice_names *names, const char *name)
{
    size_t length = strlen(name);
    if (length == 0) {
        return 0;
    }
    char padded[KEY_BYTES + 1] = {0};
    uint64_t key = name_key(length <= KEY_BYTES ? memcpy(padded, name, length + 1) : name, length);
    const shard_table *table = &names->shards[shard_of(key)];
    const slot *place =
        table->slots != NULL ? probe(table, key, home_of(table, key), name, length) : NULL;
    return place != NULL && place->key != 0 ? table->vertex[place->entry] : 0;
}

void coppice_names_free(coppice_names *names)
{
    if (names != NULL) {
        for (int shard = 0; shard < SHARDS; shard++) {
            free(names->shards[shard].slots);
            free(names->shards[shard].vertex);
            free(names->shards[shard].text);
        }
        free((void *)names->of_vertex);
        free(names);
    }
}

const char *coppice_names_get(const coppice_names *names, int64_t vertex)
{
    return names != NULL && vertex >= 1 && vertex <= names->vertices ? names->of_vertex[vertex - 1]
                                                                     : NULL;
}

static coppice_status find_here(const coppice_names *names, const char *name, int64_t *vertex)
{
    if (names == NULL || name == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the names, or the name to find, are NULL");
    }
    *vertex = vertex_named(names, name);
    return *vertex != 0 ? COPPICE_OK
                        : FAIL(COPPICE_INVALID_ARGUMENT, "no vertex is named \"%s\"", name);
}

coppice_status coppice_names_find(coppice_context *context, const coppice_names *names,
                                  const char *name, int64_t *vertex)
{
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    coppice_status status = COPPICE_OK;
    if (vertex == NULL) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "the place for the vertex is NULL");
    } else if (coppice_context_rank(context) == 0) {
        status = find_here(names, name, vertex);
    }
    TRY(agree(context, status));
    broadcast(context, 0, vertex, sizeof *vertex);
    return COPPICE_OK;
}
