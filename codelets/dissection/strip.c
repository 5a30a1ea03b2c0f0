#include "codelets/dissection/strip.h"

#include "codelets/dissection/layers.h"
#include "codelets/dissection/leaf.h"
#include "runtime/tasks/loop.h"

enum {
    /* In rows. A leaf is then still many times as long as it is wide. */
    WIDEST_LAYER = 20,
    /* How far from the middle layer a narrower one is sought. */
    NEAR = 4
};

typedef struct strip {
    const dissection *job;
    int32_t *queue;
    int32_t *starts; /* in it, by layer, and one more */
    int32_t layers;
} strip;

/* Returns whether it is a strip. */
static bool list_layers(strip *s, uint8_t *restrict is_reached)
{
    enum { LEAST_THIN_PARTS = 8 };
    const level graph = s->job->whole;
    int32_t *restrict queue = s->queue;
    int32_t end = 1;
    int32_t widest = 0;
    queue[0] = s->starts[0] = 0;
    is_reached[0] = true;
    for (int32_t k = 0; k < end && widest <= WIDEST_LAYER;) {
        int32_t weight = 0;
        for (int32_t layer_end = end; k < layer_end; k++) {
            int32_t v = queue[k];
            weight += graph.weights[v];
            for (int32_t arc = graph.firsts[v], stop = graph.ends[v]; arc < stop; arc++) {
                int32_t head = graph.heads[arc];
                if (!is_reached[head]) {
                    is_reached[head] = true;
                    queue[end++] = head;
                }
            }
        }
        s->starts[++s->layers] = k;
        widest = (int32_t)larger(widest, weight);
    }
    return end == graph.count && widest <= WIDEST_LAYER &&
           is_thin(widest, graph.count / LEAST_THIN_PARTS);
}

static double cost_of_layer(const strip *s, index_range layers, int32_t layer)
{
    const int32_t *starts = s->starts;
    return separator_cost((int32_t[]){starts[layer] - starts[layers.first],
                                      starts[layers.end] - starts[layer + 1],
                                      starts[layer + 1] - starts[layer]});
}

static int32_t choose_layer(const strip *s, index_range layers)
{
    int32_t half = s->starts[layers.first] + (s->starts[layers.end] - s->starts[layers.first]) / 2;
    int32_t middle =
        layers.first + first_at_least(s->starts + layers.first, layers.end - layers.first, half);
    int32_t best = (int32_t)larger(middle - NEAR, layers.first);
    for (int32_t layer = best + 1; layer < smaller(middle + NEAR, layers.end); layer++) {
        best = cost_of_layer(s, layers, layer) < cost_of_layer(s, layers, best) ? layer : best;
    }
    return best;
}

/* A leaf or a separator that reaches into several portions is left to the first of this rank. */
static bool falls_to(const strip *s, index_range places, index_range own)
{
    return places.end > own.first && places.first < own.end &&
           (places.first >= own.first || own.first == s->job->wanted.first);
}

/* Those layers take the places from `first`. */
static void order_layers(const strip *s, index_range layers, int32_t first, index_range own)
{
    const int32_t *starts = s->starts;
    int32_t count = starts[layers.end] - starts[layers.first];
    if (first >= own.end || first + count <= own.first) {
        return;
    }
    if (count <= LARGEST_LEAF) {
        if (falls_to(s, (index_range){first, first + count}, own)) {
            order_leaf(s->job, s->queue + starts[layers.first], count, first);
        }
        return;
    }
    int32_t layer = choose_layer(s, layers);
    int32_t width = starts[layer + 1] - starts[layer];
    index_range middle = {first + count - width, first + count};
    if (falls_to(s, middle, own)) {
        memcpy(s->job->order + middle.first, s->queue + starts[layer],
               (size_t)width * sizeof *s->queue);
    }
    order_layers(s, (index_range){layers.first, layer}, first, own);
    order_layers(s, (index_range){layer + 1, layers.end},
                 first + starts[layer] - starts[layers.first], own);
}

static coppice_status order_portion(void *object, portion part)
{
    const strip *s = object;
    int32_t origin = s->job->wanted.first;
    order_layers(s, (index_range){0, s->layers}, 0,
                 (index_range){origin + (int32_t)part.first, origin + (int32_t)part.end});
    return COPPICE_OK;
}

coppice_status order_if_strip(coppice_context *context, const dissection *job, bool *is_strip)
{
    static const host_loop ordering = HOST_LOOP("order strip", order_portion);
    enum { WORK_OF_A_VERTEX = 32 };
    int64_t count = job->whole.count;
    arena memory = {0};
    strip s = {job, NEW_UNSET(&memory, int32_t, count), NEW_UNSET(&memory, int32_t, count + 1), 0};
    uint8_t *is_reached = NEW(&memory, uint8_t, count);
    coppice_status status = memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    *is_strip = status == COPPICE_OK && list_layers(&s, is_reached);
    if (*is_strip) {
        int64_t places = job->wanted.end - job->wanted.first;
        status = run_loop(context, &ordering, &s, places,
                          loop_grain(context, places, WORK_OF_A_VERTEX * places));
    }
    arena_release(&memory);
    return status;
}
