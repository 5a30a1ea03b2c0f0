/* The steps between searches, which do one small thing for each index of a range. Each is written
 * once, as a rule that a core and a GPU both run. */
#ifndef CODELETS_TRAVERSAL_STEPS_H
#define CODELETS_TRAVERSAL_STEPS_H

#include "codelets/graph/part.h"
#include "codelets/team.h"

/* Each with its rule, which names its blocks: see array_rules.h, strong_rules.h and set_rules.h.
 * The first block is always a tally. */
#define EACH_STEP(DO)                                                                              \
    DO(STEP_FILL, fill_words, EVERY_INDEX)                                                         \
    DO(STEP_SHIFT, shift_words, EVERY_INDEX)                                                       \
    DO(STEP_CHOOSE_PIVOT, choose_pivot, EVERY_INDEX)                                               \
    DO(STEP_PLANT_PIVOT, plant_pivot, EVERY_INDEX)                                                 \
    DO(STEP_CLOSE_REACHED, close_reached, EVERY_INDEX)                                             \
    DO(STEP_START_LEADERS, start_leaders, EVERY_INDEX)                                             \
    DO(STEP_START_PIECES, start_pieces, EVERY_INDEX)                                               \
    DO(STEP_START_COLOURS, start_colours, MARKING)                                                 \
    DO(STEP_CLOSE_COLOURED, close_coloured, CLOSING)                                               \
    DO(STEP_START_SETS, start_sets, EVERY_INDEX)                                                   \
    DO(STEP_JOIN_MUTUAL, join_mutual, EVERY_INDEX)                                                 \
    DO(STEP_MERGE_SETS, merge_sets, EVERY_INDEX)                                                   \
    DO(STEP_FIND_ROOTS, find_roots, EVERY_INDEX)                                                   \
    DO(STEP_COUNT_FOLLOWERS, count_followers, EVERY_INDEX)                                         \
    DO(STEP_LABEL, label_vertex, EVERY_INDEX)                                                      \
    DO(STEP_FLAG_LABELS, flag_labels, EVERY_INDEX)                                                 \
    DO(STEP_PLACE_SIZES, place_sizes, EVERY_INDEX)                                                 \
    DO(STEP_PAIR_UP, pair_up, EVERY_INDEX)                                                         \
    DO(STEP_SCATTER, scatter_words, EVERY_INDEX)                                                   \
    DO(STEP_LOOK_UP, look_up, EVERY_INDEX)

#define STEP_NAME(kind, rule, reach) kind,
typedef enum step_kind { EACH_STEP(STEP_NAME) } step_kind;

/* The last two visit the open vertices, and set the bits of the second block where the rule says
 * true. That block is the bitmap of closed vertices, or for MARKING the third one is. */
typedef enum step_reach { EVERY_INDEX, CLOSING, MARKING } step_reach;

typedef struct step_arguments {
    step_kind kind;
    index_range range;
    index_range own; /* the owner's vertices */
    int32_t number;
    team_member member;
} step_arguments;

/* `operands` has MAX_OPERANDS elements. */
void submit_step_task(coppice_context *context, step_arguments given,
                      const coppice_operand *operands);

/* What one thread carries from index to index. */
typedef struct step_view {
    step_arguments given;
    int32_t *at[COPPICE_MAX_OPERANDS];
    tally counts;
    /* Followers of one leader that are not yet recorded: a giant component would otherwise queue
     * all its vertices at two words. */
    int32_t leader;
    int32_t followers;
    int32_t first_follower;
} step_view;

static inline step_view view_step(const step_arguments *given, void *const *data)
{
    step_view step = {*given, {NULL}, {0, 0, 0, 0}, 0, 0, INT32_MAX};
    for (int i = 0; i < COPPICE_MAX_OPERANDS; i++) {
        step.at[i] = (int32_t *)data[i];
    }
    return step;
}

coppice_task_function step_cuda;

#endif
