#include "codelets/fronts/assemble_tile.h"

#include <string.h>

static void add_piece(const tile_assembly *to, const update_piece *piece, const int32_t *indices,
                      const scalar *restrict source, scalar *restrict target)
{
    const int32_t *map = indices + piece->map;
    int64_t stride = tile_stride(to->target.rows);
    for (int32_t j = piece->columns.begin; j < piece->columns.end; j++) {
        int64_t from = piece_column(piece, j);
        int64_t column = (map[j] - to->first_column) * stride - to->first_row;
        for (int32_t i = j > piece->rows.begin ? j : piece->rows.begin; i < piece->rows.end; i++) {
            target[column + map[i]] += source[from + i];
        }
    }
}

static void assemble_plane(const assemble_tile_arguments *given, void *const *data, int plane)
{
    const tile_assembly *to = &given->assembly;
    int64_t size = plane_size(to->target.rows, to->target.columns);
    scalar *target = (scalar *)data[0] + plane * size;
    const int32_t *indices = data[1];
    if (given->clears) {
        memset(target, 0, (size_t)size * sizeof *target);
    }
    for (int p = 0; p < given->piece_count; p++) {
        const update_piece *piece = &given->pieces[p];
        add_piece(to, piece, indices, (scalar *)data[p + 2] + (int64_t)plane * piece->plane_size,
                  target);
    }
    entry_map entries = entries_of_plane(to->entries, plane);
    for (int32_t e = 0; e < entries.count; e++) {
        target[indices[entries.places + e]] +=
            entry_value(entries, indices, data[given->piece_count + 2], e);
    }
}

static void assemble_tile_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const assemble_tile_arguments *given = arguments;
    for (int plane = 0; plane < given->assembly.layout.planes; plane++) {
        assemble_plane(given, data, plane);
    }
}

const coppice_codelet assemble_tile_codelet = {
    .name = "assemble tile", .cpu = assemble_tile_cpu, .cuda = IF_CUDA(assemble_tile_cuda)};
