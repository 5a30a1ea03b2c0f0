/* Submitting the tasks of assembly, for any arithmetic. */
#include "codelets/fronts/cut_piece.h"
#include "runtime/machine/owners.h"

void submit_assemble_tile(coppice_context *context, const tile_assembly *assembly,
                          const update_piece *pieces, int piece_count, coppice_order order)
{
    int done = 0;
    do {
        assemble_tile_arguments given = {*assembly, .clears = done == 0};
        double tile_size = (double)coppice_block_bytes(assembly->target.data);
        coppice_task work = {
            FOR_TYPE(assembly->layout.kind, assemble_tile_codelet),
            {{assembly->target.data, given.clears ? COPPICE_WRITE : COPPICE_READ_WRITE},
             {assembly->indices, COPPICE_READ}},
            COPPICE_ARGUMENTS(given),
            .cost = {.bytes = tile_size, .steps = 1},
            .order = order};
        int64_t room = task_memory_limit(context) - coppice_block_bytes(assembly->target.data);
        for (; done < piece_count && given.piece_count < PIECES_PER_TASK; done++) {
            const update_piece *piece = &pieces[done];
            room -= coppice_block_bytes(piece->source);
            if (room < 0 && given.piece_count > 0) {
                break;
            }
            work.operands[given.piece_count + 2] = (coppice_operand){piece->source, COPPICE_READ};
            work.cost.bytes += 2.0 * bytes_of_element(assembly->layout) *
                               (piece->rows.end - piece->rows.begin) *
                               (piece->columns.end - piece->columns.begin);
            given.pieces[given.piece_count++] = *piece;
        }
        given.assembly.entries.count = done == piece_count ? assembly->entries.count : 0;
        if (given.assembly.entries.count > 0) {
            work.operands[given.piece_count + 2] =
                (coppice_operand){assembly->values, COPPICE_READ};
        }
        submit_task(context, &work);
    } while (done < piece_count);
}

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

int64_t cutting_bytes(const update_piece *piece, value_layout layout)
{
    return cutting_size(piece) * bytes_of_element(layout);
}

update_piece submit_cut_piece(coppice_context *context, const update_piece *piece,
                              value_layout layout, coppice_block *cutting, coppice_order order)
{
    cut_piece_arguments cut = {*piece, *piece, layout.planes};
    cut.to.plane_size = (int32_t)cutting_size(piece);
    cut.to.source = cutting;
    cut.to.rows.origin = piece->rows.begin;
    cut.to.columns.origin = piece->columns.begin;
    cut.to.order = piece->rows.end - piece->rows.begin;
    cut.to.stride = is_triangle(piece) ? 0 : cut.to.order;
    submit_task(context,
                &(coppice_task){FOR_TYPE(layout.kind, cut_piece_codelet),
                                {{cutting, COPPICE_WRITE}, {piece->source, COPPICE_READ}},
                                COPPICE_ARGUMENTS(cut),
                                .cost = {.bytes = 2.0 * (double)coppice_block_bytes(cutting)},
                                .order = order});
    return cut.to;
}
