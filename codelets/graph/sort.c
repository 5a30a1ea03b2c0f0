#include "codelets/graph/sort.h"

/* A counting sort. It replaces each arc's vertex by the arc's place in the bucket. */
static void find_places(int32_t *offsets, int32_t first_vertex, int32_t end_vertex,
                        int32_t *vertices, int32_t first_arc, int32_t count)
{
    memset(offsets + first_vertex, 0, (size_t)(end_vertex - first_vertex) * sizeof *offsets);
    for (int32_t i = 0; i < count; i++) {
        offsets[vertices[i]]++;
    }
    for (int32_t v = first_vertex, end = first_arc; v < end_vertex; v++) {
        end += offsets[v];
        offsets[v] = end;
    }
    /* Backwards, so that a vertex's arcs keep their order and its offset ends at the first. */
    for (int32_t i = count - 1; i >= 0; i--) {
        vertices[i] = --offsets[vertices[i]] - first_arc;
    }
}

static inline void scatter(char *to, const char *from, size_t size, const int32_t *places,
                           int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        memcpy(to + size * (size_t)places[i], from + size * (size_t)i, size);
    }
}

/* Each size is a constant where scatter is inlined, so its memcpy becomes one move. */
static void permute(void *array, int size, int32_t first, const int32_t *places, int32_t count,
                    void *spare)
{
    char *elements = (char *)array + (int64_t)first * size;
    memcpy(spare, elements, (size_t)count * (size_t)size);
    if (size == 1) {
        scatter(elements, spare, 1, places, count);
    } else if (size == 4) {
        scatter(elements, spare, 4, places, count);
    } else {
        scatter(elements, spare, 8, places, count);
    }
}

static void sort_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const sort_arguments *a = arguments;
    int32_t *offsets = data[0];
    const int32_t *starts = data[2];
    for (int b = a->first_bucket; b < a->end_bucket; b++) {
        int32_t first = starts[b];
        int32_t count = starts[b + 1] - first;
        int32_t *places = (int32_t *)data[1] + first;
        find_places(offsets, first_vertex_of(a, b), first_vertex_of(a, b + 1), places, first,
                    count);
        permute(offsets + neighbours_start(a->vertices), 4, first, places, count, data[3]);
        if (a->form.number_bytes > 0) {
            permute(data[4], a->form.number_bytes, first, places, count, data[3]);
        }
        if (a->form.type != WEIGHTS_ONE) {
            permute(data[5], weight_bytes(a->form.type), first, places, count, data[3]);
        }
    }
    /* The closing offset is no vertex's, so the task with the last bucket writes it. */
    if (first_vertex_of(a, a->end_bucket) == a->vertices) {
        offsets[a->vertices] = a->end_arc;
    }
}

static const coppice_codelet sort_codelet = {.name = "sort arcs", sort_cpu, IF_CUDA(sort_cuda)};

void submit_sort(coppice_context *context, const open_lists *lists, coppice_block *workspace,
                 sort_arguments which)
{
    submit_task(context,
                &(coppice_task){&sort_codelet,
                                {{lists->lists, COPPICE_CONCURRENT},
                                 {lists->vertices, COPPICE_CONCURRENT},
                                 {lists->table, COPPICE_READ},
                                 {workspace, COPPICE_SCRATCH},
                                 {lists->numbers, COPPICE_CONCURRENT},
                                 {lists->weights, COPPICE_CONCURRENT}},
                                COPPICE_ARGUMENTS(which),
                                .cost = {.bytes = 96.0 * (which.end_arc - which.first_arc)}});
}
