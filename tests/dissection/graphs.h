#ifndef TESTS_DISSECTION_GRAPHS_H
#define TESTS_DISSECTION_GRAPHS_H

#include "algorithms/symbolic/graph.h"
#include "tests/support/entries.h"

/* As the analysis sees a matrix, in the shared context. Frees the entries. */
lists graph_from(entry_list a, arena *memory);

#endif
