/* A forest while it grows. Every holder has the label of every vertex; the root decides how the
 * components merge. All calls here are collective.
 *
 * Between stages a label is the number of a component, below `components`. The numbers are
 * closed up after each stage, so the arrays by component shrink. Only at the end do the root's
 * labels become vertices. The counts of edges in a ledger only ever rise, so a step's own count
 * is a difference. */
#ifndef ALGORITHMS_FOREST_GROWTH_H
#define ALGORITHMS_FOREST_GROWTH_H

#include "algorithms/forest/submit.h"
#include "algorithms/traversal/traversal.h"

/* One holder's edges between components, and what Boruvka's rounds on them need. */
typedef struct edge_batch {
    edge_list list;
    coppice_block *parents;
    coppice_block *offers;
    coppice_block *chosen;
    coppice_block *links;
    coppice_block *lengths;
    ranking roots;
    unsigned long long counted_before; /* by the ledger */
} edge_batch;

typedef struct growth {
    coppice_forest *forest;
    traversal walk; /* its `mail` holds the blocks of a stage */
    replicas labels;
    replicas giant;      /* a bitmap of its vertices */
    int32_t components;  /* with number 0 */
    int32_t batch_limit; /* the most edges of a stage, over all holders */
    int32_t stages;
    int32_t samplings; /* so far; each draws other arcs */
    key_scale scale;
    edge_batch *batches; /* by holder */
    reports ledgers;
} growth;

/* Make the arrays and ledgers of a state that has its `forest` and an open `walk`. */
coppice_status describe_growth(growth *state);

/* Wait for all tasks, and learn every holder's ledger. */
coppice_status await_ledgers(growth *state);

static inline const forest_ledger *reported_ledger(const growth *state, int h)
{
    return report_of(&state->ledgers, state->walk.holders[h].owner, 0);
}

#endif
