/* This room is the engine of the searches that components and sorting share; the spanning forest
 * uses its arrays too. This header has the working state of one call on a graph, and search.h
 * the rounds.
 *
 * A holder is an owner that has parts, and its own vertices are one range. It keeps whole
 * arrays, of a word or a bit for every vertex of the graph. As a rule only the entries of its
 * own vertices are up to date, until `share` brings it the others'. The first holder is the
 * root, where results are put together.
 *
 * All calls here are collective. All ranks submit the steps of all holders, and steer by the
 * same reports, so they always take the same branch. Tallies are never reset: a round's gain is
 * the difference from the round before. */
#ifndef ALGORITHMS_TRAVERSAL_TRAVERSAL_H
#define ALGORITHMS_TRAVERSAL_TRAVERSAL_H

#include "algorithms/distribution/readback.h"
#include "algorithms/graph/graph.h"
#include "codelets/traversal/serial.h"
#include "codelets/traversal/steps.h"

/* One array: a block for each holder. */
typedef coppice_block **replicas;

typedef enum array_unit { BITS, WORDS } array_unit;

typedef struct holder {
    int owner;
    index_range own;
    /* Its own vertices' share of an array, by unit, on its way to others. */
    coppice_block *slice[2];
} holder;

/* A search along the arcs or against them; see codelets/traversal/search.h. */
typedef struct search {
    search_rule rule;
    bool is_backward;
    bool has_swept;  /* in its latest round */
    bool has_spread; /* since the last wait, so that its reports hold a fresh census */
    int64_t rounds;  /* since its start */
    replicas tally;
    replicas pending;
    replicas closed;
    replicas value;
    replicas extra;
    tally total;     /* of all holders */
    tally gained;    /* in the latest round */
    int32_t *census; /* pending vertices by holder, then by part */
} search;

enum { FORWARD, BACKWARD, DIRECTIONS };

typedef enum serial_choice { SERIAL_AUTO, SERIAL_NEVER, SERIAL_ALWAYS } serial_choice;

/* Rank 0's COPPICE_SERIAL_REMAINDER. */
coppice_status read_serial_choice(coppice_context *context, serial_choice *choice);

typedef struct traversal {
    coppice_context *context;
    const coppice_graph *graph;
    store home;
    store mail; /* blocks of one round */
    int holder_count;
    holder *holders;
    int *holder_of;        /* each part */
    coppice_block *bounds; /* of the parts, for a census */
    reports tallies;       /* of each way */

    search ways[DIRECTIONS];
    replicas settled; /* the bitmap of the vertices that have their answer */
    int64_t open;     /* how many have not */

    /* See remainder.h. */
    serial_choice serial;
    double spent_us;
    double earned_us;
    remainder_lists remainder;
} traversal;

/* The graph has a vertex. Close it after a failure too. Follow further requests for blocks with
 * agree_on_blocks. */
coppice_status open_traversal(const coppice_graph *graph, traversal *walk);
void close_traversal(traversal *walk);

replicas new_replicas(traversal *walk, array_unit unit);

/* The same, but the root's block lives in `kept`. */
replicas new_result(traversal *walk, store *kept);

/* A block of `count` words at the root. */
coppice_block *new_root_words(const traversal *walk, store *kept, int64_t count);

coppice_status agree_on_blocks(traversal *walk, const store *kept);

/* Where a step runs: at each holder for all vertices or its own, or at the root for all. */
typedef enum step_scope { EVERYWHERE, AT_HOME, AT_ROOT } step_scope;

typedef struct step_operand {
    replicas array;
    coppice_mode mode;
} step_operand;

typedef struct holder_step {
    step_kind kind;
    step_scope scope;
    step_operand operands[COPPICE_MAX_OPERANDS - 1]; /* after the tally */
    int32_t number;
    bool by_bitmap_words; /* in place of vertices */
} holder_step;

/* It counts in the tally of `way`. */
void submit_step_for(traversal *walk, int way, holder_step what);

/* For each part, on its outgoing and incoming lists and on `array`, which may be NULL. It counts in
 * the forward tally. */
void submit_step_on_lists(traversal *walk, step_kind kind, replicas array);

void submit_fill_step(traversal *walk, int way, step_scope scope, replicas array, array_unit unit,
                      int32_t word);

/* At the root: results[v] = table[keys[v]]. */
void submit_look_up(traversal *walk, replicas results, replicas keys, replicas table);

/* Bring each holder's truth to all the others, or only to the root. */
void share(traversal *walk, replicas array, array_unit unit);
void gather_at_root(traversal *walk, replicas array, array_unit unit);

/* Wait for all tasks, and update the totals, gains and censuses of the first `count` ways. */
coppice_status await_round(traversal *walk, int count);

#endif
