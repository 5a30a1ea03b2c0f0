/* A graph's Laplacian plus the identity, which is positive definite for any graph. */
#include "codelets/integers.h"
#include "formats/generate/graph_specs.h"
#include "formats/graph/metis.h"
#include "formats/matrix/read.h"
#include "formats/matrix/symmetry.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"

#include <coppice/io.h>

static coppice_status read_arcs(source *input, triplets *arcs)
{
    TRY(matrix_format_of(input) != NO_MATRIX_FORMAT
            ? read_matrix_file(input, arcs, &(coppice_file_info){0})
            : read_metis_graph(input, arcs));
    return require_graph_shape(input->name, arcs->rows, arcs->columns);
}

/* List each arc's lower end under its higher one, v, in lower[end[v - 1] .. end[v]). */
static void group_by_higher_end(const triplets *arcs, int64_t *end, int32_t *lower)
{
    for (int64_t k = 0; k < arcs->count; k++) {
        end[larger(arcs->row[k], arcs->column[k])]++;
    }
    counts_to_cursors(end, arcs->rows);
    for (int64_t k = 0; k < arcs->count; k++) {
        lower[end[larger(arcs->row[k], arcs->column[k])]++] =
            (int32_t)smaller(arcs->row[k], arcs->column[k]);
    }
}

/* Replaces the arcs. The diagonal comes first, so that vertex v's is entry v - 1. */
static coppice_status build_laplacian(triplets *list, arena *memory)
{
    int64_t n = list->rows;
    const double vertex_bytes = 28; /* two work arrays and a triplet */
    TRY(require_host_memory(list->name,
                            (double)n * vertex_bytes + (double)list->count * sizeof(int32_t)));
    int64_t *end = NEW(memory, int64_t, n + 1);
    int32_t *lower = NEW(memory, int32_t, list->count);
    int32_t *last_joined_to = NEW(memory, int32_t, n + 1);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    TRY(triplets_reserve(list, list->count + n));
    group_by_higher_end(list, end, lower);

    list->count = 0;
    list->storage = COPPICE_LOWER;
    for (int64_t vertex = 1; vertex <= n; vertex++) {
        triplets_put(list, (int32_t)vertex, (int32_t)vertex, 1);
    }
    for (int64_t vertex = 1; vertex <= n; vertex++) {
        for (int64_t k = end[vertex - 1]; k < end[vertex]; k++) {
            int32_t neighbour = lower[k];
            if (neighbour != vertex && last_joined_to[neighbour] != vertex) {
                last_joined_to[neighbour] = (int32_t)vertex;
                triplets_put(list, (int32_t)vertex, neighbour, -1);
                list->value[vertex - 1]++;
                list->value[neighbour - 1]++;
            }
        }
    }
    return COPPICE_OK;
}

static coppice_status deliver_laplacian(triplets *arcs, coppice_status status,
                                        coppice_sparse **matrix)
{
    arena memory = {0};
    status = status == COPPICE_OK ? build_laplacian(arcs, &memory) : status;
    arena_release(&memory);
    return triplets_deliver(arcs, status, matrix);
}

coppice_status coppice_read_laplacian(const char *path, coppice_sparse **matrix)
{
    source input;
    coppice_status status = source_open_allowing(&input, path, MAY_BE_BINARY);
    triplets list = {.name = input.name};
    status = status == COPPICE_OK ? read_arcs(&input, &list) : status;
    source_close(&input);
    return deliver_laplacian(&list, status, matrix);
}

coppice_status coppice_generate_laplacian(const char *spec, uint64_t seed, coppice_sparse **matrix)
{
    triplets list = {.name = spec};
    return deliver_laplacian(&list, generate_graph_matrix(spec, seed, 0, 1, &list), matrix);
}
