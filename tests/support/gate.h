/* Shows that the host waits for no task between coppice_begin and coppice_end. */
#ifndef TESTS_SUPPORT_GATE_H
#define TESTS_SUPPORT_GATE_H

#include <coppice.h>

/* Collective. Begin a graph in the shared context. One task holds back all that use `a` or `x`, and
 * leaves the other workers free. */
void begin_behind_gate(coppice_matrix *a, coppice_vector *x);

/* Collective. Open the gate and end the graph, which fails if the host has waited. */
coppice_status end_behind_gate(void);

/* For a group's `prepare`. */
const char *why_ranks_wait(void);

#endif
