/* A rank's rows as CSR, for the caller or for the host's own steps. */
#include "algorithms/caller/description.h"
#include "algorithms/matrix/real_form.h"
#include "codelets/array/copy.h"
#include "codelets/sparse/decode.h"
#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static coppice_status submit_pattern_out(coppice_matrix *matrix, store *temporary,
                                         const csr_arrays *to, coppice_memory memory)
{
    coppice_context *context = matrix->home.context;
    int offset_bytes = to->form.offset_bits / 8;
    int column_bytes = to->form.column_bits / 8;
    int64_t first_entry = 0;
    for (int b = 0; b < matrix->band_count; b++) {
        const band *of = &matrix->bands[b];
        const cmrs_shape *shape = &of->rows.shape;
        int owner = owner_of_band(matrix, of);
        csr decoded = {{.form = to->form},
                       block_create(temporary, owner, (shape->rows + 1L) * offset_bytes),
                       block_create(temporary, owner, (int64_t)shape->entries * column_bytes)};
        TRY(store_status(temporary));
        decoded.arrays.form.first_offset += first_entry;
        submit_decode(context, &decoded, &of->rows);
        /* A band's last offset is the next one's first, so only the last band writes it. */
        if (to->offsets != NULL) {
            submit_bytes_out(
                context, decoded.offsets, 0,
                (char *)to->offsets + (shape->first_row - matrix->first_row) * offset_bytes, memory,
                ((int64_t)shape->rows + (b + 1 == matrix->band_count)) * offset_bytes);
        }
        if (to->columns != NULL) {
            submit_bytes_out(context, decoded.columns, 0,
                             (char *)to->columns + first_entry * column_bytes, memory,
                             (int64_t)shape->entries * column_bytes);
        }
        discard_csr(&decoded);
        first_entry += shape->entries;
    }
    return COPPICE_OK;
}

/* Waits. */
static coppice_status write_pattern(coppice_matrix *matrix, const csr_arrays *to,
                                    coppice_memory memory)
{
    store temporary = {.context = matrix->home.context};
    coppice_status status = submit_pattern_out(matrix, &temporary, to, memory);
    store_release(&temporary);
    return status;
}

coppice_status require_host_pattern(coppice_matrix *matrix)
{
    if (matrix->offsets != NULL) {
        return COPPICE_OK;
    }
    arena memory = {0};
    csr_arrays to = {{.offset_bits = 64, .column_bits = 32},
                     NEW(&memory, int64_t, matrix->local_rows + 1),
                     NEW(&memory, int32_t, local_entries(matrix))};
    coppice_status status =
        memory.failed ? COPPICE_OUT_OF_MEMORY : write_pattern(matrix, &to, COPPICE_HOST);
    if (status != COPPICE_OK) {
        arena_release(&memory);
        return status;
    }
    arena_adopt(&matrix->host_pattern->memory, &memory);
    matrix->offsets = to.offsets;
    matrix->columns = to.columns;
    return COPPICE_OK;
}

static coppice_status read_room(const coppice_matrix *matrix, const coppice_csr *given,
                                coppice_csr *room)
{
    TRY(read_sized(room, sizeof *room, given, "coppice_csr"));
    room->index_bits = room->index_bits == 0 ? 32 : room->index_bits;
    TRY(check_index_form(room->index_bits, room->index_base));
    long long entries = local_entries(matrix) / matrix->shape.width / matrix->shape.width;
    if (room->offsets != NULL && room->index_bits == 32 && entries >= INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "the offsets of %lld entries need 64 bits", entries);
    }
    const void *arrays[] = {room->offsets, room->columns, room->values};
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++) {
        if (arrays[a] != NULL) {
            TRY(accept_caller_array(arrays[a], room->memory, room->stream));
        }
    }
    if (room->values == NULL) {
        return COPPICE_OK;
    }
    TRY(check_scalar("the array", room->scalar, matrix->shape.width));
    return require_values(matrix);
}

void submit_values_out(const coppice_matrix *matrix, double *to, coppice_memory memory)
{
    for (int b = 0; b < matrix->band_count && to != NULL; b++) {
        const cmrs *rows = &matrix->bands[b].rows;
        submit_bytes_out(matrix->home.context, rows->values, 0, to, memory,
                         array_bytes(rows->shape.entries, 1));
        to += rows->shape.entries;
    }
}

static coppice_status write_real_rows(coppice_matrix *matrix, const coppice_csr *room)
{
    submit_values_out(matrix, room->values, room->memory);
    csr_arrays to = {{room->index_bits, room->index_bits, room->index_base, room->index_base},
                     room->offsets,
                     room->columns};
    return to.offsets != NULL || to.columns != NULL ? write_pattern(matrix, &to, room->memory)
                                                    : COPPICE_OK;
}

static coppice_status get_csr(coppice_matrix *matrix, const coppice_csr *given)
{
    coppice_context *context = matrix->home.context;
    coppice_csr room;
    TRY(agree(context, read_room(matrix, given, &room)));
    coppice_status status =
        (matrix->shape.width == 2 ? write_complex_rows : write_real_rows)(matrix, &room);
    TRY(settle(context));
    return agree(context, status);
}

coppice_status coppice_matrix_get_csr(coppice_matrix *matrix, const coppice_csr *rows)
{
    if (matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    return finish_call(matrix->home.context, get_csr(matrix, rows));
}
