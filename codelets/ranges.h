/* Ranges of indices, and how the members of a team share one. A range ends before `end`. A member
 * works out its share from its index alone, so the members need no shared counter. */
#ifndef CODELETS_RANGES_H
#define CODELETS_RANGES_H

#include "codelets/integers.h"

typedef struct index_range {
    int32_t first;
    int32_t end;
} index_range;

SHARED_RULE bool is_within(index_range range, int32_t index)
{
    return (uint32_t)(index - range.first) < (uint32_t)(range.end - range.first);
}

typedef struct team_member {
    int index;
    int count;
} team_member;

/* A member's consecutive share, where indices cost alike. */
static inline index_range share_of(index_range range, team_member member)
{
    int64_t size = range.end - range.first;
    index_range share = {range.first + (int32_t)(size * member.index / member.count),
                         range.first + (int32_t)(size * (member.index + 1) / member.count)};
    return share;
}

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
