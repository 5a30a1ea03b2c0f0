/* The public writers of Matrix Market files and of text. */
#include "algorithms/caller/views.h"
#include "formats/matrix/symmetry.h"
#include "formats/text/output.h"

#include <coppice/io.h>

#include <inttypes.h>

static coppice_status put_matrix(output *file, const void *content)
{
    const coppice_sparse *matrix = content;
    bool symmetric = matrix->storage != COPPICE_GENERAL;
    bool pattern = matrix->values == NULL;
    output_text(file, "%%MatrixMarket matrix coordinate ");
    bool is_complex = matrix->scalar == COPPICE_COMPLEX;
    output_text(file, pattern ? "pattern " : is_complex ? "complex " : "real ");
    output_text(file, matrix->is_hermitian ? "hermitian\n"
                      : symmetric          ? "symmetric\n"
                                           : "general\n");
    output_integer(file, matrix->rows, ' ');
    output_integer(file, matrix->columns, ' ');
    output_integer(file, matrix->entries, '\n');
    for (entry_walk walk = {.matrix = matrix}; walk_entries(&walk) && !output_failed(file);) {
        bool mirrored = symmetric && walk.row < walk.column;
        output_integer(file, 1 + (mirrored ? walk.column : walk.row), ' ');
        output_integer(file, 1 + (mirrored ? walk.row : walk.column), pattern ? '\n' : ' ');
        if (!pattern) {
            output_value(file, walk.value, is_complex ? ' ' : '\n');
        }
        if (!pattern && is_complex) {
            output_value(file, mirrored && matrix->is_hermitian ? -walk.imaginary : walk.imaginary,
                         '\n');
        }
    }
    return COPPICE_OK;
}

/* The file would not be read. */
static coppice_status refuse_complex_diagonal(const coppice_sparse *matrix)
{
    for (entry_walk walk = {.matrix = matrix}; walk_entries(&walk);) {
        if (walk.row == walk.column && !is_nearly_real(complex_of(walk.value, walk.imaginary))) {
            return FAIL(COPPICE_NOT_SYMMETRIC,
                        "the matrix is declared Hermitian, but its diagonal entry in row %" PRId64
                        " is not real",
                        walk.row + matrix->index_base);
        }
    }
    return COPPICE_OK;
}

coppice_status coppice_write_matrix(const char *path, const coppice_sparse *matrix)
{
    coppice_sparse view;
    TRY(view_any_sparse(matrix, &view));
    TRY(view.is_hermitian ? refuse_complex_diagonal(&view) : COPPICE_OK);
    return write_output(path, put_matrix, &view);
}

static coppice_status put_dense(output *file, const void *content)
{
    const coppice_dense *dense = content;
    int width = width_of_scalar(dense->scalar);
    output_text(file, "%%MatrixMarket matrix array ");
    output_text(file, width == 2 ? "complex general\n" : "real general\n");
    output_integer(file, dense->rows, ' ');
    output_integer(file, dense->columns, '\n');
    for (int64_t column = 0; column < dense->columns; column++) {
        for (int64_t k = 0; k < dense->rows * width && !output_failed(file); k++) {
            output_value(file, dense->values[column * dense->stride * width + k],
                         width == 2 && k % 2 == 0 ? ' ' : '\n');
        }
    }
    return COPPICE_OK;
}

coppice_status coppice_write_dense(const char *path, const coppice_dense *dense)
{
    coppice_dense view;
    TRY(view_any_dense(dense, &view));
    return write_output(path, put_dense, &view);
}

static coppice_status put_text(output *file, const void *content)
{
    output_text(file, content);
    return COPPICE_OK;
}

coppice_status coppice_write_text(const char *path, const char *text)
{
    if (text == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the text to write is NULL");
    }
    return write_output(path, put_text, text);
}
