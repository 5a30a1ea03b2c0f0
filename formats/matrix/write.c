/* The public writers of Matrix Market files and of text. */
#include "algorithms/caller/views.h"
#include "formats/text/output.h"

#include <coppice/io.h>

static coppice_status put_matrix(output *file, const void *content)
{
    const coppice_sparse *matrix = content;
    bool symmetric = matrix->storage != COPPICE_GENERAL;
    bool pattern = matrix->values == NULL;
    output_text(file, "%%MatrixMarket matrix coordinate ");
    output_text(file, pattern ? "pattern " : "real ");
    output_text(file, symmetric ? "symmetric\n" : "general\n");
    output_integer(file, matrix->rows, ' ');
    output_integer(file, matrix->columns, ' ');
    output_integer(file, matrix->entries, '\n');
    for (entry_walk walk = {.matrix = matrix}; walk_entries(&walk) && !output_failed(file);) {
        bool mirrored = symmetric && walk.row < walk.column;
        output_integer(file, 1 + (mirrored ? walk.column : walk.row), ' ');
        output_integer(file, 1 + (mirrored ? walk.row : walk.column), pattern ? '\n' : ' ');
        if (!pattern) {
            output_value(file, walk.value, '\n');
        }
    }
    return COPPICE_OK;
}

coppice_status coppice_write_matrix(const char *path, const coppice_sparse *matrix)
{
    coppice_sparse view;
    TRY(view_sparse(matrix, &view));
    return write_output(path, put_matrix, &view);
}

static coppice_status put_dense(output *file, const void *content)
{
    const coppice_dense *dense = content;
    output_text(file, "%%MatrixMarket matrix array real general\n");
    output_integer(file, dense->rows, ' ');
    output_integer(file, dense->columns, '\n');
    for (int64_t column = 0; column < dense->columns; column++) {
        for (int64_t row = 0; row < dense->rows && !output_failed(file); row++) {
            output_value(file, dense->values[column * dense->stride + row], '\n');
        }
    }
    return COPPICE_OK;
}

coppice_status coppice_write_dense(const char *path, const coppice_dense *dense)
{
    coppice_dense view;
    TRY(view_dense(dense, &view));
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
