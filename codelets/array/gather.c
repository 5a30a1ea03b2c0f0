#include "codelets/array/gather.h"

#include "runtime/machine/owners.h"

#include <string.h>

static inline int64_t row_at(const row_list *rows, const int32_t *indices, int64_t i)
{
    return rows->offset + (rows->is_listed ? indices[rows->list + i] : i);
}

__attribute__((always_inline)) static inline void gather_column(gather_link link, int width,
                                                                const int32_t *indices,
                                                                bool assigns, const double *source,
                                                                double *target)
{
    for (int32_t i = 0; i < link.count; i++) {
        int32_t first = link.has_runs ? indices[link.runs + i] : i;
        int32_t end = link.has_runs ? indices[link.runs + i + 1] : i + 1;
        double sum = source[width * row_at(&link.from, indices, first)];
        for (int32_t j = first + 1; j < end; j++) {
            sum += source[width * row_at(&link.from, indices, j)];
        }
        double *element = &target[width * row_at(&link.to, indices, i)];
        *element = assigns ? sum : *element + sum;
    }
}

/* A permutation of a vector, without the loop's choices. */
static void pick_column(const gather_link *link, const int32_t *indices, const double *source,
                        double *target)
{
    const int32_t *from = indices + link->from.list;
    const int32_t *to = indices + link->to.list;
    if (link->to.is_listed) {
        for (int64_t i = 0; i < link->count; i++) {
            target[link->to.offset + to[i]] = source[link->from.offset + from[i]];
        }
    } else {
        for (int64_t i = 0; i < link->count; i++) {
            target[link->to.offset + i] = source[link->from.offset + from[i]];
        }
    }
}

static void gather_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const gather_arguments *gather = arguments;
    double *target = data[0];
    const int32_t *indices = data[gather->indices];
    if (gather->clears) {
        memset(target, 0, (size_t)array_bytes(gather->rows, gather->columns));
    }
    for (int l = 0; l < gather->link_count; l++) {
        const gather_link *link = &gather->links[l];
        const double *source = link->source != NULL ? *++data : link->in_place;
        for (int64_t c = 0; c < gather->columns; c++) {
            const double *from = source + c * link->source_rows;
            double *to = target + c * gather->rows;
            bool assigns = l < gather->assigned_links;
            if (link->has_pairs) {
                gather_column(*link, 2, indices, assigns, from, to);
                gather_column(*link, 2, indices, assigns, from + 1, to + 1);
            } else if (assigns && link->from.is_listed && !link->has_runs) {
                pick_column(link, indices, from, to);
            } else {
                gather_column(*link, 1, indices, assigns, from, to);
            }
        }
    }
}

static const coppice_codelet gather_codelet = {"gather", gather_cpu, IF_CUDA(gather_cuda),
                                               .never_skipped = true};

/* Submits as many of the links as one task can take, and returns their number. */
static int submit_some(coppice_context *context, array target, gather_mode mode,
                       coppice_block *indices, const gather_link *links, int link_count,
                       coppice_order order)
{
    gather_arguments gather = {target.rows, target.columns, .indices = 1};
    coppice_task work = {
        &gather_codelet,
        {{target.data, mode == GATHER_REPLACE ? COPPICE_WRITE : COPPICE_READ_WRITE}},
        COPPICE_ARGUMENTS(gather),
        .order = order};
    int64_t room = task_memory_limit(context) - coppice_block_bytes(target.data);
    int taken = 0;
    for (; taken < link_count && taken < LINKS_PER_TASK; taken++) {
        room -= coppice_block_bytes(links[taken].source);
        if (room < 0 && taken > 0) {
            break;
        }
        gather.links[taken] = links[taken];
        work.operands[gather.indices] = (coppice_operand){links[taken].source, COPPICE_READ};
        gather.indices += links[taken].source != NULL;
        /* An array in place is no block, so it cannot follow the task to another worker. */
        work.order.stays_at_owner |= links[taken].source == NULL;
        work.cost.bytes += 32.0 * links[taken].count * target.columns;
    }
    work.operands[gather.indices] = (coppice_operand){indices, COPPICE_READ};
    gather.link_count = taken;
    /* To replace, the first link assigns. The target then needs no clearing if that link has all
     * its rows. */
    gather.assigned_links = mode == GATHER_OVERWRITE ? taken : mode == GATHER_REPLACE;
    gather.clears = mode == GATHER_REPLACE &&
                    (taken == 0 || links[0].count * (1 + links[0].has_pairs) < target.rows);
    submit_task(context, &work);
    return taken;
}

void submit_gather(coppice_context *context, array target, gather_mode mode, coppice_block *indices,
                   const gather_link *links, int link_count, coppice_order order)
{
    /* Replacing takes a task even without links, to clear the target. Later tasks add to it. */
    int done = 0;
    while (done < link_count || mode == GATHER_REPLACE) {
        done += submit_some(context, target, mode, indices, links + done, link_count - done, order);
        mode = mode == GATHER_REPLACE ? GATHER_ADD : mode;
    }
}

void submit_gather_all(coppice_context *context, array target, gather_mode mode,
                       coppice_block *source, coppice_order order)
{
    gather_link link = {.source = source, .source_rows = target.rows, .count = target.rows};
    submit_gather(context, target, mode, NULL, &link, 1, order);
}
