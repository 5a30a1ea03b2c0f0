/* Assembling a tiled front from its children's updates and the matrix's entries. */
#ifndef ALGORITHMS_FACTORS_ASSEMBLY_H
#define ALGORITHMS_FACTORS_ASSEMBLY_H

#include "algorithms/factors/factors.h"

/* Once the tiles are described: make room for the longest list of pieces or links, and describe a
 * block for each piece that is cut out for another owner. */
coppice_status describe_assembly(factorisation *factors);

/* On the ranks that have the front's indices. The children's updates are freed after it. */
void submit_assembly(const factorisation *factors, const front *of);

#endif
