/* The first half of a stable sort of the arcs by vertex: deal the arcs of a batch into buckets,
 * and place each bucket's behind those of earlier batches in the lists of its part. */
#ifndef CODELETS_GRAPH_DEAL_H
#define CODELETS_GRAPH_DEAL_H

#include "codelets/graph/batch.h"

#include <string.h>

/* What the lists of one direction store of an arc. Incoming ones have neither number nor weight. */
typedef struct list_form {
    direction way;
    bucketing buckets;
    int number_bytes;
    weight_type type;
} list_form;

/* A dealt arc is a record of 32-bit words. Its slot is its number within the batch. */
enum { RECORD_VERTEX, RECORD_NEIGHBOUR, RECORD_SLOT, RECORD_WEIGHT };

ON_HOST_AND_DEVICE static inline int record_words(const list_form *form)
{
    return form->way == INCOMING ? RECORD_SLOT : RECORD_WEIGHT + (weight_bytes(form->type) + 3) / 4;
}

typedef struct deal_arguments {
    list_form form;
    weight_type given;
    int32_t slots;   /* one for each arc, or two with BOTH_WAYS */
    int32_t records; /* the reverses of loops are left out */
} deal_arguments;

/* `dealt` gets the batch's records by bucket. `counts` is its survey; `workspace` has
 * sort_workspace_bytes for the slots. */
void submit_deal(coppice_context *context, coppice_block *dealt, const arc_batch *batch,
                 coppice_block *counts, coppice_block *workspace, deal_arguments how);

/* The lists of one part and one direction, while they are built. `vertices` has each arc's own. */
typedef struct open_lists {
    coppice_block *lists;
    coppice_block *vertices;
    coppice_block *numbers;
    coppice_block *weights;
    /* For each of the part's buckets its first arc, and one more; then a row of as many for each
     * batch, with what to add to a record's place among those for this part. */
    coppice_block *table;
} open_lists;

typedef struct place_arguments {
    list_form form;
    int32_t first_vertex; /* of the part */
    int32_t vertices;
    int32_t arcs;
    int32_t first_record;
    int32_t records;
    int64_t row;          /* where the batch's row of the table starts */
    int64_t first_number; /* of the batch */
} place_arguments;

/* The tasks of one part are a team. */
void submit_place(coppice_context *context, const open_lists *into, coppice_block *dealt,
                  place_arguments how);

ON_HOST_AND_DEVICE static inline int32_t arc_of_slot(direction way, int32_t slot)
{
    return way == BOTH_WAYS ? slot / 2 : slot;
}

/* From the vertex whose list takes the slot, to its neighbour. False for the reverse of a loop. */
ON_HOST_AND_DEVICE static inline bool orient_slot(direction way, const arc_ends *arcs, int32_t slot,
                                                  arc_ends *oriented)
{
    arc_ends arc = arcs[arc_of_slot(way, slot)];
    bool is_reverse = way == BOTH_WAYS && slot % 2 == 1;
    oriented->from = is_reverse || way == INCOMING ? arc.to : arc.from;
    oriented->to = is_reverse || way == INCOMING ? arc.from : arc.to;
    return !is_reverse || arc.from != arc.to;
}

ON_HOST_AND_DEVICE static inline void write_record(const deal_arguments *a, int32_t *record,
                                                   arc_ends oriented, int32_t slot,
                                                   const void *weights)
{
    record[RECORD_VERTEX] = oriented.from;
    record[RECORD_NEIGHBOUR] = oriented.to;
    if (a->form.way == INCOMING) {
        return;
    }
    record[RECORD_SLOT] = slot;
    if (a->form.type != WEIGHTS_ONE) {
        double weight = weight_at(weights, a->given, arc_of_slot(a->form.way, slot));
        if (a->form.type == WEIGHTS_DOUBLE) {
            /* A record is aligned only to 4 bytes. */
            memcpy(&record[RECORD_WEIGHT], &weight, sizeof weight);
        } else {
            record[RECORD_WEIGHT] = (int32_t)weight;
        }
    }
}

/* The addresses of a place task's blocks. */
typedef struct place_memory {
    int32_t *neighbours;
    int32_t *vertices;
    const int32_t *shifts;
    const int32_t *records;
    void *numbers;
    void *weights;
} place_memory;

place_memory memory_of_place(const place_arguments *a, void *const *data);

/* The shifts give every record of every batch a place of its own, so no write needs an atomic. */
ON_HOST_AND_DEVICE static inline void place_record(const place_arguments *a, const place_memory *at,
                                                   int32_t i)
{
    const int32_t *record = at->records + (int64_t)i * record_words(&a->form);
    /* After a fault on another rank, what arrives is undefined. */
    uint32_t vertex = (uint32_t)record[RECORD_VERTEX] - (uint32_t)a->first_vertex;
    if (vertex >= (uint32_t)a->vertices) {
        return;
    }
    uint32_t arc = (uint32_t)i + (uint32_t)at->shifts[vertex >> a->form.buckets.shift];
    if (arc >= (uint32_t)a->arcs) {
        return;
    }
    at->vertices[arc] = (int32_t)vertex;
    at->neighbours[arc] = record[RECORD_NEIGHBOUR];
    if (a->form.number_bytes == 4) {
        ((uint32_t *)at->numbers)[arc] = (uint32_t)(a->first_number + record[RECORD_SLOT]);
    } else if (a->form.number_bytes == 8) {
        ((int64_t *)at->numbers)[arc] = a->first_number + record[RECORD_SLOT];
    }
    if (a->form.type == WEIGHTS_DOUBLE) {
        memcpy((double *)at->weights + arc, &record[RECORD_WEIGHT], sizeof(double));
    } else if (a->form.type != WEIGHTS_ONE) {
        put_weight(at->weights, a->form.type, arc, record[RECORD_WEIGHT]);
    }
}

coppice_task_function deal_cuda, place_cuda;

#endif
