#include "codelets/fronts/cut_piece.h"

#include <string.h>

static void cut_piece_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cut_piece_arguments *cut = arguments;
    piece_range rows = cut->from.rows;
    for (int64_t plane = 0; plane < cut->planes; plane++) {
        double *to = (double *)data[0] + plane * cut->to.plane_size;
        const double *from = (const double *)data[1] + plane * cut->from.plane_size;
        for (int32_t j = cut->from.columns.begin; j < cut->from.columns.end; j++) {
            int32_t first = j > rows.begin ? j : rows.begin;
            memcpy(to + (piece_column(&cut->to, j) + first),
                   from + (piece_column(&cut->from, j) + first),
                   (size_t)(rows.end - first) * sizeof(double));
        }
    }
}

static const coppice_codelet cut_piece_codelet = {
    .name = "cut piece", .cpu = cut_piece_cpu, .cuda = IF_CUDA(cut_piece_cuda)};

static bool is_triangle(const update_piece *piece)
{
    return piece->rows.begin == piece->columns.begin;
}

static int64_t cutting_size(const update_piece *piece)
{
    int64_t rows = piece->rows.end - piece->rows.begin;
    return is_triangle(piece) ? packed_size(rows)
                              : rows * (piece->columns.end - piece->columns.begin);
}

int64_t cutting_bytes(const update_piece *piece, int planes)
{
    return array_bytes(cutting_size(piece), planes);
}

update_piece submit_cut_piece(coppice_context *context, const update_piece *piece, int planes,
                              coppice_block *cutting, coppice_order order)
{
    cut_piece_arguments cut = {*piece, *piece, planes};
    cut.to.plane_size = (int32_t)cutting_size(piece);
    cut.to.source = cutting;
    cut.to.rows.origin = piece->rows.begin;
    cut.to.columns.origin = piece->columns.begin;
    cut.to.order = piece->rows.end - piece->rows.begin;
    cut.to.stride = is_triangle(piece) ? 0 : cut.to.order;
    submit_task(context,
                &(coppice_task){&cut_piece_codelet,
                                {{cutting, COPPICE_WRITE}, {piece->source, COPPICE_READ}},
                                COPPICE_ARGUMENTS(cut),
                                .cost = {.bytes = 2.0 * (double)coppice_block_bytes(cutting)},
                                .order = order});
    return cut.to;
}
