/* What a graph must hold, worked out serially. It fixes every byte, so the CPU and CUDA
 * implementations that pass agree with each other. All calls are collective. */
#ifndef TESTS_GRAPH_REFERENCE_H
#define TESTS_GRAPH_REFERENCE_H

#include "tests/support/graphs.h"

/* The entries that all ranks gave, in their order and with their directions. */
entry_list entries_as_given(const matrix_input *input);

/* Moves the input's arrays to the GPU, until free_device_arrays. */
coppice_sparse on_device(const matrix_input *input);
void free_device_arrays(const coppice_sparse *arcs);

/* Its parts and lists, its weights, and the arcs that it gives back. */
void expect_graph(coppice_graph *graph, const entry_list *given, bool is_symmetric);

#endif
