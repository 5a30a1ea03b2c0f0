/* What the traversal's codelets have in common: a range shared by a team, and counters. */
#ifndef CODELETS_TRAVERSAL_TEAM_H
#define CODELETS_TRAVERSAL_TEAM_H

#include "codelets/graph/part.h"
#include "codelets/traversal/atomics.h"

typedef struct index_range {
    int32_t first;
    int32_t end;
} index_range;

SHARED_RULE bool is_within(index_range range, int32_t index)
{
    return (uint32_t)(index - range.first) < (uint32_t)(range.end - range.first);
}

SHARED_RULE index_range vertices_of(part_shape shape)
{
    index_range range = {shape.first, shape.first + shape.vertices};
    return range;
}

/* Of a bitmap. The vertices start on a word. */
SHARED_RULE index_range words_of(index_range vertices)
{
    index_range range = {vertices.first / 32, bitmap_words(vertices.end)};
    return range;
}

/* Counters that are never reset, so that no task or transfer is spent on it: the host takes
 * differences. */
typedef struct tally {
    unsigned long long found;   /* vertices */
    unsigned long long work;    /* vertices and arcs visited */
    unsigned long long pending; /* vertices left for the next task; 0 only if there is none */
    unsigned long long best;    /* a maximum */
} tally;

SHARED_RULE void note_best(tally *counts, unsigned long long candidate)
{
    counts->best = candidate > counts->best ? candidate : counts->best;
}

/* From a core. */
void add_to_tally(tally *total, tally counts);

typedef struct team_member {
    int index;
    int count;
} team_member;

/* Submit `work` once for each member that `units` of it keep busy, after earlier teams on its
 * blocks. `member` lies in its arguments. */
void submit_team(coppice_context *context, coppice_task work, team_member *member, int64_t units,
                 int64_t least_units);

/* Members take turns at pieces of a range, which evens out a skewed graph. Start `piece` as
 * zeros. */
static inline bool next_piece(index_range range, team_member member, int32_t size,
                              index_range *piece)
{
    int64_t first = piece->end == 0 ? range.first + (int64_t)member.index * size
                                    : piece->first + (int64_t)member.count * size;
    if (first >= range.end) {
        return false;
    }
    piece->first = (int32_t)first;
    piece->end = first + size < range.end ? (int32_t)first + size : range.end;
    return true;
}

#endif
