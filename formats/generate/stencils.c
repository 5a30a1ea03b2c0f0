#include "formats/generate/stencils.h"

#include "formats/text/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct stencil {
    const char *prefix;
    int dimensions;
    int unknowns; /* at each point */
    int reach;    /* a neighbour differs in at most this many coordinates, each by one */
    double diagonal;
    int most_lower_entries; /* in a row */
} stencil;

static const stencil stencils[] = {
    {"poisson2d:", 2, 1, 1, 4, 3},
    {"poisson3d:", 3, 1, 1, 6, 4},
    {"solid3d:", 3, 3, 3, 81, 42},
};

/* Of the 3 x 3 x 3 points around a point, in the grid's order, the point itself is this one. */
enum { CENTRE = 13 };

static const stencil *find_stencil(const char *spec)
{
    for (size_t i = 0; i < sizeof stencils / sizeof *stencils; i++) {
        if (starts_with_word(spec, stencils[i].prefix)) {
            return &stencils[i];
        }
    }
    return NULL;
}

bool is_stencil_spec(const char *spec)
{
    return find_stencil(spec) != NULL;
}

static coppice_status parse_side(const char *spec, const stencil *shape, int64_t *side,
                                 int64_t *rows)
{
    const char *end = spec + strlen(spec);
    double value = 0;
    if (scan_number(spec + strlen(shape->prefix), end, &value) != end || value < 1 ||
        value != floor(value)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%s: the N of %sN must be a whole number of 1 or more", spec, shape->prefix);
    }
    double unknowns = shape->unknowns * value * value * (shape->dimensions == 3 ? value : 1);
    if (unknowns > INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s has %.10g rows, above the limit of %d", spec,
                    unknowns, INT32_MAX);
    }
    *side = (int64_t)value;
    *rows = (int64_t)unknowns;
    return COPPICE_OK;
}

static bool is_inside(int64_t coordinate, int64_t side)
{
    return coordinate >= 0 && coordinate < side;
}

/* A plane grid is the layer z = 0, which has no points below it. `row` counts from 0. */
static void put_lower_row(const stencil *shape, int64_t side, int64_t row, triplets *list)
{
    int64_t point = row / shape->unknowns;
    int64_t x = point % side;
    int64_t y = point / side % side;
    int64_t z = point / side / side;
    for (int place = 0; place <= CENTRE; place++) {
        int dx = place % 3 - 1;
        int dy = place / 3 % 3 - 1;
        int dz = place / 9 - 1;
        if (abs(dx) + abs(dy) + abs(dz) > shape->reach || !is_inside(x + dx, side) ||
            !is_inside(y + dy, side) || !is_inside(z + dz, side)) {
            continue;
        }
        int64_t first = (point + dx + side * (dy + side * dz)) * shape->unknowns;
        for (int64_t column = first; column < first + shape->unknowns && column <= row; column++) {
            triplets_put(list, (int32_t)(row + 1), (int32_t)(column + 1),
                         column == row ? shape->diagonal : -1);
        }
    }
}

coppice_status generate_stencil(const char *spec, int part, int parts, triplets *list)
{
    const stencil *shape = find_stencil(spec);
    int64_t side = 0;
    TRY(parse_side(spec, shape, &side, &list->rows));
    list->columns = list->rows;
    list->storage = COPPICE_LOWER;
    int64_t first = list->rows * part / parts;
    int64_t end = list->rows * (part + 1) / parts;
    TRY(triplets_reserve(list, (end - first) * shape->most_lower_entries));
    for (int64_t row = first; row < end; row++) {
        put_lower_row(shape, side, row, list);
    }
    return COPPICE_OK;
}
