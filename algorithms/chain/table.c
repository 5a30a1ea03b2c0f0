#include "algorithms/chain/table.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>
#include <stdio.h>

/* Tiles, in squares a side: the least that is worth a task, and the most. */
enum {
    LEAST_SIDE_ON_CORES = 4,
    LEAST_SIDE_ON_BOTH = 8,
    LEAST_SIDE_ON_GPU = 16,
    LARGEST_SIDE = 128
};

/* So many runs keep an owner busy. */
enum { RUNS_ON_CORES = 32, RUNS_ON_GPU = 8, MOST_RUNS_FOR_SPEED = 96 };

/* A span costs at most what multiplying it from left to right does, and trying a split adds one
 * product to two of those. The ones behind the last dimension count too. */
static arithmetic choose_arithmetic(int32_t matrices, const uint32_t *dimensions, int64_t padding)
{
    exact_cost pairs = 0;
    exact_cost largest = dimensions[0];
    for (int32_t m = 0; m < matrices; m++) {
        pairs += (exact_cost)dimensions[m] * dimensions[m + 1];
        largest = dimensions[m + 1] > largest ? dimensions[m + 1] : largest;
    }
    exact_cost bound = largest * (pairs + largest + (exact_cost)padding + largest * largest);
    return bound < (exact_cost)UNKNOWN_BYTE << 24U   ? IN_32_BITS
           : bound < (exact_cost)1 << 53U            ? IN_DOUBLES
           : bound < (exact_cost)UNKNOWN_BYTE << 56U ? IN_64_BITS
                                                     : IN_128_BITS;
}

static void choose_tiles(chain_table *table, int32_t matrices, bool is_in_doubles)
{
    coppice_context *context = table->home.context;
    int owners = 0;
    bool on_gpus = false;
    bool has_help = false;
    for (int p = 0; p < coppice_owner_count(context); p++) {
        owners += owner_at(context, p)->share_of_integers > 0;
        on_gpus |= owner_at(context, p)->gpu >= 0;
        has_help |= is_in_doubles ? is_helped(owner_at(context, p))
                                  : is_helped_with_integers(owner_at(context, p));
    }
    int64_t squares = matrices / SQUARE + 1;
    /* Cores are offered a GPU's tasks only if many are ready at once. */
    on_gpus &= !has_help;
    int64_t runs = (on_gpus ? RUNS_ON_GPU : RUNS_ON_CORES) + 4L * (owners - 1);
    runs = smaller(runs, MOST_RUNS_FOR_SPEED);
    runs = smaller(runs, squares / (on_gpus    ? LEAST_SIDE_ON_GPU
                                    : has_help ? LEAST_SIDE_ON_BOTH
                                               : LEAST_SIDE_ON_CORES));
    /* A task takes three tiles. The arithmetic depends on the padding, so the widest is assumed. */
    double fitting =
        sqrt((double)task_memory_limit(context) / 3 / (double)square_bytes(IN_128_BITS));
    int64_t side =
        smaller(divide_up(squares, larger(runs, 1)), (int64_t)fmax(1, fmin(fitting, LARGEST_SIDE)));
    table->runs = (int32_t)divide_up(squares, side);
    table->shape.side = (int32_t)divide_up(squares, table->runs);
}

static double tile_count(const chain_table *table)
{
    return (double)table->runs * (table->runs + 1) / 2;
}

int64_t table_bytes(const chain_table *table)
{
    return (int64_t)tile_count(table) * tile_bytes(table->shape);
}

/* An owner holds its share of the rows, and while others work on it a column of theirs. What does
 * not fit a GPU goes to its host. */
