/* Coppice: sparse solvers as task graphs over cores, GPUs and MPI ranks.
 *
 * Conventions of the whole API:
 * - A call returns a status; coppice_last_message() gives the cause of a failure.
 * - A collective call is made by every rank of the context, in the same order, and returns the
 *   same status on all of them. After a failure the context still works.
 * - A struct that starts with `size` may gain fields. Set it to the struct's sizeof, as in
 *   `coppice_sparse a = {.size = sizeof a};`. A zero field selects the default.
 * - One thread at a time uses a context and its objects.
 */
#ifndef COPPICE_H
#define COPPICE_H

#include <coppice/arrays.h>
#include <coppice/cg.h>
#include <coppice/chain.h>
#include <coppice/cholesky.h>
#include <coppice/components.h>
#include <coppice/context.h>
#include <coppice/forest.h>
#include <coppice/gmres.h>
#include <coppice/graph.h>
#include <coppice/graph_io.h>
#include <coppice/io.h>
#include <coppice/loadflow.h>
#include <coppice/matrix.h>
#include <coppice/network_io.h>
#include <coppice/paths.h>
#include <coppice/solver.h>
#include <coppice/status.h>
#include <coppice/table_io.h>
#include <coppice/task.h>
#include <coppice/toposort.h>
#include <coppice/vector.h>

#endif
