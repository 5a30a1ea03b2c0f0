/* A local search moves tiles between owners, and swaps them. It takes a step that makes things
 * worse by less than a threshold, which falls to zero. Its costs count in elements. */
#include "algorithms/fronts/dealing.h"

#include "codelets/hashes.h"
#include "codelets/integers.h"

#include <math.h>

/* In average tiles: the cost of the square of an owner's excess, and of the square of its tiles in
 * a column of the factor; that of a handover; and the threshold at the start. */
static const double UNEVEN_WORK = 0.3;
static const double UNEVEN_COLUMN = 0.05;
static const double HANDOVER = 0.5;
static const double FIRST_THRESHOLD = 0.3;

/* Every rank searches every shared front, so one gets about a millisecond. */
enum { LEAST_STEPS_FOR_A_TILE = 20, MOST_STEPS_FOR_A_TILE = 400, SPARE_STEPS = 15000 };

typedef struct dealer {
    front *of;
    int owners;
    int *holder;      /* by tile, among the front's owners */
    double *arriving; /* by tile and owner: the elements of the children's updates that it has */
    int *held;        /* by segment and owner: its tiles in that row and in that column */
    int *in_column;   /* the same, in that column alone */
    double *excess;   /* by owner: its flops beyond its due */
    double *due;
    double tile_elements; /* on average */
    double tile_flops;
} dealer;

typedef struct tile_place {
    int row;
    int column;
} tile_place;

double tile_flops(const front *of, int row, int column)
{
    double width = segment_size(of, column);
    double depth = (double)smaller(of->starts[column], of->pivots);
    double own = column >= of->pivot_segments ? 0 : row == column ? width * 2 / 3 : width;
    return width * segment_size(of, row) * (2 * depth + own + 1) / (row == column ? 2 : 1);
}

static int64_t number_of(tile_place at)
{
    return packed_size(at.row) + at.column;
}

static void count_piece(const dealer *d, const front *child, const overlap *i, const overlap *j)
{
    int source = tile_entry(child, i->segment, j->segment)->owner;
    double size = (double)(i->rows.end - i->rows.begin) * (j->rows.end - j->rows.begin);
    int64_t target = number_of((tile_place){i->parent_segment, j->parent_segment});
    for (int o = 0; o < d->owners; o++) {
        d->arriving[target * d->owners + o] += d->of->owners[o] != source ? 0
                                               : i == j                   ? size / 2
                                                                          : size;
    }
}

static void count_arrivals(const dealer *d)
{
    for (const front *child = d->of->first_child; child != NULL; child = child->next_sibling) {
        const overlap *end = child->overlaps + child->first_overlap[d->of->segments];
        for (const overlap *j = child->overlaps; j < end; j++) {
            for (const overlap *i = j; i < end; i++) {
                count_piece(d, child, i, j);
            }
        }
    }
}

/* An owner's first tile in a segment's row or column brings it that row of the factor. */
static double hold_segment(const dealer *d, int segment, int owner, int sign)
{
    int *count = &d->held[segment * d->owners + owner];
    bool changes = *count == (sign < 0);
    *count += sign;
    return changes * sign * (double)segment_size(d->of, segment) *
           (double)smaller(d->of->starts[segment] + segment_size(d->of, segment) / 2,
                           d->of->pivots);
}

/* Gives the owner the tile, or with a sign of -1 takes it back. Returns the change in the cost. */
static double hold(const dealer *d, tile_place at, int owner, int sign)
{
    double change = hold_segment(d, at.row, owner, sign) + hold_segment(d, at.column, owner, sign) -
                    sign * d->arriving[number_of(at) * d->owners + owner];
    double work = sign * tile_flops(d->of, at.row, at.column) / d->tile_flops;
    double unevenness = UNEVEN_WORK * work * (2 * d->excess[owner] + work);
    d->excess[owner] += work;
    /* All wait for a column of the factor, so its tiles should be solved side by side. */
    int *count = &d->in_column[at.column * d->owners + owner];
    unevenness +=
        at.column < d->of->pivot_segments ? UNEVEN_COLUMN * sign * (2 * *count + sign) : 0;
    *count += sign;
    return change + d->tile_elements * unevenness / d->due[owner];
}

/* The critical path of the factorisation, and of both sweeps, zigzags down the pivots' diagonal.
 * This is the cost of its changes of owner on either side of the tile. */
