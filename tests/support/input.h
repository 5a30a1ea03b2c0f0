/* The many ways to hand one matrix or vector to the library. */
#ifndef TESTS_SUPPORT_INPUT_H
#define TESTS_SUPPORT_INPUT_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

typedef enum distribution {
    ON_LAST_RANK, /* whole, and on several ranks not on rank 0 */
    IN_BLOCKS,    /* of rows (CSC: columns), of random sizes, some of them empty */
    SPREAD_OUT,   /* each entry on any rank */
    DISTRIBUTIONS
} distribution;

/* Matrices of one pattern in one style give their entries in the same order. */
typedef struct input_style {
    coppice_format format;
    coppice_storage storage; /* a matrix that is not symmetric is always general */
    distribution spread;
    int index_bits;
    int index_base;
    bool repeats; /* some entries come as two that sum to them */
    uint64_t seed;
} input_style;

/* Triplets of the lower triangle, numbered from 1 as in the messages that tests look into. */
extern const input_style plain_style;

input_style draw_style(dice *random);

/* Valid until the next call. */
const char *style_text(const input_style *style);

/* This rank's entries, shuffled, in arrays that a test may spoil. */
typedef struct matrix_input {
    coppice_sparse sparse;
    void *row_index;
    void *column_index;
    double *values;
    size_t row_index_bytes;
    size_t column_index_bytes;
    bool passes_null; /* the rank has no entries, and says so in that way */
} matrix_input;

matrix_input make_input(const entry_list *a, const input_style *style);
void free_input(matrix_input *input);

/* Into an array of 64 bits, or else of 32. */
void store_index(void *array, int bits, int64_t position, int64_t index);

static inline int scalar_width(coppice_scalar type)
{
    return type == COPPICE_COMPLEX ? 2 : 1;
}

/* The rest are collective. */

coppice_status create_from_input(coppice_context *context, const matrix_input *input,
                                 coppice_matrix **matrix);
coppice_matrix *create_matrix(coppice_context *context, const entry_list *a,
                              const input_style *style);
coppice_status replace_values(coppice_matrix *matrix, const entry_list *a,
                              const input_style *style);

/* Each rank sets its share of the rows from `values`, which is whole; NULL leaves zeros. */
coppice_vector *create_vector(coppice_context *context, int rows, int columns, double *values);

/* The same, with a width of 2 for `rows` complex values in each column. */
coppice_vector *vector_of_width(coppice_context *context, int width, int rows, int columns,
                                double *values);

/* The whole vector on every rank, to free(). */
double *vector_values(coppice_vector *vector);

#endif
