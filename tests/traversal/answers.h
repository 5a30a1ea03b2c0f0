/* Everything that components and sorting say about a graph, with vertices from 0. */
#ifndef TESTS_TRAVERSAL_ANSWERS_H
#define TESTS_TRAVERSAL_ANSWERS_H

#include "tests/support/graphs.h"
#include "tests/support/harness.h"

typedef enum answer_kind {
    STRONG_LABELS,
    STRONG_SIZES,
    WEAK_LABELS,
    WEAK_SIZES,
    NUMBERS,
    CONDENSED_ARCS, /* the two ends of each; only rank 0 has them */
    ORDER,          /* empty after a cycle, like the next */
    LEVELS,
    CYCLE,
    CONDENSED_ORDER,
    CONDENSED_LEVELS,
    ANSWER_KINDS
} answer_kind;

typedef struct int_list {
    int count;
    int *values;
} int_list;

typedef struct answers {
    int_list of[ANSWER_KINDS];
} answers;

int_list new_list(int count);

/* By textbook algorithms that share nothing with the library or its checkers. */
answers expected_answers(const entry_list *arcs);

/* Collective. Also tests the counts of the info structs, and runs the library's checkers. */
answers library_answers(coppice_context *context, const entry_list *arcs, const input_style *style);

void expect_same_answers(const answers *actual, const answers *expected);
void free_answers(answers *all);

/* Collective. The three calls above, in the shared context. */
void expect_right_answers(const entry_list *arcs, const input_style *style);

/* "auto", "never" or "always". */
void finish_serially(const char *when);

extern const test_group random_group, known_group, interface_group, cpu_against_cuda_group;

#endif
