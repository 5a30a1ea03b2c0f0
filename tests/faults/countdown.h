/* Fails the library's allocations one at a time. The linker sends them here. */
#ifndef TESTS_FAULTS_COUNTDOWN_H
#define TESTS_FAULTS_COUNTDOWN_H

#include "tests/support/harness.h"

/* Collective. Only a step's allocations count. If one fails, the call either does without it, or
 * says so on all ranks and then works when it is made again. */
#define STEP_GIVING(call, expected)                                                                \
    while (start_step(), must_repeat_step(__FILE__, __LINE__, #call, call, expected)) {            \
    }
#define STEP(call) STEP_GIVING(call, COPPICE_OK)

/* The same for a call that each rank makes by itself. */
#define SERIAL_STEP(call) STEP(coppice_agree(shared_context(), call))

void start_step(void);
bool must_repeat_step(const char *file, int line, const char *call, coppice_status status,
                      coppice_status expected);

/* Collective. Run the steps once for each of their allocations on each rank, or for --draws of
 * them. They check their results, and free all that they make. */
void fail_each_allocation(const char *name, void (*steps)(const void *input), const void *input);

/* From now on the host has no memory for blocks, although every check says that it has. */
void fail_all_chunks(void);

extern const test_group runtime_group, solvers_group, indefinite_group, graphs_group, others_group,
    large_group, files_group, graph_files_group, starvation_group;

#endif
