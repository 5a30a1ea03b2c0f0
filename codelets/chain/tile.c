#include "codelets/chain/tile.h"

#include "codelets/vectorised.h"

#include <string.h>

/* NOLINTBEGIN(readability-duplicate-include) */
#define COST int32_t
#define PAIR int32_t
#define NAMED(name) name##_32
#include "codelets/chain/squares.h"

#define COST double
#define PAIR double
#define NAMED(name) name##_double
#include "codelets/chain/squares.h"

#define COST int64_t
#define PAIR int64_t
#define NAMED(name) name##_64
#include "codelets/chain/squares.h"

#define COST exact_cost
#define PAIR uint64_t
#define NAMED(name) name##_128
#include "codelets/chain/squares.h"
/* NOLINTEND(readability-duplicate-include) */

static const struct {
    void (*try_splits)(const tile_view *view, int32_t a, int32_t k, int32_t b);
    void (*finish_square)(const tile_view *view, int32_t a, int32_t b);
} in[] = {[IN_32_BITS] = {try_splits_32, finish_square_32},
          [IN_DOUBLES] = {try_splits_double, finish_square_double},
          [IN_64_BITS] = {try_splits_64, finish_square_64},
          [IN_128_BITS] = {try_splits_128, finish_square_128}};

static tile_view open_tiles(const tile_task *at, void *const *data)
{
    if (at->is_first) {
        memset(data[0], UNKNOWN_BYTE, (size_t)tile_bytes(at->shape));
    }
    return view_of_tiles(at, data);
}

static void update_tile_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tile_task *at = arguments;
    tile_view view = open_tiles(at, data);
    int32_t side = at->shape.side;
    for (int32_t a = at->row * side; a < (at->row + 1) * side; a++) {
        for (int32_t b = at->column * side; b < (at->column + 1) * side; b++) {
            for (int32_t k = at->middle * side; k < (at->middle + 1) * side; k++) {
                in[at->shape.kind].try_splits(&view, a, k, b);
            }
        }
    }
}

/* Each square takes the waves of a GPU all at once, while it is in the cache. */
static void finish_tile_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const tile_task *at = arguments;
    tile_view view = open_tiles(at, data);
    int32_t side = at->shape.side;
    for (int32_t a = (at->row + 1) * side - 1; a >= at->row * side; a--) {
        for (int32_t b = at->row == at->column ? a : at->column * side; b < (at->column + 1) * side;
             b++) {
            for (int32_t wave = 0; wave < wave_of(at, a, b); wave++) {
                middles next = middles_after(at, a, b, wave);
                for (int m = 0; m < next.count; m++) {
                    in[at->shape.kind].try_splits(&view, a, m == 0 ? next.lower : next.higher, b);
                }
            }
            in[at->shape.kind].finish_square(&view, a, b);
        }
    }
}

/* For costs in doubles, and in integers. */
static const coppice_codelet update_codelets[] = {
    {"chain update", update_tile_cpu, IF_CUDA(update_tile_cuda), .counts_integers = false},
    {"chain update", update_tile_cpu, IF_CUDA(update_tile_cuda), .counts_integers = true}};
static const coppice_codelet finish_codelets[] = {
    {"chain finish", finish_tile_cpu, IF_CUDA(finish_tile_cuda), .urgent = true},
    {"chain finish", finish_tile_cpu, IF_CUDA(finish_tile_cuda), .urgent = true,
     .counts_integers = true}};

/* Trying a split takes about as long as eight operations of a matrix product. */
static coppice_cost cost_of(table_shape shape, double steps)
{
    double vertices = (double)shape.side * SQUARE;
    return (coppice_cost){8 * vertices * vertices * vertices, (double)tile_bytes(shape), steps};
}

void submit_update_tile(coppice_context *context, table_shape shape, chain_tile target,
                        coppice_block *dimensions, chain_tile left, chain_tile right, bool is_first,
                        int priority)
{
    tile_task at = {shape, target.row, target.column, left.column, is_first};
    submit_task(context,
                &(coppice_task){&update_codelets[shape.kind != IN_DOUBLES],
                                {{target.data, is_first ? COPPICE_WRITE : COPPICE_READ_WRITE},
                                 {dimensions, COPPICE_READ},
                                 {left.data, COPPICE_READ},
                                 {right.data, COPPICE_READ}},
                                COPPICE_ARGUMENTS(at),
                                .cost = cost_of(shape, 1),
                                .order = {.priority = priority}});
}

void submit_finish_tile(coppice_context *context, table_shape shape, chain_tile target,
                        coppice_block *dimensions, chain_tile left, chain_tile right, int priority)
{
    /* A tile on or next to the diagonal has no run in between, and so has had no update. */
    tile_task at = {shape, target.row, target.column, .is_first = target.column - target.row < 2};
    submit_task(context,
                &(coppice_task){&finish_codelets[shape.kind != IN_DOUBLES],
                                {{target.data, at.is_first ? COPPICE_WRITE : COPPICE_READ_WRITE},
                                 {dimensions, COPPICE_READ},
                                 {target.row == target.column ? NULL : left.data, COPPICE_READ},
                                 {right.data, COPPICE_READ}},
                                COPPICE_ARGUMENTS(at),
                                .cost = cost_of(shape, 4.0 * shape.side),
                                .order = {.priority = priority}});
}
