/* Names are compared byte for byte. This finds those that a person may have meant as one. */
#ifndef FORMATS_TEXT_LOOKALIKES_H
#define FORMATS_TEXT_LOOKALIKES_H

#include "runtime/status.h"

#include <stdint.h>

/* Putting accents in order takes time that grows with the square of their number. */
enum { LONGEST_FOLDED = 256 };

/* Folding makes at most 18 characters of one that has three bytes. */
typedef struct folding_room {
    int32_t words[6 * LONGEST_FOLDED + 1];
} folding_room;

/* What all names share that differ only in letter case, or in how Unicode spells the same text. It
 * lies in `room`, or is the name itself if that is too long or not UTF-8. */
const char *fold_name(const char *name, folding_room *room);

/* The first name that differs from an earlier one only in letter case, or in how Unicode spells
 * the same text, is `pair[1]`, and the earlier one `pair[0]`; both are -1 if there is none.
 * `k` counts from 0. A name is passed over if it has one letter or over 256 bytes, or is not UTF-8.
 */
coppice_status find_lookalikes(const char *(*name)(const void *names, int64_t k), const void *names,
                               int64_t count, int64_t pair[2]);

/* To end a message that shows such a pair, where the eye may not find the difference; or "". */
const char *lookalike_hint(const char *first, const char *second);

#endif
