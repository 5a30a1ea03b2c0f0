#include "codelets/sparse/product.h"

multiplier multiplier_of(const product_arguments *given, void *const *data, int32_t column)
{
    const cmrs_shape *shape = &given->shape;
    const product *terms = &given->terms;
    int64_t x_column = terms->first_x_column + column;
    int64_t y_start = (int64_t)(terms->first_y_column + column) * terms->y.rows + terms->first_row;
    return (multiplier){
        .shape = *shape,
        .pattern = pattern_in(shape, data[1]),
        .values = data[2],
        .x = given->x_at ? (double *)data[given->x_at] + x_column * shape->columns.own_count : NULL,
        .halo = given->halo_at
                    ? (double *)data[given->halo_at] + x_column * shape->columns.halo_count
                    : NULL,
        .z = (double *)data[given->z_at] + y_start,
        .y = (double *)data[0] + y_start,
        .partial_sums = given->partial_sums_at ? data[given->partial_sums_at] : NULL,
        .alpha = terms->alpha,
        .beta = terms->beta};
}

void sum_piece(const multiplier *with, strip_piece of, double *sums)
{
    int row_bits = with->shape.row_bits;
    const void *units = units_of(&with->pattern, of);
    int32_t last_row = 0;
    double sum = 0;
    for (int32_t e = 0; e < of.entries; e++) {
        uint32_t word = word_at(units, row_bits, of.is_narrow, e);
        int32_t row = row_in(word, row_bits, of.is_narrow);
        /* Each row keeps the last sum that is stored, so the loop needs no branch for its end. */
        sum = (row == last_row ? sum : 0) +
              with->values[of.first_entry + e] *
                  *element_of_x(with, column_in(word, units, row_bits, of.is_narrow));
        sums[last_row = row] = sum;
    }
}

/* Returns the piece after the strip's last. */
static int32_t multiply_strip(const multiplier *with, piece_summer *summer, int32_t p)
{
    const strip_piece *pieces = with->pattern.pieces;
    int32_t strip = pieces[p].strip;
    int32_t rows = rows_of_strip(&with->shape, strip);
    double sums[TALLEST_STRIP];
    for (int32_t r = 0; r < rows; r++) {
        sums[r] = 0;
    }
    if (pieces[p].entries > 0) {
        summer(with, pieces[p], sums);
    }
    for (p++; p < piece_count(&with->shape) && pieces[p].strip == strip; p++) {
        double more[TALLEST_STRIP] = {0};
        summer(with, pieces[p], more);
        for (int32_t r = 0; r < rows; r++) {
            sums[r] += more[r];
        }
    }
    for (int32_t r = 0; r < rows; r++) {
        finish_row(with, (strip << with->shape.row_bits) + r, sums[r]);
    }
    return p;
}

static void product_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const product_arguments *given = arguments;
    piece_summer *summer = fastest_summer();
    for (int32_t c = 0; c < given->terms.columns; c++) {
        const multiplier border = multiplier_of(given, data, c);
        multiplier inner = border;
        inner.halo = NULL;
        for (int32_t p = given->first_piece; p < given->end_piece;) {
            p = multiply_strip(p < given->shape.count.inner ? &inner : &border, summer, p);
        }
    }
}

static const coppice_codelet product_codelet = {
    .name = "product", .cpu = product_cpu, .cuda = IF_CUDA(product_cuda)};

/* Returns its place, or 0 if it is not needed. That is y's place, so a z that is left out reads as
 * y. */
static int add_operand(coppice_task *work, bool is_needed, coppice_operand added)
{
    int place = 0;
    while (is_needed && work->operands[place].data != NULL) {
        place++;
    }
    if (is_needed) {
        work->operands[place] = added;
    }
    return place;
}

void submit_product(coppice_context *context, const cmrs *band, const product *terms,
                    piece_choice choice)
{
    const cmrs_shape *shape = &band->shape;
    product_arguments given = {
        *shape, *terms, .first_piece = choice == OTHER_PIECES ? shape->count.inner : 0,
        .end_piece = choice == INNER_PIECES ? shape->count.inner : piece_count(shape)};
    double share = (double)(given.end_piece - given.first_piece) / piece_count(shape);
    coppice_task work = {
        &product_codelet,
        {{terms->y.data, COPPICE_CONCURRENT},
         {band->pattern, COPPICE_READ},
         {band->values, COPPICE_READ}},
        COPPICE_ARGUMENTS(given),
        .cost = {.flops = 2.0 * shape->entries * terms->columns * share,
                 .bytes = (12.0 * shape->entries + 16.0 * shape->rows) * terms->columns * share},
        .order = {.in_sequence = true}};
    bool has_others = choice != INNER_PIECES;
    given.x_at = add_operand(&work, terms->x != NULL, (coppice_operand){terms->x, COPPICE_READ});
    given.halo_at = add_operand(&work, has_others && shape->columns.halo_count > 0,
                                (coppice_operand){terms->halo, COPPICE_READ});
    given.z_at = add_operand(&work, terms->beta != 0 && terms->z != terms->y.data,
                             (coppice_operand){terms->z, COPPICE_READ});
    given.partial_sums_at = add_operand(&work, has_others && band->partial_sums != NULL,
                                        (coppice_operand){band->partial_sums, COPPICE_WRITE});
    if (given.first_piece < given.end_piece) {
        submit_task(context, &work);
    }
}
