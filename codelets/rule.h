/* Tasks that do one small thing for each index of a range. That *rule* is written once, as
 * rule(view, index). A family's *view* has the addresses of the blocks, and the task's arguments as
 * `given`, with a `range` and a `member`. rule.cuh has the GPU's side. */
#ifndef CODELETS_RULE_H
#define CODELETS_RULE_H

#include "codelets/team.h"

/* To the member's share of the range, in pieces of `size`. */
#define APPLY_RULE(rule, view, size)                                                               \
    for (index_range piece = {0};                                                                  \
         next_piece((view).given.range, (view).given.member, size, &piece);) {                     \
        for (int32_t index = piece.first; index < piece.end; index++) {                            \
            rule(&(view), index);                                                                  \
        }                                                                                          \
    }

/* Defines the task function `rule`_cpu. */
#define RULE_ON_CORES(rule, view_type, view_of, size)                                              \
    static void rule##_cpu(const coppice_worker *self, void *const *data, const void *arguments)   \
    {                                                                                              \
        (void)self;                                                                                \
        const view_type view = view_of(arguments, data);                                           \
        APPLY_RULE(rule, view, size)                                                               \
    }

#endif
