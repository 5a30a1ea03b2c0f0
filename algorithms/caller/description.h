/* This room is the border with a caller's arrays: descriptions come in here, results go out
 * through deliver.h, and serial code reads host arrays through views.h and network.h. It
 * includes no other room of algorithms/, so all of those and the formats may build on it.
 *
 * This header checks a coppice_sparse that tasks will read, for a matrix or a graph. The entries
 * themselves may be on a GPU, so they are checked only as they are loaded. Nothing here is
 * collective: follow it with agree. */
#ifndef ALGORITHMS_CALLER_DESCRIPTION_H
#define ALGORITHMS_CALLER_DESCRIPTION_H

#include "algorithms/caller/widths.h"
#include "codelets/integers.h"
#include "runtime/memory.h"

/* Of a matrix or a vector. Their offsets, one more, are counted in 32 bits too. */
enum { MOST_ROWS = INT32_MAX - 1 };

/* That what a message calls `name` has the type of the values that it is used with. */
coppice_status check_scalar(const char *name, coppice_scalar given, int width);

coppice_status check_index_form(int bits, int base);

/* Check all but the arrays, and fill in the defaults. */
coppice_status read_description(const coppice_sparse *given, coppice_sparse *described);

/* One of its index arrays where the host can read it: as it is, or copied to `memory`. */
coppice_status indices_on_host(const coppice_sparse *a, const void *indices, int64_t count,
                               arena *memory, const void **on_host);

/* The offsets of CSR or CSC, on the host. */
coppice_status check_offsets(const coppice_sparse *a, const void *offsets);

/* Of CSR or CSC: the row or column, counted from the caller's first, that has entry e. */
static inline int64_t line_holding(const coppice_sparse *a, const void *offsets, int64_t e)
{
    return range_holding(offsets, a->index_bits, (int32_t)a->count, e + a->index_base);
}

#endif
