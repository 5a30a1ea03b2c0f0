#include "codelets/fronts/cut_piece.h"

#include <string.h>

static void cut_piece_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cut_piece_arguments *cut = arguments;
    piece_range rows = cut->from.rows;
    for (int64_t plane = 0; plane < cut->planes; plane++) {
        scalar *to = (scalar *)data[0] + plane * cut->to.plane_size;
        const scalar *from = (const scalar *)data[1] + plane * cut->from.plane_size;
        for (int32_t j = cut->from.columns.begin; j < cut->from.columns.end; j++) {
            int32_t first = j > rows.begin ? j : rows.begin;
            memcpy(to + (piece_column(&cut->to, j) + first),
                   from + (piece_column(&cut->from, j) + first),
                   (size_t)(rows.end - first) * sizeof(scalar));
        }
    }
}

const coppice_codelet cut_piece_codelet = {
    .name = "cut piece", .cpu = cut_piece_cpu, .cuda = IF_CUDA(cut_piece_cuda)};
