#include "algorithms/distribution/readback.h"

#include "codelets/array/largest.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <string.h>

/* A rank's reports lie by the numbers of its GPUs. Every rank has room for as many as the fullest,
 * since all_gather takes equal sizes. */
reports new_reports(store *from, size_t bytes, int kinds)
{
    coppice_context *context = from->context;
    int64_t most_owners = 1;
    for (int owner = 0; owner < coppice_owner_count(context); owner++) {
        most_owners = larger(most_owners, owner_at(context, owner)->gpu + 1);
    }
    int64_t per_rank = most_owners * kinds;
    return (reports){
        context, bytes, kinds, (int)per_rank,
        arena_allocate(&from->memory, (coppice_context_ranks(context) + 1) * per_rank, bytes)};
}

static char *report_at(const reports *round, int64_t rank, int gpu, int kind)
{
    return round->all +
           (rank * round->per_rank + larger(gpu, 0) * round->kinds + kind) * round->bytes;
}

void take_report(const reports *round, coppice_block *data, int kind)
{
    const owner_info *where = owner_at(round->context, coppice_block_owner(data));
    if (where->rank == coppice_context_rank(round->context)) {
        read_block(data, report_at(round, coppice_context_ranks(round->context), where->gpu, kind),
                   round->bytes);
    }
}

void share_reports(const reports *round)
{
    all_gather(round->context, report_at(round, coppice_context_ranks(round->context), 0, 0),
               round->per_rank * round->bytes, round->all);
}

const void *report_of(const reports *round, int owner, int kind)
{
    const owner_info *where = owner_at(round->context, owner);
    return report_at(round, where->rank, where->gpu, kind);
}

/* In the form that reduce takes. */
static void keep_larger_magnitudes(void *into, const void *next, size_t bytes)
{
    double *largest = into;
    for (size_t i = 0; i < bytes / sizeof *largest; i++) {
        largest[i] = larger_magnitude(largest[i], ((const double *)next)[i]);
    }
}

void read_largest(coppice_context *context, const partition *parts, coppice_block *const *blocks,
                  void *largest, int64_t bytes)
{
    memset(largest, 0, (size_t)bytes);
    for (int p = 0; p < parts->count; p++) {
        if (owner_is_local(context, parts->owners[p]) && parts->count == 1) {
            read_block(blocks[p], largest, (size_t)bytes);
        } else if (owner_is_local(context, parts->owners[p])) {
            keep_larger_magnitudes(largest, block_open(blocks[p], COPPICE_READ), (size_t)bytes);
            block_close(blocks[p]);
        }
    }
    for (int64_t done = 0; done < bytes; done += REDUCTION_LIMIT) {
        reduce(context, (char *)largest + done, (size_t)smaller(bytes - done, REDUCTION_LIMIT),
               keep_larger_magnitudes);
    }
}
