#include "codelets/paths/search.h"

#include "codelets/vectorised.h"

enum { IS_NEAR = 1, IS_FAR = 2, ENOUGH_ARCS = 64, AHEAD = 8 };

typedef struct piles {
    float *keys;
    int32_t *near; /* a ring */
    int32_t *far;
    uint8_t *marks;
    int32_t vertices;
    int32_t near_first;
    int32_t near_count;
    int32_t far_count;
    float threshold;
} piles;

static inline int32_t *near_at(const piles *own, int32_t index)
{
    index += own->near_first;
    return &own->near[index < own->vertices ? index : index - own->vertices];
}

/* The marks keep a vertex from being twice in either pile, so each needs room for all vertices
 * once. One that turns near stays in the far pile, until move_window drops it by its infinite
 * key. */
static inline void make_pending(piles *own, int32_t vertex, float key)
{
    own->keys[vertex] = key < own->keys[vertex] ? key : own->keys[vertex];
    if (key <= own->threshold && !(own->marks[vertex] & IS_NEAR)) {
        own->marks[vertex] |= IS_NEAR;
        *near_at(own, own->near_count++) = vertex;
    } else if (own->marks[vertex] == 0) {
        own->marks[vertex] = IS_FAR;
        own->far[own->far_count++] = vertex;
    }
}

static void move_window(piles *own, float width)
{
    float least = FLT_MAX / 2;
    int32_t count = own->far_count;
    for (int32_t k = 0; k < count; k++) {
        least = own->keys[own->far[k]] < least ? own->keys[own->far[k]] : least;
    }
    own->threshold = least + width;
    own->far_count = 0;
    for (int32_t k = 0; k < count; k++) {
        int32_t vertex = own->far[k];
        own->marks[vertex] = 0;
        if (own->keys[vertex] < INFINITY) {
            make_pending(own, vertex, own->keys[vertex]);
        }
    }
}

/* The test comes first, as most arcs lower no lane. */
SHARED_RULE label lower_narrow_lanes(const uint32_t *from, uint32_t length, uint32_t *restrict to)
{
    uint32_t signs = 0;
    for (int lane = 0; lane < LANES; lane++) {
        signs |= to[lane] - (from[lane] + length < to[lane] ? from[lane] + length : to[lane]);
    }
    if (signs == 0) {
        return NO_LABEL;
    }
    uint32_t least = UINT32_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t offer = from[lane] + length;
        uint32_t lowered = offer | -(uint32_t)(offer >= to[lane]);
        least = lowered < least ? lowered : least;
        to[lane] = offer < to[lane] ? offer : to[lane];
    }
    return least;
}

SHARED_RULE bool lowers_a_wide_lane(const label *from, label length, const label *to)
{
    int64_t signs = 0;
    for (int lane = 0; lane < LANES; lane++) {
        signs |= (int64_t)(extend(WIDE, from[lane], length) - to[lane]);
    }
    return signs < 0;
}

/* It may, at least: a sum is tested before it is rounded upwards. */
SHARED_RULE bool lowers_a_signed_lane(int lanes, const label *from, label length, const label *to)
{
    int64_t lowered = 0;
    for (int lane = 0; lane < lanes; lane++) {
        lowered |= distance_of(SIGNED, from[lane]) + distance_of(SIGNED, length) <
                   distance_of(SIGNED, to[lane]);
    }
    return lowered != 0;
}

/* Returns the least label that fell, or NO_LABEL. */
SHARED_RULE label relax(label_rule rule, int lanes, const search_job *job, int32_t tail,
                        int32_t head, label length)
{
    int32_t from = tail * lanes;
    int32_t to = head * lanes;
    if (lanes == LANES && rule == NARROW) {
        return lower_narrow_lanes((uint32_t *)job->cells + from, (uint32_t)length,
                                  (uint32_t *)job->cells + to);
    }
    if (lanes == LANES && rule == WIDE &&
        !lowers_a_wide_lane((label *)job->cells + from, length, (label *)job->cells + to)) {
        return NO_LABEL;
    }
    if (rule == SIGNED && !lowers_a_signed_lane(lanes, (label *)job->cells + from, length,
                                                (label *)job->cells + to)) {
        return NO_LABEL;
    }
    label least = NO_LABEL;
    for (int lane = 0; lane < lanes; lane++) {
        bid made = bid_of(rule, job, tail, from + lane, label_at(rule, job->cells, from + lane));
        label offer = offer_to(rule, job, made, length, to + lane);
        if (offer < label_at(rule, job->cells, to + lane)) {
            set_label(rule, job->cells, to + lane, offer);
            least = offer < least ? offer : least;
        }
    }
    return least;
}

SHARED_RULE label least_lane(label_rule rule, const search_job *job, int32_t vertex)
{
    uint32_t narrow = UINT32_MAX;
    label wide = NO_LABEL;
    for (int64_t cell = (int64_t)vertex * LANES, end = cell + LANES; cell < end; cell++) {
        label value = label_at(rule, job->cells, cell);
        narrow = (uint32_t)value < narrow ? (uint32_t)value : narrow;
        wide = value < wide ? value : wide;
    }
    return rule == NARROW ? narrow : wide;
}