static coppice_status require_room(const chain_table *table, int32_t matrices)
{
    coppice_context *context = table->home.context;
    double on_host = 0;
    for (int p = 0; p < coppice_owner_count(context); p++) {
        const owner_info *owner = owner_at(context, p);
        double tiles = owner->share_of_integers * tile_count(table) +
                       (owner->share_of_integers < 1 ? 2.0 * table->runs : 0);
        double bytes = tiles * (double)tile_bytes(table->shape);
        on_host += owner_is_local(context, p) && owner->share_of_integers > 0 &&
                           bytes > 0.9 * (double)owner->memory
                       ? bytes
                       : 0;
    }
    char purpose[64];
    snprintf(purpose, sizeof purpose, "the table of %d matrices", matrices);
    coppice_status status = require_memory(context, purpose, on_host);
    return status == COPPICE_OK
               ? status
               : FAIL(status, "%s; the polygon method needs no table", coppice_last_message());
}

/* A row's work grows as the square of its length. It goes to the owner that would end it first. */
static coppice_status describe_tiles(chain_table *table)
{
    coppice_context *context = table->home.context;
    double *loads = NEW(&table->home.memory, double, coppice_owner_count(context));
    table->tiles = NEW(&table->home.memory, chain_tile, (int64_t)tile_count(table));
    TRY(store_status(&table->home));
    for (int32_t row = 0; row < table->runs; row++) {
        double work = pow(table->runs - row, 2);
        int owner = 0;
        for (int p = 1; p < coppice_owner_count(context); p++) {
            if ((loads[p] + work) * owner_at(context, owner)->share_of_integers <
                (loads[owner] + work) * owner_at(context, p)->share_of_integers) {
                owner = p;
            }
        }
        loads[owner] += work;
        for (int32_t column = row; column < table->runs; column++) {
            *tile_of(table, row, column) = (chain_tile){
                block_create(&table->home, owner, tile_bytes(table->shape)), row, column};
        }
    }
    return store_status(&table->home);
}

static coppice_block *padded_dimensions(chain_table *table, int32_t matrices,
                                        const uint32_t *dimensions)
{
    int64_t count = (int64_t)table->runs * table->shape.side * SQUARE;
    coppice_block *padded = block_create(&table->home, EVERY_RANK, 4 * count);
    if (padded != NULL) {
        uint32_t *next = block_open(padded, COPPICE_WRITE);
        for (int64_t v = 0; v < count; v++) {
            next[v] = v <= matrices ? dimensions[v] : 1;
        }
        block_close(padded);
    }
    return padded;
}

/* The updates come in the order in which their tiles get ready: from the middle outwards. */
static void submit_tile(const chain_table *table, coppice_block *dimensions, int32_t row,
                        int32_t column)
{
    coppice_context *context = table->home.context;
    chain_tile target = *tile_of(table, row, column);
    /* Tiles nearer to the diagonal go first, since more wait for them. */
    int priority = 2 * (table->runs - (column - row));
    for (int32_t done = 0; done < column - row - 1; done++) {
        int32_t middle = (row + column) / 2 + (done % 2 == 0 ? -done / 2 : (done + 1) / 2);
        submit_update_tile(context, table->shape, target, dimensions, *tile_of(table, row, middle),
                           *tile_of(table, middle, column), done == 0, priority);
    }
    submit_finish_tile(context, table->shape, target, dimensions, *tile_of(table, row, row),
                       *tile_of(table, column, column), priority + 1);
}

coppice_status fill_table(chain_table *table, int32_t matrices, const uint32_t *dimensions)
{
    coppice_context *context = table->home.context;
    choose_tiles(table, matrices, choose_arithmetic(matrices, dimensions, 0) == IN_DOUBLES);
    table->shape.kind = choose_arithmetic(
        matrices, dimensions, (int64_t)table->runs * table->shape.side * SQUARE - matrices);
    TRY(require_room(table, matrices));
    coppice_block *padded = padded_dimensions(table, matrices, dimensions);
    TRY(agree(context, describe_tiles(table)));
    for (int32_t column = 0; column < table->runs; column++) {
        for (int32_t row = column; row >= 0; row--) {
            submit_tile(table, padded, row, column);
        }
        /* Later columns read these only within their own rows, and so at their own owners. */
        for (int32_t row = 0; row <= column; row++) {
            block_drop_copies(tile_of(table, row, column)->data);
        }
    }
    return settle(context);
}
