#include "codelets/fronts/assemble_tile.h"

#include "runtime/machine/owners.h"

#include <string.h>

static void add_piece(const tile_assembly *to, const update_piece *piece, const int32_t *indices,
                      const double *restrict source, double *restrict target)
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
    double *target = (double *)data[0] + plane * size;
    const int32_t *indices = data[1];
    if (given->clears) {
        memset(target, 0, (size_t)array_bytes(size, 1));
    }
    for (int p = 0; p < given->piece_count; p++) {
        const update_piece *piece = &given->pieces[p];
        add_piece(to, piece, indices, (double *)data[p + 2] + (int64_t)plane * piece->plane_size,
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
    for (int plane = 0; plane < given->assembly.planes; plane++) {
        assemble_plane(given, data, plane);
    }
}

static const coppice_codelet assemble_tile_codelet = {
    .name = "assemble tile", .cpu = assemble_tile_cpu, .cuda = IF_CUDA(assemble_tile_cuda)};

void submit_assemble_tile(coppice_context *context, const tile_assembly *assembly,
                          const update_piece *pieces, int piece_count, coppice_order order)
{
    int done = 0;
    do {
        assemble_tile_arguments given = {*assembly, .clears = done == 0};
        double tile_size = (double)coppice_block_bytes(assembly->target.data);
        coppice_task work = {
            &assemble_tile_codelet,
            {{assembly->target.data, given.clears ? COPPICE_WRITE : COPPICE_READ_WRITE},
             {assembly->indices, COPPICE_READ}},
            COPPICE_ARGUMENTS(given),
            .cost = {.bytes = tile_size},
            .order = order};
        int64_t room = task_memory_limit(context) - coppice_block_bytes(assembly->target.data);
        for (; done < piece_count && given.piece_count < PIECES_PER_TASK; done++) {
            const update_piece *piece = &pieces[done];
            room -= coppice_block_bytes(piece->source);
            if (room < 0 && given.piece_count > 0) {
                break;
            }
            work.operands[given.piece_count + 2] = (coppice_operand){piece->source, COPPICE_READ};
            work.cost.bytes += 16.0 * assembly->planes * (piece->rows.end - piece->rows.begin) *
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
