/* Put the arcs of a part back in the order of their numbers, a window of numbers at a time. */
#ifndef CODELETS_GRAPH_UNSORT_H
#define CODELETS_GRAPH_UNSORT_H

#include "codelets/graph/part.h"

/* A window is three arrays of `count`: tails, heads, and unless all are 1, weights as doubles. */
typedef struct unsort_arguments {
    int64_t first_number;
    int32_t count;
    int base;
    int number_bytes;
    weight_type type;
    part_shape shape;
    int32_t first_arc; /* of the part's, that this task looks through */
    int32_t end_arc;
} unsort_arguments;

/* The tasks of one window are a team. */
void submit_unsort(coppice_context *context, coppice_block *window, const graph_part *part,
                   unsort_arguments which);

typedef struct unsort_memory {
    int32_t *window;
    arc_lists lists;
    const void *numbers;
    const void *weights;
} unsort_memory;

unsort_memory memory_of_unsort(const unsort_arguments *a, void *const *data);

/* `tail` is that of an earlier arc, or 0; it becomes this one's if the window takes the arc. */
ON_HOST_AND_DEVICE static inline void unsort_arc(const unsort_arguments *a, const unsort_memory *at,
                                                 int32_t arc, int32_t *tail)
{
    int64_t place = number_at(at->numbers, a->number_bytes, arc) - a->first_number;
    if (place < 0 || place >= a->count) {
        return;
    }
    const int32_t *offsets = at->lists.offsets;
    /* A galloping search: short for a core, whose last tail is near, and logarithmic for a GPU's
     * thread, which starts from 0. */
    int64_t step = 1;
    while (*tail + step < a->shape.vertices && offsets[*tail + step] <= arc) {
        step *= 2;
    }
    for (step /= 2; step > 0; step /= 2) {
        *tail +=
            *tail + step < a->shape.vertices && offsets[*tail + step] <= arc ? (int32_t)step : 0;
    }
    at->window[place] = a->shape.first + *tail + a->base;
    at->window[a->count + place] = at->lists.neighbours[arc] + a->base;
    if (a->type != WEIGHTS_ONE) {
        /* The tails and the heads together take the room of `count` doubles. */
        ((double *)at->window)[a->count + place] = weight_at(at->weights, a->type, arc);
    }
}

coppice_task_function unsort_cuda;

#endif