static double handovers(const dealer *d, tile_place at)
{
    int link = at.row + at.column;
    int links = 2 * d->of->pivot_segments - 1;
    int count = 0;
    for (int next = link - 1; at.row <= at.column + 1 && link < links && next <= link + 1;
         next += 2) {
        count += next >= 0 && next < links &&
                 d->holder[number_of((tile_place){(next + 1) / 2, next / 2})] !=
                     d->holder[number_of(at)];
    }
    return count * HANDOVER * d->tile_elements;
}

static double move_tile(const dealer *d, tile_place at, int owner)
{
    int *holder = &d->holder[number_of(at)];
    double change = hold(d, at, *holder, -1) - handovers(d, at);
    *holder = owner;
    return change + hold(d, at, owner, 1) + handovers(d, at);
}

/* The owners form a grid, with a ragged edge if need be, which repeats over the front. A segment
 * then concerns only one row and one column of it. */
static void deal_cyclically(const dealer *d)
{
    int rows = (int)sqrt(d->owners);
    for (int j = 0; j < d->of->segments; j++) {
        int columns = (d->owners - j % rows + rows - 1) / rows;
        for (int i = j; i < d->of->segments; i++) {
            tile_place at = {i, j};
            hold(d, at, d->holder[number_of(at)] = i % columns * rows + j % rows, 1);
        }
    }
}

static tile_place draw_tile(const front *of, uint64_t bits)
{
    int i = (int)((bits & 0xffffU) % (unsigned)of->segments);
    int j = (int)((bits >> 16U & 0xffffU) % (unsigned)of->segments);
    return (tile_place){(int)larger(i, j), (int)smaller(i, j)};
}

static void search(const dealer *d)
{
    int64_t tiles = packed_size(d->of->segments);
    int64_t steps =
        smaller(MOST_STEPS_FOR_A_TILE * tiles, SPARE_STEPS + LEAST_STEPS_FOR_A_TILE * tiles);
    double start = FIRST_THRESHOLD * d->tile_elements;
    for (int64_t step = 0; step < steps; step++) {
        uint64_t bits = random_word(0, (uint64_t)step);
        tile_place a = draw_tile(d->of, bits);
        tile_place b = draw_tile(d->of, bits >> 32U);
        int first = d->holder[number_of(a)];
        int second = d->holder[number_of(b)];
        bool swaps = step % 2 == 0;
        second = swaps ? second : (int)((bits >> 32U) % (unsigned)d->owners);
        if (first == second) {
            continue;
        }
        double change = move_tile(d, a, second);
        change += swaps ? move_tile(d, b, first) : 0;
        if (change > start * (double)(steps - step) / (double)steps) {
            move_tile(d, a, first);
            if (swaps) {
                move_tile(d, b, second);
            }
        }
    }
}

coppice_status deal_tiles(front *of, const double *due)
{
    arena memory = {0};
    int owners = of->owner_count;
    int64_t tiles = packed_size(of->segments);
    double order = (double)of->pivots + of->updates;
    dealer d = {of,
                owners,
                NEW(&memory, int, tiles),
                NEW(&memory, double, tiles *owners),
                NEW(&memory, int, (int64_t)of->segments *owners),
                NEW(&memory, int, (int64_t)of->segments *owners),
                NEW(&memory, double, owners),
                NEW(&memory, double, owners),
                .tile_elements = order * order / of->segments / of->segments};
    if (memory.failed) {
        arena_release(&memory);
        return COPPICE_OUT_OF_MEMORY;
    }
    double all_due = 0;
    for (int o = 0; o < owners; o++) {
        all_due += due[o];
    }
    for (int j = 0; j < of->segments; j++) {
        for (int i = j; i < of->segments; i++) {
            d.tile_flops += tile_flops(of, i, j) / (double)tiles;
        }
    }
    for (int o = 0; o < owners; o++) {
        d.due[o] = due[o] / all_due * owners;
        d.excess[o] = -due[o] / all_due * (double)tiles;
    }
    if (owners > 1) {
        count_arrivals(&d);
        deal_cyclically(&d);
        search(&d);
    }
    for (int64_t t = 0; t < tiles; t++) {
        of->tiles[t].owner = of->owners[d.holder[t]];
    }
    arena_release(&memory);
    return COPPICE_OK;
}
