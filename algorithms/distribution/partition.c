#include "algorithms/distribution/partition.h"

#include "codelets/array/array.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <math.h>

/* A core passes over fewer elements than this in the time that a task takes to start. */
enum { SMALLEST_PART = 16384 };

enum { LARGEST_SLAB = 1 << 27, MOST_ELEMENTS = 1 << 25 };

int32_t slab_width(int64_t rows)
{
    int32_t width = SLAB_WIDTH;
    while (width > 1 && rows * width > LARGEST_SLAB) {
        width /= 2;
    }
    return width;
}

int part_holding(const partition *parts, int64_t index, int guess)
{
    if (index >= parts->starts[guess] && index < parts->starts[guess + 1]) {
        return guess;
    }
    return range_holding(parts->starts, 64, parts->count, index);
}

int first_local_part(const coppice_context *context, const partition *parts)
{
    int part = 0;
    while (part < parts->count && !owner_is_local(context, parts->owners[part])) {
        part++;
    }
    return part;
}

int64_t block_size_limit(const coppice_context *context)
{
    return smaller(task_memory_limit(context) / 6 / (int64_t)sizeof(double), MOST_ELEMENTS);
}

int64_t parts_for(const coppice_context *context, int owner, int64_t size, int64_t limit)
{
    const owner_info *where = owner_at(context, owner);
    int64_t busy = where->gpu < 0 ? size / SMALLEST_PART : 0;
    return larger(smaller(busy, where->workers), divide_up(size, limit));
}

/* With fewer rows, a step of conjugate gradients waits longer for the other GPUs than they save it.
 * A small budget is spread sooner, so that rows of 150 entries fit. */
enum { ROWS_FOR_A_GPU = 4 << 20, BYTES_FOR_A_ROW = 4 << 10 };

/* Counts the parts, and fills them in if `parts` has its arrays. */
static void cut_rows(const coppice_context *context, int64_t rows, int width, partition *parts)
{
    int64_t limit =
        smaller(task_memory_limit(context) / 4 / array_bytes(1, slab_width(rows)), LARGEST_SLAB) /
        width;
    gpu_need gpus = {(double)rows / ROWS_FOR_A_GPU,
                     (double)rows * BYTES_FOR_A_ROW / (double)least_gpu_memory(context)};
    rows /= width;
    double shares = 0;
    int64_t first = 0;
    parts->count = 0;
    for (int owner = 0; owner < coppice_owner_count(context); owner++) {
        shares += share_among_few(context, owner, gpus);
        /* The running sum is rounded, not each share, so that the sizes add up to the rows. */
        int64_t size = llround(shares * (double)rows) - first;
        int64_t count = parts_for(context, owner, size, limit);
        for (int64_t p = 1; p <= count; p++, parts->count++) {
            if (parts->owners != NULL) {
                parts->owners[parts->count] = owner;
                parts->starts[parts->count + 1] = width * (first + size * p / count);
            }
        }
        first += size;
    }
}

partition partition_rows(store *from, int64_t rows, int width)
{
    partition parts = {0};
    cut_rows(from->context, rows, width, &parts);
    parts.starts = NEW(&from->memory, int64_t, parts.count + 1);
    parts.owners = NEW(&from->memory, int, parts.count);
    if (parts.owners == NULL) {
        return (partition){0};
    }
    cut_rows(from->context, rows, width, &parts);
    return parts;
}

partition widen_partition(store *from, partition parts, int factor)
{
    int64_t *starts = NEW(&from->memory, int64_t, parts.count + 1);
    if (starts == NULL || parts.starts == NULL) {
        return (partition){0};
    }
    for (int p = 0; p <= parts.count; p++) {
        starts[p] = factor * parts.starts[p];
    }
    return (partition){parts.count, starts, parts.owners};
}

coppice_status partition_of_parts(store *from, coppice_status status, local_part *mine, int count,
                                  partition *parts, int *first)
{
    coppice_context *context = from->context;
    arena temporary = {0};
    parcels all;
    status = exchange_with_all(context, status, mine, count, sizeof *mine, &temporary, &all);
    if (status == COPPICE_OK) {
        *first = (int)all.starts[coppice_context_rank(context)];
        parts->count = (int)all.starts[coppice_context_ranks(context)];
        parts->starts = NEW(&from->memory, int64_t, parts->count + 1);
        parts->owners = NEW(&from->memory, int, parts->count);
        status = agree(context, store_status(from));
    }
    for (int p = 0; status == COPPICE_OK && p < parts->count; p++) {
        const local_part *part = (local_part *)all.elements + p;
        parts->starts[p + 1] = parts->starts[p] + part->size;
        parts->owners[p] = part->owner;
    }
    arena_release(&temporary);
    return status;
}

coppice_block **blocks_of_parts(store *from, const partition *parts, int32_t columns)
{
    coppice_block **blocks = NEW(&from->memory, coppice_block *, parts->count);
    for (int p = 0; blocks != NULL && p < parts->count; p++) {
        if (owner_is_local(from->context, parts->owners[p])) {
            blocks[p] =
                block_create(from, parts->owners[p], array_bytes(part_size(parts, p), columns));
        }
    }
    return store_status(from) == COPPICE_OK ? blocks : NULL;
}
