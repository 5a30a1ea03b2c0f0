#include "formats/generate/stencils.h"

#include "formats/text/decimal.h"

#include <math.h>
#include <string.h>

/* Sets of the 3 x 3 x 3 points around a point, with a bit for each in the grid's order. */
enum {
    PLACES = 27,
    POINT = 1 << 13,
    BACK_X = POINT | POINT >> 1,
    BACK_Y = POINT | POINT >> 3,
    BACK_Z = POINT | POINT >> 9,
    STAR = BACK_X | BACK_Y | BACK_Z | POINT << 1 | POINT << 3 | POINT << 9,
    BOX = (1 << PLACES) - 1
};

/* How the unknowns of one field depend on those of another. Off its diagonal the block has -1,
 * less the drift for a neighbour before, and plus the drift for one after. */
typedef struct block {
    int row_field;
    int column_field;
    unsigned places; /* none ends a list */
    double complex diagonal;
} block;

enum { MOST_BLOCKS = 6 };

typedef struct stencil {
    const char *prefix;
    int dimensions;
    int fields;                    /* each is numbered over the whole grid before the next */
    int unknowns;                  /* of a field at each point, numbered together */
    int most_entries;              /* that are stored of a row */
    double drift;                  /* without it the matrix is symmetric, and half is stored */
    block blocks[MOST_BLOCKS + 1]; /* on and below the diagonal, by rows */
} stencil;

static const stencil stencils[] = {
    {"poisson2d:", 2, 1, 1, 3, 0, {{0, 0, STAR, 4}}},
    {"poisson3d:", 3, 1, 1, 4, 0, {{0, 0, STAR, 6}}},
    {"solid3d:", 3, 1, 3, 42, 0, {{0, 0, BOX, 81}}},
    {"shifted3d:", 3, 1, 1, 4, 0, {{0, 0, STAR, 5.5}}},
    {"convection3d:", 3, 1, 1, 7, 0.5, {{0, 0, STAR, 6}}},
    {"helmholtz3d:", 3, 1, 1, 4, 0, {{0, 0, STAR, 5.6 + 0.04 * I}}},
    {"kkt3d:",
     3,
     3,
     1,
     8,
     0,
     {{0, 0, POINT, 1}, {1, 1, POINT, 1e-4}, {2, 0, STAR, 6}, {2, 1, POINT, -1}}},
    {"stokes3d:",
     3,
     4,
     1,
     6,
     0,
     {{0, 0, STAR, 6},
      {1, 1, STAR, 6},
      {2, 2, STAR, 6},
      {3, 0, BACK_X, 1},
      {3, 1, BACK_Y, 1},
      {3, 2, BACK_Z, 1}}},
};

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

static bool is_complex(const stencil *shape)
{
    return cimag(shape->blocks[0].diagonal) != 0;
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
    double unknowns =
        shape->fields * shape->unknowns * value * value * (shape->dimensions == 3 ? value : 1);
    int limit = is_complex(shape) ? INT32_MAX / 2 : INT32_MAX;
    if (unknowns > limit) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s has %.10g rows, above the limit of %d", spec,
                    unknowns, limit);
    }
    *side = (int64_t)value;
    *rows = (int64_t)unknowns;
    return COPPICE_OK;
}

static bool is_inside(int64_t coordinate, int64_t side)
{
    return coordinate >= 0 && coordinate < side;
}

/* Puts what `part` has in `row`, from 0, as far as the list's storage goes. */
static void put_block_row(const stencil *shape, const block *part, int64_t side, int64_t row,
                          triplets *list)
{
    int64_t field_rows = list->rows / shape->fields;
    int64_t first_column = part->column_field * field_rows;
    int64_t diagonal = first_column + row % field_rows;
    int64_t last = list->storage == COPPICE_LOWER ? row : list->columns - 1;
    int64_t point = row % field_rows / shape->unknowns;
    int64_t x = point % side;
    int64_t y = point / side % side;
    int64_t z = point / side / side;
    for (int place = 0; place < PLACES; place++) {
        int dx = place % 3 - 1;
        int dy = place / 3 % 3 - 1;
        int dz = place / 9 - 1;
        if ((part->places >> place & 1U) == 0 || !is_inside(x + dx, side) ||
            !is_inside(y + dy, side) || !is_inside(z + dz, shape->dimensions == 3 ? side : 1)) {
            continue;
        }
        int64_t first = first_column + (point + dx + side * (dy + side * dz)) * shape->unknowns;
        for (int64_t column = first; column < first + shape->unknowns && column <= last; column++) {
            double neighbour = column < diagonal ? -1 - shape->drift : -1 + shape->drift;
            triplets_put(list, (int32_t)(row + 1), (int32_t)(column + 1),
                         column == diagonal ? part->diagonal : neighbour);
        }
    }
}

coppice_status generate_stencil(const char *spec, int part, int parts, triplets *list)
{
    const stencil *shape = find_stencil(spec);
    int64_t side = 0;
    TRY(parse_side(spec, shape, &side, &list->rows));
    list->columns = list->rows;
    list->is_complex = is_complex(shape);
    list->storage = shape->drift == 0 ? COPPICE_LOWER : COPPICE_GENERAL;
    int64_t first = list->rows * part / parts;
    int64_t end = list->rows * (part + 1) / parts;
    TRY(triplets_reserve(list, (end - first) * shape->most_entries));
    for (int64_t row = first; row < end; row++) {
        int64_t field = row / (list->rows / shape->fields);
        for (const block *each = shape->blocks; each->places != 0; each++) {
            if (each->row_field == field) {
                put_block_row(shape, each, side, row, list);
            }
        }
    }
    return COPPICE_OK;
}