/* Returns its arcs. */
SHARED_RULE int32_t visit_next(label_rule rule, int lanes, const search_job *job, piles *own)
{
    const int32_t *offsets = job->lists.offsets;
    const int32_t *heads = job->lists.neighbours;
    if (own->near_count > AHEAD) {
        __builtin_prefetch(&offsets[*near_at(own, AHEAD)]);
        __builtin_prefetch(&heads[offsets[*near_at(own, AHEAD / 2)]]);
    }
    int32_t tail = own->near[own->near_first];
    own->near_first = own->near_first + 1 < own->vertices ? own->near_first + 1 : 0;
    own->near_count--;
    own->marks[tail] &= (uint8_t)~IS_NEAR;
    own->keys[tail] = INFINITY;
    int32_t end = offsets[tail + 1];
    for (int32_t arc = offsets[tail]; arc < end; arc++) {
        if (arc + AHEAD < end) {
            const char *later = (char *)job->cells + label_bytes(rule) * lanes * heads[arc + AHEAD];
            for (int64_t line = 0; line < label_bytes(rule) * lanes; line += 64) {
                __builtin_prefetch(later + line);
            }
        }
        label length = length_at(rule, job->weights, job->given.type, arc);
        label least =
            heads[arc] != tail ? relax(rule, lanes, job, tail, heads[arc], length) : NO_LABEL;
        if (least != NO_LABEL) {
            float key = key_of(rule, job, heads[arc], least);
            if (lanes == LANES) {
                key = group_key(key,
                                key_of(rule, job, heads[arc], least_lane(rule, job, heads[arc])));
            }
            make_pending(own, heads[arc], key);
        }
    }
    return end - offsets[tail];
}

SHARED_RULE void search_from(label_rule rule, int lanes, search_job job)
{
    int64_t n = job.given.table.pitch;
    int32_t *words = job.work;
    piles own = {job.work,
                 words + n,
                 words + 2 * n,
                 (uint8_t *)(words + 3 * n),
                 .vertices = (int32_t)n,
                 .threshold = job.given.narrowest};
    for (int64_t cell = 0; cell < n * lanes; cell++) {
        set_label(rule, job.cells, cell, first_label(rule, job.given.table.beyond));
    }
    for (int64_t vertex = 0; vertex < n; vertex++) {
        own.keys[vertex] = INFINITY;
    }
    memset(own.marks, 0, (size_t)n);
    for (int lane = 0; lane < job.given.table.rows; lane++) {
        int32_t source = vertex_in(job.given.sources, job.listed, lane);
        set_label(rule, job.cells, (int64_t)source * lanes + lane, source_label(rule));
        make_pending(&own, source, 0);
    }
    for (float width = job.given.narrowest; own.near_count > 0; move_window(&own, width)) {
        int64_t arcs = 0;
        while (own.near_count > 0) {
            arcs += visit_next(rule, lanes, &job, &own);
        }
        width = next_width(width, job.given.narrowest, arcs, own.far_count, ENOUGH_ARCS);
    }
}

static void search_one_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    search_job job = view_path_search(data, arguments);
    for (int32_t row = 0; row < job.given.table.rows; row++) {
#define SEARCH_ONE(rule) search_from(rule, 1, narrow_to(rule, job, row))
        SWITCH_LABEL_RULE(job.given.table.rule, SEARCH_ONE)
    }
}

VECTORISED static void search_group_cpu(const coppice_worker *self, void *const *data,
                                        const void *arguments)
{
    (void)self;
    search_job job = view_path_search(data, arguments);
    for (int32_t group = 0; group * LANES < job.given.table.rows; group++) {
#define SEARCH_GROUP(rule) search_from(rule, LANES, narrow_to(rule, job, group))
        SWITCH_LABEL_RULE(job.given.table.rule, SEARCH_GROUP)
    }
}

/* A core has a key, two places in piles and a mark for each vertex. A GPU's layouts are in
 * search_one.cu and search_group.cu. With `on_gpu` the block suits either kind of worker. */
int64_t search_work_bytes(const path_graph *graph, label_table table, bool on_gpu)
{
    int64_t n = key_pitch(graph->vertices);
    int64_t on_core = 13 * n;
    int64_t on_card = table.lanes == 1 ? 256 + 9 * n + 16 * most_runs(graph->vertices, graph->arcs)
                                       : 4 * n * ((table.rows + LANES - 1) / LANES);
    return on_gpu && on_card > on_core ? on_card : on_core;
}

static const coppice_codelet one_codelet = {
    .name = "search_one", search_one_cpu, IF_CUDA(search_one_cuda)};
static const coppice_codelet group_codelet = {
    .name = "search_group", search_group_cpu, IF_CUDA(search_group_cuda)};
static const coppice_codelet core_group_codelet = {.name = "search_group", .cpu = search_group_cpu};

void submit_path_search(coppice_context *context, const path_graph *graph, search_blocks blocks,
                        search_arguments given, bool on_cores)
{
    given.arcs = graph->arcs;
    given.type = graph->type;
    given.narrowest = narrowest_window(given.table, graph->arcs);
    const coppice_codelet *for_groups = on_cores ? &core_group_codelet : &group_codelet;
    submit_task(context, &(coppice_task){given.table.lanes == 1 ? &one_codelet : for_groups,
                                         {{blocks.cells, COPPICE_WRITE},
                                          {blocks.work, COPPICE_WRITE},
                                          {graph->lists, COPPICE_READ},
                                          {graph->weights, COPPICE_READ},
                                          {blocks.listed, COPPICE_READ},
                                          {blocks.potentials, COPPICE_READ},
                                          {blocks.distances, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 32.0 * given.table.rows *
                                                           (graph->arcs + graph->vertices)}});
}
