#include "tests/support/parts.h"

#include "algorithms/graph/room.h"

static int most_arcs;

void limit_parts(int arcs)
{
    most_arcs = arcs;
}

/* The linker diverts only the calls from other files. Those ask whether buckets may be joined, so a
 * single bucket over the limit is not refused. */
bool real_fits_a_part(const coppice_graph *graph, span size) __asm__("__real_fits_a_part");
bool fits_a_small_part(const coppice_graph *graph, span size) __asm__("__wrap_fits_a_part");

bool fits_a_small_part(const coppice_graph *graph, span size)
{
    return (most_arcs == 0 || (size.out_arcs <= most_arcs && size.in_arcs <= most_arcs)) &&
           real_fits_a_part(graph, size);
}
