/* The groups of tests, one to a file. tests.cmake says where each runs. */
#ifndef TESTS_RUNTIME_GROUPS_H
#define TESTS_RUNTIME_GROUPS_H

#include "tests/support/harness.h"

/* These start no StarPU. */
extern const test_group extents_group;
extern const test_group gpu_division_group;
extern const test_group shares_group;
extern const test_group control_groups_group;

/* These share a context. */
extern const test_group tasks_group;
extern const test_group loops_group;
extern const test_group transfers_group;
extern const test_group collectives_group;
extern const test_group failures_group;

/* These make their own, and need the shared one closed. */
extern const test_group calling_thread_group;
extern const test_group contexts_group;
extern const test_group joining_group;
extern const test_group guest_group;
extern const test_group first_run_group;
extern const test_group fork_group;
extern const test_group neighbours_group;
extern const test_group settings_group;
extern const test_group policies_group;
extern const test_group leads_group;
extern const test_group trace_group;

/* These need MPI. */
extern const test_group serialized_group;
extern const test_group plain_init_group;
extern const test_group joining_mpi_group;

/* These need a GPU. */
extern const test_group gpu_group;
extern const test_group rates_group;

#endif
